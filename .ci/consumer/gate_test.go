package consumer

import (
	"errors"
	"os"
	"testing"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestAGatePassesOnlyTheBetterRun(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"qrels":   "q1 0 right 1\nq1 0 wrong 0\n",
		"new.run": "q1 Q0 right 1 2 new\nq1 Q0 wrong 2 1 new\n",
		"old.run": "q1 Q0 wrong 1 2 old\nq1 Q0 right 2 1 old\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	gate := func(runs ...string) error {
		return experiment.Gate(experiment.Config{
			Judgments: []string{"qrels"}, Grades: rank.Scale{0, 1}, Runs: experiment.Files(runs...),
			Require: []experiment.Requirement{{Goal: experiment.Better}},
		})
	}
	if err := gate("new.run", "old.run"); err != nil {
		t.Error(err)
	}
	var refused *experiment.GateError
	if err := gate("old.run", "new.run"); !errors.As(err, &refused) {
		t.Errorf("got %v", err)
	}
}
