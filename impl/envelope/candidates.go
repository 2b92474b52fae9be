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
	m                *model
	p                *pool
	levels           []level
	numerator, ideal float64
	relevant         int
	// raised[l] and lowered[l] add up, over the levels to l, what one document more or less there does to the ideal.
	raised, lowered []float64
}

func (r ratio) newForcedWitness(m *model, p *pool, levels []level) forcedWitness {
	w := forcedWitness{ratio: r, m: m, p: p, levels: levels, numerator: p.earned[sideA] - p.earned[sideB]}
	counts := make([]int, len(m.gains))
	for doc, lv := range levels {
		if doc < len(p.open) {
			w.numerator += m.gains[lv] * p.open[doc].swing
		}
		countLevel(counts, lv, 1)
	}
	w.ideal, w.relevant = m.idealWith(p, counts), p.atLeast[1]+counts[1]
	w.raised, w.lowered = make([]float64, len(m.gains)), make([]float64, len(m.gains))
	for lv := level(1); lv <= m.top(); lv++ {
		n := p.atLeast[lv] + counts[lv]
		w.raised[lv] = w.raised[lv-1] + m.step(lv)*(m.idealSum(n+1)-m.idealSum(n))
		w.lowered[lv] = w.lowered[lv-1] + m.step(lv)*(m.idealSum(n)-m.idealSum(max(n-1, 0)))
	}
	return w
}

// with returns Δ when one document has the given level in place of the witness's.
func (w *forcedWitness) with(doc int, lv level) float64 {
	from, ideal := w.levels[doc], 0.0
	switch {
	case lv >= from:
		ideal = w.ideal + (w.raised[lv] - w.raised[from])
	case lv > 0 || w.relevant > 1:
		ideal = w.ideal - (w.lowered[from] - w.lowered[lv])
	}
	return w.divide(w.numerator+(w.m.gains[lv]-w.m.gains[from])*w.p.open[doc].swing, ideal)
}

// countLevel adds n documents of one level to counts of "this level or more".
func countLevel(atLeast []int, lv level, n int) {
	for l := range lv + 1 {
		atLeast[l] += n
	}
}
