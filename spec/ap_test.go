package spec_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

// Average precision (AP, and MAP as a mean) takes the precision at each relevant document, and averages:
//
//	AP@k = Σ over the relevant hits in the first k   P@rank / R
//
// Here:
//   - P@rank is the relevant share of the hits down to this one.
//   - R is the number of the query's relevant documents, retrieved or not.
//
// It needs no choice of depth, since each relevant document sets its own. One that is never retrieved adds 0
// and still counts in R, so AP rewards recall as well as order.
var _ = Describe("Average precision", Label("measure"), func() {
	DescribeTable("Worked example: the ranking a z u b y, where a, b and the missing c are relevant, a highly, and u is unjudged",
		itScoresTheExample,
		Entry("a has precision 1/1, b 2/4 and c none: (1 + 0.5 + 0) / 3", "AP", 0.5),
		Entry("a cutoff of 2 loses b, and still divides by R: 1/3", "AP@2", 1.0/3),
		Entry("at a relevance level of 2, a is all there is: 1/1", "AP(rel=2)", 1.0),
	)

	Describe("Laws", func() {
		itMeasuresLikeTheTextbook(measure.AP)
		itRewardsMovingUp(measure.AP)

		It("is never above recall, as no precision is above 1", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				ranking, grades := strings.Join(drawMeasuredRanking(t), " "), drawMeasuredGrades(t)
				g.Expect(measured("AP", ranking, grades)).To(BeNumerically("<=", measured("R", ranking, grades)))
			})
		})
	})

	Describe("Edge cases", func() {
		It("is 1 when the relevant documents come first, whatever their grades", func() {
			Expect(measured("AP", "b c a z", exampleJudgments)).To(About(1))
		})
		It("is 0 when nothing is relevant", func() {
			Expect(measured("AP", "z", rank.Judgments{"z": 0})).To(BeZero())
		})
	})
})
