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
)

// Most measures count an unjudged document as not relevant. Bpref passes over it, and two others say how many there are:
//
//	Bpref      = Σ over the relevant hits   (1 − min(n, R) / min(N, R)) / R
//	Judged@k   = judged hits in the first k / hits in the first k
//	Unjudged@k = unjudged hits in the first k / k
//
// Here:
//   - R is the number of the query's relevant documents, and N that of its other judged ones.
//   - n is how many of those N rank above the hit.
//
// Bpref asks only whether relevant documents come before those known not to be. The two minima keep each term
// between 0 and 1. It is kind to a run that finds new documents, good or bad, so read it beside Judged.
var _ = Describe("Measures for incomplete judgments", Label("measure"), func() {
	DescribeTable("Worked example: the ranking a z u b y, where a, b and the missing c are relevant, y and z are not, and u is unjudged",
		itScoresTheExample,
		Entry("Bpref charges b for z, and not for u: (1 + (1 − 1/2) + 0) / 3", "Bpref", 0.5),
		Entry("Judged@10 divides by the hits: 4/5", "Judged@10", 0.8),
		Entry("Unjudged@10, trec_eval's unj, divides by k: 1/10", "unj.10", 0.1),
	)

	Describe("Laws", func() {
		itMeasuresLikeTheTextbook(measure.Bpref, measure.Judged, measure.Unjudged)
		itRewardsMovingUp(measure.Bpref)

		It("gives the same Bpref with the unjudged hits taken out", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				ids, grades := drawMeasuredRanking(t), drawMeasuredGrades(t)
				want := measured("Bpref", strings.Join(ids, " "), grades)
				judged := slices.DeleteFunc(ids, func(id string) bool { _, ok := grades[id]; return !ok })
				g.Expect(measured("Bpref", strings.Join(judged, " "), grades)).To(Equal(want))
			})
		})
	})

	Describe("Edge cases", func() {
		It("makes Bpref mere recall where only relevant documents were judged", func() {
			Expect(measured("Bpref", "u v w a", rank.Judgments{"a": 1, "b": 1})).To(About(0.5))
		})
		It("gives no hits a Judged of 0", func() {
			Expect(measured("Judged@5", "", exampleJudgments)).To(BeZero())
		})
	})
})
