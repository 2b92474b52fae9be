package envelope

import "math"

// The budget of AP's search. A tree over 14 documents always fits, and pruning lets far larger ones fit.
const (
	maxBranchDocs  = 64
	maxBranchNodes = 1 << 15
	// A flip number searches once for each count of documents, so its large trees get less.
	smallTree, maxLimitedNodes = 20, 1 << 6
)

// searchTables holds the tables of the search, each with one row of len(free) values per document.
type searchTables struct {
	interactions []float64
	// bounds[i][j] is half of the helpful interaction of document j with the documents from i on.
	bounds []float64
	// gains[n][j] is what document j would add to the n documents assigned so far.
	gains     []float64
	nodesLeft int
}

// search looks through all completions for a better one, and reports whether it finished. A
// completion beats the best lead λ only if its numerator − λ·denominator is positive. What
// [apSearch.reduce] settles holds for one λ, so the search repeats until that stays as it is.
func (w *apSearch) search(work *int) bool {
	limited := w.limit < len(w.docs)
	if limited && len(w.docs) > maxBranchDocs {
		return false
	}
	for {
		lambda := w.best
		w.reduce(work)
		w.nodesLeft = maxBranchNodes
		if limited && len(w.free) > smallTree {
			w.nodesLeft = maxLimitedNodes
		}
		if w.best == lambda && !w.branch(work) {
			return false
		}
		if w.best == lambda {
			return true
		}
	}
}

// branch tries the ways to assign the free documents, and reports whether it finished.
func (w *apSearch) branch(work *int) bool {
	u := len(w.free)
	if u > maxBranchDocs {
		return false
	}
	w.interactions, w.bounds, w.gains = resized(w.interactions, u*u), resized(w.bounds, u*u), resized(w.gains, (u+1)*u)
	for j, d := range w.free {
		w.gains[j] = w.gainNow[d]
		bound := 0.0
		for i := u - 1; i >= 0; i-- {
			both := interaction(&w.docs[w.free[i]], &w.docs[d])
			if i != j {
				bound += (both + math.Abs(both)) / 4
			}
			w.interactions[i*u+j], w.bounds[i*u+j] = both, bound
		}
	}
	nodes := w.nodesLeft
	w.trial = append(w.trial[:0], w.fixed...)
	finished := w.extend(0, w.numerator)
	*work += (nodes - w.nodesLeft + u) * u
	return finished
}

// extend tries each way to add free documents from next on to w.trial, whose numerator is given.
func (w *apSearch) extend(next int, numerator float64) bool {
	u, n, depth := len(w.free), len(w.trial), len(w.trial)-len(w.fixed)
	gains := w.gains[depth*u : (depth+1)*u]
	w.keep(w.leadOf(numerator, n), w.trial)
	for i := next; i < u && n < w.limit; i++ {
		total, largest := 0.0, 0.0
		for j := i; j < u; j++ {
			if surplus := gains[j] + w.bounds[i*u+j] - w.best; surplus > 0 {
				total += surplus
				if surplus > largest {
					largest = surplus
				}
			}
		}
		// The conversions forbid a fused multiply-add, so the budget runs out alike on every machine.
		if numerator-float64(w.best*float64(w.judged+n))+min(total, float64(largest*float64(w.limit-n))) <= noise/16 {
			break
		}
		if w.nodesLeft--; w.nodesLeft < 0 {
			return false
		}
		for j := i + 1; j < u; j++ {
			w.gains[(depth+1)*u+j] = gains[j] + w.interactions[i*u+j]
		}
		w.trial = append(w.trial[:n], w.free[i])
		if !w.extend(i+1, numerator+gains[i]) {
			return false
		}
	}
	return true
}
