package experiment_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
)

var isBetter = experiment.Requirement{Goal: experiment.Better}

// between compares two runs such as "good bad, x": the lists of q1, q2 and so on. In each of the
// first run's queries good and fine have grade 1, bad and poor have 0, and all else is unjudged.
func between(a, b, measure string, require ...experiment.Requirement) experiment.Config {
	qrels := rank.Qrels{}
	for _, query := range runOf(a).Queries() {
		qrels[query] = rank.Judgments{"good": 1, "fine": 1, "bad": 0, "poor": 0}
	}
	return experiment.Config{
		Collections: []labels.Collection{{Collection: rank.Collection{Qrels: qrels}}}, Grades: rank.Scale{0, 1},
		Runs: []experiment.Run{{Hits: runOf(a)}, {Hits: runOf(b)}}, Measures: strings.Fields(measure), Require: require,
	}
}

func runOf(lists string) *rank.Run {
	run := &rank.Run{}
	for i, list := range strings.Split(lists, ",") {
		run.Set(fmt.Sprint("q", i+1), rank.InOrder(strings.Fields(list)...))
	}
	return run
}

func fileOf(t *testing.T, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	NewWithT(t).Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

func tryCompare(c experiment.Config) (*experiment.Result, error) {
	x, err := experiment.Open(c)
	if err != nil {
		return nil, err
	}
	return x.Compare()
}

func compared(t *testing.T, c experiment.Config) *experiment.Result {
	t.Helper()
	result, err := tryCompare(c)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return result
}

// expectRefusal demands an error about the input, which a gate that merely fails does not give.
func expectRefusal(t *testing.T, c experiment.Config, words string) {
	t.Helper()
	NewWithT(t).Expect(tryCompare(c)).Error().To(MatchError(ContainSubstring(words)))
}
