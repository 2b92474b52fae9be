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
	case measure.Precision, measure.Success, measure.Unjudged:
		m.Cutoff++
	case measure.NDCG, measure.DCG:
		m.Exponential = rapid.Bool().Draw(t, "exponential")
	case measure.RBP, measure.RBPResidual, measure.GradedRBP, measure.GradedRBPResidual:
		m.Persistence = rapid.SampledFrom([]float64{0.5, 0.8, 0.95}).Draw(t, "p")
	case measure.ERR:
		m.TopGrade = rapid.SampledFrom([]float64{0, 3, 10}).Draw(t, "max")
	default:
	}
	if kind.Binary() {
		m.Level = rapid.SampledFrom([]float64{0, 0.5, 2}).Draw(t, "level")
	}
	return m
}

var exampleJudgments = rank.Judgments{"a": 2, "b": 1, "c": 1, "y": 0, "z": 0}

func itScoresTheExample(name string, want float64) {
	GinkgoHelper()
	Expect(measured(name, "a z u b y", exampleJudgments)).To(About(want))
}

func itMeasuresLikeTheTextbook(kinds ...measure.Kind) {
	It("equals the textbook formula", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			ids, grades := drawMeasuredRanking(t), drawMeasuredGrades(t)
			for _, kind := range kinds {
				m := drawMeasureOfKind(t, kind)
				g.Expect(m.Score(rank.InOrder(ids...), grades)).To(CloseTo(textbook.Score(m, ids, grades)), "%s", m)
			}
		})
	})
	It("does so for 1,200 hits and 1,500 judgments, at cutoffs up to 1,100", func() {
		ForFew(func(t *rapid.T, g Gomega) {
			random, ids, grades := sample.DrawRandom(t), sample.IDs(2400), rank.Judgments{}
			for _, i := range random.Perm(len(ids))[:1500] {
				grades[ids[i]] = float64(random.IntN(4) * min(1, i/300)) // The first 300 are not relevant, so that the deep ranks decide.
			}
			for _, kind := range kinds {
				m := drawMeasureOfKind(t, kind)
				if m.Persistence > 0 {
					m.Persistence = 0.999
				}
				for _, m.Cutoff = range []int{100, 1100} {
					g.Expect(m.Score(rank.InOrder(ids[:1200]...), grades)).To(CloseTo(textbook.Score(m, ids[:1200], grades)), "%s", m)
				}
			}
		})
	})
}

func itRewardsMovingUp(kinds ...measure.Kind) {
	It("holds or rises when a better document moves up past a worse one", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			ids, grades := rapid.Permutation(measuredDocs).Draw(t, "ranking"), drawMeasuredGrades(t)
			at := rapid.IntRange(0, len(ids)-2).Draw(t, "upper")
			if grades[ids[at]] >= grades[ids[at+1]] {
				return
			}
			before := rank.InOrder(ids...)
			ids[at], ids[at+1] = ids[at+1], ids[at]
			for _, kind := range kinds {
				m := drawMeasureOfKind(t, kind)
				if kind == measure.Bpref { // To Bpref a low grade is worse than none.
					m.Level, m.Cutoff = 0.5, 0
				}
				g.Expect(m.Score(rank.InOrder(ids...), grades)).To(BeNumerically(">=", m.Score(before, grades)-1e-12), "%s", m)
			}
		})
	})
}
