package project_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/cmd/verify/internal/project"
	"github.com/rankspec/rankspec/impl/experiment"
)

const (
	rankers = "[candidate]\nrun = 'a.run'\n[baseline]\nrun = 'b.run'\n"
	better  = "[[require]]\ngoal = 'better'\n"
)

func load(t *testing.T, path, text string) (*project.Project, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return project.Load(path)
}

func TestLoadRefuses(t *testing.T) {
	t.Setenv("NEW", "http://127.0.0.1:1")
	t.Setenv("OLD", "http://127.0.0.1:1")
	for text, want := range map[string]string{
		"\nqueris = 'q.csv'":                              `p.toml:2: unknown key "queris"` + "\nThe keys there are fixture, judgments,",
		rankers + better + "margn = 0.1":                  `p.toml:7: unknown key "margn" in [require]` + "\nThe keys there are goal, measure,",
		rankers + better + "accept = 'proof'":             `p.toml:7: unknown key "accept" in [require]` + "\nMove it above the first table",
		rankers + better + "[[requires]]\na = 1":          `p.toml:7: unknown key "requires"`,
		"candidate = { rn = 'a' }":                        `p.toml:1: unknown key "rn"`,
		"grades = '0,1'":                                  "p.toml:1: grades must be a list of numbers",
		"[candidate]\ncommand = 'python3 a.py'":           "p.toml:2: command must be a list of words",
		"[candidate]\nrequest_timeout = 30":               "p.toml:2: write a time above 0 with its unit",
		"candidate = 'a.run'":                             "p.toml:1: candidate must be a table that starts with [candidate]",
		"[[require]]\ndoc = 123":                          "p.toml:2: doc must be text in quotes",
		"queries = q.csv":                                 "p.toml:1: ",
		rankers + better + "margin = 0\nMargin = 1":       `p.toml:8: unknown key "Margin"`,
		rankers + better + "[[Require]]\ngoal = 'better'": `p.toml:7: unknown key "Require"`,
		"k = 5\n" + rankers + better + "measure = 'P@10'": "k is 5, but the requirements look at the top 10",
		"k = 1\nk = 2":                                    "p.toml:2: ",
		"":                                                "nothing is required, so the gate could not fail",
		rankers + "[[certify]]\ncommand = ['a']":          "nothing is required of the rankers",
		better:                                            "[[require]] needs a [candidate] table",
		"[candidate]\nrun = 'a'\n" + better:               "[[require]] number 1: better needs a [baseline] table",
		rankers + better + "[[require]]\nmargin=1":        "[[require]] number 2: say what is required",
		rankers + better + "alpha = 0":                    "alpha must be above 0",
		rankers + "url = 'http://x'\n" + better:           "[baseline]: give exactly one of",
		rankers + "set = 'k1=1'\n" + better:               "[baseline]: a run file takes no other key",
		"missing = 'skip'\n" + rankers + better:           `missing is "skip", which is not one of ["empty"]`,

		"[candidate]\nurl = '${NEW}/?q={{query}}'\nparallel = 2\n[baseline]\nurl = '${OLD}/?q={{query}}'\n" + better: "the same ranker",
	} {
		if _, err := load(t, "p.toml", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q:\ngot  %v\nwant %s", text, err, want)
		}
	}
}

func TestPathsStartAtTheFile(t *testing.T) {
	absolute := filepath.Join(t.TempDir(), "q.csv")
	p, err := load(t, filepath.Join("search", "p.toml"),
		"\ufefffixture = 'campus'\r\njudgments = 'sheets'\r\nmodel_labels = ['../m.csv']\r\nqueries = '"+absolute+"'\r\n"+rankers+better)
	if err != nil {
		t.Fatal(err)
	}
	got := []string{p.Fixture, p.Judgments[0], p.ModelLabels[0], p.Queries, p.Corpus, p.Baseline.Run, project.ReportDir(p.Path)}
	want := []string{"campus", filepath.Join("search", "sheets"), "m.csv", absolute, "", filepath.Join("search", "b.run"), filepath.Join("search", "p-report")}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestRequirementsAndTheirDepth(t *testing.T) {
	p, err := load(t, "p.toml", rankers+`
[[require]]
goal = "not-worse"
measure = ["nDCG@10", "RR"]
margin = 0.01
alpha = 0.05
[[require]]
measure = "R@200"
at_least = 0.8
[[require]]
query = "boots"
doc = "b1"
top = 3`)
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff([]experiment.Requirement{
		{Goal: experiment.NotWorse, Measure: "nDCG@10", Margin: 0.01, Alpha: 0.05},
		{Goal: experiment.NotWorse, Measure: "RR", Margin: 0.01, Alpha: 0.05},
		{Goal: experiment.AtLeast, Measure: "R@200", Floor: 0.8},
		{Goal: experiment.Pinned, Query: "boots", Doc: "b1", Top: 3},
	}, p.Requirements()); diff != "" {
		t.Error(diff)
	}
	if depth, err := p.Depth(); depth != 200 || err != nil {
		t.Errorf("depth %d, %v; want 200", depth, err)
	}
}

func TestInKeys(t *testing.T) {
	for message, want := range map[string]string{
		"at least --grades 0,1,2.":                          "at least grades = [0, 1, 2].",
		"Give --order rank or --missing empty":              `Give order = "rank" or missing = "empty"`,
		"--judged-queries-only leaves them out":             "judged_queries_only = true leaves them out",
		"add --collapse '#.*$'":                             "add collapse = '#.*$'",
		"--margin 0.01, --trials 5, --column weight=.":      "margin = 0.01, --trials 5, column.weight.",
		"Say --column grade=final_rating":                   `Say column.grade = "final_rating"`,
		"--hits needs --url\nverify next --queries q.csv":   "'hits' needs 'url'\nverify next --queries q.csv",
		"document a--order is unknown, as is --no-such-key": "document a--order is unknown, as is --no-such-key",
	} {
		if got := project.InKeys(message); got != want {
			t.Errorf("got  %q\nwant %q", got, want)
		}
	}
}
