package envelope

import "slices"

// boundApart bounds the lead as if the rankings could have different assignments, equal in number: the
// favoured one its highest documents, the other those that it lacks and then its lowest. That is
// exact when one ranking is empty. It also tries those sets, and the documents of highest gain.
func (w *apSearch) boundApart() float64 {
	highest, lowest := w.byRank[0], w.trial[:0]
	for _, i := range highest {
		if w.docs[i].ranks[1] == 0 {
			lowest = append(lowest, i)
		}
	}
	for _, i := range slices.Backward(w.byRank[1]) {
		lowest = append(lowest, i)
	}
	bound, bestCount, numerator, below := w.best, 0, w.base, 0.0
	for n := range w.limit {
		if n < len(highest) {
			c := &w.docs[highest[n]]
			numerator += c.adds[0] + float64(n)/float64(c.ranks[0])
		}
		if c := &w.docs[lowest[n]]; c.ranks[1] > 0 {
			numerator -= c.adds[1] + below
			below += 1 / float64(c.ranks[1])
		}
		if lead := w.leadOf(numerator, n+1); lead > bound {
			bound, bestCount = lead, n+1
		}
	}
	w.consider(highest[:min(bestCount, len(highest))])
	w.consider(lowest[:bestCount])

	w.trial = lowest[:0]
	for i := range w.limit {
		if w.trial = append(w.trial, i); i&(i+1) == 0 { // 1, 2, 4, … documents
			w.consider(w.trial)
		}
	}
	return bound
}

// boundTogether bounds the lead by crediting each document with half of every interaction that helps.
// It is tight for similar rankings, where boundApart is loose.
func (w *apSearch) boundTogether() float64 {
	w.freeAll()
	w.sumInteractions(free)
	w.bounds = resized(w.bounds, len(w.docs))
	for i := range w.docs {
		w.bounds[i] = w.docs[i].gain() + w.helpful(i)/2
	}
	slices.Sort(w.bounds)
	bound, numerator := w.best, w.base
	for n := 1; n <= w.limit; n++ {
		numerator += w.bounds[len(w.bounds)-n]
		bound = max(bound, w.leadOf(numerator, n))
	}
	return bound
}
