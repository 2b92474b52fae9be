package envelope

import (
	"math"
	"slices"
)

// solver finds the best completion for one family of measures.
type solver interface {
	// lead returns the largest lead of one side when at most limit unjudged documents are relevant.
	lead(m *model, p *pool, of side, limit int, s *scratch) extreme
	// matters reports whether a document's grade can change Δ, given that some document's can.
	matters(m *model, p *pool, u unjudgedDoc) bool
	// estimate is [Query.Estimate], perhaps outside the envelope.
	estimate(m *model, p *pool, gains []float64) float64
	// relabelled returns, for each n from 1 to most, a lead that no completion beats with n labels wrong.
	relabelled(r *relabelling, most int) []float64
}

const noLimit = math.MaxInt

// extreme is a solver's answer.
type extreme struct {
	// No completion beats bound. The two are equal when the answer is exact.
	bound, attained float64
	// assignments is the completion that attains; it lasts until the scratch is used again.
	assignments []assignment
}

// scratch is storage that one goroutine reuses from query to query.
type scratch struct {
	numbers     map[string]int32
	seen        []docState
	place       []int32
	open        []unjudgedDoc
	assignments []assignment
	ratio       ratioScratch
	search      apSearch
	whatIf      pool
	// work counts the solvers' steps, for budgets that do not depend on the clock.
	work int
}

// end is the solver's answer for the chosen pool, with rounding noise taken out.
func (m *model) end(p *pool, of side, limit int, s *scratch) extreme {
	e := m.solver.lead(m, p, of, limit, s)
	size := 1.0
	if m.linear() {
		size = p.earned[sideA] + p.earned[sideB]
	}
	e.bound, e.attained = denoise(e.bound, size), denoise(e.attained, size)
	return e
}

// outer widens an end to 0 where relevant documents outside the pool can dilute any deficit.
func (m *model) outer(e extreme) float64 {
	if m.dilutes {
		return max(e.bound, 0)
	}
	return e.bound
}

func (m *model) envelope(p *pool, s *scratch) Envelope {
	ofA, ofB := m.end(p, sideA, noLimit, s), m.end(p, sideB, noLimit, s)
	e := Envelope{
		Provisional: m.end(p, sideA, 0, s).attained,
		Min:         sideB.signed(m.outer(ofB)),
		Max:         m.outer(ofA),
		Exact:       ofA.bound == ofA.attained && ofB.bound == ofB.attained,
		Unjudged:    len(p.open),
	}
	// The three come from different sums, which may differ in the last bit.
	e.Min, e.Max = min(e.Min, e.Provisional), max(e.Max, e.Provisional)
	return e
}

// witness returns the level of every unjudged document in the completion that favours one side most.
func (m *model) witness(p *pool, of side, s *scratch) []level {
	levels := make([]level, len(p.open)+m.outside)
	for _, g := range m.end(p, of, noLimit, s).assignments {
		levels[g.doc] = g.level
	}
	return levels
}

// resized returns buf with n elements of unspecified value.
func resized[T any](buf []T, n int) []T { return slices.Grow(buf[:0], n)[:n] }
