package agree

import (
	"math"
	"slices"
)

// Rival returns the scores that a slightly different formula gives to the hits of list number i.
type Rival func(i int) []Score

// Bent is a rival to any formula: its scores raised by up to 2%, the highest most.
func Bent(lists []List) Rival {
	top := math.SmallestNonzeroFloat64
	for _, list := range lists {
		for _, want := range list.Want {
			top = max(top, math.Abs(want.Value))
		}
	}
	return func(i int) []Score {
		scores := slices.Clone(lists[i].Want)
		for j, score := range scores {
			scores[j] = score.times(1 + 0.02*math.Abs(score.Value)/top)
		}
		return scores
	}
}

// Resolves reports whether agreement at a score level is evidence: whether the rival's scores,
// multiplied by factor and printed as finely, would surely have failed that level. A rival that
// gives these hits the same scores anyway is no other formula here, and needs no telling apart.
func Resolves(lists []List, rival Rival, level Level, factor float64, printed Precision) bool {
	differs, factors := false, AnyFactor()
	for l, list := range lists {
		for i, other := range rival(l) {
			want, middle := list.Want[i], factor*(other.Low+other.High)/2
			differs = differs || math.Abs(other.Value-want.Value) > 1e-4*math.Abs(want.Value)
			// The rival's own ties, arithmetic and printing may all lean towards the formula.
			factors.Narrow(middle, factor*(other.High-other.Low)/2+2*printed.Radius(middle), want)
		}
		if !factors.Possible() || level == SameScores && !factors.Has(1) {
			return true
		}
	}
	return !differs
}
