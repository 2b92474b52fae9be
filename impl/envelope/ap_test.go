package envelope

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// Past what can be enumerated, a search that knows nothing of the method must not beat the envelope,
// and comes near it where that is exact.
func TestAPEnvelopeHoldsAgainstAnnealing(t *testing.T) {
	for seed := range uint64(8) {
		documents := 40 + 10*int(seed)
		d, c := randomDuel(t, seed, measure.AP, rank.Scale{0, 1}, documents*(1+int(seed%3)), documents)
		found, e := anneal(d.A, d.B, d.Judgments, rand.New(rand.NewPCG(seed, 2))), c.Mean()
		if found > e.Max+1e-12 || e.Exact && found < e.Max-0.05 {
			t.Errorf("seed %d: annealing found Δ = %v in %+v", seed, found, e)
		}
	}
}

// anneal returns the highest Δ in AP that it meets, changing one unjudged document's label at a time.
func anneal(a, b []string, judgments rank.Judgments, random *rand.Rand) float64 {
	ids := slices.Concat(a, b)
	for doc := range judgments {
		ids = append(ids, doc)
	}
	ids = slices.Compact(slices.Sorted(slices.Values(ids)))
	labels, signs := make([]float64, len(ids)), [2]float64{1, -1}
	var rankings [2][]int
	var unjudged []int
	for i, doc := range ids {
		if grade, judged := judgments[doc]; judged {
			labels[i] = grade
		} else if slices.Contains(a, doc) || slices.Contains(b, doc) {
			unjudged = append(unjudged, i)
		}
	}
	for s, ranking := range [2][]string{a, b} {
		for _, doc := range ranking {
			rankings[s] = append(rankings[s], slices.Index(ids, doc))
		}
	}
	delta := func() (sum float64) {
		relevant := 0.0
		for _, label := range labels {
			relevant += label
		}
		for s, ranking := range rankings {
			above := 0.0
			for r, doc := range ranking {
				above += labels[doc]
				sum += signs[s] * labels[doc] * above / float64(r+1)
			}
		}
		return sum / max(relevant, 1)
	}
	const steps = 20_000
	now, best := delta(), math.Inf(-1)
	for step := range steps {
		doc := unjudged[random.IntN(len(unjudged))]
		labels[doc] = 1 - labels[doc]
		if trial := delta(); trial > now-0.01*(1-float64(step)/steps)*random.ExpFloat64() {
			now, best = trial, max(best, trial)
		} else {
			labels[doc] = 1 - labels[doc]
		}
	}
	return best
}
