package measure

import "math"

// DefaultPersistence is RBP's p when its name gives none, as in ir_measures.
const DefaultPersistence = 0.8

// rbpWeight is the weight of a rank in rank-biased precision, for a reader who goes on from each
// rank with probability p:
//
//	RBP = Σ over relevant hits (1 − p) · p^(rank − 1)
//
// The measure is from Moffat and Zobel, "Rank-biased precision for measurement of retrieval
// effectiveness" (2008).
func rbpWeight(p float64, rank int) float64 { return (1 - p) * math.Pow(p, float64(rank-1)) }

// rbpResidual is the weight that RBP could still gain: that of the unjudged hits and of every rank
// past the end of the list. All ranks together weigh 1.
func rbpResidual(m Measure, r Ranking) float64 {
	residual := 1.0
	for _, hit := range r.found {
		residual -= m.Weight(hit.rank)
	}
	return max(0, residual)
}

// trecPersistence is the p of trec_eval's rbp and rbp_resid.
const trecPersistence = 0.9

// gradedRBP gains the grade, as a share of the query's highest where that is above 1.
// Source: trec_eval 10's m_rbp.c.
func gradedRBP(m Measure, r Ranking) float64 {
	sum := 0.0
	for _, hit := range r.found {
		sum += hit.grade * m.Weight(hit.rank)
	}
	return sum / max(1, r.bestGrade())
}

// gradedRBPResidual is [rbpResidual], but 0 when every hit is judged. Source: trec_eval 10's m_rbp_resid.c.
func gradedRBPResidual(m Measure, r Ranking) float64 {
	if len(r.found) == r.retrieved {
		return 0
	}
	return rbpResidual(m, r)
}
