package agree

import (
	"math"
	"slices"
)

// Factors is the range of positive factors that turn expected scores into the printed ones.
type Factors struct{ Low, High float64 }

// AnyFactor is the range before any score has narrowed it.
func AnyFactor() Factors { return Factors{Low: math.SmallestNonzeroFloat64, High: math.Inf(1)} }

// Narrow keeps the factors that bring want to within radius of printed.
func (f *Factors) Narrow(printed, radius float64, want Score) {
	f.atMost(want.Low, printed+radius)
	f.atMost(-want.High, radius-printed)
}

// atMost keeps the factors for which factor·slope ≤ limit. NaN keeps none.
func (f *Factors) atMost(slope, limit float64) {
	switch {
	case slope > 0:
		f.High = min(f.High, limit/slope)
	case slope < 0:
		f.Low = max(f.Low, limit/slope)
	case !(slope <= limit):
		f.High = 0
	}
}

// Possible reports whether any factor is left.
func (f Factors) Possible() bool { return f.Low <= f.High && !math.IsInf(f.Low, 0) }

// Has reports whether the factor is in the range.
func (f Factors) Has(factor float64) bool { return f.Low <= factor && factor <= f.High }

// Best is 1 when that is possible, or else the middle of the range.
func (f Factors) Best() float64 {
	switch {
	case f.Has(1):
		return 1
	case math.IsInf(f.High, 1):
		return f.Low
	}
	return (f.Low + f.High) / 2
}

// likeliestFactor is the factor to report faults against when none fits every score: the median
// ratio if most scores are near it and it says more than 1 does, or else 1.
func likeliestFactor(lists []List, printed Precision) float64 {
	var ratios []float64
	for _, list := range lists {
		for i, want := range list.Want {
			if ratio := list.Hits[i].Score / want.Value; ratio > 0 && !math.IsInf(ratio, 0) {
				ratios = append(ratios, ratio)
			}
		}
	}
	if len(ratios) == 0 {
		return 1
	}
	slices.Sort(ratios)
	const near = 1.25
	low, median, high := ratios[len(ratios)/4], ratios[len(ratios)/2], ratios[len(ratios)*3/4]
	wrongAtMedian, wrongAtOne := wrongScores(lists, printed, median).Count, wrongScores(lists, printed, 1).Count
	if high < near*low && (max(median, 1/median) > near || 2*wrongAtMedian < wrongAtOne) {
		return median
	}
	return 1
}
