package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// gateCase is a gate on the files of one folder of the shared cases, with its right exit status.
type gateCase struct {
	folder  string
	require experiment.Requirement
	// The rest differ from nDCG@5 on grades 0 and 1, against old.run.
	measure, baseline, later string
	topGrade                 int
	level                    float64
	want                     int
}

// TestGateAgreesWithTheCommand holds a Go test's gate and the command to the same, right, exit status.
func TestGateAgreesWithTheCommand(t *testing.T) {
	better, notWorse := experiment.Requirement{Goal: experiment.Better}, experiment.Requirement{Goal: experiment.NotWorse}
	for _, c := range []gateCase{
		{folder: "baseline-lacks-queries", require: better, want: 2},
		{folder: "baseline-shallow", require: better, measure: "R@100", want: 2},
		{folder: "constant-scores", require: notWorse, want: 2},
		{folder: "distances-as-scores", require: better, want: 2},
		{folder: "fixed-pool-pass", require: better, want: 0},
		{folder: "fixed-pool-pass", require: better, later: "later", want: 1},
		{folder: "level-above-judged-grades", require: notWorse, measure: "RR(rel=2)@10", topGrade: 3, want: 2},
		{folder: "margin-out-of-range", require: experiment.Requirement{Goal: experiment.NotWorse, Margin: 1}, want: 2},
		{folder: "min-flip-unjudged-baseline", require: experiment.Requirement{Goal: experiment.Better, MinFlip: 2}, want: 2},
		{folder: "same-file-twice", require: notWorse, baseline: "new.run", want: 2},
		{folder: "scale-starts-at-1", require: notWorse, measure: "RR@10", topGrade: 5, want: 2},
		{folder: "scale-starts-at-1", require: notWorse, measure: "RR@10", topGrade: 5, level: 3, want: 1},
		{folder: "stray-query-hides-failure", require: notWorse, want: 1},
		{folder: "stray-query-hides-failure", require: experiment.Requirement{Goal: experiment.NotWorse, Margin: 0.3}, measure: "RR@1", want: 1},
		{folder: "wrong-ids-undecided", require: notWorse, want: 2},
	} {
		t.Run(c.folder, func(t *testing.T) {
			config, args := c.inputs(testenv.Data(t, "../cases/gate/"+c.folder))
			if got := statusOfGate(experiment.Gate(config)); got != c.want {
				t.Errorf("Gate gives status %d, want %d", got, c.want)
			}
			if got, out := statusOfCommand(t, args); got != c.want {
				t.Errorf("verify %s exits %d, want %d\n%s", args, got, c.want, out)
			}
		})
	}
}

func TestAnUndecidedGateSaysWhatToJudge(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"qrels":   "q1 0 x 1\n",
		"new.run": "q1 Q0 x 1 1 a\nq2 Q0 fresh 1 1 a\n",
		"old.run": "q1 Q0 x 1 1 b\nq2 Q0 x 1 1 b\n",
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	config, args := gateCase{require: experiment.Requirement{Goal: experiment.NotWorse}}.inputs(dir)
	err := experiment.Gate(config)
	if exit, _ := statusOfCommand(t, args); exit != 3 || statusOfGate(err) != 3 || !strings.Contains(err.Error(), "q2     fresh") {
		t.Errorf("the command exits %d and Gate returns %v; want both undecided, with q2's documents to judge", exit, err)
	}
}

func (c gateCase) inputs(dir string) (experiment.Config, []string) {
	in := func(name string) string { return filepath.Join(dir, name) }
	config := experiment.Config{
		Judgments: []string{in("qrels")}, Runs: experiment.Files(in("new.run"), in(cmp.Or(c.baseline, "old.run"))),
		Grades: rank.Scale{0, 1, 2, 3, 4, 5}[:max(c.topGrade, 1)+1], Measures: []string{cmp.Or(c.measure, "nDCG@5")},
		Level: c.level, Require: []experiment.Requirement{c.require},
	}
	args := []string{
		"compare", in("qrels"), config.Runs[0].Path, config.Runs[1].Path, "--grades", config.Grades.String(), "-m", config.Measures[0],
		"--require", string(c.require.Goal), "--margin", fmt.Sprint(c.require.Margin),
	}
	if c.later != "" {
		config.Judgments, args = append(config.Judgments, in(c.later)), append(args, "--judgments", in(c.later))
	}
	if c.level != 0 {
		args = append(args, "-l", fmt.Sprint(c.level))
	}
	if c.require.MinFlip != 0 {
		args = append(args, "--min-flip", strconv.Itoa(c.require.MinFlip))
	}
	return config, args
}

func statusOfGate(err error) int {
	gate, decided := errors.AsType[*experiment.GateError](err)
	switch {
	case err == nil:
		return 0
	case !decided:
		return 2
	case gate.Gate.Outcome == experiment.Undecided:
		return 3
	}
	return 1
}

func statusOfCommand(t *testing.T, args []string) (int, string) {
	t.Helper()
	command := exec.Command("verify", args...)
	out, err := command.CombinedOutput()
	if command.ProcessState == nil {
		t.Fatal(err)
	}
	return command.ProcessState.ExitCode(), string(out)
}
