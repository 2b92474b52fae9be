package envelope

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/rankspec/rankspec/impl/parallel"
)

// Flip is the fewest unjudged documents which, by turning out relevant while the rest do not,
// erase a lead in the mean. Where finding that number is too costly, it is a proven range.
type Flip struct {
	// Possible is false when no completion erases the lead.
	Possible bool
	// Fewer than AtLeast documents cannot do it. It is 0 when there is no lead.
	AtLeast int
	// AtMost documents can do it, and Docs lists them. If AtMost is below AtLeast, no such set is
	// known: that happens only for inexact AP, an open pool whose ideal has no cutoff, and [Reversal].
	AtMost int
	Docs   []Label
}

// Label is a grade for one document.
type Label struct {
	Query string  `json:"query"`
	Doc   string  `json:"doc"`
	Grade float64 `json:"grade"`
}

func (l Label) compare(other Label) int {
	return cmp.Or(cmp.Compare(l.Query, other.Query), cmp.Compare(l.Doc, other.Doc))
}

// Exact reports whether the flip is one number and not a range.
func (f Flip) Exact() bool { return f.AtLeast == f.AtMost }

// Flip returns how fragile the provisional lead is, whichever ranker has it.
func (c *Comparison) Flip() Flip {
	if c.Mean().Provisional < 0 {
		return c.flip(sideA, 0, false)
	}
	return c.flip(sideB, 0, false)
}

// FlipPast returns the fewest documents that bring the mean Δ down to threshold or, if strictly, below it.
func (c *Comparison) FlipPast(threshold float64, strictly bool) Flip {
	return c.flip(sideB, -threshold, strictly)
}

// flipBudget caps the solvers' steps for one flip number, at about a second's worth.
const flipBudget = 300_000_000

// flip finds the fewest assignments that bring a side's mean lead up to goal or, if strictly, above it.
func (c *Comparison) flip(of side, goal float64, strictly bool) Flip {
	goal = leastLead(goal, strictly)
	mean := c.Mean()
	need := (goal - of.signed(mean.Provisional)) * float64(len(c.pools))
	if need <= 0 {
		return Flip{Possible: true}
	}
	if max(of.signed(mean.Min), of.signed(mean.Max)) < goal {
		return Flip{}
	}
	curves := c.newCurves()
	flip, shares := meetNeed(curves, need, c.model.linear(), func(i, reach int, s *scratch) {
		curves[i].extend(c.model, &c.pools[i], of, reach, s)
	})
	flip.Docs = c.flipDocs(of, curves, shares)
	return flip
}

// leastLead is the least lead that reaches a goal or, if strictly, exceeds it.
func leastLead(goal float64, strictly bool) float64 {
	if strictly {
		return goal + tolerance(goal)
	}
	return goal - tolerance(goal)
}

func (c *Comparison) newCurves() []curve {
	curves := make([]curve, len(c.pools))
	for i := range curves {
		curves[i].weight = c.relativeWeight(i)
	}
	return curves
}

// meetNeed returns a flip with no documents yet, and how many each query gives. Most leads fall to a
// few documents per query, so the curves start short and double.
func meetNeed(curves []curve, need float64, diminishing bool, extend func(i, reach int, s *scratch)) (Flip, []int) {
	var work atomic.Int64
	for reach := 4; ; reach *= 2 {
		parallel.ForWith(len(curves), func(s *scratch, i int) {
			s.work = 0
			extend(i, reach, s)
			work.Add(int64(s.work))
		})
		found := selectFromCurves(curves, need, diminishing)
		flip := Flip{Possible: true, AtLeast: max(1, found.floor), AtMost: found.cost}
		// Longer curves cannot beat a set that is within reach, and cost three times as much as all before.
		if flip.Exact() || found.shares != nil && found.cost <= reach || 4*work.Load() > flipBudget || !slices.ContainsFunc(curves, curve.unfinished) {
			return flip, found.shares
		}
	}
}

// selectFromCurves meets the need with completions that were found. Its floor holds for all others too.
func selectFromCurves(curves []curve, need float64, diminishing bool) selection {
	optimistic, proven := make([][]point, len(curves)), make([][]point, len(curves))
	for i := range curves {
		optimistic[i], proven[i] = curves[i].points()
		if diminishing && curves[i].unfinished() {
			optimistic[i] = curves[i].extrapolated(proven[i])
		}
	}
	found := selectPoints(proven, need)
	switch {
	case slices.EqualFunc(optimistic, proven, slices.Equal):
	case diminishing:
		found.floor = selectGreedily(optimistic, need).floor
	default:
		found.floor = selectPoints(optimistic, need).floor
	}
	return found
}

func (c *Comparison) flipDocs(of side, curves []curve, shares []int) []Label {
	var docs []Label
	var s scratch
	for i, share := range shares {
		if share == 0 {
			continue
		}
		for _, g := range c.model.end(&c.pools[i], of, curves[i].limitFor(share), &s).assignments {
			docs = append(docs, Label{Query: c.pairs[i].Query, Doc: c.id(i, g.doc), Grade: c.model.grades[g.level]})
		}
	}
	slices.SortFunc(docs, Label.compare)
	return docs
}
