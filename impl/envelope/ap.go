package envelope

import (
	"cmp"
	"math"
	"slices"
)

// averagePrecision solves AP, whose numerator is quadratic in the unknown labels: each relevant
// document adds 1/rank, and each two add 1/(the later rank). It tries a few likely completions,
// bounds all others, and closes any gap by a search if that fits a budget.
type averagePrecision struct{}

// apSearch is the state of one call. Index 0 of each pair is the favoured ranking.
type apSearch struct {
	limit, judged int
	// base is the numerator of the lead with no assignments.
	base float64
	docs []apDoc
	// byRank lists the documents of each ranking in its order.
	byRank [2][]int

	best         float64
	bestDocs     []int
	trial        []int
	chosen       []bool
	searchTables searchTables
}

// apDoc is an unjudged document.
type apDoc struct {
	doc   int
	ranks [2]int32
	// adds is what it adds to each ranking's numerator as the only assignment.
	adds [2]float64
}

func (c *apDoc) gain() float64 { return c.adds[0] - c.adds[1] }

// interaction is what two assignments add to the lead's numerator beyond their own gains.
func interaction(x, y *apDoc) float64 {
	var joint [2]float64
	for i := range joint {
		if min(x.ranks[i], y.ranks[i]) > 0 {
			joint[i] = 1 / float64(max(x.ranks[i], y.ranks[i]))
		}
	}
	return joint[0] - joint[1]
}

func (averagePrecision) lead(_ *model, p *pool, of side, limit int, s *scratch) extreme {
	w := &s.search
	w.load(p, of, limit)
	s.work += 16 * len(w.docs)
	bound := w.best
	if w.limit > 0 {
		bound = w.boundApart()
	}
	if Exceeds(bound, w.best) {
		bound = min(bound, w.boundTogether(&s.work))
	}
	if !Exceeds(bound, w.best) || w.branch(maxBranchNodes, &s.work) {
		bound = w.best
	}
	s.assignments = s.assignments[:0]
	for _, i := range w.bestDocs {
		s.assignments = append(s.assignments, assignment{doc: w.docs[i].doc, level: 1})
	}
	return extreme{bound: bound, attained: w.best, assignments: s.assignments}
}

func (w *apSearch) load(p *pool, of side, limit int) {
	w.limit, w.judged = min(limit, len(p.open)), p.atLeast[1]
	w.docs = w.docs[:0]
	if w.limit > 0 {
		for doc, u := range p.open {
			w.docs = append(w.docs, apDoc{doc: doc, ranks: [2]int32{u.ranks[of], u.ranks[of.other()]}})
		}
	}
	w.base = w.loadRanking(0, p.levels[of]) - w.loadRanking(1, p.levels[of.other()])
	// The search takes the most promising documents first. Ranks settle ties, whichever side is A.
	slices.SortFunc(w.docs, func(x, y apDoc) int {
		return cmp.Or(cmp.Compare(y.gain(), x.gain()), cmp.Compare(x.ranks[0], y.ranks[0]), cmp.Compare(x.ranks[1], y.ranks[1]))
	})
	for ranking := range w.byRank {
		w.byRank[ranking] = slices.DeleteFunc(w.atRanks(ranking, len(p.levels[sideA])+len(p.levels[sideB]), w.byRank[ranking]),
			func(i int) bool { return i < 0 })
	}
	w.best, w.bestDocs = w.leadOf(w.base, 0), w.bestDocs[:0]
}

// atRanks fills buf with the document at each rank of a ranking, or -1.
func (w *apSearch) atRanks(ranking, length int, buf []int) []int {
	buf = resized(buf, length+1)
	for r := range buf {
		buf[r] = -1
	}
	for i := range w.docs {
		buf[w.docs[i].ranks[ranking]] = i
	}
	return buf[:copy(buf, buf[1:])]
}

