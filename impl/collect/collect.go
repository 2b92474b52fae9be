// Package collect makes a run from a ranker that lives elsewhere: a JSON API, OpenSearch or a program.
//
// The ranker's order is the run's order, whatever its scores say. A query that fails is an error,
// never an empty list.
package collect

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/internal/httpclient"
	"github.com/rankspec/rankspec/impl/rank"
)

// Limits are a request's Timeout and Tries, the number of requests in Parallel, and their Rate a second.
// Each zero value stands for a default.
type Limits = httpclient.Limits

// The defaults of [Limits].
const (
	DefaultTimeout  = httpclient.DefaultTimeout
	DefaultTries    = httpclient.DefaultTries
	DefaultParallel = httpclient.DefaultParallel
)

// Source returns each query's hits, best first. A hit without a score has NaN. The caller may change the lists.
type Source func(ctx context.Context, queries []rank.Query) ([][]rank.Hit, error)

// EachQuery is the source of a ranker that takes one query at a time.
func EachQuery(search func(ctx context.Context, text string) ([]rank.Hit, error)) Source {
	return func(ctx context.Context, queries []rank.Query) (lists [][]rank.Hit, err error) {
		lists = make([][]rank.Hit, len(queries))
		for i, query := range queries {
			if lists[i], err = search(ctx, query.Text); err != nil {
				return nil, fmt.Errorf("query %q: %w", query.ID, err)
			}
		}
		return lists, nil
	}
}

// Job says how to make a run.
type Job struct {
	Name   string
	Source Source
	// K is the most hits to keep for each query.
	K int
	// Batch is the number of queries in one call of Source, by default 1, and Parallel the number of calls at once.
	Batch, Parallel int
	// Progress, if set, is told the size of each batch once it is answered, from any goroutine.
	Progress func(queries int)
}

// Run answers every query, or fails. A query that matches nothing has an empty list.
func (j Job) Run(ctx context.Context, queries []rank.Query) (*rank.Run, error) {
	if j.K < 1 || j.Batch < 0 || j.Parallel < 0 {
		return nil, errors.New("the number of hits, the batch size and the number of requests at once must be positive")
	}
	size := cmp.Or(j.Batch, 1)
	batches := slices.Collect(slices.Chunk(queries, size))
	rankings := make([]rank.Ranking, len(queries))
	err := Limits{Parallel: j.Parallel}.Each(ctx, len(batches), func(ctx context.Context, b int) error {
		return j.answer(ctx, batches[b], rankings[b*size:])
	})
	if err != nil {
		return nil, err
	}
	run := rank.NewRun(rank.QueryIDs(queries), rankings)
	run.Name = j.Name
	if err := j.checkDepth(run); err != nil {
		return nil, err
	}
	return run, nil
}

func (j Job) answer(ctx context.Context, queries []rank.Query, rankings []rank.Ranking) error {
	lists, err := j.Source(ctx, queries)
	if err != nil {
		return err
	}
	if len(lists) != len(queries) {
		return fmt.Errorf("the ranker gave %d lists for %d queries", len(lists), len(queries))
	}
	for i, list := range lists {
		hits, err := inOrder(rank.Top(list, j.K))
		if err != nil {
			return fmt.Errorf("query %q: %w", queries[i].ID, err)
		}
		rankings[i] = rank.NewRanking(hits)
	}
	if j.Progress != nil {
		j.Progress(len(queries))
	}
	return nil
}

// inOrder gives the hits scores by which [rank.Compare] keeps them as they stand. Falling scores
// are kept, and a tie is broken by the least step of a float64. Any other list gets whole numbers.
func inOrder(hits []rank.Hit) ([]rank.Hit, error) {
	seen := make(map[string]struct{}, len(hits))
	falling := true
	for i, hit := range hits {
		if seen[hit.ID] = struct{}{}; len(seen) <= i {
			return nil, fmt.Errorf("document %q came twice\nGive each hit an id of its own; --collapse turns chunks into documents when the run is read", hit.ID)
		}
		falling = falling && math.Abs(hit.Score) < math.MaxFloat64 && (i == 0 || hit.Score <= hits[i-1].Score)
	}
	if !falling {
		return rank.InOrder(rank.IDs(hits)...), nil
	}
	for i := 1; i < len(hits); i++ {
		hits[i].Score = min(hits[i].Score, math.Nextafter(hits[i-1].Score, math.Inf(-1)))
	}
	return hits, nil
}

// checkDepth warns of a page size, at which most lists stop, and refuses a ranker that finds nothing.
func (j Job) checkDepth(run *rank.Run) error {
	lists, longest, answered := map[int]int{}, 0, 0
	for _, query := range run.Queries() {
		if n := run.Len(query); n > 0 {
			lists[n]++
			longest, answered = max(longest, n), answered+1
		}
	}
	switch asked := len(run.Queries()); {
	case answered == 0 && asked > 1:
		return fmt.Errorf("none of the %d queries has a hit\nCheck that the index is loaded, and that the request and the path of the hits are right", asked)
	case longest < j.K && lists[longest] > 1 && 2*lists[longest] > answered:
		run.Source.Warnings = append(run.Source.Warnings, fmt.Sprintf(
			"%d of %d lists stop at %d hits and none is longer, though %d were asked for: the ranker may have a page size; if it has no more to give, set k to %[3]d",
			lists[longest], asked, longest, j.K))
	}
	return nil
}
