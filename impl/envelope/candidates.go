package envelope

// candidates lists the unjudged documents that matter, each with a cheap cap on how much judging it is
// sure to narrow the envelope. The caps come from the witnesses: with one document's level forced,
// both are still completions, so the envelope stays at least as wide as they are apart.
func (m *model) candidates(query int, p *pool, e Envelope, s *scratch) []candidate {
	witnesses := [2][]level{m.witness(p, sideA, s), m.witness(p, sideB, s)}
	r, isRatio := m.solver.(ratio)
	var ends [2]forcedWitness
	if isRatio {
		ends = [2]forcedWitness{r.newForcedWitness(m, p, witnesses[sideA]), r.newForcedWitness(m, p, witnesses[sideB])}
	}
	candidates := make([]candidate, 0, len(p.open))
	for doc, u := range p.open {
		if !m.matters(p, e, u) {
			continue
		}
		c := candidate{query: int32(query), doc: int32(doc), narrows: e.Width()}
		switch {
		case !e.Exact:
			// Inexact widths cost much and prove no optimum, so an estimate sets the order.
			c.narrows, c.solved = c.narrows*influence(u), true
		case witnesses[sideA][doc] == witnesses[sideB][doc]:
			c.narrows = 0
		case isRatio:
			for lv := range m.top() + 1 {
				apart := m.outer(extreme{bound: ends[sideA].with(doc, lv)}) + m.outer(extreme{bound: -ends[sideB].with(doc, lv)})
				c.narrows = min(c.narrows, e.Width()-apart)
			}
		}
		candidates = append(candidates, c)
	}
	return candidates
}

// influence estimates how much a document matters to AP: the gap between its reciprocal ranks.
func influence(u unjudgedDoc) float64 {
	rr := firstRelevant{reciprocal: true}
	a, b := rr.score(u.ranks[sideA]), rr.score(u.ranks[sideB])
	return max(a-b, b-a)
}

// forcedWitness is a completion of a ratio measure, kept so that Δ is quick to find after one change.
type forcedWitness struct {
	ratio
	m               *model
	p               *pool
	levels          []level
	numerator       float64
	counts, changed []int
}

func (r ratio) newForcedWitness(m *model, p *pool, levels []level) forcedWitness {
	w := forcedWitness{ratio: r, m: m, p: p, levels: levels, numerator: p.earned[sideA] - p.earned[sideB]}
	w.counts, w.changed = make([]int, len(m.gains)), make([]int, len(m.gains))
	for doc, lv := range levels {
		if doc < len(p.open) {
			w.numerator += m.gains[lv] * p.open[doc].swing
		}
		countLevel(w.counts, lv, 1)
	}
	return w
}

// with returns Δ when one document has the given level in place of the witness's.
func (w *forcedWitness) with(doc int, lv level) float64 {
	copy(w.changed, w.counts)
	countLevel(w.changed, w.levels[doc], -1)
	countLevel(w.changed, lv, 1)
	return w.divide(w.m, w.p, w.numerator+(w.m.gains[lv]-w.m.gains[w.levels[doc]])*w.p.open[doc].swing, w.changed)
}

// countLevel adds n documents of one level to counts of "this level or more".
func countLevel(atLeast []int, lv level, n int) {
	for l := range lv + 1 {
		atLeast[l] += n
	}
}