// loadRanking sets the documents' adds for one ranking, and returns its numerator with no assignments.
func (w *apSearch) loadRanking(ranking int, levels []level) float64 {
	numerator, above := precisionSum(levels)
	w.trial = w.atRanks(ranking, len(levels), w.trial)
	below := 0.0
	for r, lv := range slices.Backward(levels) {
		if lv > 0 {
			above--
			below += 1 / float64(r+1)
		} else if i := w.trial[r]; i >= 0 {
			w.docs[i].adds[ranking] = float64(above+1)/float64(r+1) + below
		}
	}
	return numerator
}

// precisionSum returns AP's numerator for a ranking, and how many of its documents are relevant.
func precisionSum(levels []level) (sum float64, relevant int) {
	for r, lv := range levels {
		if lv > 0 {
			relevant++
			sum += float64(relevant) / float64(r+1)
		}
	}
	return sum, relevant
}

func (w *apSearch) leadOf(numerator float64, assignments int) float64 {
	if w.judged+assignments == 0 {
		return 0
	}
	return numerator / float64(w.judged+assignments)
}

// consider keeps a set of documents if it is the best completion so far.
func (w *apSearch) consider(set []int) {
	w.chosen = resized(w.chosen, len(w.docs))
	clear(w.chosen)
	for _, i := range set {
		w.chosen[i] = true
	}
	var added [2]float64
	for ranking, order := range w.byRank {
		above := 0.0
		for _, i := range order {
			if w.chosen[i] {
				added[ranking] += w.docs[i].adds[ranking] + above/float64(w.docs[i].ranks[ranking])
				above++
			}
		}
	}
	w.keep(w.leadOf(w.base+added[0]-added[1], len(set)), set)
}

func (w *apSearch) keep(lead float64, set []int) {
	if lead > w.best {
		w.best, w.bestDocs = lead, append(w.bestDocs[:0], set...)
	}
}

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

// maxPairs caps the pairs of documents that boundTogether looks at.
const maxPairs = 1 << 16

// boundTogether bounds the lead by crediting each document with half of every interaction that helps.
// It is tight for similar rankings, where boundApart is loose.
func (w *apSearch) boundTogether(work *int) float64 {
	moved := w.trial[:0]
	for i, c := range w.docs {
		if c.ranks[0] != c.ranks[1] {
			moved = append(moved, i)
		}
	}
	if w.trial = moved; len(moved)*len(w.docs) > maxPairs {
		return math.Inf(1)
	}
	*work += len(moved) * len(w.docs)
	bounds := make([]float64, len(w.docs))
	for j := range w.docs {
		bounds[j] += w.docs[j].gain()
		// Two unmoved documents have no interaction, and two moved ones meet twice in these loops.
		unmoved := w.docs[j].ranks[0] == w.docs[j].ranks[1]
		for _, i := range moved {
			half := max(0, interaction(&w.docs[i], &w.docs[j])) / 2
			if i != j {
				bounds[j] += half
			}
			if unmoved {
				bounds[i] += half
			}
		}
	}
	slices.Sort(bounds)
	bound, numerator := w.best, w.base
	for n := 1; n <= w.limit; n++ {
		numerator += bounds[len(bounds)-n]
		bound = max(bound, w.leadOf(numerator, n))
	}
	return bound
}

// matters is always true, since any relevant document raises the denominator.
func (averagePrecision) matters(*model, *pool, unjudgedDoc) bool { return true }

func (averagePrecision) estimate(m *model, p *pool, gains []float64) float64 {
	var numerators [2]float64
	for of := range numerators {
		above := 0.0
		for r, chance := range m.expectedGains(p, side(of), gains) {
			numerators[of] += chance * (above + 1) / float64(r+1)
			above += chance
		}
	}
	relevant := float64(p.atLeast[1])
	for _, chance := range gains {
		relevant += chance
	}
	if relevant == 0 {
		return 0
	}
	return p.chanceOfRelevant(gains) * (numerators[sideA] - numerators[sideB]) / relevant
}
