package measure

import (
	"cmp"
	"math"
)

// defaultTopGrade is ERR's highest grade when its name gives none, as in gdeval and ir_measures.
const defaultTopGrade = 4

// expectedReciprocalRank is the mean of 1/rank for a reader who stops at the first document that satisfies:
//
//	ERR = Σ over ranks  1/rank · s(rank) · Π over earlier ranks (1 − s),  with s = (2^grade − 1) / 2^top
//
// The measure is from Chapelle, Metzler, Zhang and Grinspan, "Expected reciprocal rank for graded
// relevance" (2009). A grade above the top gives no probability, and so no number.
func expectedReciprocalRank(m Measure, r Ranking) float64 {
	top := cmp.Or(m.TopGrade, defaultTopGrade)
	if r.bestGrade() > top {
		return math.NaN()
	}
	sum, reading := 0.0, 1.0
	for _, hit := range r.found {
		satisfies := math.Exp2(hit.grade-top) - math.Exp2(-top)
		sum += reading * satisfies / float64(hit.rank)
		reading *= 1 - satisfies
	}
	return sum
}
