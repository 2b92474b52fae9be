package bench

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
	"github.com/rankspec/rankspec/spec/testenv"
)

// BenchmarkCleanGates gates each official run against every other, and counts the gates that need a flag.
func BenchmarkCleanGates(b *testing.B) {
	for _, name := range []string{"dl19", "covid-round1"} {
		b.Run(name, func(b *testing.B) {
			paths, err := filepath.Glob(filepath.Join(testenv.Data(b, name+"/runs"), "*"))
			runs, errRuns := format.ReadRuns(paths, format.Options{})
			judgments, errQrels := format.ReadQrels([]string{testenv.Data(b, name+"/qrels.txt")}, format.Options{})
			scale, errScale := rank.InferScale(judgments)
			if err := errors.Join(err, errRuns, errQrels, errScale); err != nil {
				b.Fatal(err)
			}
			c := experiment.Config{
				Collections: []labels.Collection{{Collection: rank.Collection{Qrels: judgments}}}, Grades: scale, Measures: []string{"nDCG@10"},
				Require: []experiment.Requirement{{Goal: experiment.Better}}, Test: significance.Randomisation{Trials: 1},
			}
			var counts map[string]int
			for b.Loop() {
				counts = gateEveryPair(b, c, runs)
			}
			for unit, count := range counts {
				b.ReportMetric(float64(count), unit)
			}
		})
	}
}

func gateEveryPair(b *testing.B, c experiment.Config, runs []*rank.Run) map[string]int {
	counts := map[string]int{"need-a-flag": 0}
	for _, candidate := range runs {
		for _, baseline := range runs {
			if candidate == baseline {
				continue
			}
			c.Runs = []experiment.Run{{Hits: candidate}, {Hits: baseline}}
			err := experiment.Gate(c)
			if gate, decided := errors.AsType[*experiment.GateError](err); decided {
				counts[string(gate.Gate.Outcome)]++
			} else if err == nil {
				counts["passed"]++
			} else {
				counts["need-a-flag"]++
				b.Logf("%s against %s: %v", candidate.Name, baseline.Name, err)
			}
		}
	}
	return counts
}
