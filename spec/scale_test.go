package spec_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/rank"
)

// An unjudged document could have any grade of the scale, so every bound rests on it:
//
//	scale = 0 < g₁ < g₂ < … < gₙ
//
// Here:
//   - 0 is "irrelevant", the grade that a provisional score gives to what is unjudged.
//   - gₙ is the highest grade that a judge could give, which may be above any given so far.
//
// A scale that is inferred from the judgments can be too short, and would then prove too much. So a gate needs a stated one.
var _ = Describe("The grade scale", Label("envelope"), func() {
	DescribeTable("is inferred as 0, 1 and the grades in use",
		func(judgments rank.Judgments, want string) {
			scale, err := rank.InferScale(rank.Qrels{"q": judgments})
			Expect(err).NotTo(HaveOccurred())
			Expect(scale.String()).To(Equal(want))
		},
		Entry("also from no judgments", rank.Judgments{}, "0,1"),
		Entry("with gaps filled between whole numbers up to 10", rank.Judgments{"a": 10}, "0,1,2,3,4,5,6,7,8,9,10"),
		Entry("but not past 10", rank.Judgments{"a": 11}, "0,1,11"),
		Entry("nor beside fractions", rank.Judgments{"a": 0.5, "b": 3}, "0,0.5,1,3"),
	)

	It("can be stated in any order", func() {
		Expect(rank.ParseScale("3, 0,1.5")).To(Equal(rank.Scale{0, 1.5, 3}))
	})

	DescribeTable("is refused when it",
		func(text, cause string) {
			_, err := rank.ParseScale(text)
			Expect(err).To(MatchError(ContainSubstring(cause)))
		},
		Entry("is a range", "0-3", "list every grade"),
		Entry("lacks 0, the grade of the provisional score", "1,2,3", "needs 0"),
		Entry("has a negative grade", "-1,0,1", "needs 0"),
		Entry("has nothing relevant", "0", "at least one above"),
		Entry("repeats a grade", "0,1,1", "each once"),
		Entry("is endless", "0,inf", "finite"),
	)

	It("has at most 1024 grades", func() {
		judgments := rank.Judgments{}
		for i := range 1024 {
			judgments[string(rune(i))] = float64(i)
		}
		Expect(rank.InferScale(rank.Qrels{"q": judgments})).To(HaveLen(1024))
		judgments["one more"] = 0.5
		_, err := rank.InferScale(rank.Qrels{"q": judgments})
		Expect(err).To(MatchError(ContainSubstring("the limit is 1024")))
	})

	It("names a judgment that lies outside it", func() {
		Expect(binaryScale.Check(rank.Qrels{"q": {"a": 1, "c": 3, "b": 2}})).To(MatchError(`query "q", document "b": grade 2 is outside the scale 0,1`))
	})
})
