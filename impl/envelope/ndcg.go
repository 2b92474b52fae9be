package envelope

import "sort"

// ratio solves the measures that are a weighted sum of gains (P, DCG, RBP), or such a sum divided
// by its ideal (nDCG, Recall).
//
// The ideal depends only on how many documents have each level, so the best completion gives higher
// levels to documents of higher swing. It is then fixed by M[l], the number of unjudged documents
// of level l or more, and with P(n) the sum of the n highest swings
//
//	lead(M) = (earned difference + Σ step(l)·P(M[l])) / Σ step(l)·H(atLeast[l] + M[l])
type ratio struct{ normalised bool }

type ratioScratch struct {
	prefix, score []float64
	choice        []int32
	best, trial   []int
}

func (r ratio) lead(m *model, p *pool, of side, limit int, s *scratch) extreme {
	order := newSwingOrder(p, of, m.outside)
	n := min(limit, len(p.open)+m.outside)
	w := &s.ratio
	w.prefix = resized(w.prefix, n+1)
	w.prefix[0] = 0
	for i := range n {
		w.prefix[i+1] = w.prefix[i] + order.swing(i)
	}
	w.best, w.trial = resized(w.best, len(m.gains)), resized(w.trial, len(m.gains))
	clear(w.best)
	lead := r.leadAt(m, p, of, w.prefix, w.best)

	// Dinkelbach's iteration: some M beats the ratio λ exactly when numerator - λ·denominator can
	// be positive. With nothing relevant both are 0 and so is the lead, which that test allows for.
	for n > 0 {
		s.work += n * len(m.gains)
		r.maximise(m, p, lead, w)
		trial := r.leadAt(m, p, of, w.prefix, w.trial)
		if trial <= lead {
			break
		}
		lead, w.best, w.trial = trial, w.trial, w.best
	}

	s.assignments = s.assignments[:0]
	for i, lv := 0, m.top(); i < w.best[1]; i++ {
		for w.best[lv] <= i {
			lv--
		}
		s.assignments = append(s.assignments, assignment{doc: order.doc(i), level: lv})
	}
	return extreme{bound: lead, attained: lead, assignments: s.assignments}
}

func (r ratio) leadAt(m *model, p *pool, of side, prefix []float64, counts []int) float64 {
	numerator := p.earned[of] - p.earned[of.other()]
	for lv := level(1); lv <= m.top(); lv++ {
		numerator += m.step(lv) * prefix[counts[lv]]
	}
	return r.divide(m, p, numerator, counts)
}

// divide divides by the ideal of a pool that has counts[l] more documents of level l or more.
func (r ratio) divide(m *model, p *pool, numerator float64, counts []int) float64 {
	if !r.normalised {
		return numerator
	}
	ideal := 0.0
	for lv := level(1); lv <= m.top(); lv++ {
		ideal += m.step(lv) * m.idealSum(p.atLeast[lv]+counts[lv])
	}
	if ideal == 0 {
		return 0
	}
	return numerator / ideal
}

// maximise sets w.trial to the chain M[1] ≥ M[2] ≥ … with the largest numerator - λ·denominator.
func (r ratio) maximise(m *model, p *pool, lambda float64, w *ratioScratch) {
	if !r.normalised {
		lambda = 0
	}
	size := len(w.prefix)
	w.score, w.choice = resized(w.score, size), resized(w.choice, size*len(m.gains))
	clear(w.score)
	// After level l, score[n] is the best sum over levels l and up with M[l] ≤ n, and choice has that M[l].
	for lv := m.top(); lv >= 1; lv-- {
		step, judged, choice := m.step(lv), p.atLeast[lv], w.choice[int(lv)*size:]
		best, bestCount := 0.0, 0
		for count, swing := range w.prefix {
			score := w.score[count] + step*(swing-lambda*m.idealSum(judged+count))
			if count == 0 || score > best {
				best, bestCount = score, count
			}
			w.score[count], choice[count] = best, int32(bestCount)
		}
	}
	most := size - 1
	for lv := level(1); lv <= m.top(); lv++ {
		most = int(w.choice[int(lv)*size+most])
		w.trial[lv] = most
	}
}

// swingOrder lists the unjudged documents from the one that helps a side most. The open pool's
// unretrieved documents have no swing, so they follow the documents that do not hurt.
type swingOrder struct {
	open              []unjudgedDoc
	of                side
	harmless, outside int
}

func newSwingOrder(p *pool, of side, outside int) swingOrder {
	o := swingOrder{open: p.open, of: of, harmless: len(p.open)}
	if outside > 0 {
		o.harmless, o.outside = sort.Search(len(p.open), func(i int) bool { return o.swing(i) < 0 }), outside
	}
	return o
}

func (o *swingOrder) doc(i int) int {
	if i >= o.harmless {
		if i < o.harmless+o.outside {
			return len(o.open) + i - o.harmless
		}
		i -= o.outside
	}
	if o.of == sideB {
		return len(o.open) - 1 - i
	}
	return i
}

func (o *swingOrder) swing(i int) float64 {
	if doc := o.doc(i); doc < len(o.open) {
		return o.of.signed(o.open[doc].swing)
	}
	return 0
}

// matters is true also of a document at the same rank in both lists, while it can raise the ideal.
func (r ratio) matters(m *model, p *pool, u unjudgedDoc) bool {
	return u.swing != 0 || r.normalised && !(m.hasCutIdeal() && p.atLeast[m.top()] >= m.Measure.Cutoff)
}

func (r ratio) estimate(m *model, p *pool, gains []float64) float64 {
	top, numerator := m.gains[m.top()], p.earned[sideA]-p.earned[sideB]
	var sum, spread float64
	for doc, gain := range gains {
		numerator += top * gain * p.open[doc].swing
		sum, spread = sum+gain, spread+gain*(1-gain)
	}
	if !r.normalised {
		return numerator
	}
	ideal := 0.0
	for lv := level(1); lv <= m.top(); lv++ {
		// More documents reach a low level than a high one; this tilt keeps their total gain.
		count := float64(p.atLeast[lv]) + sum + spread*(1-(m.gains[lv]+m.gains[lv-1])/top)
		whole := int(count)
		ideal += m.step(lv) * (m.idealSum(whole) + (count-float64(whole))*(m.idealSum(whole+1)-m.idealSum(whole)))
	}
	if ideal <= 0 {
		return 0
	}
	return p.chanceOfRelevant(gains) * numerator / ideal
}
