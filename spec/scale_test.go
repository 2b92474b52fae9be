package spec_test

import (
	"math"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

var _ = Describe("The grade scale, over which an envelope ranges", Label("envelope"), func() {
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

var _ = Describe("A comparison that could prove nothing", Label("envelope"), func() {
	ndcg := envelope.Options{Measure: measure.Default, Scale: binaryScale}
	one := []envelope.Pair{{Query: "q", A: rank.InOrder("a")}}

	DescribeTable("is refused",
		func(options envelope.Options, pairs []envelope.Pair, cause string) {
			_, err := envelope.Compare(options, pairs)
			Expect(err).To(MatchError(ContainSubstring(cause)))
		},
		Entry("with no queries", ndcg, nil, "no queries"),
		Entry("with a document twice in a ranking", ndcg, []envelope.Pair{{A: rank.InOrder("a"), B: rank.InOrder("a", "a")}}, "twice"),
		Entry("with a grade outside the scale", ndcg, []envelope.Pair{{Judgments: rank.Judgments{"a": 2}}}, "outside the scale"),
		Entry("with a grade that is not a number", ndcg, []envelope.Pair{{Judgments: rank.Judgments{"a": math.NaN()}}}, "outside the scale"),
		Entry("with a negative weight", ndcg, []envelope.Pair{{Weight: -1}}, "must be a positive number"),
		Entry("with an endless weight", ndcg, []envelope.Pair{{Weight: math.Inf(1)}}, "must be a positive number"),
		Entry("with no scale", envelope.Options{Measure: measure.Default}, one, "needs 0"),
		Entry("with an unknown pool", envelope.Options{Measure: measure.Default, Scale: binaryScale, Pool: "deep"}, one, "unknown pool"),
		Entry("for a measure with no envelope", envelope.Options{Measure: measure.Measure{Kind: measure.Bpref}, Scale: binaryScale}, one, "no envelope"),
		Entry("when no grade reaches the relevance level, so that all rankers would tie",
			envelope.Options{Measure: measure.Measure{Kind: measure.RR, Level: 2}, Scale: binaryScale}, one, "counts as relevant"),
		Entry("when a gain overflows",
			envelope.Options{Measure: measure.Measure{Exponential: true}, Scale: rank.Scale{0, 2000}}, one, "gain above"),
	)

	It("is refused for a field of runs too", func() {
		_, err := envelope.NewRunSet(ndcg, nil, nil, nil)
		Expect(err).To(MatchError(ContainSubstring("no queries")))
		_, err = envelope.NewRunSet(ndcg, nil, rank.Qrels{"q": {"a": 2}}, []rank.Query{{ID: "q"}})
		Expect(err).To(MatchError(ContainSubstring("outside the scale")))
	})
})
