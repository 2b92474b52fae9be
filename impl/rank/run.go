package rank

import (
	"cmp"
	"slices"

	"github.com/rankspec/rankspec/impl/parallel"
)

// Run is one ranker's results for many queries. The zero value is an empty run.
// Any number of goroutines may read a run that nobody changes.
type Run struct {
	// Name labels the run in reports.
	Name string
	// Source describes the file that the run was read from, if any.
	Source Source

	queries  []string
	rankings map[string]Ranking
}

// BuildRun makes a run on all cores. It calls hits once for each index of queries, concurrently, and
// packs a copy of the result. Each worker starts with a zero S and keeps it between calls.
func BuildRun[S any](queries []string, hits func(scratch *S, i int) []Hit) *Run {
	rankings := make([]Ranking, len(queries))
	type worker struct {
		scratch S
		packer  Packer
	}
	parallel.ForWith(len(queries), func(w *worker, i int) {
		rankings[i] = w.packer.Pack(hits(&w.scratch, i))
	})
	return NewRun(queries, rankings)
}

// NewRun gives each query the ranking at its index.
func NewRun(queries []string, rankings []Ranking) *Run {
	run := &Run{queries: make([]string, 0, len(queries)), rankings: make(map[string]Ranking, len(queries))}
	for i, query := range queries {
		run.Put(query, rankings[i])
	}
	return run
}

// Set stores a copy of a query's hits, put in order, in place of any earlier ones.
// Where they came in another order, [Source.Stated] records it, as it does a file's.
func (r *Run) Set(query string, hits []Hit) {
	var packer Packer
	r.Put(query, packer.Pack(hits))
	positions := make([]int32, len(hits))
	for position, i := range packer.Order() {
		positions[i] = int32(position)
	}
	rises := !slices.IsSortedFunc(hits, func(a, b Hit) int { return cmp.Compare(b.Score, a.Score) })
	if stated := NewStatedOrder(positions, rises); stated.Positions != nil {
		if r.Source.Stated == nil {
			r.Source.Stated = map[string]StatedOrder{}
		}
		r.Source.Stated[query] = stated
	}
}

// Put stores hits that are already packed, and so state no other order. It takes constant time.
func (r *Run) Put(query string, ranking Ranking) {
	if r.rankings == nil {
		r.rankings = map[string]Ranking{}
	}
	r.rankings[query] = ranking
	delete(r.Source.Stated, query)
	if len(r.rankings) > len(r.queries) {
		r.queries = append(r.queries, query)
	}
}

// Queries returns the query ids in order of first appearance. Callers must not change the slice.
func (r *Run) Queries() []string { return r.queries }

// Has reports whether the run answers the query.
func (r *Run) Has(query string) bool {
	_, ok := r.rankings[query]
	return ok
}

// Len returns the number of hits for the query.
func (r *Run) Len(query string) int { return r.rankings[query].count }

// Top returns the query's first k hits, or all of them when k is 0.
func (r *Run) Top(query string, k int) []Hit { return r.AppendTop(nil, query, k) }

// AppendTop is [Run.Top] into a buffer that the caller reuses.
func (r *Run) AppendTop(buf []Hit, query string, k int) []Hit {
	return r.rankings[query].appendTop(buf, k)
}

// Ranking returns the query's hits as they are stored, for [Run.Put].
func (r *Run) Ranking(query string) Ranking { return r.rankings[query] }
