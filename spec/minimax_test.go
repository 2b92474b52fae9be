package spec_test

import (
	"fmt"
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

var _ = Describe("The minimax pick: the document whose least helpful answer leaves the narrowest envelope", Label("envelope"), func() {
	It("halves the canonical envelope when both documents are unjudged, and takes x on the tie", func() {
		// x = 0 leaves [-0.369070, 0] and x = 1 leaves [0, 0.369070]; so it is for y.
		picks := compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", nil)).Next(1, nil)
		Expect(picks).To(HaveExactElements(HaveField("Doc", "x")))
		Expect(picks[0].Widths).To(HaveExactElements(About(0.369070), About(0.369070)))
	})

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

	It("passes over what an assessor cannot judge, and ends when the pool does", func() {
		c := compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", nil))
		Expect(c.Next(5, func(_, doc string) bool { return doc == "x" })).To(HaveExactElements(HaveField("Doc", "y")))
		Expect(c.Rejudge(0, rank.Judgments{"x": 0, "y": 1})).To(Succeed())
		Expect(c.Next(5, nil)).To(BeEmpty())
	})

	It("starts with the documents whose reciprocal ranks differ most, where AP's envelope is not exact", func() {
		d := shuffledDuel(1, 90, 0)
		picks := compareDuels(d).Next(2, nil)
		Expect([]string{picks[0].Doc, picks[1].Doc}).To(ConsistOf(d.A[0], d.B[0]))
	})
})
