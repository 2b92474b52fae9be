package agree

import "math"

// Agreement is how a ranker's lists stand to a formula.
type Agreement struct {
	// Level is the strictest level that the listed documents do not contradict. Printed scores may
	// be too coarse to contradict anything: see [Resolves].
	Level Level
	// Factor is the ranker's score over the formula's: the one that fits, or else the likeliest.
	Factor float64
	// Compared counts the hits.
	Compared int

	// Unequal are the scores that differ from the formula's, and Unscaled from Factor times those.
	Unequal, Unscaled Faults
	// Misordered are hits below a worse one.
	Misordered Faults
	// Stray, Missing and Short are faults at every level. The last two count lists.
	Stray, Missing, Short Faults
}

// Compare holds lists to their expected scores, with one factor for all. A list must reach depth
// while the formula has more documents. Any order inside a tie is right, also across the cutoff.
func Compare(lists []List, depth int, printed Precision) Agreement {
	var a Agreement
	factors := AnyFactor()
	for _, list := range lists {
		a.Compared += len(list.Hits)
		for i, want := range list.Want {
			if want.Stray {
				a.Stray.add(list.Query, 0, func() Fault { return list.fault(Stray, i) })
			} else {
				factors.Narrow(list.Hits[i].Score, printed.Radius(list.Hits[i].Score), want)
			}
		}
		a.checkPlaces(list, depth, printed)
	}
	switch a.Factor = factors.Best(); {
	case a.Stray.Count > 0:
		a.Level = None
	case factors.Has(1):
		a.Level = SameScores
	case factors.Possible():
		a.Level = Scaled
	case a.Misordered.Count == 0:
		a.Level = SameOrder
	default:
		a.Level = None
	}
	if !factors.Has(1) {
		a.Unequal = wrongScores(lists, printed, 1)
	}
	if !factors.Possible() {
		a.Factor = likeliestFactor(lists, printed)
		a.Unscaled = wrongScores(lists, printed, a.Factor)
	}
	return a
}

// Against returns the listed documents' faults at a level.
func (a Agreement) Against(level Level) Faults {
	switch {
	case a.Stray.Count > 0:
		return a.Stray
	case a.Level.Meets(level):
		return Faults{}
	case level == SameScores:
		return a.Unequal
	case level == Scaled:
		return a.Unscaled
	}
	return a.Misordered
}

// Fault returns the first reason why the lists are wrong at a level, or nil when they are right.
func (a Agreement) Fault(level Level) *Fault {
	for _, faults := range []Faults{a.Against(level), a.Missing, a.Short} {
		if faults.Count > 0 {
			return &faults.Worst[0]
		}
	}
	return nil
}

func wrongScores(lists []List, printed Precision, factor float64) Faults {
	var faults Faults
	for _, list := range lists {
		for i, want := range list.Want {
			score, factors := list.Hits[i].Score, AnyFactor()
			if factors.Narrow(score, printed.Radius(score), want); want.Stray || factors.Has(factor) {
				continue
			}
			expected := factor * want.Value
			faults.add(list.Query, math.Abs(score-expected)/max(math.Abs(score), math.Abs(expected)), func() Fault {
				fault := list.fault(WrongScore, i)
				fault.Expected = expected
				return fault
			})
		}
	}
	return faults
}

// checkPlaces holds each hit, and then the best omitted document, against the worst hit above it.
func (a *Agreement) checkPlaces(list List, depth int, printed Precision) {
	worst := -1
	check := func(faults *Faults, want Score, fault func() Fault) {
		if worst < 0 {
			return
		}
		other := list.Want[worst]
		if lead := list.lead(want, other); lead > printed.tie(list.Hits[worst].Score, other) {
			faults.add(list.Query, lead/max(math.Abs(want.Value), math.Abs(other.Value)), func() Fault {
				f := fault()
				f.Other, f.OtherExpected = other.ID, other.Value
				return f
			})
		}
	}
	for i, want := range list.Want {
		if want.Stray {
			continue
		}
		check(&a.Misordered, want, func() Fault { return list.fault(Misordered, i) })
		if worst < 0 || list.lead(want, want) > list.lead(want, list.Want[worst]) {
			worst = i
		}
	}
	if list.Omitted == nil {
		return
	}
	check(&a.Missing, *list.Omitted, func() Fault { return list.omission(Missing) })
	if len(list.Hits) < depth {
		a.Short.add(list.Query, float64(depth-len(list.Hits)), func() Fault { return list.omission(Short) })
	}
}

func (l List) fault(kind Kind, i int) Fault {
	hit := l.Hits[i]
	return Fault{Kind: kind, Query: l.Query, Doc: hit.ID, Expected: l.Want[i].Value, Actual: &hit.Score, Listed: len(l.Hits)}
}

func (l List) omission(kind Kind) Fault {
	return Fault{Kind: kind, Query: l.Query, Doc: l.Omitted.ID, Expected: l.Omitted.Value, Listed: len(l.Hits)}
}
