package spec_test

import (
	"maps"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

// A relevant document that neither ranker retrieved changes no numerator, but it raises the ideal.
// The open pool allows for such documents, so its envelope survives any later judgment:
//
//	open pool = pool + k unjudged documents that neither ranking holds
//
// Here:
//   - k is nDCG's cutoff. An ideal ranking that is cut at k has no room for more.
//
// A larger ideal moves one query's Δ toward 0 and never past it. But it can shrink A's wins and leave
// its losses, and so turn the mean.
var _ = Describe("The open pool", Label("envelope"), func() {
	Describe("Worked example: nDCG@2, A = [x, y], B = [y, x], with x relevant and y not", func() {
		It("has Δ = 0.369070 now, and 0.369070/1.630930 = 0.226294 if one more relevant document exists", func() {
			d := duel("nDCG@2", binaryScale, "x y", "y x", rank.Judgments{"x": 1, "y": 0})
			Expect(ends(compareOn(envelope.OpenPool, d).Mean())).To(HaveExactElements(About(0.226294), About(0.369070)))
		})
	})

	Describe("Laws", func() {
		It("equals enumeration over k more unretrieved documents, for nDCG@k", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawDuels(t, []measure.Kind{measure.NDCG}, 1, 32)[0]
				d.Measure.Cutoff = min(max(d.Measure.Cutoff, 1), 3)
				c, err := compareDuels(d).WithPool(envelope.OpenPool)
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(ends(c.Mean())).To(CloseTo(enumerated(withUnretrieved(d))))
				lowest, highest := c.Witnesses(0)
				g.Expect(slices.Sorted(maps.Keys(lowest))).To(Equal(withUnretrieved(d).Unjudged()))
				g.Expect([]float64{d.With(lowest).Delta(), d.With(highest).Delta()}).To(CloseTo(ends(c.Mean())))
			})
		})

		It("holds under any later judgment of any document", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawDuels(t, boundedKinds, 1, 1<<20)[0]
				e := compareOn(envelope.OpenPool, d).Mean()
				later := rapid.MapOf(rapid.StringMatching(`[a-z]`), rapid.SampledFrom(d.Scale)).Draw(t, "later")
				delta := d.With(later).With(d.Judgments).Delta()
				g.Expect(delta).To(BeNumerically(">=", e.Min-1e-12))
				g.Expect(delta).To(BeNumerically("<=", e.Max+1e-12))
			})
		})
	})

	Describe("Edge cases", func() {
		DescribeTable("reaches to 0 where the denominator has no cap",
			func(name string, lead float64) {
				d := duel(name, binaryScale, "x", "y", rank.Judgments{"x": 1, "y": 0})
				Expect(ends(compareOn(envelope.OpenPool, d).Mean())).To(Equal([]float64{0, lead}))
				Expect(ends(compareOn(envelope.OpenPool, swapped(d)).Mean())).To(Equal([]float64{-lead, 0}))
			},
			Entry("Recall", "R@1", 1.0), Entry("AP", "AP", 1.0), Entry("nDCG with no cutoff", "nDCG", 1.0),
			Entry("nDCG with a cutoff past 1,000, which is taken as none", "nDCG@10000000", 1.0),
		)

		It("is the fixed pool for measures that have no denominator", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawDuel(t, measure.DCG, measure.Precision, measure.RR, measure.Success, measure.RBP)
				g.Expect(compareOn(envelope.OpenPool, d).Mean()).To(Equal(compareDuels(d).Mean()))
			})
		})
	})
})
