package envelope

import "slices"

// docRole says what AP's search has settled about a document.
type docRole int8

const (
	free docRole = iota
	assigned
	leftOut
)

// reduction is what is left to search once some documents are settled.
type reduction struct {
	// roles, gainNow and sums are parallel to the documents. gainNow is a gain beside those assigned.
	roles   []docRole
	gainNow []float64
	sums    [][3]float64
	// lists is byRank without the documents settled in earlier passes.
	lists [3][]int
	// fixed are the assigned documents, and numerator is theirs.
	fixed, free []int
	numerator   float64
}

func (w *apSearch) freeAll() {
	u := len(w.docs)
	w.roles, w.gainNow, w.sums, w.free, w.fixed = resized(w.roles, u), resized(w.gainNow, u), resized(w.sums, u), resized(w.free, u), w.fixed[:0]
	for i := range w.docs {
		w.roles[i], w.gainNow[i], w.sums[i], w.free[i] = free, w.docs[i].gain(), [3]float64{}, i
	}
	for k := range w.lists {
		w.lists[k] = append(w.lists[k][:0], w.byRank[k]...)
	}
}

// sumInteractions sets sums[i][k] to the sum, over the other documents of a role in list k, of the
// lesser worth. A list falls in worth, so that takes one pass each way.
func (w *apSearch) sumInteractions(role docRole) {
	for k, list := range w.lists {
		above, below := 0.0, 0.0
		for _, i := range list {
			// The conversion forbids a fused multiply-add, so that every machine settles the same documents.
			w.sums[i][k] = float64(above * w.docs[i].worth[k])
			if w.roles[i] == role {
				above++
			}
		}
		for _, i := range slices.Backward(list) {
			w.sums[i][k] += below
			if w.roles[i] == role {
				below += w.docs[i].worth[k]
			}
		}
	}
}

// helpful and harmful are the sums of a document's positive and negative interactions. An interaction
// is x − y, and its positive part x − min(x, y), where min(x, y) is the lesser worth in the third list.
func (w *apSearch) helpful(i int) float64 { return w.sums[i][0] - w.sums[i][2] }
func (w *apSearch) harmful(i int) float64 { return w.sums[i][2] - w.sums[i][1] }

// maxPasses caps the work where each pass settles only a few documents.
const maxPasses = 32

// reduce leaves out each document that cannot add the best lead λ to the numerator, whichever others
// are assigned, and assigns each that must. Each pass narrows those ranges for the next.
func (w *apSearch) reduce(work *int) {
	w.freeAll()
	settled := func(i int) bool { return w.roles[i] != free }
	for range maxPasses {
		*work += 16 * len(w.free)
		w.sumInteractions(free)
		for _, i := range w.free {
			switch {
			case w.gainNow[i]+w.helpful(i) <= w.best:
				w.roles[i] = leftOut
			// Under a limit, another document may be worth more.
			case w.gainNow[i]+w.harmful(i) > w.best && w.limit == len(w.docs):
				w.roles[i], w.fixed = assigned, append(w.fixed, i)
			}
		}
		if !slices.ContainsFunc(w.free, settled) {
			break
		}
		w.free = slices.DeleteFunc(w.free, settled)
		w.sumInteractions(assigned)
		for _, i := range w.free {
			w.gainNow[i] += w.sums[i][0] - w.sums[i][1]
		}
		for k := range w.lists {
			w.lists[k] = slices.DeleteFunc(w.lists[k], settled)
		}
	}
	w.numerator = w.numeratorOf(w.fixed)
	w.keep(w.leadOf(w.numerator, len(w.fixed)), w.fixed)
}
