package spec_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// Normalised discounted cumulative gain (nDCG) scores one ranking against graded judgments:
//
//	DCG@k  = Σ over the ranks 1 to k   gain / log2(rank + 1)
//	nDCG@k = DCG@k / ideal DCG@k
//
// Here:
//   - gain is the document's grade, or on request 2^grade − 1, which favours the best documents more.
//   - k, the cutoff, is how far down a reader is taken to look.
//   - The ideal is the DCG@k of all the query's judged documents, best first, retrieved or not.
//
// Fewer readers reach each further rank, so its gain is discounted. The logarithm does that gently: rank 3
// counts half, and rank 7 a third. The + 1 makes rank 1 count in full, where log2(1) would divide by zero.
//
// A query with many relevant documents can reach a higher DCG than one with few. Dividing by the ideal puts
// every query between 0 and 1, so that each has the same say in a run's mean.
var _ = Describe("nDCG", Label("measure"), func() {
	judgments := rank.Judgments{"a": 3, "b": 2, "c": 1, "z": 0}

	Describe("Worked example: the ranking b z a, when a, b, c and z have grades 3, 2, 1 and 0", func() {
		It("discounts each grade by log2(rank + 1): DCG@3 = 2/1 + 0/1.585 + 3/2 = 3.5", func() {
			Expect(measured("DCG@3", "b z a", judgments)).To(About(3.5))
		})
		It("finds the ideal in all judged documents, retrieved or not: 3/1 + 2/1.585 + 1/2 = 4.761860", func() {
			Expect(measured("DCG@3", "a b c", judgments)).To(About(4.761860))
		})
		It("divides the two: nDCG@3 = 3.5 / 4.761860 = 0.735007", func() {
			Expect(measured("nDCG@3", "b z a", judgments)).To(About(0.735007))
		})
		It("on request gains 2^grade − 1: (3/1 + 7/2) / (7/1 + 3/1.585 + 1/2) = 0.692020", func() {
			Expect(measured("nDCG(dcg='exp-log2')@3", "b z a", judgments)).To(About(0.692020))
		})
		It("cuts the ideal at k: nDCG@1 = 2/3", func() {
			Expect(measured("nDCG@1", "b z a", judgments)).To(About(2.0 / 3))
		})
	})

	Describe("Laws", func() {
		It("equals the textbook formula", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				m, ids, grades := drawNDCG(t), drawMeasuredRanking(t), drawMeasuredGrades(t)
				g.Expect(m.Score(rank.InOrder(ids...), grades)).To(CloseTo(textbook.Score(m, ids, grades)))
			})
		})

		It("does so for 2,000 hits and 3,000 judgments of grades up to 10, at cutoffs up to 1,000 and at none", func() {
			ForFew(func(t *rapid.T, g Gomega) {
				m, random, ids, grades := drawNDCG(t), sample.DrawRandom(t), sample.IDs(4000), rank.Judgments{}
				for _, i := range random.Perm(len(ids))[:3000] {
					grades[ids[i]] = float64(random.IntN(11))
				}
				for _, m.Cutoff = range []int{10, 100, 1000, 0} {
					g.Expect(m.Score(rank.InOrder(ids[:2000]...), grades)).To(CloseTo(textbook.Score(m, ids[:2000], grades)), "%s", m)
				}
			})
		})

		It("stays between 0 and 1", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				score := drawNDCG(t).Score(rank.InOrder(drawMeasuredRanking(t)...), drawMeasuredGrades(t))
				g.Expect(score).To(BeNumerically("~", 0.5, 0.5+1e-12))
			})
		})

		It("holds or rises when a better document moves up past a worse one", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				m, grades := drawNDCG(t), drawMeasuredGrades(t)
				ids := rapid.Permutation(measuredDocs).Draw(t, "ranking")
				upper := rapid.IntRange(0, len(ids)-2).Draw(t, "upper")
				lower := rapid.IntRange(upper+1, len(ids)-1).Draw(t, "lower")
				if grades[ids[upper]] > grades[ids[lower]] {
					ids[upper], ids[lower] = ids[lower], ids[upper]
				}
				before := m.Score(rank.InOrder(ids...), grades)
				ids[upper], ids[lower] = ids[lower], ids[upper]
				g.Expect(m.Score(rank.InOrder(ids...), grades)).To(BeNumerically(">=", before-1e-12))
			})
		})
	})

	Describe("Edge cases", func() {
		It("never cuts the ideal at the number of hits: the best document alone gets 3 / 4.761860", func() {
			Expect(measured("nDCG@3", "a", judgments)).To(About(0.630006))
		})
		It("has no last rank: the one relevant document, at rank 65,535, gets 1 / log2(65,536) = 1/16", func() {
			Expect(measured("nDCG", strings.Join(sample.IDs(65_535), " "), rank.Judgments{"d65535": 1})).To(CloseTo(1.0 / 16))
		})
		It("is 0 when nothing is relevant, and for no hits", func() {
			Expect(measured("nDCG@3", "z", rank.Judgments{"z": 0})).To(BeZero())
			Expect(measured("nDCG@3", "", judgments)).To(BeZero())
		})
		It("takes a grade of 0.9 as a gain of 0.9", func() {
			Expect(measured("DCG@1", "a", rank.Judgments{"a": 0.9})).To(About(0.9))
		})
		It("is provisional: an unjudged document scores as one judged 0, and only Judged tells them apart", func() {
			Expect(measured("nDCG@3", "b unjudged a", judgments)).To(About(0.735007))
			Expect(measured("Judged@3", "b unjudged a", judgments)).To(About(2.0 / 3))
			Expect(measured("Judged@3", "b z a", judgments)).To(About(1))
		})
		It("is nDCG@5 by default", func() {
			Expect(measure.Default.String()).To(Equal("nDCG@5"))
		})
	})
})

func drawNDCG(t *rapid.T) measure.Measure {
	return measure.Measure{Kind: measure.NDCG, Cutoff: rapid.IntRange(0, 9).Draw(t, "cutoff"), Exponential: rapid.Bool().Draw(t, "exponential")}
}
