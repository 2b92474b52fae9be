package spec_test

import (
	"math"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

func measureNamed(name string) measure.Measure {
	GinkgoHelper()
	m, err := measure.Parse(name)
	Expect(err).NotTo(HaveOccurred())
	return m
}

// measured scores a ranking such as "a b c".
func measured(name, ranking string, judgments rank.Judgments) float64 {
	GinkgoHelper()
	return measureNamed(name).Score(rank.InOrder(strings.Fields(ranking)...), judgments)
}

var measuredDocs = strings.Fields("a b c d e f g h")

func drawMeasuredRanking(t *rapid.T) []string {
	return rapid.SliceOfDistinct(rapid.SampledFrom(measuredDocs), rapid.ID).Draw(t, "ranking")
}

func drawMeasuredGrades(t *rapid.T) rank.Judgments {
	return rapid.MapOf(rapid.SampledFrom(measuredDocs), rapid.SampledFrom([]float64{0, 0.5, 1, 2, 3})).Draw(t, "judgments")
}

func drawMeasureOfKind(t *rapid.T, kind measure.Kind) measure.Measure {
	m := measure.Measure{Kind: kind, Cutoff: rapid.IntRange(0, 9).Draw(t, "cutoff")}
	switch kind {
	case measure.Precision, measure.Success:
		m.Cutoff++
	case measure.NDCG, measure.DCG:
		m.Exponential = rapid.Bool().Draw(t, "exponential")
	case measure.RBP, measure.RBPResidual:
		m.Persistence = rapid.SampledFrom([]float64{0.5, 0.8, 0.95}).Draw(t, "p")
	default:
	}
	if kind.Binary() {
		m.Level = rapid.SampledFrom([]float64{0, 0.5, 2}).Draw(t, "level")
	}
	return m
}

var _ = Describe("Reciprocal rank", Label("measure"), func() {
	judgments := rank.Judgments{"a": 2, "b": 1, "z": 0}

	It("is 1/rank of the first relevant document: 1/3 for z unjudged b a", func() {
		Expect(measured("RR", "z unjudged b a", judgments)).To(About(1.0 / 3))
	})
	It("passes over grades below the relevance level", func() {
		Expect(measured("RR(rel=2)", "z unjudged b a", judgments)).To(About(1.0 / 4))
	})
	It("sees rank k, and nothing after it", func() {
		Expect(measured("RR@3", "z unjudged b a", judgments)).To(About(1.0 / 3))
		Expect(measured("RR@2", "z unjudged b a", judgments)).To(BeZero())
	})
})

var _ = Describe("The other measures", Label("measure"), func() {
	judgments := rank.Judgments{"a": 2, "b": 1, "c": 1, "y": 0, "z": 0}

	DescribeTable("for the ranking a z u b y, where a, b and the missing c are relevant, a highly, and u is unjudged",
		func(name string, want float64) { Expect(measured(name, "a z u b y", judgments)).To(About(want)) },
		Entry("precision is the relevant share of k ranks: 2/4", "P@4", 0.5),
		Entry("precision divides by k though the list is shorter: 2/10", "P@10", 0.2),
		Entry("a relevance level of 2 leaves a alone: 1/4", "P(rel=2)@4", 0.25),
		Entry("recall is the share of relevant documents found: 2/3", "R@4", 2.0/3),
		Entry("AP averages precision at each relevant document: (1/1 + 2/4 + 0) / 3", "AP", 0.5),
		Entry("AP at a cutoff still divides by all of them: (1/1) / 3", "AP@2", 1.0/3),
		Entry("success asks for just one", "Success@5", 1.0),
		Entry("R-precision is precision at rank R = 3: 1/3", "Rprec", 1.0/3),
		Entry("Bpref charges b for z, one of the two judged not relevant: (1 + (1 − 1/2) + 0) / 3", "Bpref", 0.5),
		Entry("RBP weighs rank r by (1 − p)·p^(r−1): 1/2 + 1/16", "RBP(p=0.5)", 0.5625),
		Entry("its residual is the weight of u and of all ranks past the end: 1/8 + 1/32", "RBPResidual(p=0.5)", 0.15625),
		Entry("Judged is the share of the hits with a judgment: 4/5", "Judged@10", 0.8),
	)

	It("gives the envelope the weight of each rank", func() {
		weightOfThird := func(name string) float64 { return measureNamed(name).Weight(3) }
		Expect([]float64{weightOfThird("nDCG"), weightOfThird("P@5"), weightOfThird("RBP(p=0.5)"), weightOfThird("R@5")}).
			To(CloseTo([]float64{1 / math.Log2(4), 1.0 / 5, 1.0 / 8, 1}))
	})

	It("equals the textbook's formula, for every kind", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			ids, grades := drawMeasuredRanking(t), drawMeasuredGrades(t)
			for kind := range measure.Judged + 1 {
				m := drawMeasureOfKind(t, kind)
				g.Expect(m.Score(rank.InOrder(ids...), grades)).To(CloseTo(textbook.Score(m, ids, grades)), "%s", m)
			}
		})
	})
})
