package project_test

import (
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/cmd/verify/internal/project"
	"github.com/rankspec/rankspec/spec/testenv"
)

func initHere(t *testing.T, host project.CI, version string) (last string) {
	t.Helper()
	files, err := project.Init(host, version)
	if err != nil {
		t.Fatal(err)
	}
	return files[len(files)-1].Path
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestWorkflowsPassActionlint(t *testing.T) {
	actionlint := testenv.Peer(t, "bin/actionlint")
	t.Chdir(t.TempDir())
	lint := exec.CommandContext(t.Context(), actionlint, initHere(t, project.GitHub, "v1.2.3"), testenv.Root()+"/.github/workflows/ci.yml")
	if output, err := lint.CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, output)
	}
}

func TestWorkflowInstallsOnlyAPublishedVersion(t *testing.T) {
	for version, want := range map[string]string{"v1.2.3": "@v1.2.3\n", "(devel)": "@latest\n", "v0.0.0-20270104190344-3c161e9b5313+dirty": "@latest\n"} {
		t.Chdir(t.TempDir())
		if text := read(t, initHere(t, project.GitLab, version)); !strings.Contains(text, "cmd/verify"+want) {
			t.Errorf("%s: want %q in\n%s", version, want, text)
		}
	}
}

// The example's commented lines are what users fill in, so each must be a key in its table.
func TestExampleSuggestsOnlyKnownKeys(t *testing.T) {
	t.Chdir(t.TempDir())
	example := read(t, initHere(t, "", ""))
	_, err := load(t, "p.toml", regexp.MustCompile(`(?m)^# (\[|[\w.]+ = )`).ReplaceAllString(example, "$1"))
	if err == nil || !strings.Contains(err.Error(), "[candidate]: give exactly one of") {
		t.Errorf("got %v, want only the complaint that a ranker is of several kinds", err)
	}
}
