package cli

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/spec/testenv"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md from the commands' help")

const referenceMarker = "<!-- From here on: go test ./cmd/verify/internal/cli -run Reference -update -->\n"

// TestCommandReference keeps docs/commands.md equal to --help, and every command's help complete.
func TestCommandReference(t *testing.T) {
	path := filepath.Join(testenv.Root(), "docs", "commands.md")
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	opening, _, _ := strings.Cut(string(page), referenceMarker)
	commands := leafCommands(newRoot())
	for _, command := range commands {
		if command.Long == "" || !strings.Contains(command.Example, command.CommandPath()) {
			t.Errorf("%s --help lacks a description or an example", command.CommandPath())
		}
	}
	want := opening + referenceMarker + reference(commands)
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o644); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, string(page)); diff != "" {
		t.Errorf("docs/commands.md is out of date; run this test with -update\n%s", diff)
	}
}

func leafCommands(parent *cobra.Command) []*cobra.Command {
	var leaves []*cobra.Command
	for _, command := range parent.Commands() {
		if command.HasSubCommands() {
			leaves = append(leaves, leafCommands(command)...)
		} else {
			leaves = append(leaves, command)
		}
	}
	return leaves
}

// reference lists the commands, and then each flag once, under the commands that have it.
func reference(commands []*cobra.Command) string {
	text := "\n| Command | Job |\n|---|---|\n"
	var lines []string
	users := map[string][]string{}
	for _, command := range commands {
		text += fmt.Sprintf("| `%s` | %s |\n", strings.TrimSuffix(command.UseLine(), " [flags]"), command.Short)
		for line := range strings.Lines(command.Flags().FlagUsages()) {
			flag, usage, _ := strings.Cut(strings.TrimSpace(line), "   ")
			line = fmt.Sprintf("%-28s  %s\n", flag, strings.TrimSpace(usage))
			if users[line] == nil {
				lines = append(lines, line)
			}
			users[line] = append(users[line], strings.TrimPrefix(command.CommandPath(), "verify "))
		}
	}
	groups := map[string]string{}
	for _, line := range lines {
		groups[strings.Join(users[line], ", ")] += line
	}
	for _, heading := range slices.Sorted(maps.Keys(groups)) {
		text += fmt.Sprintf("\n## %s\n\n```\n%s```\n", heading, groups[heading])
	}
	return text
}
