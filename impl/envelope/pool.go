package envelope

import (
	"cmp"
	"slices"
)

// side picks one of the two rankings. The largest lead that B can have is minus the least Δ, so
// solvers only ever maximise, and swapping the rankers mirrors every result to the last bit.
type side int

const (
	sideA side = iota
	sideB
)

func (s side) other() side { return 1 - s }

// signed turns Δ into this side's lead, and back. Subtracting from 0 avoids -0.
func (s side) signed(x float64) float64 {
	if s == sideB {
		return 0 - x
	}
	return x
}

// pool is one query as the solvers see it.
type pool struct {
	// levels[s] holds ranking s, rank by rank.
	levels [2][]level
	// atLeast[l] counts the judged documents of level l or more, retrieved or not.
	atLeast []int
	// open holds the unjudged documents, from the one that helps A most to the one that helps B most.
	open []unjudgedDoc
	// earned[s] is the sum of gain times weight over the judged documents of ranking s.
	earned [2]float64
	// first[s] is the rank of its first document that is judged relevant, or 0.
	first [2]int32
}

// unjudgedDoc is an unjudged document.
type unjudgedDoc struct {
	// ranks count from 1, and are 0 for a ranking that lacks the document.
	ranks [2]int32
	// swing is its weight in A minus its weight in B.
	swing float64
}

// assignment gives an unjudged document a level above 0. A completion is a list of assignments.
type assignment struct {
	// doc indexes pool.open; higher numbers are the open pool's unretrieved documents.
	doc   int
	level level
}

func (m *model) newPool(l *indexedRankings, a, b int, s *scratch) pool {
	p := pool{levels: [2][]level{l.levels[a], l.levels[b]}, atLeast: l.atLeast}
	// s.place maps a document to its place in open, plus one, and is all zeros between calls.
	if len(s.place) < l.distinct {
		s.place = make([]int32, l.distinct)
	}
	open := s.open[:0]
	for ranking, docs := range [2][]int32{l.docs[a], l.docs[b]} {
		p.first[ranking] = firstRank(p.levels[ranking])
		for r, lv := range p.levels[ranking] {
			if lv != unjudged {
				p.earned[ranking] += m.gains[lv] * m.weights[r+1]
				continue
			}
			if s.place[docs[r]] == 0 {
				open = append(open, unjudgedDoc{})
				s.place[docs[r]] = int32(len(open))
			}
			open[s.place[docs[r]]-1].ranks[ranking] = int32(r + 1)
		}
	}
	clear(s.place[:l.distinct])
	for i := range open {
		open[i].swing = m.weights[open[i].ranks[sideA]] - m.weights[open[i].ranks[sideB]]
	}
	slices.SortFunc(open, bySwing)
	s.open, p.open = open, slices.Clone(open)
	return p
}

// bySwing is a total order, and swapping the rankers reverses it apart from documents of equal ranks.
func bySwing(x, y unjudgedDoc) int {
	if x.swing != y.swing {
		return cmp.Compare(y.swing, x.swing)
	}
	return cmp.Or(cmp.Compare(x.ranks[sideA]-x.ranks[sideB], y.ranks[sideA]-y.ranks[sideB]), cmp.Compare(x.ranks[sideA], y.ranks[sideA]))
}

// judged returns the pool as it would be once open[doc] had the given level, in into's storage.
func (m *model) judged(p *pool, doc int, lv level, into *pool) *pool {
	into.open = append(append(into.open[:0], p.open[:doc]...), p.open[doc+1:]...)
	return m.regraded(p, p.open[doc].ranks, unjudged, lv, into)
}

// regraded sets all but into.open to p with one document, at the given ranks, moved to another level.
func (m *model) regraded(p *pool, ranks [2]int32, from, to level, into *pool) *pool {
	into.atLeast = append(into.atLeast[:0], p.atLeast...)
	countLevel(into.atLeast, from, -1)
	countLevel(into.atLeast, to, 1)
	for s, r := range ranks {
		into.levels[s] = append(into.levels[s][:0], p.levels[s]...)
		if r > 0 {
			into.levels[s][r-1] = to
		}
		into.earned[s] = p.earned[s] + (m.gains[to]-m.gains[max(from, 0)])*m.weights[r]
		into.first[s] = firstRank(into.levels[s])
	}
	return into
}

// firstRank returns the rank of a ranking's first relevant document, or 0.
func firstRank(levels []level) int32 {
	return int32(1 + slices.IndexFunc(levels, func(lv level) bool { return lv > 0 }))
}
