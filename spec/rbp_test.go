package spec_test

import (
	"maps"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	. "github.com/rankspec/rankspec/spec/property"
)

// Rank-biased precision (RBP) follows a reader who goes on from each rank to the next with chance p:
//
//	RBP      = Σ over the relevant hits   (1 − p) · p^(rank − 1)
//	residual = the same sum over the unjudged hits and all ranks past the end
//
// Here:
//   - p, the persistence, is 0.8 by default: such a reader sees 1 / (1 − p) = 5 documents on average.
//   - p^(rank − 1) is the chance that the reader gets to that rank.
//   - 1 − p makes the weights of all ranks add up to 1.
//
// RBP does not divide by the number of relevant documents, which nobody knows. So a further judgment can only
// raise it, and the residual says by how much at most.
var _ = Describe("Rank-biased precision", Label("measure"), func() {
	DescribeTable("Worked example: the ranking a z u b y at p = 0.5, where a and b have grades 2 and 1, and u is unjudged",
		itScoresTheExample,
		Entry("ranks 1 and 4 weigh 1/2 + 1/16", "RBP(p=0.5)", 0.5625),
		Entry("the residual is the weight of u and of all ranks past 5: 1/8 + 1/32", "RBPResidual(p=0.5)", 0.15625),
		Entry("trec_eval's rbp gains each grade's share of the query's highest: 2/2 · 1/2 + 1/2 · 1/16", "rbp.p=0.5", 0.53125),
		Entry("its p is 0.9 by default: 0.1 + 1/2 · 0.0729", "rbp", 0.13645),
	)

	Describe("Laws", func() {
		itMeasuresLikeTheTextbook(measure.RBP, measure.RBPResidual, measure.GradedRBP, measure.GradedRBPResidual)
		itRewardsMovingUp(measure.RBP, measure.GradedRBP)

		It("rises by at most the residual, however the other documents are judged", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				ranking, known, later := strings.Join(drawMeasuredRanking(t), " "), drawMeasuredGrades(t), drawMeasuredGrades(t)
				maps.Copy(later, known)
				gain := measured("RBP", ranking, later) - measured("RBP", ranking, known)
				g.Expect(gain).To(And(BeNumerically(">=", 0), BeNumerically("<=", measured("RBPResidual", ranking, known)+1e-12)))
			})
		})
	})

	Describe("Edge cases", func() {
		It("never reaches 1, since the reader may want more than the list has: one relevant hit gets 0.2", func() {
			Expect(measured("RBP", "a", exampleJudgments)).To(About(0.2))
		})
		It("leaves a fully judged list the residual p^length, where trec_eval's rbp_resid gives 0", func() {
			Expect(measured("RBPResidual(p=0.5)", "a z", exampleJudgments)).To(About(0.25))
			Expect(measured("rbp_resid.p=0.5", "a z", exampleJudgments)).To(BeZero())
		})
	})
})
