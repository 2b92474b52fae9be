package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/spec/testenv"
)

// example is one "$ " line of a console block, with the lines that follow it.
type example struct {
	line    int
	command string
	output  []string
}

// consoleExamples also saves each block that names a file after its language, as in "```toml rankspec.toml".
func consoleExamples(page string) []example {
	var examples []example
	inside, continued := false, false
	lines := strings.Split(page, "\n")
	for i, line := range lines {
		command, isCommand := strings.CutPrefix(line, "$ ")
		switch {
		case strings.HasPrefix(line, "```"):
			if _, file, named := strings.Cut(line, " "); named {
				text := strings.Join(lines[i+1:i+slices.Index(lines[i:], "```")], "\n")
				examples = append(examples, example{line: i + 1, command: "cat >" + file + " <<'END'\n" + text + "\nEND"})
			}
			inside = line == "```console"
		case !inside:
		case continued:
			examples[len(examples)-1].command += "\n" + line
		case isCommand:
			examples = append(examples, example{line: i + 1, command: command})
		default:
			examples[len(examples)-1].output = append(examples[len(examples)-1].output, line)
		}
		continued = inside && (isCommand || continued) && strings.HasSuffix(line, `\`)
	}
	return examples
}

// squeezed drops blank lines and evens out spacing.
func squeezed(lines []string) []string {
	var out []string
	for _, line := range lines {
		if words := strings.Fields(line); len(words) > 0 {
			out = append(out, strings.Join(words, " "))
		}
	}
	return out
}

// shows reports whether got is want, in which a line "..." stands for any lines.
func shows(want, got []string) bool {
	if len(want) == 0 {
		return len(got) == 0
	}
	if want[0] == "..." {
		return shows(want[1:], got) || len(got) > 0 && shows(want, got[1:])
	}
	return len(got) > 0 && want[0] == got[0] && shows(want[1:], got[1:])
}

func manualPages(t *testing.T) []string {
	t.Helper()
	pages, err := filepath.Glob(filepath.Join(testenv.Root(), "docs", "*.md"))
	if err != nil {
		t.Fatal(err)
	}
	readme, _ := filepath.Glob(filepath.Join(testenv.Root(), "*.md"))
	return append(pages, readme...)
}

func readPage(t *testing.T, path string) string {
	t.Helper()
	page, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(page)
}

// TestManualExamples runs each page's console blocks in one shell, as a reader would.
func TestManualExamples(t *testing.T) {
	for _, path := range manualPages(t) {
		examples := consoleExamples(readPage(t, path))
		if len(examples) == 0 {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for i, result := range runExamples(t, examples) {
				e := examples[i]
				statusShown := i+1 < len(examples) && examples[i+1].command == "echo $?"
				if !shows(squeezed(e.output), squeezed(strings.Split(result.output, "\n"))) || result.status != "0" && !statusShown {
					t.Errorf("line %d: $ %s\nexit status %s, output:\n%s\nthe page shows:\n%s",
						e.line, e.command, result.status, result.output, strings.Join(e.output, "\n"))
				}
			}
		})
	}
}

type exampleResult struct{ output, status string }

func runExamples(t *testing.T, examples []example) []exampleResult {
	t.Helper()
	dir := t.TempDir()
	// A page that names nothing in the checkout starts from an empty folder.
	for _, folder := range []string{"cmd", "conformance", "docs", "fixtures", "impl", "spec"} {
		if !slices.ContainsFunc(examples, func(e example) bool { return strings.Contains(e.command, folder+"/") }) {
			continue
		}
		if err := os.Symlink(filepath.Join(testenv.Root(), folder), filepath.Join(dir, folder)); err != nil {
			t.Fatal(err)
		}
	}
	var script strings.Builder
	for _, e := range examples {
		for _, interpreter := range []string{"python3", "node"} {
			if slices.Contains(strings.Fields(e.command), interpreter) {
				testenv.Program(t, interpreter)
			}
		}
		// The binary under test is on PATH, and building another would only cost time.
		command := strings.Replace(e.command, "go run ./cmd/verify", "verify", 1)
		fmt.Fprintf(&script, "%s\nlast=$?; printf '\\036%%d\\036' $last; (exit $last)\n", command)
	}
	shell := exec.CommandContext(t.Context(), testenv.Program(t, "bash"), "-c", script.String())
	shell.Dir, shell.Env = dir, append(os.Environ(), startShop(t)...)
	output, _ := shell.CombinedOutput()
	parts := strings.Split(string(output), "\036")
	if len(parts) != 2*len(examples)+1 {
		t.Fatalf("the shell stopped early:\n%s", output)
	}
	results := make([]exampleResult, len(examples))
	for i := range results {
		results[i] = exampleResult{output: parts[2*i], status: parts[2*i+1]}
	}
	return results
}

func TestManualLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]+)(#[^)]*)?\)`)
	for _, path := range manualPages(t) {
		for _, match := range link.FindAllStringSubmatch(readPage(t, path), -1) {
			if _, err := os.Stat(filepath.Join(filepath.Dir(path), match[1])); err != nil {
				t.Errorf("%s links to %s, which does not exist", filepath.Base(path), match[1])
			}
		}
	}
}
