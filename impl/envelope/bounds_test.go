package envelope

import (
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/textbook"
)

// The contracts in spec/ see a bound only where it decides a result. These tests hold each one to its definition.

// randomDuel draws both rankings from the same documents, of which the first few are judged.
func randomDuel(t *testing.T, seed uint64, kind measure.Kind, scale rank.Scale, documents, length int) (textbook.Duel, *Comparison) {
	t.Helper()
	random := rand.New(rand.NewPCG(seed, 1))
	d := textbook.Duel{Measure: measure.Measure{Kind: kind, Cutoff: length}, Scale: scale, Judgments: rank.Judgments{}}
	for _, ranking := range []*[]string{&d.A, &d.B} {
		for _, i := range random.Perm(documents)[:length] {
			*ranking = append(*ranking, fmt.Sprint("d", i))
		}
	}
	for i := range seed % 4 {
		d.Judgments[fmt.Sprint("d", i)] = scale[random.IntN(len(scale))]
	}
	c, err := Compare(Options{Measure: d.Measure, Scale: scale}, []Pair{{A: rank.InOrder(d.A...), B: rank.InOrder(d.B...), Judgments: d.Judgments}})
	if err != nil {
		t.Fatal(err)
	}
	return d, c
}

func expectClose(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) <= 1e-12) {
		t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// numerators returns AP times the number of relevant documents, for A and for B, with a set of assignments.
func numerators(d textbook.Duel, set uint) (a, b, relevant float64) {
	assignments := rank.Judgments{}
	for i, doc := range d.Unjudged() {
		assignments[doc] = float64(set >> i & 1)
	}
	d = d.With(assignments)
	for _, grade := range d.Judgments {
		relevant += grade
	}
	return relevant * textbook.Score(d.Measure, d.A, d.Judgments), relevant * textbook.Score(d.Measure, d.B, d.Judgments), relevant
}

func TestAPBoundsMatchTheirDefinitions(t *testing.T) {
	for seed := range uint64(60) {
		d, c := randomDuel(t, seed, measure.AP, rank.Scale{0, 1}, 7, 5+int(seed%3))
		u, limit := len(d.Unjudged()), 1+int(seed%7)
		a0, b0, judged := numerators(d, 0)
		mostA, leastB := make([]float64, u+1), slices.Repeat([]float64{math.Inf(1)}, u+1)
		gains, best := make([]float64, 1<<u), d.Delta()
		for set := range uint(1 << u) {
			a, b, relevant := numerators(d, set)
			n := bits.OnesCount(set)
			mostA[n], leastB[n], gains[set] = max(mostA[n], a), min(leastB[n], b), a-b-(a0-b0)
			if n > 0 && n <= limit {
				best = max(best, (a-b)/relevant)
			}
		}
		bounds := make([]float64, u)
		for i := range bounds {
			bounds[i] = gains[1<<i]
			for j := range bounds {
				if i != j {
					bounds[i] += max(0, gains[1<<i|1<<j]-gains[1<<i]-gains[1<<j]) / 2
				}
			}
		}
		slices.Sort(bounds)
		apart, together, sum := d.Delta(), d.Delta(), a0-b0
		for n := 1; n <= min(u, limit); n++ {
			sum += bounds[u-n]
			apart, together = max(apart, (mostA[n]-leastB[n])/(judged+float64(n))), max(together, sum/(judged+float64(n)))
		}

		var w apSearch
		work := 0
		w.load(&c.pools[0], sideA, limit)
		expectClose(t, "the bound together", w.boundTogether(), together)
		if !w.search(&work) {
			t.Fatal("the search ran out of budget")
		}
		expectClose(t, "the search's answer", w.best, best)
		w.load(&c.pools[0], sideA, limit)
		expectClose(t, "the bound apart", w.boundApart(), apart)
	}
}

// With no first guess from the bounds, the search must find the best completion by itself.
func TestAPSearchEqualsEnumeration(t *testing.T) {
	for seed := range uint64(60) {
		d, c := randomDuel(t, seed, measure.AP, rank.Scale{0, 1}, 11, 7+int(seed%5))
		least, greatest := d.Envelope()
		for of, want := range [2]float64{sideA: greatest, sideB: -least} {
			var w apSearch
			work := 0
			w.load(&c.pools[0], side(of), noLimit)
			if !w.search(&work) {
				t.Fatal("the search ran out of budget")
			}
			expectClose(t, "the search's answer", w.best, want)
		}
	}
}

func TestCandidatesAreCappedByTheForcedWitnesses(t *testing.T) {
	for seed := range uint64(40) {
		d, c := randomDuel(t, seed, measure.NDCG, rank.Scale{0, 1, 3}, 8, 5)
		lowest, highest := c.Witnesses(0)
		for _, candidate := range c.model.candidates(0, &c.pools[0], c.Mean(), new(scratch)) {
			apart := 0.0
			for _, grade := range d.Scale {
				forced := rank.Judgments{c.id(0, int(candidate.doc)): grade}
				apart = max(apart, d.With(highest).With(forced).Delta()-d.With(lowest).With(forced).Delta())
			}
			expectClose(t, "the cap", candidate.narrows, c.Mean().Width()-apart)
		}
	}
}

func TestInfluenceIsTheGapBetweenReciprocalRanks(t *testing.T) {
	for ranks, want := range map[[2]int32]float64{{2, 4}: 0.25, {4, 2}: 0.25, {0, 2}: 0.5, {3, 3}: 0} {
		expectClose(t, fmt.Sprint("the influence at ", ranks), influence(unjudgedDoc{ranks: ranks}), want)
	}
}
