package fusion

import (
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// Source is one ranker of a [Retriever].
type Source struct {
	rank.Searcher
	// Depth is how many of its hits vote, or 0 for all. It does not depend on how many fused hits
	// are asked for, so a short result is the start of a longer one.
	Depth int
}

// Retriever is a ranker made of others.
type Retriever struct {
	Sources []Source
	// RRF has the constant, and a weight for each source or none.
	RRF RRF
}

// Lists searches the sources in parallel, each to its depth.
func (r Retriever) Lists(query string) [][]rank.Hit {
	lists := make([][]rank.Hit, len(r.Sources))
	parallel.For(len(lists), func(i int) { lists[i] = r.Sources[i].Search(query, r.Sources[i].Depth) })
	return lists
}

// Search returns the best k fused hits, or all of them when k is 0.
func (r Retriever) Search(query string, k int) []rank.Hit {
	return rank.Top(r.RRF.Fuse(r.Lists(query)), k)
}

// Explain is [Retriever.Search] with each hit's rank in each source's list.
func (r Retriever) Explain(query string, k int) []Fused {
	fused := r.RRF.Explain(r.Lists(query))
	if k == 0 {
		return fused
	}
	return fused[:min(k, len(fused))]
}
