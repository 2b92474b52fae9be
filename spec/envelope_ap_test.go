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

// Average precision is the one measure in which unjudged documents interact. With labels x of 0 or 1:
//
//	AP = ( Σᵢ xᵢ/rankᵢ + Σᵢ<ⱼ xᵢ·xⱼ/max(rankᵢ, rankⱼ) ) / R
//
// Here:
//   - xᵢ is 1 if document i is relevant. Each such document earns 1/rank by itself.
//   - Each two earn more, since the earlier one raises the precision at the later one.
//   - R is the number of relevant documents, so each also costs a share of the denominator.
//
// The products make Δ quadratic in the labels, and no order of the documents gives the best completion.
// It takes a search; past its budget the result is an interval that surely contains the envelope.
var _ = Describe("The envelope of average precision", Label("envelope"), func() {
	Describe("Worked example: A = [x, y], B = [z], with z relevant", func() {
		DescribeTable("has four completions",
			func(x, y, want float64) {
				Expect(compareDuels(duel("AP", binaryScale, "x y", "z", rank.Judgments{"x": x, "y": y, "z": 1})).Mean().Max).To(About(want))
			},
			Entry("neither: (0 − 1)/1", 0.0, 0.0, -1.0),
			Entry("x alone: (1 − 1)/2", 1.0, 0.0, 0.0),
			Entry("y alone: (1/2 − 1)/2", 0.0, 1.0, -0.25),
			Entry("both, which earn 1/2 more together: (1 + 1/2 + 1/2 − 1)/3", 1.0, 1.0, 0.333333),
		)

		It("so the envelope is [−1, 1/3]", func() {
			Expect(ends(compareDuels(duel("AP", binaryScale, "x y", "z", rank.Judgments{"z": 1})).Mean())).To(CloseTo([]float64{-1, 1.0 / 3}))
		})
	})

	Describe("Laws", func() {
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
	})

	Describe("Edge cases", func() {
		It("is 0 for equal lists, and narrow for nearly equal ones, at any depth", func() {
			d := shuffledDuel(1, 300, 20)
			d.B = slices.Clone(d.A)
			Expect(compareDuels(d).Mean()).To(And(HaveField("Width()", BeZero()), HaveField("Exact", true)))
			d.B[200], d.B[201] = d.B[201], d.B[200]
			Expect(compareDuels(d).Mean().Width()).To(BeNumerically("<", 1e-3))
		})

		It("past its budget, says that it is not exact and still contains every completion", func() {
			for _, d := range []textbook.Duel{shuffledDuel(1, 90, 12), shuffledDuel(2, 90, 0), hardAPDuel()} {
				c := compareDuels(d)
				e := c.Mean()
				lowest, highest := c.Witnesses(0)
				if e.Exact {
					Expect([]float64{d.With(lowest).Delta(), d.With(highest).Delta()}).To(CloseTo(ends(e)))
				}
				Expect(climb(d, highest)).To(BeNumerically("<=", e.Max+1e-12))
				Expect(-climb(swapped(d), lowest)).To(BeNumerically(">=", e.Min-1e-12))
			}
			Expect(compareDuels(hardAPDuel()).Mean().Exact).To(BeFalse())
		})
	})
})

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

// hardAPDuel is past the search's budget: two long lists that share a few documents, with irrelevant heads.
func hardAPDuel() textbook.Duel {
	d := shuffledDuel(1, 500, 4)
	d.A, d.B = d.A[:100], d.B[:100]
	for _, doc := range slices.Concat(d.A[:12], d.B[:12]) {
		d.Judgments[doc] = 0
	}
	return d
}
