package spec_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// Judging is the costly part, so ask first for the document whose least helpful answer helps most:
//
//	pick = the d with the least W(d),    W(d) = max over grades g of width(envelope once d has g)
//
// Here:
//   - d is an unjudged document of any query. One whose grade cannot change Δ is never picked.
//   - g is each grade of the scale, and width is max − min of the mean's envelope.
//
// Taking the worst grade needs no guess at what the answer will be. It is optimal for one step, and no more is claimed.
var _ = Describe("The minimax pick", Label("envelope"), func() {
	Describe("Worked example: RR, A = [x, y], B = [z, x], nothing judged, and so the envelope [−1, 1/2]", func() {
		var picks []envelope.Pick
		BeforeEach(func() { picks = compareDuels(duel("RR", binaryScale, "x y", "z x", nil)).Next(3, nil) })

		It("asks for z first: z = 0 leaves [0, 1/2] and z = 1 leaves [−1, 0], so at worst a width of 1", func() {
			Expect(picks[0]).To(Equal(envelope.Pick{Query: "q0", Doc: "z", WorstCaseWidth: 1, Widths: []float64{0.5, 1}}))
		})
		It("puts x later, though it heads A: x = 1 would leave only [0, 1/2], but x = 0 leaves all of [−1, 1/2]", func() {
			Expect(picks[1]).To(Equal(envelope.Pick{Query: "q0", Doc: "x", WorstCaseWidth: 1.5, Widths: []float64{1.5, 0.5}}))
		})
	})

	Describe("Laws", func() {
		It("is optimal against brute force, and so is the order of a batch", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels := drawDuels(t, boundedKinds, 2, 64)
				picks := compareDuels(duels...).Next(100, nil)
				g.Expect(picks).To(CloseTo(bruteForcePicks(duels, picks)))
			})
		})

		It("is optimal for graded nDCG, where a cheap estimate orders the search", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels := drawDuels(t, []measure.Kind{measure.NDCG}, 1, 256)
				picks := compareDuels(duels...).Next(100, nil)
				g.Expect(picks).To(CloseTo(bruteForcePicks(duels, picks)))
			})
		})

		It("is optimal in the open pool, and never asks for a document that nobody retrieved", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawDuels(t, []measure.Kind{measure.NDCG}, 1, 16)[0]
				d.Measure.Cutoff = min(max(d.Measure.Cutoff, 1), 2)
				picks := compareOn(envelope.OpenPool, d).Next(100, nil)
				g.Expect(picks).To(CloseTo(bruteForcePicks([]textbook.Duel{withUnretrieved(d)}, picks)))
			})
		})

		It("is optimal on a scale of 40 grades, where a few are tried first", func() {
			ForFew(func(t *rapid.T, g Gomega) {
				d := fineDuel(t)
				picks := compareDuels(d).Next(100, nil)
				g.Expect(picks).To(CloseTo(bruteForcePicks([]textbook.Duel{d}, picks)))
				g.Expect(compareDuels(d).Next(1, nil)).To(CloseTo(picks[:min(1, len(picks))]))
			})
		})

		It("offers every document that could change Δ, and none that could change neither score", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawDuels(t, boundedKinds, 1, 64)[0]
				picks := compareDuels(d).Next(100, nil)
				scoreA := func(d textbook.Duel) float64 { return textbook.Score(d.Measure, d.A, d.Judgments) }
				for _, doc := range d.Unjudged() {
					if d.Sways(doc, textbook.Duel.Delta) {
						g.Expect(picks).To(ContainElement(HaveField("Doc", doc)))
					} else if !d.Sways(doc, scoreA) {
						g.Expect(picks).NotTo(ContainElement(HaveField("Doc", doc)))
					}
				}
			})
		})

		It("gives nothing away: it is the same when A and B swap", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawDuels(t, boundedKinds, 1, 1<<20)[0]
				g.Expect(compareDuels(swapped(d)).Next(100, nil)).To(Equal(compareDuels(d).Next(100, nil)))
			})
		})

		It("follows new judgments as a fresh comparison would", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels := drawDuels(t, boundedKinds, 2, 1<<20)
				c := compareDuels(duels...)
				c.Next(3, nil)
				duels[1] = duels[1].With(rapid.MapOf(rapid.StringMatching(`[a-z]`), rapid.SampledFrom(duels[1].Scale)).Draw(t, "later"))
				g.Expect(c.Rejudge(1, duels[1].Judgments)).To(Succeed())
				g.Expect(c.Next(3, nil)).To(CloseTo(compareDuels(duels...).Next(3, nil)))
			})
		})
	})

	Describe("Edge cases", func() {
		It("takes the smaller id on a tie, as for A = [x, y] and B = [y, x]", func() {
			// x = 0 leaves [-0.369070, 0] and x = 1 leaves [0, 0.369070]; so it is for y.
			picks := compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", nil)).Next(1, nil)
			Expect(picks).To(HaveExactElements(HaveField("Doc", "x")))
			Expect(picks[0].Widths).To(HaveExactElements(About(0.369070), About(0.369070)))
		})

		It("asks nothing of a query in which both rankers have a success already, nor of the ranker that has", func() {
			both := duel("Success@3", binaryScale, "a b c", "d e f", rank.Judgments{"c": 1, "e": 1})
			onlyA := duel("Success@3", binaryScale, "a b c", "d e", rank.Judgments{"c": 1})
			Expect(compareDuels(both, onlyA).Next(9, nil)).To(HaveExactElements(
				And(HaveField("Query", "q1"), HaveField("Doc", "d")), And(HaveField("Query", "q1"), HaveField("Doc", "e"))))
		})

		It("passes over what an assessor cannot judge, and ends when the pool does", func() {
			c := compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", nil))
			Expect(c.Next(5, func(_, doc string) bool { return doc == "x" })).To(HaveExactElements(HaveField("Doc", "y")))
			Expect(c.Rejudge(0, rank.Judgments{"x": 0, "y": 1})).To(Succeed())
			Expect(c.Next(5, nil)).To(BeEmpty())
		})

		It("starts with the documents whose reciprocal ranks differ most, where AP's envelope is not exact", func() {
			d := hardAPDuel()
			picks := compareDuels(d).Next(2, nil)
			gap := func(doc string) float64 {
				relevant := rank.Judgments{doc: 1}
				return math.Abs(textbook.Score(measureNamed("RR"), d.A, relevant) - textbook.Score(measureNamed("RR"), d.B, relevant))
			}
			byGap := slices.SortedFunc(slices.Values(d.Unjudged()), func(x, y string) int { return cmp.Compare(gap(y), gap(x)) })
			Expect([]string{picks[0].Doc, picks[1].Doc}).To(ConsistOf(byGap[:2]))
		})
	})
})

// bruteForcePicks tries every document with every grade, and orders them by the widest envelope left.
// It leaves out the documents that Next does: another contract says which those may be.
func bruteForcePicks(duels []textbook.Duel, next []envelope.Pick) []envelope.Pick {
	asked := func(query, doc string) bool {
		return slices.ContainsFunc(next, func(p envelope.Pick) bool { return p.Query == query && p.Doc == doc })
	}
	var picks []envelope.Pick
	for i, d := range duels {
		for _, doc := range d.Unjudged() {
			if !slices.Contains(d.Outside, doc) && asked(fmt.Sprint("q", i), doc) {
				widths := textbook.WidthsAfter(duels, i, doc)
				picks = append(picks, envelope.Pick{Query: fmt.Sprint("q", i), Doc: doc, WorstCaseWidth: slices.Max(widths), Widths: widths})
			}
		}
	}
	slices.SortStableFunc(picks, func(x, y envelope.Pick) int { return int(1e11 * (x.WorstCaseWidth - y.WorstCaseWidth)) })
	return picks
}
