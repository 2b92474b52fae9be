// Package envelope says what incomplete judgments prove about two rankers.
//
// A completion gives every unjudged document of a query's pool a grade from the scale, and Δ is A's
// score minus B's under that completion. The envelope is the range of Δ over all completions. Its
// ends are logical bounds, not probabilities. docs/envelope.md has the method and its proof.
package envelope

import (
	"cmp"
	"math"
)

// Envelope is the range that Δ can take, for one query or for the mean of many.
type Envelope struct {
	// Provisional is Δ when every unjudged document counts as irrelevant.
	Provisional float64 `json:"provisional"`
	Min         float64 `json:"min"`
	Max         float64 `json:"max"`
	// Exact is false when [Min, Max] only contains the envelope, which can happen for AP alone.
	Exact bool `json:"exact"`
	// Unjudged counts the retrieved documents of the pool that have no judgment.
	Unjudged int `json:"unjudged"`
	// Weight is the query's [Pair.Weight], kept so that [Mean] weighs any subset of the queries.
	Weight float64 `json:"-"`
}

// Verdict is what an envelope proves.
type Verdict string

// The verdicts.
const (
	AWins      Verdict = "a-wins"
	BWins      Verdict = "b-wins"
	Tied       Verdict = "tied"
	Unresolved Verdict = "unresolved"
)

// Verdict returns what holds under every completion.
func (e Envelope) Verdict() Verdict {
	switch {
	case Exceeds(e.Min, 0):
		return AWins
	case Exceeds(0, e.Max):
		return BWins
	case Exceeds(e.Max, 0) || Exceeds(0, e.Min):
		return Unresolved
	}
	return Tied
}

// Width is how far apart the ends are.
func (e Envelope) Width() float64 { return e.Max - e.Min }

// Mean returns the envelope of the weighted mean over queries. Queries share no judgments, so each can
// reach its own end at once. With no queries nothing is known, and the result is not exact.
func Mean(queries []Envelope) Envelope {
	if len(queries) == 0 {
		return Envelope{}
	}
	mean, size, n := Envelope{Exact: true}, 0.0, 0.0
	for _, query := range queries {
		weight := cmp.Or(query.Weight, 1)
		n += weight
		mean.Provisional += weight * query.Provisional
		mean.Min += weight * query.Min
		mean.Max += weight * query.Max
		mean.Exact = mean.Exact && query.Exact
		mean.Unjudged += query.Unjudged
		size += weight * max(query.Max, -query.Min)
	}
	mean.Provisional = denoise(mean.Provisional/n, size/n)
	mean.Min = denoise(mean.Min/n, size/n)
	mean.Max = denoise(mean.Max/n, size/n)
	return mean
}

// noise is far above the rounding error of these sums, and far below any difference that matters.
const noise = 1e-12

// Exceeds reports whether x is above threshold by more than rounding noise.
func Exceeds(x, threshold float64) bool { return x-threshold > tolerance(threshold) }

func tolerance(size float64) float64 { return noise * max(1, math.Abs(size)) }

// denoise returns 0 for what is left when terms of the given size cancel.
func denoise(x, size float64) float64 {
	if math.Abs(x) <= tolerance(size) {
		return 0
	}
	return x
}
