package bench

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
	"github.com/rankspec/rankspec/spec/testenv"
)

func TestCleanGatesNeedNoFlag(t *testing.T) {
	if counts := gateEveryPair(t, "dl19"); counts["need-a-flag"] != 0 || counts["passed"] < 600 {
		t.Errorf("of 666 pairs, nearly all should pass one way round, and none should need a flag: %v", counts)
	}
}

// BenchmarkCleanGates counts the outcomes of every official run's gate against every other.
func BenchmarkCleanGates(b *testing.B) {
	for _, name := range []string{"dl19", "covid-round1"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for unit, count := range gateEveryPair(b, name) {
					b.ReportMetric(float64(count), unit)
				}
			}
		})
	}
}

// gateEveryPair fails if a gate needs a flag for anything but ranks that contradict scores.
func gateEveryPair(tb testing.TB, name string) map[string]int {
	paths, err := filepath.Glob(filepath.Join(testenv.Data(tb, name+"/runs"), "*"))
	runs, errRuns := format.ReadRuns(paths, format.Options{})
	judgments, errQrels := format.ReadQrels([]string{testenv.Data(tb, name+"/qrels.txt")}, format.Options{})
	scale, errScale := rank.InferScale(judgments)
	if err := errors.Join(err, errRuns, errQrels, errScale); err != nil {
		tb.Fatal(err)
	}
	c := experiment.Config{
		Collections: []labels.Collection{{Collection: rank.Collection{Qrels: judgments}}}, Grades: scale, Measures: []string{"nDCG@10"},
		Require: []experiment.Requirement{{Goal: experiment.Better}}, Test: significance.Randomisation{Trials: 1},
	}
	counts := map[string]int{"need-a-flag": 0}
	for i, candidate := range runs {
		for _, baseline := range slices.Delete(slices.Clone(runs), i, i+1) {
			c.Runs = []experiment.Run{{Hits: candidate}, {Hits: baseline}}
			err := experiment.Gate(c)
			switch gate, decided := errors.AsType[*experiment.GateError](err); {
			case err == nil:
				counts["passed"]++
			case decided:
				counts[string(gate.Gate.Outcome)]++
			case strings.Contains(err.Error(), "ranks that contradict its scores"):
				counts["need-a-flag"]++
			default:
				tb.Errorf("%s against %s: %v", candidate.Name, baseline.Name, err)
			}
		}
	}
	return counts
}
