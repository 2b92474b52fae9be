package spec_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// shuffledDuel has two random orders of the same documents, the first few of them judged relevant.
func shuffledDuel(seed uint64, documents, relevant int) textbook.Duel {
	d := textbook.Duel{Measure: measure.Measure{Kind: measure.AP}, Scale: binaryScale, Judgments: rank.Judgments{}}
	random := rand.New(rand.NewPCG(seed, 0))
	for _, ranking := range []*[]string{&d.A, &d.B} {
		for _, i := range random.Perm(documents) {
			*ranking = append(*ranking, fmt.Sprint("d", i))
		}
	}
	for i := range relevant {
		d.Judgments[fmt.Sprint("d", i)] = 1
	}
	return d
}

// climb improves a completion one label at a time, and returns the Δ at which that stops.
func climb(d textbook.Duel, completion rank.Judgments) float64 {
	best := d.With(completion).Delta()
	for _, doc := range d.Unjudged() {
		completion[doc] = 1 - completion[doc]
		if delta := d.With(completion).Delta(); delta > best {
			best = delta
		} else {
			completion[doc] = 1 - completion[doc]
		}
	}
	return best
}

var _ = Describe("AP's envelope, which needs a search because AP is quadratic in the labels", Label("envelope"), func() {
	It("equals enumeration on reordered lists, where the labels interact most", func() {
		for seed := range uint64(16) {
			d := shuffledDuel(seed, 9+int(seed%4), int(seed%4))
			e := compareDuels(d).Mean()
			Expect(e.Exact).To(BeTrue())
			Expect(ends(e)).To(CloseTo(enumerated(d)))
		}
	})

	It("is exact for two lists of 10 with nothing judged", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			d := drawLongDuel(t, measure.AP, binaryScale, 10)
			g.Expect(compareDuels(d).Mean().Exact).To(BeTrue())
		})
	})

	It("is exact for one run's own bounds at any depth", func() {
		d := shuffledDuel(1, 300, 20)
		d.B = nil
		c := compareDuels(d)
		lowest, highest := c.Witnesses(0)
		Expect(c.Mean().Exact).To(BeTrue())
		Expect([]float64{d.With(lowest).Delta(), d.With(highest).Delta()}).To(CloseTo(ends(c.Mean())))
	})

	It("is 0 for equal lists, and narrow for nearly equal ones, at any depth", func() {
		d := shuffledDuel(1, 300, 20)
		d.B = slices.Clone(d.A)
		Expect(compareDuels(d).Mean()).To(And(HaveField("Width()", BeZero()), HaveField("Exact", true)))
		d.B[200], d.B[201] = d.B[201], d.B[200]
		Expect(compareDuels(d).Mean().Width()).To(BeNumerically("<", 1e-3))
	})

	It("past its budget, says that it is not exact and still contains every completion", func() {
		for _, d := range []textbook.Duel{shuffledDuel(1, 120, 12), shuffledDuel(2, 90, 0), shuffledDuel(3, 76, 12)} {
			c := compareDuels(d)
			e := c.Mean()
			lowest, highest := c.Witnesses(0)
			if e.Exact {
				Expect([]float64{d.With(lowest).Delta(), d.With(highest).Delta()}).To(CloseTo(ends(e)))
			}
			Expect(climb(d, highest)).To(BeNumerically("<=", e.Max+1e-12))
			Expect(-climb(swapped(d), lowest)).To(BeNumerically(">=", e.Min-1e-12))
		}
		Expect(compareDuels(shuffledDuel(2, 90, 0)).Mean().Exact).To(BeFalse())
	})
})
