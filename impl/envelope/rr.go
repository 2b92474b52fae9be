package envelope

// firstRelevant solves RR and Success, which see only the first relevant document of a ranking.
//
// Take any completion and keep only the relevant document that the favoured side meets first: that
// side's score stays, and the other's cannot rise. So the best completion has one assignment or none.
type firstRelevant struct{ reciprocal bool }

func (f firstRelevant) lead(_ *model, p *pool, of side, limit int, s *scratch) extreme {
	judged := [2]float64{f.score(p.first[sideA]), f.score(p.first[sideB])}
	lead := judged[of] - judged[of.other()]
	s.assignments = s.assignments[:0]
	if limit > 0 {
		s.work += len(p.open)
		for doc, u := range p.open {
			trial := max(judged[of], f.score(u.ranks[of])) - max(judged[of.other()], f.score(u.ranks[of.other()]))
			if trial > lead {
				lead, s.assignments = trial, append(s.assignments[:0], assignment{doc: doc, level: 1})
			}
		}
	}
	return extreme{bound: lead, attained: lead, assignments: s.assignments}
}

// score is a ranking's score when its first relevant document has the given rank, 0 for none.
func (f firstRelevant) score(rank int32) float64 {
	switch {
	case rank == 0:
		return 0
	case f.reciprocal:
		return 1 / float64(rank)
	}
	return 1
}

func (f firstRelevant) matters(_ *model, p *pool, u unjudgedDoc) bool {
	return f.score(u.ranks[sideA]) > f.score(p.first[sideA]) || f.score(u.ranks[sideB]) > f.score(p.first[sideB])
}

func (f firstRelevant) estimate(m *model, p *pool, gains []float64) float64 {
	var scores [2]float64
	for of := range scores {
		reached := 1.0
		for r, chance := range m.expectedGains(p, side(of), gains) {
			scores[of] += reached * chance * f.score(int32(r+1))
			reached *= 1 - chance
		}
	}
	return scores[sideA] - scores[sideB]
}
