package envelope

import (
	"cmp"

	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// RunSet holds many runs ready to be compared in pairs, as for a leaderboard.
type RunSet struct {
	model   *model
	queries []rank.Query
	qrels   rank.Qrels
	// hits[q][r] is run r's ranking for query q.
	hits    [][][]rank.Hit
	indexed []indexedRankings
}

// NewRunSet does the work that all pairs of the runs share.
func NewRunSet(options Options, runs []*rank.Run, qrels rank.Qrels, queries []rank.Query) (*RunSet, error) {
	m, err := newModel(options)
	if err != nil {
		return nil, err
	}
	if len(queries) == 0 {
		return nil, errNoQueries
	}
	set := &RunSet{model: m, queries: queries, qrels: qrels, hits: make([][][]rank.Hit, len(queries)), indexed: make([]indexedRankings, len(queries))}
	errs := make([]error, len(queries))
	parallel.ForWith(len(queries), func(s *scratch, q int) {
		for _, run := range runs {
			set.hits[q] = append(set.hits[q], run.Top(queries[q].ID, m.Measure.Cutoff))
		}
		set.indexed[q], errs[q] = m.indexRankings(queries[q].ID, set.hits[q], qrels[queries[q].ID], s)
		errs[q] = cmp.Or(errs[q], checkWeight(queries[q].ID, queries[q].Weight))
	})
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	for q := range set.indexed {
		m.reserve(set.indexed[q].size())
	}
	return set, nil
}

// Compare compares run a with run b on one core. Many calls may run at once.
func (set *RunSet) Compare(a, b int) *Comparison {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	pairs := make([]Pair, len(set.queries))
	for q, query := range set.queries {
		pairs[q] = Pair{Query: query.ID, A: set.hits[q][a], B: set.hits[q][b], Judgments: set.qrels[query.ID], Weight: query.Weight}
	}
	c := newComparison(set.model.fork(), pairs)
	for q := range pairs {
		c.pools[q] = c.model.newPool(&set.indexed[q], a, b, s)
		c.setEnvelope(q, s)
	}
	return c
}
