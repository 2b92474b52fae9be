package workbench_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
)

// large has 7,000 queries with 100 hits from each run, and three judgments for each query.
func large(b *testing.B) workbench.Config {
	random, config, qrels := rand.New(rand.NewPCG(1, 2)), swapped(b), rank.Qrels{}
	config.Labels, config.Start.Measure = labels.Set{Stated: rank.Scale{0, 1, 2, 3}, Sources: imported(qrels)}, "nDCG@10"
	config.Runs = []workbench.Run{run("a", nil), run("b", nil)}
	for i := range 7000 {
		query := fmt.Sprint("q", i)
		config.Labels.Queries = append(config.Labels.Queries, rank.Query{ID: query, Text: "query " + query})
		for _, r := range config.Runs {
			var docs []string
			for _, doc := range random.Perm(120)[:100] {
				docs = append(docs, fmt.Sprint("d", doc))
			}
			r.Set(query, rank.InOrder(docs...))
			qrels.Set(query, docs[0], float64(random.IntN(4)))
		}
		qrels.Set(query, "elsewhere", 1)
	}
	return config
}

// BenchmarkAfterAnAnswer saves a grade and loads the next question, then a view that has to be worked out anew.
func BenchmarkAfterAnAnswer(b *testing.B) {
	desk := open(b, large(b)).get("/desk?assessor=one")
	for _, view := range []string{"desk", "duel", "envelope", "regressions"} {
		b.Run(view, func(b *testing.B) {
			for b.Loop() {
				if desk = desk.answer("1"); view != "desk" {
					desk.get("/" + view)
				}
			}
		})
	}
}
