package spec_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

// Precision and recall count the relevant documents among the first k hits, and differ in what they divide by:
//
//	P@k       = relevant hits in the first k / k
//	R@k       = relevant hits in the first k / R
//	Rprec     = P@R
//	Success@k = 1 if any of the first k hits is relevant, else 0
//
// Here:
//   - A document is relevant when its grade reaches the relevance level, 1 by default.
//   - k, the cutoff, is how far down a reader is taken to look.
//   - R is the number of the query's relevant documents, retrieved or not.
//
// Precision is the reader's view: how much of the page is worth reading. Recall is the view of a later stage,
// such as a reranker, which cannot rank what it was never given. Neither sees the order within the first k.
//
// A query with two relevant documents cannot pass 0.2 in P@10. R-precision cuts at R, so every query can reach 1.
var _ = Describe("Precision and recall", Label("measure"), func() {
	DescribeTable("Worked example: the ranking a z u b y, where a, b and the missing c are relevant, a highly, and u is unjudged",
		itScoresTheExample,
		Entry("P@4 is the relevant share of four ranks: 2/4", "P@4", 0.5),
		Entry("R@4 is the share of the relevant documents found: 2/3", "R@4", 2.0/3),
		Entry("Rprec cuts at R = 3, which leaves a alone: 1/3", "Rprec", 1.0/3),
		Entry("Success@4 asks for just one: 1", "Success@4", 1.0),
		Entry("a relevance level of 2 leaves a alone: P(rel=2)@4 = 1/4", "P(rel=2)@4", 0.25),
	)

	Describe("Laws", func() {
		itMeasuresLikeTheTextbook(measure.Precision, measure.Recall, measure.RPrecision, measure.Success)

		It("counts the same hits in both: P@k · k = R@k · R", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				hits, grades, k := rank.InOrder(drawMeasuredRanking(t)...), drawMeasuredGrades(t), rapid.IntRange(1, 9).Draw(t, "k")
				relevant := len(slices.DeleteFunc(slices.Clone(measuredDocs), func(id string) bool { return grades[id] < 1 }))
				precision, recall := measure.Measure{Kind: measure.Precision, Cutoff: k}, measure.Measure{Kind: measure.Recall, Cutoff: k}
				g.Expect(precision.Score(hits, grades) * float64(k)).To(CloseTo(recall.Score(hits, grades) * float64(relevant)))
			})
		})

		It("never loses recall or success by looking deeper", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				hits, grades, k := rank.InOrder(drawMeasuredRanking(t)...), drawMeasuredGrades(t), rapid.IntRange(1, 9).Draw(t, "k")
				for _, kind := range []measure.Kind{measure.Recall, measure.Success} {
					shallow, deep := measure.Measure{Kind: kind, Cutoff: k}, measure.Measure{Kind: kind, Cutoff: k + 1}
					g.Expect(deep.Score(hits, grades)).To(BeNumerically(">=", shallow.Score(hits, grades)))
				}
			})
		})
	})

	Describe("Edge cases", func() {
		It("divides precision by k though the list is shorter: P@10 = 2/10", func() { itScoresTheExample("P@10", 0.2) })
		It("gives recall 0 when nothing is relevant", func() {
			Expect(measured("R@5", "z", rank.Judgments{"z": 0})).To(BeZero())
		})
		It("has no last rank: Success finds the one relevant document at rank 50,000, and not before", func() {
			ids, judgments := strings.Join(sample.IDs(50_000), " "), rank.Judgments{"d50000": 1}
			Expect([]float64{measured("Success@49999", ids, judgments), measured("Success@50000", ids, judgments)}).To(Equal([]float64{0, 1}))
		})
	})
})
