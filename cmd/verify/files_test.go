package main

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/spec/testenv"
)

// Each folder of the shared cases holds files that are easy to misread.
func TestMisleadingFiles(t *testing.T) {
	t.Parallel()
	const gate = " --grades 0,1 --require better"
	for _, c := range []struct {
		folder, command string
		status          int
		output          string
	}{
		{"cisi-style-qrels", "convert judgments qrels", 2, "CISI"},
		{"minus-one-grades", "eval qrels new.run -m Judged@2 --format json", 0, "grade -1 is read as unjudged"},
		{"minus-one-grades", "eval qrels new.run -m Bpref --labels=-1=0 --format trec", 0, "all\t0.0000"},
		{"pandas-to-json", "convert run run.json", 2, "pandas"},
		{"quepid-json", "convert judgments ratings.json --to csv", 0, "red shoes,d1,3\n"},
		{"ranks-as-scores-json", "eval qrels run.json -m RR", 2, "--order rank"},
		{"ranks-as-scores-json", "eval qrels run.json -m RR --order rank --format trec", 0, "all\t1.0000"},
		{"ranks-as-scores-json", "check run.json --fixture probe", 2, "--order rank"},
		{"rating-column-as-grade", "compare judged.csv new.run old.run" + gate, 2, `"product_rating", "relevant"`},
		{"rating-column-as-grade", "compare judged.csv new.run old.run --column grade=relevant" + gate, 1, "FAIL"},
		{"remedy-reverses-position", "compare qrels new.csv old.csv" + gate, 1, "FAIL"},
		{"remedy-reverses-position", "compare qrels new.csv old.csv --column score=Doc~Position" + gate, 1, "read as the rank"},
		{"rerank-score-ignored", "compare qrels new.csv old.run" + gate, 2, "several columns could be the score"},
		{"rerank-score-ignored", "fuse new.csv old.run", 2, "several columns could be the score"},
		{"rerank-score-ignored", "compare qrels new.csv old.run --column score=rerank_score" + gate, 1, "FAIL"},
		{"three-column-integer-scores", "compare qrels new.run old.run" + gate, 2, "--order score"},
		{"three-column-integer-scores", "compare qrels new.run old.run --order score" + gate, 1, "FAIL"},
		{"word-labels", "convert judgments label.csv", 2, "--labels"},
		{"word-labels", "convert judgments label.csv --labels Exact=2,Partial=1,Irrelevant=0", 0, "0 0 7 2\n"},
	} {
		args := strings.Fields(c.command)
		for i := range args {
			args[i] = strings.ReplaceAll(args[i], "~", " ")
		}
		expectRun(t, testenv.Data(t, "../cases/files/"+c.folder), c.status, c.output, args...)
	}
}

func TestABuiltInDoesNotShadowAFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	expectRun(t, dir, 0, "", "export", "campus", "campus")
	expectRun(t, dir, 0, "", "search", "--fixture", "campus", "-o", "a.run")
	succeed(t, os.Remove(dir+"/campus/qrels/dev.tsv"))
	expectRun(t, dir, 2, "./campus", "eval", "campus", "a.run")
	expectRun(t, dir, 2, "./campus", "search", "--fixture", "campus", "wifi")
	expectRun(t, dir, 0, "15 queries", "eval", "./campus", "a.run")
}

func expectRun(t *testing.T, dir string, status int, phrase string, args ...string) {
	t.Helper()
	process := exec.CommandContext(t.Context(), "verify", args...)
	process.Dir = dir
	output, _ := process.CombinedOutput()
	if got := process.ProcessState.ExitCode(); got != status || !strings.Contains(string(output), phrase) {
		t.Errorf("%v: exit status %d, want %d and %q:\n%s", args, got, status, phrase, output)
	}
}
