package envelope

import (
	"cmp"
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
	// byRank lists the documents of each ranking in its order, and then those of both by their later rank.
	byRank [3][]int

	best     float64
	bestDocs []int
	trial    []int
	chosen   []bool
	reduction
	searchTables
}

// apDoc is an unjudged document.
type apDoc struct {
	doc   int
	ranks [2]int32
	// worth is 1/rank, or 0, in each of the three lists of byRank.
	worth [3]float64
	// adds is what it adds to each ranking's numerator as the only assignment.
	adds [2]float64
}

func (c *apDoc) gain() float64 { return c.adds[0] - c.adds[1] }

// interaction is what two assignments add to the lead's numerator beyond their own gains.
func interaction(x, y *apDoc) float64 {
	return min(x.worth[0], y.worth[0]) - min(x.worth[1], y.worth[1])
}

func (averagePrecision) lead(_ *model, p *pool, of side, limit int, s *scratch) extreme {
	w := &s.search
	w.load(p, of, limit)
	s.work += 64 * len(w.docs)
	bound := w.best
	if w.limit > 0 {
		bound = w.boundApart()
	}
	if Exceeds(bound, w.best) {
		bound = min(bound, w.boundTogether())
	}
	if !Exceeds(bound, w.best) || w.search(&s.work) {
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
		if byX, byY := x.gain(), y.gain(); byX != byY {
			return cmp.Compare(byY, byX)
		}
		return cmp.Or(cmp.Compare(x.ranks[0], y.ranks[0]), cmp.Compare(x.ranks[1], y.ranks[1]))
	})
	length := max(len(p.levels[sideA]), len(p.levels[sideB]))
	for ranking := range 2 {
		w.byRank[ranking] = slices.DeleteFunc(w.atRanks(ranking, length, w.byRank[ranking]), func(i int) bool { return i < 0 })
	}
	both := w.byRank[2][:0]
	for _, i := range w.byRank[0] {
		if c := &w.docs[i]; c.ranks[1] > 0 {
			c.worth[2], both = min(c.worth[0], c.worth[1]), append(both, i)
		}
	}
	slices.SortStableFunc(both, func(i, j int) int { return cmp.Compare(w.docs[j].worth[2], w.docs[i].worth[2]) })
	w.byRank[2] = both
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
			w.docs[i].worth[ranking] = 1 / float64(r+1)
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
func (w *apSearch) consider(set []int) { w.keep(w.leadOf(w.numeratorOf(set), len(set)), set) }

func (w *apSearch) numeratorOf(set []int) float64 {
	w.chosen = resized(w.chosen, len(w.docs))
	clear(w.chosen)
	for _, i := range set {
		w.chosen[i] = true
	}
	var added [2]float64
	for ranking, order := range w.byRank[:2] {
		above := 0.0
		for _, i := range order {
			if w.chosen[i] {
				added[ranking] += w.docs[i].adds[ranking] + above/float64(w.docs[i].ranks[ranking])
				above++
			}
		}
	}
	return w.base + added[0] - added[1]
}

func (w *apSearch) keep(lead float64, set []int) {
	if lead > w.best {
		w.best, w.bestDocs = lead, append(w.bestDocs[:0], set...)
	}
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
