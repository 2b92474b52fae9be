package envelope

import (
	"math"
	"slices"
)

// Remaining is roughly how many more judgments, taken from [Comparison.Next], will settle the verdict.
// It is 0 only when that is settled, or no judgment can change Δ. It proves nothing.
func (c *Comparison) Remaining() int {
	mean := c.Mean()
	if mean.Verdict() != Unresolved {
		return 0
	}
	gain, askable, estimate := c.usualGain(), 0, 0.0
	for i := range c.pools {
		for _, u := range c.pools[i].open {
			if c.model.matters(&c.pools[i], c.envelopes[i], u) {
				askable++
			}
		}
		estimate += c.relativeWeight(i) * c.Query(i).Estimate(slices.Repeat([]float64{gain}, len(c.pools[i].open))) / float64(len(c.pools))
	}
	// The far end must come from where it is to 0, and may leave this share of its way to the estimate.
	// The picks take the documents in falling order of effect, so the way left is about the square of those left.
	spare := 0.0
	switch {
	case Exceeds(estimate, 0):
		spare = estimate / (estimate - mean.Min)
	case Exceeds(0, estimate):
		spare = estimate / (estimate - mean.Max)
	}
	return min(askable, max(1, int(math.Ceil(float64(askable)*(1-math.Sqrt(spare))-1e-6))))
}

// usualGain is a guess at an unjudged document's gain, as a share of the highest. It is capped
// because many collections list only their relevant documents.
func (c *Comparison) usualGain() float64 {
	sum, count := 3.0, 10.0
	for i := range c.pools {
		for _, levels := range c.pools[i].levels {
			for _, lv := range levels {
				if lv != unjudged {
					sum, count = sum+c.model.gains[lv]/c.model.gains[c.model.top()], count+1
				}
			}
		}
	}
	return min(sum/count, 0.5)
}
