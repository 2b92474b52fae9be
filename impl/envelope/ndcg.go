package envelope

import (
	"math"
	"slices"
	"sort"
)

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
	bands         []band
	prefix, score []float64
	choice        []int32
	// best and trial are M, band by band.
	best, trial []int
}

// band is a run of levels whose terms differ only in their steps, so that one M is best for them all.
// There are no more bands than judged grades or ranks, however fine the scale.
type band struct {
	top    level
	step   float64
	judged int
}

func (r ratio) findBands(m *model, p *pool, bands []band) []band {
	if !r.normalised {
		return append(bands, band{top: m.top(), step: m.gains[m.top()]})
	}
	for below := level(0); below < m.top(); {
		judged, above := min(p.atLeast[below+1], len(m.ideal)-1), p.atLeast[below+2:]
		top := below + 1 + level(sort.Search(len(above), func(i int) bool { return above[i] < judged }))
		bands, below = append(bands, band{top: top, step: m.gains[top] - m.gains[below], judged: judged}), top
	}
	return bands
}

func (r ratio) lead(m *model, p *pool, of side, limit int, s *scratch) extreme {
	order := newSwingOrder(p, of, m.outside)
	n := min(limit, len(p.open)+m.outside)
	w := &s.ratio
	w.bands, w.prefix = r.findBands(m, p, w.bands[:0]), resized(w.prefix, n+1)
	w.prefix[0] = 0
	helpful := 0
	for i := range n {
		swing := order.swing(i)
		w.prefix[i+1] = w.prefix[i] + swing
		if swing > 0 {
			helpful++
		}
	}
	w.best, w.trial = resized(w.best, len(w.bands)), resized(w.trial, len(w.bands))
	clear(w.best)
	lead := r.leadAt(m, p, of, w, w.best)

	// Dinkelbach's iteration: some M beats the ratio λ exactly when numerator - λ·denominator can
	// be positive. With nothing relevant both are 0 and so is the lead, which that test allows for.
	for n > 0 {
		// Only a deficit can gain from a document that adds nothing to the numerator.
		lambda, most := lead, n
		if !r.normalised {
			lambda = 0
		}
		if lambda >= 0 {
			most = helpful
		}
		s.work += n * len(w.bands)
		w.maximise(m, lambda, most)
		trial := r.leadAt(m, p, of, w, w.trial)
		if trial <= lead {
			break
		}
		lead, w.best, w.trial = trial, w.trial, w.best
	}

	s.assignments = s.assignments[:0]
	for i, b := 0, len(w.bands)-1; i < w.best[0]; i++ {
		for w.best[b] <= i {
			b--
		}
		s.assignments = append(s.assignments, assignment{doc: order.doc(i), level: w.bands[b].top})
	}
	return extreme{bound: lead, attained: lead, assignments: s.assignments}
}

func (r ratio) leadAt(m *model, p *pool, of side, w *ratioScratch, counts []int) float64 {
	numerator, ideal := p.earned[of]-p.earned[of.other()], 0.0
	for i, b := range w.bands {
		numerator += b.step * w.prefix[counts[i]]
		ideal += b.step * m.idealSum(b.judged+counts[i])
	}
	return r.divide(numerator, ideal)
}

func (r ratio) divide(numerator, ideal float64) float64 {
	switch {
	case !r.normalised:
		return numerator
	case ideal == 0:
		return 0
	}
	return numerator / ideal
}

// idealWith is the ideal of a pool that has counts[l] more documents of level l or more.
func (m *model) idealWith(p *pool, counts []int) float64 {
	ideal := 0.0
	for lv := level(1); lv <= m.top(); lv++ {
		ideal += m.step(lv) * m.idealSum(p.atLeast[lv]+counts[lv])
	}
	return ideal
}

// maximise sets w.trial to the chain most ≥ M[0] ≥ M[1] ≥ … with the largest numerator - λ·denominator.
func (w *ratioScratch) maximise(m *model, lambda float64, most int) {
	size := most + 1
	w.score, w.choice = resized(w.score, size), resized(w.choice, size*len(w.bands))
	clear(w.score)
	// After a band, score[n] is the best sum over it and those above with its M ≤ n, and choice has that M.
	for i, b := range slices.Backward(w.bands) {
		scores, choice := w.score, w.choice[i*size:][:size]
		best, bestCount := math.Inf(-1), 0
		for count, swing := range w.prefix[:size] {
			if score := scores[count] + b.step*(swing-lambda*m.idealSum(b.judged+count)); score > best {
				best, bestCount = score, count
			}
			scores[count], choice[count] = best, int32(bestCount)
		}
	}
	for i := range w.bands {
		most = int(w.choice[i*size+most])
		w.trial[i] = most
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
	idealIsFull := m.hasCutIdeal() && p.atLeast[m.top()] >= m.Measure.Cutoff
	return u.swing != 0 || r.normalised && !idealIsFull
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
