package envelope

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// Pair is one query with both rankings. With B empty, its envelope is A's own bounds.
type Pair struct {
	Query     string
	A, B      []rank.Hit
	Judgments rank.Judgments
	// Weight is how often the query counts in the mean. Left at 0, it counts once.
	Weight float64
}

// NewPairs lines up two runs on the given queries, cut at depth (0 keeps all). A nil run is empty.
func NewPairs(a, b *rank.Run, qrels rank.Qrels, queries []rank.Query, depth int) []Pair {
	a, b = cmp.Or(a, &rank.Run{}), cmp.Or(b, &rank.Run{})
	pairs := make([]Pair, len(queries))
	parallel.For(len(queries), func(i int) {
		query := queries[i].ID
		pairs[i] = Pair{Query: query, A: a.Top(query, depth), B: b.Top(query, depth), Judgments: qrels[query], Weight: queries[i].Weight}
	})
	return pairs
}

// Comparison is the envelope of A against B over a set of queries. Its methods may run
// concurrently, except [Comparison.Rejudge].
type Comparison struct {
	model     *model
	pairs     []Pair
	pools     []pool
	envelopes []Envelope
	// meanWeight is the mean of the queries' weights.
	meanWeight float64

	picking    sync.Mutex
	candidates [][]candidate
}

var errNoQueries = errors.New("there are no queries to compare on")

// Compare works out every query's envelope. It keeps the pairs' hits, which must not change afterwards.
func Compare(options Options, pairs []Pair) (*Comparison, error) {
	m, err := newModel(options)
	if err != nil {
		return nil, err
	}
	if len(pairs) == 0 {
		return nil, errNoQueries
	}
	c := newComparison(m, slices.Clone(pairs))
	for i := range c.pairs {
		pair := &c.pairs[i]
		pair.A, pair.B = rank.Top(pair.A, m.Measure.Cutoff), rank.Top(pair.B, m.Measure.Cutoff)
		m.reserve(pair.size())
	}
	errs := make([]error, len(pairs))
	parallel.ForWith(len(pairs), func(s *scratch, i int) { errs[i] = c.solve(i, c.pairs[i], s) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return c, nil
}

func newComparison(m *model, pairs []Pair) *Comparison {
	c := &Comparison{model: m, pairs: pairs, pools: make([]pool, len(pairs)), envelopes: make([]Envelope, len(pairs))}
	for i := range pairs {
		c.meanWeight += cmp.Or(pairs[i].Weight, 1)
	}
	c.meanWeight /= float64(len(pairs))
	return c
}

// maxWeight keeps every weighted sum finite.
const maxWeight = 1e100

func checkWeight(query string, weight float64) error {
	if !(weight >= 0 && weight <= maxWeight) {
		return fmt.Errorf("query %q: the weight %g must be a positive number, at most %g", query, weight, maxWeight)
	}
	return nil
}

// relativeWeight is 1 for a query of average weight.
func (c *Comparison) relativeWeight(i int) float64 {
	return cmp.Or(c.pairs[i].Weight, 1) / c.meanWeight
}

func (c *Comparison) setEnvelope(i int, s *scratch) {
	c.envelopes[i] = c.model.envelope(&c.pools[i], s)
	c.envelopes[i].Weight = c.pairs[i].Weight
}

func (p *Pair) size() int { return len(p.A) + len(p.B) + len(p.Judgments) }

func (c *Comparison) solve(i int, pair Pair, s *scratch) error {
	l, err := c.model.indexRankings(pair.Query, [][]rank.Hit{pair.A, pair.B}, pair.Judgments, s)
	if err := cmp.Or(err, checkWeight(pair.Query, pair.Weight)); err != nil {
		return err
	}
	c.pairs[i], c.pools[i] = pair, c.model.newPool(&l, 0, 1, s)
	c.setEnvelope(i, s)
	return nil
}

// WithPool returns the same comparison on another pool, for much less than [Compare] would cost.
func (c *Comparison) WithPool(name Pool) (*Comparison, error) {
	options := c.model.Options
	options.Pool = name
	m, err := newModel(options)
	if err != nil {
		return nil, err
	}
	m.reserve(len(c.model.weights))
	other := newComparison(m, slices.Clone(c.pairs))
	copy(other.pools, c.pools)
	parallel.ForWith(len(c.pools), func(s *scratch, i int) { other.setEnvelope(i, s) })
	return other, nil
}

// Rejudge replaces the judgments of query i. After an error the comparison is as it was.
func (c *Comparison) Rejudge(i int, judgments rank.Judgments) error {
	pair := c.pairs[i]
	pair.Judgments = judgments
	c.model.reserve(pair.size())
	if c.candidates != nil {
		c.candidates[i] = nil
	}
	return c.solve(i, pair, new(scratch))
}

// Mean returns the envelope of the mean over all queries.
func (c *Comparison) Mean() Envelope { return Mean(c.envelopes) }

// Queries returns each query's envelope, in the order of the pairs. Callers must not change the slice.
func (c *Comparison) Queries() []Envelope { return c.envelopes }

// Unjudged returns the sorted ids of the retrieved documents that query i has no judgment for.
func (c *Comparison) Unjudged(i int) []string {
	ids := make([]string, len(c.pools[i].open))
	for doc := range ids {
		ids[doc] = c.id(i, doc)
	}
	slices.Sort(ids)
	return ids
}

// Witnesses returns a completion for each end of query i's envelope. Each grades every unjudged
// document of the pool; the open pool's are named "(unretrieved 1)" and so on. Where no completion
// is known to reach an end, because it is inexact or the limit of ever more unretrieved documents,
// its witness is the nearest one found.
func (c *Comparison) Witnesses(i int) (lowest, highest rank.Judgments) {
	var s scratch
	var witnesses [2]rank.Judgments
	for of := range witnesses {
		levels := c.model.witness(&c.pools[i], side(of), &s)
		witnesses[of] = make(rank.Judgments, len(levels))
		for doc, lv := range levels {
			witnesses[of][c.id(i, doc)] = c.model.grades[lv]
		}
	}
	return witnesses[sideB], witnesses[sideA]
}

// id names an unjudged document of query i.
func (c *Comparison) id(i, doc int) string {
	open := c.pools[i].open
	if doc >= len(open) {
		return fmt.Sprintf("(unretrieved %d)", doc-len(open)+1)
	}
	return c.pairs[i].id(open[doc])
}

func (p *Pair) id(u unjudgedDoc) string {
	if u.ranks[sideA] > 0 {
		return p.A[u.ranks[sideA]-1].ID
	}
	return p.B[u.ranks[sideB]-1].ID
}
