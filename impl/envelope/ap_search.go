package envelope

// The budget of AP's search. A tree over 14 documents always fits, and pruning lets far larger ones fit.
const (
	maxBranchDocs  = 64
	maxBranchNodes = 1 << 15
)

// searchTables holds the tables of the search, each with one row of len(docs) values per document.
type searchTables struct {
	interactions []float64
	// bounds[i][j] is half of the helpful interaction of document j with the documents from i on.
	bounds []float64
	// gains[n][j] is what document j would add to the n documents assigned so far.
	gains         []float64
	nodes, budget int
}

// branch searches all completions for a better one, and reports whether it finished.
func (w *apSearch) branch(budget int, work *int) bool {
	u, b := len(w.docs), &w.searchTables
	if u > maxBranchDocs {
		return false
	}
	b.interactions, b.bounds, b.gains = resized(b.interactions, u*u), resized(b.bounds, u*u), resized(b.gains, (u+1)*u)
	for j := range u {
		b.gains[j] = w.docs[j].gain()
		bound := 0.0
		for i := u - 1; i >= 0; i-- {
			b.interactions[i*u+j] = interaction(&w.docs[i], &w.docs[j])
			if i != j {
				bound += max(0, b.interactions[i*u+j]) / 2
			}
			b.bounds[i*u+j] = bound
		}
	}
	b.nodes, b.budget, w.trial = 0, budget, w.trial[:0]
	finished := w.extend(0, w.base)
	*work += b.nodes * u
	return finished
}

// extend tries each way to add documents from next on to w.trial, whose numerator is given.
func (w *apSearch) extend(next int, numerator float64) bool {
	u, n, b := len(w.docs), len(w.trial), &w.searchTables
	w.keep(w.leadOf(numerator, n), w.trial)
	gains := b.gains[n*u : (n+1)*u]
	for i := next; i < u && n < w.limit; i++ {
		// A completion beats the best lead λ only if numerator - λ·denominator is positive.
		total, largest := 0.0, 0.0
		for j := i; j < u; j++ {
			if surplus := gains[j] + b.bounds[i*u+j] - w.best; surplus > 0 {
				total, largest = total+surplus, max(largest, surplus)
			}
		}
		// The conversions forbid a fused multiply-add, so the budget runs out alike on every machine.
		if numerator-float64(w.best*float64(w.judged+n))+min(total, float64(largest*float64(w.limit-n))) <= noise/16 {
			break
		}
		if b.nodes++; b.nodes > b.budget {
			return false
		}
		for j := i + 1; j < u; j++ {
			b.gains[(n+1)*u+j] = gains[j] + b.interactions[i*u+j]
		}
		w.trial = append(w.trial[:n], i)
		if !w.extend(i+1, numerator+gains[i]) {
			return false
		}
	}
	return true
}
