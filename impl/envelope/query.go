package envelope

import (
	"slices"
	"sync"
)

// Query is one query of a comparison at some stage of judging. It never changes, so several
// futures can be tried from it.
type Query struct {
	Envelope
	comparison *Comparison
	index      int
	pool       *pool
}

// Document is a retrieved document with no judgment.
type Document struct {
	ID string
	// RankA and RankB count from 1, and are 0 for a ranking that lacks it.
	RankA, RankB int
	// WorthA and WorthB are what those ranks count for: the measure's discount, or else 1/rank.
	WorthA, WorthB float64
	// Matters is false when its grade cannot change Δ, however the others are graded.
	Matters bool
}

var scratches = sync.Pool{New: func() any { return new(scratch) }}

// Query returns query i as it is judged now.
func (c *Comparison) Query(i int) Query {
	return Query{Envelope: c.envelopes[i], comparison: c, index: i, pool: new(c.pools[i])}
}

// Document returns an unjudged document. They are numbered from 0 to q.Unjudged − 1.
func (q Query) Document(doc int) Document {
	m, u := q.comparison.model, q.pool.open[doc]
	return Document{
		ID:    q.comparison.pairs[q.index].id(u),
		RankA: int(u.ranks[sideA]), RankB: int(u.ranks[sideB]),
		WorthA: m.worth(u.ranks[sideA]), WorthB: m.worth(u.ranks[sideB]),
		Matters: m.matters(q.pool, q.Envelope, u),
	}
}

// Judge returns the query once a document has a grade, which must be on the scale. The documents
// after it are numbered one lower. The new envelope lies inside the old one, also where it is inexact.
func (q Query) Judge(doc int, grade float64) Query {
	s := scratches.Get().(*scratch)
	defer scratches.Put(s)
	m, before := q.comparison.model, q.Envelope
	place, _ := slices.BinarySearch(m.Scale, grade)
	q.pool = m.judged(q.pool, doc, m.levels[place], new(pool))
	q.Envelope = m.envelope(q.pool, s)
	q.Min, q.Max = min(max(q.Min, before.Min), before.Max), max(min(q.Max, before.Max), before.Min)
	q.Weight = before.Weight
	return q
}

// Estimate returns a likely Δ inside the envelope, given each unjudged document's expected gain as
// a share of the highest. It is an approximation, and proves nothing.
func (q Query) Estimate(gains []float64) float64 {
	m := q.comparison.model
	return min(max(m.solver.estimate(m, q.pool, gains), q.Min), q.Max)
}

// matters reports whether some completion's Δ depends on a document's grade.
func (m *model) matters(p *pool, e Envelope, u unjudgedDoc) bool {
	return Exceeds(e.Max, e.Min) && m.solver.matters(m, p, u)
}

func (m *model) worth(rank int32) float64 {
	if _, weighted := m.solver.(ratio); weighted || m.solver == (firstRelevant{}) {
		return m.weights[rank]
	}
	return firstRelevant{reciprocal: true}.score(rank)
}

// expectedGains lays out one ranking: each rank's gain, known or expected, as a share of the highest.
func (m *model) expectedGains(p *pool, of side, gains []float64) []float64 {
	byRank := make([]float64, len(p.levels[of])+1)
	for r, lv := range p.levels[of] {
		if lv != unjudged {
			byRank[r+1] = m.gains[lv] / m.gains[m.top()]
		}
	}
	for doc, u := range p.open {
		byRank[u.ranks[of]] = gains[doc]
	}
	return byRank[1:]
}

// chanceOfRelevant is about how likely the pool is to hold a relevant document. Without one Δ is 0,
// so a ratio's expected value is nearer to this times the ratio of the expected values.
func (p *pool) chanceOfRelevant(gains []float64) float64 {
	if p.atLeast[1] > 0 {
		return 1
	}
	none := 1.0
	for _, gain := range gains {
		none *= 1 - gain
	}
	return 1 - none
}
