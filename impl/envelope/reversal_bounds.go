package envelope

import "slices"

// relabelled spends the n changes on the numerator and again on the ideal, so it is exact without an ideal.
func (ra ratio) relabelled(r *relabelling, most int) []float64 {
	m, p := r.m, r.start
	numerator := p.earned[r.of] - p.earned[r.of.other()]
	for _, u := range p.open {
		numerator += m.gains[m.top()] * max(0, r.of.signed(u.swing))
	}
	labelled, counts := make([]int, len(m.gains)), make([]int, len(m.gains))
	for _, d := range r.labels {
		countLevel(labelled, d.level, 1)
	}
	bounds := make([]float64, most)
	for i := range bounds {
		numerator += r.labels[i].effect
		// A lead is greatest over the least ideal, and a deficit least over the greatest.
		for lv := range counts {
			counts[lv] = -min(i+1, labelled[lv])
			if numerator < 0 {
				counts[lv] = min(i+1, len(r.labels)-labelled[lv]) + len(p.open) + m.outside
			}
		}
		bounds[i] = ra.divide(numerator, m.idealWith(p, counts))
		if numerator > 0 && bounds[i] == 0 {
			// The ideal may be as good as empty.
			bounds[i] = r.limit
		}
	}
	return bounds
}

func (f firstRelevant) relabelled(r *relabelling, most int) []float64 {
	score := func(levels []level) float64 { return f.score(firstRank(levels)) }
	return r.boundApart(most, score, func(numerator float64, _ int) float64 { return numerator })
}

func (averagePrecision) relabelled(r *relabelling, most int) []float64 {
	score := func(levels []level) float64 {
		sum, _ := precisionSum(levels)
		return sum
	}
	return r.boundApart(most, score, func(numerator float64, moreRelevant int) float64 {
		relevant := r.start.atLeast[1] + moreRelevant
		if numerator < 0 {
			relevant += len(r.start.open)
		}
		return numerator / float64(max(1, relevant))
	})
}

// boundApart bounds a binary measure as if each ranking had its own labels: the side's own gains its
// highest irrelevant documents and all that are unjudged, and the other loses its highest relevant ones.
func (r *relabelling) boundApart(most int, score func([]level) float64, lead func(numerator float64, moreRelevant int) float64) []float64 {
	ours := slices.Clone(r.start.levels[r.of])
	for i, lv := range ours {
		if lv == unjudged {
			ours[i] = 1
		}
	}
	raised := r.scoresAfter(ours, r.of, 0, most, score)
	lowered := r.scoresAfter(slices.Clone(r.start.levels[r.of.other()]), r.of.other(), 1, most, score)
	bounds, bound := make([]float64, most), lead(raised[0]-lowered[0], 0)
	for i := range bounds {
		for up := range i + 2 {
			down := i + 1 - up
			bound = max(bound, lead(raised[up]-lowered[down], up-down))
		}
		bounds[i] = bound
	}
	return bounds
}

// scoresAfter returns a ranking's score once its highest 0, 1, … most labels of one level have the other level.
func (r *relabelling) scoresAfter(levels []level, ranking side, from level, most int, score func([]level) float64) []float64 {
	var ranks []int32
	for _, d := range r.labels {
		if d.level == from && d.ranks[ranking] > 0 {
			ranks = append(ranks, d.ranks[ranking])
		}
	}
	slices.Sort(ranks)
	scores := make([]float64, most+1)
	for n := range scores {
		scores[n] = score(levels)
		if n < len(ranks) {
			levels[ranks[n]-1] = 1 - from
		}
	}
	return scores
}
