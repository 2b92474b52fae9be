// Package fusion merges ranked lists into one: by reciprocal rank, and for comparison by score
// interpolation, CombSUM, CombMNZ and Borda count.
//
// A hit's rank is its position in its list, from 1. A document that is twice in one list votes once,
// from its first position. The order of the lists never changes a fused score, not even its last bit.
package fusion

import (
	"sync"

	"github.com/rankspec/rankspec/impl/rank"
)

// Method is a way to fuse: [RRF], [Interpolation], [CombSUM], [CombMNZ] or [Borda].
// Its Weights have one weight for each list, or are empty for weights of 1.
type Method interface {
	// Fuse returns every document of the lists, best first.
	Fuse(lists [][]rank.Hit) []rank.Hit
	score(*rankTable)
}

// rankTables spares a hybrid ranker a new map for each query.
var rankTables = sync.Pool{New: func() any { return new(rankTable) }}

func fuse(method Method, lists [][]rank.Hit) []rank.Hit {
	t := rankTables.Get().(*rankTable)
	defer rankTables.Put(t)
	t.fuse(method, lists)
	return t.top(0)
}

// weight returns a list's weight, which is 1 when none are given.
func weight(weights []float64, list int) float64 {
	if len(weights) == 0 {
		return 1
	}
	return weights[list]
}
