package dense

import "math"

const (
	// sampleStep is the distance between the blocks from which a floor is guessed.
	sampleStep = 16
	// minGuessedHits is the least k for which a guess saves more than its sample costs.
	minGuessedHits = 200
)

// search fills shortlists of one k from the blocks in [from, to).
//
// A floor that starts at −∞ lets in many times k documents before it is high enough, so a deep search
// starts from a guess. If k documents reach the guess, those below it were rightly passed over.
// A query for which fewer do is searched again without one.
func (x *Index) search(lists []shortlist, from, to int) {
	k := lists[0].k
	guessed := k >= minGuessedHits && to-from >= 2*sampleStep && (to-from)*blockSize >= 3*k
	if guessed {
		x.guessFloors(lists, from, to)
	}
	x.scan(lists, from, to, 1)
	x.settle(lists)
	if !guessed {
		return
	}
	var again []shortlist
	var positions []int
	for i := range lists {
		if len(lists[i].hits) < k {
			again, positions = append(again, lists[i].emptied(k)), append(positions, i)
		}
	}
	if len(again) > 0 {
		x.scan(again, from, to, 1)
		x.settle(again)
	}
	for i, at := range positions {
		lists[at] = again[i]
	}
}

// guessFloors starts each list at a cosine that somewhat more than k documents seem to reach.
func (x *Index) guessFloors(lists []shortlist, from, to int) {
	sampled := (to - from + sampleStep - 1) / sampleStep
	expected := float64(lists[0].k*sampled) / float64(to-from)
	samples := make([]shortlist, len(lists))
	for i := range lists {
		// So many of the top k fall in the sample, plus three standard deviations.
		samples[i] = lists[i].emptied(int(expected + 3*math.Sqrt(expected)))
	}
	x.scan(samples, from, to, sampleStep)
	for i := range lists {
		lists[i].floor = samples[i].estimateKth()
	}
}

// scan shows every step-th block in [from, to) to each shortlist.
func (x *Index) scan(lists []shortlist, from, to, step int) {
	m := newMultiplier(len(x.mean), len(lists))
	for b := from; b < to; b += step {
		m.load(x.blocks[b].codes, len(x.mean))
		for i := range lists {
			lists[i].consider(&x.blocks[b], b*blockSize, m)
			if lists[i].isFull() {
				x.settle(lists[i : i+1])
			}
		}
	}
}
