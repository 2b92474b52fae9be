package audit

import (
	"cmp"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/parallel"
)

// Sheet returns at most n questions that have no answer yet: the next one, and those most likely to
// follow it. Their grades stay hidden from the audit until it asks for them.
func (a *Audit) Sheet(n int) []Question {
	next, waiting := a.Next()
	if !waiting || n < 1 {
		return nil
	}
	if n == 1 {
		return []Question{next}
	}
	// What follows depends on the answers, so try several likely ones, as many as is quick.
	futures := make([][]Question, min(max(2_000_000/len(a.test.queries)/n, 1), 32))
	parallel.For(len(futures), func(i int) { futures[i] = a.foresee(n, rand.New(rand.NewPCG(uint64(i), 0))) })
	votes := map[Question]int{}
	for _, future := range futures {
		for place, q := range future {
			votes[q] += 2*len(future) - place
		}
	}
	delete(votes, next)
	others := slices.SortedFunc(maps.Keys(votes), func(x, y Question) int { return cmp.Or(votes[y]-votes[x], x.compare(y)) })
	return append([]Question{next}, others[:min(n-1, len(others))]...)
}

func (q Question) compare(other Question) int {
	return cmp.Or(strings.Compare(q.Query, other.Query), strings.Compare(q.Doc, other.Doc))
}

// foresee plays a copy of the test on, making up the answers that are missing, and returns the first n of those.
func (a *Audit) foresee(n int, random *rand.Rand) []Question {
	t := a.test.clone()
	// With many queries a fit would cost more than all the rest.
	if len(t.queries) > 200 {
		t.nextFit = math.MaxInt
	}
	var missing []Question
	for t.waiting() && len(missing) < n {
		answer, given := a.answerFor(t)
		if !given {
			q, _ := t.question()
			missing = append(missing, q)
			answer.Grade = new(a.likelyGrade(t.guesser.expectedGains(&t.queries[t.drawn])[t.asking], random))
		}
		t.answer(answer.Grade)
	}
	return missing
}

// likelyGrade draws a grade whose gain, as a share of the highest, is about the expected one.
func (a *Audit) likelyGrade(gain float64, random *rand.Rand) float64 {
	scale, g := a.input.Scale, &a.test.guesser
	gain += random.NormFloat64() * 0.6 * math.Sqrt(gain*(1-gain))
	above := slices.IndexFunc(scale, func(grade float64) bool { return g.gain(grade) >= min(gain, 1) })
	if above > 0 && gain < g.gain(scale[above-1])+random.Float64()*(g.gain(scale[above])-g.gain(scale[above-1])) {
		return scale[above-1]
	}
	return scale[above]
}
