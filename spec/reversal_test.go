package spec_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// An outcome that rests on a model's labels is as strong as the number of them that must be wrong to undo it.
//
//	reversal = the least |W| such that other grades for W let some completion's mean Δ cross θ
//
// Here:
//   - W: a set of the model's labels. People's grades override labels, and are never in it.
//   - θ: the goal's threshold. A pass is undone by a Δ that misses the goal, a failure by one that meets it.
//
// It counts labels and not their errors' sizes, so that it can be set beside the model's rate of
// disagreement with people. It is given as a proven range, whose upper end comes with its W.
var _ = Describe("The reversal number", Label("envelope"), func() {
	better := envelope.Goal{Strict: true}

	Describe("Worked example: P@3, A = [a, b, c], B = [x, y, z], and a model that calls only a, b and c relevant", func() {
		d := duel("P@3", binaryScale, "a b c", "x y z", nil)
		labels := []rank.Judgments{{"a": 1, "b": 1, "c": 1, "x": 0, "y": 0, "z": 0}}

		It("takes 3 wrong labels to undo “better”, since Δ = 1 and each takes away 1/3", func() {
			flip := reversal(better, labels, d)
			Expect([]int{flip.AtLeast, flip.AtMost, len(flip.Docs)}).To(Equal([]int{3, 3, 3}))
		})
		It("takes 4 to undo “not worse”, which a tie still meets", func() {
			Expect(reversal(envelope.Goal{}, labels, d)).To(And(HaveField("AtLeast", 4), HaveField("AtMost", 4)))
		})
		It("takes 4 to undo B's failure to be better", func() {
			Expect(reversal(better, labels, swapped(d))).To(And(HaveField("AtLeast", 4), HaveField("AtMost", 4)))
		})
		It("cannot be undone once people have confirmed four of the labels: Δ ≥ 1 − 2/3", func() {
			Expect(reversal(better, labels, d.With(rank.Judgments{"a": 1, "b": 1, "c": 1, "x": 0})).Possible).To(BeFalse())
		})
	})

	Describe("Laws", func() {
		It("holds the number that enumeration finds, and its labels do undo the outcome", func() {
			for _, kind := range boundedKinds {
				ForAll(func(t *rapid.T, g Gomega) {
					duels, labels, goal, undone := drawLabelled(t, kind)
					flip := reversal(goal, labels, duels...)
					fewest, possible := textbook.Reversal(duels, labels, undone)
					if possible {
						g.Expect(flip.Possible).To(BeTrue())
						g.Expect(flip.AtLeast).To(BeNumerically("<=", fewest))
					}
					if flip.Possible && flip.AtMost >= flip.AtLeast {
						g.Expect(flip.Docs).To(HaveLen(flip.AtMost))
						g.Expect(slices.ContainsFunc(ends(relabelled(duels, labels, flip.Docs)), undone)).To(BeTrue())
					}
				})
			}
		})

		It("is exact for a weighted sum of gains: P, DCG and RBP", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels, labels, goal, undone := drawLabelled(t, measure.Precision, measure.DCG, measure.RBP)
				flip := reversal(goal, labels, duels...)
				fewest, possible := textbook.Reversal(duels, labels, undone)
				g.Expect([]any{flip.Possible, flip.AtLeast, flip.AtMost}).To(Equal([]any{possible, fewest, fewest}))
			})
		})
	})

	Describe("Edge cases", func() {
		It("is 0 when the labels leave the outcome open", func() {
			Expect(reversal(better, []rank.Judgments{{"x": 1}}, duel("P@1", binaryScale, "x", "y", nil))).To(Equal(envelope.Flip{Possible: true}))
		})
		It("counts a label of a document that nobody retrieved: as relevant it halves a recall of 1", func() {
			flip := reversal(envelope.Goal{Threshold: 0.8}, []rank.Judgments{{"z": 0}}, duel("R@1", binaryScale, "x", "", rank.Judgments{"x": 1}))
			Expect(flip).To(Equal(envelope.Flip{Possible: true, AtLeast: 1, AtMost: 1, Docs: []envelope.Label{{Query: "q0", Doc: "z", Grade: 1}}}))
		})
	})
})

func reversal(goal envelope.Goal, labels []rank.Judgments, duels ...textbook.Duel) envelope.Flip {
	qrels := rank.Qrels{}
	for i := range labels {
		qrels[fmt.Sprint("q", i)] = labels[i]
	}
	flip, err := envelope.Reversal(envelope.Options{Measure: duels[0].Measure, Scale: duels[0].Scale}, duelPairs(duels), qrels, goal)
	Expect(err).NotTo(HaveOccurred())
	return flip
}

// relabelled is the mean's envelope under the labels, with some of them changed.
func relabelled(duels []textbook.Duel, labels []rank.Judgments, changes []envelope.Label) envelope.Envelope {
	changed, merged := rank.Qrels{}, slices.Clone(duels)
	for _, label := range changes {
		changed.Set(label.Query, label.Doc, label.Grade)
	}
	for i, d := range duels {
		merged[i] = d.With(labels[i]).With(changed[fmt.Sprint("q", i)]).With(d.Judgments)
	}
	return compareDuels(merged...).Mean()
}

// drawLabelled draws queries whose labels cover most of the pool and may cover more, and a goal that they decide.
func drawLabelled(t *rapid.T, kinds ...measure.Kind) ([]textbook.Duel, []rank.Judgments, envelope.Goal, func(mean float64) bool) {
	queries := rapid.IntRange(1, 2).Draw(t, "queries")
	duels, labels := drawDuels(t, kinds, queries, []int{1: 32, 2: 4}[queries]), make([]rank.Judgments, queries)
	for i, d := range duels {
		labels[i] = rank.Judgments{}
		for _, doc := range append(d.Unjudged(), "a", "z")[:len(d.Unjudged())+rapid.IntRange(0, 3-queries).Draw(t, "more")] {
			if rapid.IntRange(0, 5).Draw(t, "left out") < 5 {
				labels[i][doc] = rapid.SampledFrom(d.Scale).Draw(t, doc)
			}
		}
	}
	e, gap := relabelled(duels, labels, nil), rapid.SampledFrom([]float64{0.1, 0.3, 0.02, 0.6, 0}).Draw(t, "gap")
	goal := envelope.Goal{Threshold: e.Min - gap, Strict: rapid.Bool().Draw(t, "strict")}
	if rapid.Bool().Draw(t, "fails") {
		goal.Threshold = e.Max + gap
	}
	passed := goal.Meets(e.Min)
	return duels, labels, goal, func(mean float64) bool { return goal.Meets(mean) != passed }
}
