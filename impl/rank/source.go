package rank

import (
	"slices"

	"github.com/rankspec/rankspec/impl/parallel"
)

// Source is what a run file says beyond its hits.
type Source struct {
	// Tag is the run's name in the last column of a TREC file.
	Tag string
	// RankOnly is set when the hits' scores only keep their order, as where the file has none: they are then minus the ranks.
	RankOnly bool
	// ScoreOnly is set when the file has no ranks.
	ScoreOnly bool
	// SelfHits counts the hits whose id is their query's id, whether they were kept or dropped.
	SelfHits int
	// Warnings say what whoever made or read the run noticed about it. Reports on the run repeat them.
	Warnings []string
	// Stated holds the queries that the file puts in another order than [Compare] does.
	Stated map[string]StatedOrder
}

// Order says what puts a run's hits in order. The zero value means by score, with nobody having said so.
type Order string

// The orders.
const (
	ByScore Order = "score"
	// ByRank is the rank column, or the order of the file where it has none.
	ByRank Order = "rank"
)

// StatedOrder is the order that a file gives to one query's hits: by rank, then by score, then by line.
// Where it has no ranks, or they are all equal, the lines alone decide.
type StatedOrder struct {
	// Contradicts is set when a hit stands above one with a higher score. Otherwise only ties are ordered differently.
	Contradicts bool
	// From is the first position, from 0, at which the two orders differ.
	From int
	// Positions lists, in stated order, the positions of the hits from From to the last that differs.
	Positions []int32
}

// NewStatedOrder keeps a copy of as much of positions as differs from 0, 1, 2 and so on.
func NewStatedOrder(positions []int32, contradicts bool) StatedOrder {
	from, end := 0, len(positions)
	for from < end && int(positions[from]) == from {
		from++
	}
	if from == end {
		return StatedOrder{}
	}
	for int(positions[end-1]) == end-1 {
		end--
	}
	return StatedOrder{Contradicts: contradicts, From: from, Positions: slices.Clone(positions[from:end])}
}

// AppendStated appends all of a query's hits in the order that the file states.
func (r *Run) AppendStated(buf []Hit, query string) []Hit {
	return r.rankings[query].AppendStated(buf, r.Source.Stated[query])
}

// AppendStated appends all of the hits in a stated order.
func (r Ranking) AppendStated(buf []Hit, stated StatedOrder) []Hit {
	start := len(buf)
	buf = r.appendTop(buf, 0)
	hits, placed := buf[start:], make([]bool, len(stated.Positions))
	// Following each cycle of the permutation spares a second copy of the hits.
	for first := range stated.Positions {
		displaced := hits[stated.From+first]
		for at := first; !placed[at]; {
			source := int(stated.Positions[at]) - stated.From
			hits[stated.From+at], placed[at] = hits[stated.From+source], true
			if source == first {
				hits[stated.From+at] = displaced
			}
			at = source
		}
	}
	return buf
}

// InStatedOrder returns the run as its file orders it. Where that differs from [Compare], a query's
// scores are replaced by falling numbers. It is r itself when nothing differs.
func (r *Run) InStatedOrder() *Run {
	if len(r.Source.Stated) == 0 {
		return r
	}
	rankings := make([]Ranking, len(r.queries))
	parallel.ForWith(len(rankings), func(packer *Packer, i int) {
		query := r.queries[i]
		rankings[i] = r.rankings[query]
		if _, differs := r.Source.Stated[query]; differs {
			rankings[i] = packer.Pack(InOrder(IDs(r.AppendStated(nil, query))...))
		}
	})
	stated := NewRun(r.queries, rankings)
	stated.Name, stated.Source = r.Name, r.Source
	stated.Source.Stated, stated.Source.RankOnly = nil, true
	return stated
}
