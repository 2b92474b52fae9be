package experiment_test

import (
	"testing"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
)

// The workbench reads the file of queries once, and then compares in memory with the same options.
func TestAWeightColumnNeedsWeightsFromAnySource(t *testing.T) {
	run := rank.NewRun([]string{"q"}, []rank.Ranking{rank.NewRanking(rank.InOrder("d"))})
	for _, weight := range []float64{0, 3} {
		_, err := experiment.Open(experiment.Config{
			Collections: []labels.Collection{{Collection: rank.Collection{Queries: []rank.Query{{ID: "q", Weight: weight}}, Qrels: rank.Qrels{"q": {"d": 1}}}}},
			Runs:        []experiment.Run{{Hits: run}},
			Input:       format.Options{Columns: format.Columns{format.WeightColumn: {"count"}}},
		})
		if refused := err != nil; refused != (weight == 0) {
			t.Errorf("weight %g: %v", weight, err)
		}
	}
}
