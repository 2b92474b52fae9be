package fusion

import (
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Config says how to fuse whole runs.
type Config struct {
	Method Method
	// Depth is how many hits of each list vote, or 0 for all.
	Depth int
}

// Queries returns the queries that any of the runs answers, in order of first appearance.
func Queries(runs []*rank.Run) []string {
	var queries []string
	for i, run := range runs {
		for _, query := range run.Queries() {
			if !slices.ContainsFunc(runs[:i], func(earlier *rank.Run) bool { return earlier.Has(query) }) {
				queries = append(queries, query)
			}
		}
	}
	return queries
}

// Runs fuses the runs' lists for each query, on all cores, and keeps the best k hits, or all when k is 0.
// A run that lacks a query gives it an empty list. The methods that add scores refuse a run that has none,
// and scores too large to add up.
func (c Config) Runs(runs []*rank.Run, queries []string, k int) (*rank.Run, error) {
	for _, run := range runs {
		if run.Source.RankOnly && c.usesScores() {
			return nil, fmt.Errorf("%s has ranks but no scores\nFuse by rank, with method=rrf or method=borda", run.Name)
		}
	}
	overflowed := make([]bool, len(queries))
	fused := rank.BuildRun(queries, func(t *rankTable, q int) []rank.Hit {
		lists := slices.Grow(t.lists[:0], len(runs))[:len(runs)]
		for i, run := range runs {
			lists[i] = run.AppendTop(lists[i][:0], queries[q], c.Depth)
		}
		t.fuse(c.Method, lists)
		overflowed[q] = slices.ContainsFunc(t.hits, func(hit rank.Hit) bool { return math.IsInf(hit.Score, 0) || math.IsNaN(hit.Score) })
		if k == 0 || k >= len(t.hits) {
			return t.hits // BuildRun puts them in order.
		}
		return t.top(k)
	})
	if q := slices.Index(overflowed, true); q >= 0 {
		return nil, fmt.Errorf("query %q: the scores are too large to add up\nNormalise them, or fuse by rank", queries[q])
	}
	return fused, nil
}

func (c Config) usesScores() bool {
	switch c.Method.(type) {
	case RRF, Borda:
		return false
	}
	return true
}
