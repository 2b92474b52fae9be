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
	// known: that happens only for inexact AP, and for an open pool whose ideal has no cutoff.
	AtMost int
	Docs   []Label
}

// Label is a grade for one document.
type Label struct {
	Query string  `json:"query"`
	Doc   string  `json:"doc"`
	Grade float64 `json:"grade"`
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
	if strictly {
		goal += tolerance(goal)
	} else {
		goal -= tolerance(goal)
	}
	mean := c.Mean()
	need := (goal - of.signed(mean.Provisional)) * float64(len(c.pools))
	if need <= 0 {
		return Flip{Possible: true}
	}
	if max(of.signed(mean.Min), of.signed(mean.Max)) < goal {
		return Flip{}
	}

	// Most leads fall to a few documents per query, so the curves start short and double.
	curves := make([]curve, len(c.pools))
	for i := range curves {
		curves[i].weight = c.relativeWeight(i)
	}
	flip := Flip{Possible: true}
	var work atomic.Int64
	for reach := 4; ; reach *= 2 {
		parallel.ForWith(len(curves), func(s *scratch, i int) {
			s.work = 0
			curves[i].extend(c.model, &c.pools[i], of, reach, s)
			work.Add(int64(s.work))
		})
		found := selectFromCurves(curves, need, c.model.linear())
		flip.AtLeast, flip.AtMost = max(1, found.floor), found.cost
		// The next round costs about three times as much as all before it.
		if flip.Exact() || 4*work.Load() > flipBudget || !slices.ContainsFunc(curves, curve.unfinished) {
			flip.Docs = c.flipDocs(of, curves, found.shares)
			return flip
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
	slices.SortFunc(docs, func(x, y Label) int { return cmp.Or(cmp.Compare(x.Query, y.Query), cmp.Compare(x.Doc, y.Doc)) })
	return docs
}
