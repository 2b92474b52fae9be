package spec_test

import (
	"fmt"
	"math"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// An end of the envelope may need every unjudged document to fall one way. The flip number says how
// much would have to happen before a provisional lead is gone:
//
//	flip = the least |R| such that the mean Δ loses its sign when R is relevant and the rest is not
//
// Here:
//   - R is a set of unjudged documents, from any queries, each with whichever grade hurts the leader most.
//   - Δ is A's score minus B's. A gate with a margin asks the same of its threshold in place of 0.
//
// Each query offers a curve of how much 1, 2, 3, … documents can take from the lead. Choosing a point
// on each curve, with the fewest documents in all, is a knapsack problem.
var _ = Describe("The flip number", Label("envelope"), func() {
	Describe("Worked examples", func() {
		It("is 3 for P@4 when A has three relevant hits and B none yet: each of B's makes up 1/4 of the 3/4", func() {
			flip := compareDuels(duel("P@4", binaryScale, "a b c d", "w x y z", rank.Judgments{"a": 1, "b": 1, "c": 1})).Flip()
			Expect([]int{flip.AtLeast, flip.AtMost}).To(Equal([]int{3, 3}))
		})

		It("is 1 for nDCG@2 with A = [x, y], B = [y, x] and x relevant: y turning out relevant makes it a tie", func() {
			Expect(compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", rank.Judgments{"x": 1})).Flip()).
				To(Equal(envelope.Flip{Possible: true, AtLeast: 1, AtMost: 1, Docs: []envelope.Label{{Query: "q0", Doc: "y", Grade: 1}}}))
		})

		It("takes the most valuable places first: 5 of B's outweigh DCG 2.8, as 1 + 0.630930 + 0.5 + 0.430677 does not", func() {
			flip := compareDuels(duel("DCG@20", binaryScale, "", numberedIDs("b", 20), nil)).FlipPast(-2.8, false)
			Expect([]int{flip.AtLeast, flip.AtMost}).To(Equal([]int{5, 5}))
		})
	})

	Describe("Laws", func() {
		It("equals enumeration over all queries at once, and its documents do erase the lead", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels := drawDuels(t, boundedKinds, 3, 16)
				expectFlip(g, compareDuels(duels...).Flip(), duels, leadErased(duels))
			})
		})

		It("equals enumeration for any threshold, as a gate with a margin needs", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels := drawDuels(t, boundedKinds, 2, 32)
				c := compareDuels(duels...)
				threshold := c.Mean().Provisional - rapid.SampledFrom([]float64{0.9, 0.6, 1, 0.3, 0}).Draw(t, "share")*(c.Mean().Provisional-c.Mean().Min)
				expectFlip(g, c.FlipPast(threshold, false), duels, func(mean float64) bool { return mean < threshold+1e-11 })
				expectFlip(g, c.FlipPast(threshold, true), duels, func(mean float64) bool { return mean < threshold-1e-11 })
			})
		})

		It("counts unretrieved documents too in the open pool", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels := drawDuels(t, []measure.Kind{measure.NDCG}, 2, 4)
				for i := range duels {
					duels[i].Measure.Cutoff = min(max(duels[i].Measure.Cutoff, 1), 2)
					duels[i] = withUnretrieved(duels[i])
				}
				c := compareOn(envelope.OpenPool, duels...)
				threshold := 0.2*c.Mean().Provisional + 0.8*c.Mean().Min
				expectFlip(g, c.FlipPast(threshold, false), duels, func(mean float64) bool { return mean < threshold+1e-12 })
			})
		})

		It("is a knapsack: documents that matter only together can beat the best single ones", func() {
			// In AP each relevant document adds more when others are above it, so gains are not diminishing.
			for seed := range uint64(25) {
				duels := []textbook.Duel{shuffledDuel(seed, 7, 3), shuffledDuel(seed+100, 7, 2), shuffledDuel(seed+200, 5, 2)}
				c := compareDuels(duels...)
				threshold := 0.25*c.Mean().Provisional + 0.75*c.Mean().Min
				expectFlip(Default, c.FlipPast(threshold, false), duels, func(mean float64) bool { return mean < threshold+1e-12 })
			}
		})

		It("stays exact when hundreds of documents are needed", func() {
			// A has 30 relevant documents in each of 20 queries. B needs as many to draw level.
			judged := rank.Judgments{}
			for _, id := range strings.Fields(numberedIDs("a", 30)) {
				judged[id] = 1
			}
			duels := slices.Repeat([]textbook.Duel{duel("P@50", binaryScale, numberedIDs("a", 50), numberedIDs("b", 50), judged)}, 20)
			flip := compareDuels(duels...).Flip()
			Expect([]int{flip.AtLeast, flip.AtMost, len(flip.Docs)}).To(Equal([]int{600, 600, 600}))
			Expect(compareDuels(duels...).FlipPast(0, true).AtLeast).To(Equal(601))
		})

		It("stays exact for a weighted sum however deep the lists, since its returns diminish", func() {
			// One relevant document in each of 300 queries is A's lead. B has 500 places for each to draw level.
			duels := slices.Repeat([]textbook.Duel{duel("P@500", binaryScale, "a", numberedIDs("b", 500), rank.Judgments{"a": 1})}, 300)
			flip := compareDuels(duels...).FlipPast(0, true)
			Expect([]int{flip.AtLeast, flip.AtMost, len(flip.Docs)}).To(Equal([]int{301, 301, 301}))
		})
	})

	Describe("Edge cases", func() {
		It("is 0 when there is no lead, and absent when the lead is proven", func() {
			Expect(compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", nil)).Flip()).To(Equal(envelope.Flip{Possible: true}))
			Expect(compareDuels(duel("P@2", binaryScale, "x y", "y z", rank.Judgments{"x": 1, "z": 0})).Flip()).To(Equal(envelope.Flip{}))
		})

		It("names the same documents whichever ranker is A, taking the first query and the highest ranks among equals", func() {
			duels := slices.Repeat([]textbook.Duel{duel("P@4", binaryScale, "a", "w x y z", rank.Judgments{"a": 1})}, 3)
			duels[1].Judgments = rank.Judgments{"a": 0}
			mirror := []textbook.Duel{swapped(duels[0]), swapped(duels[1]), swapped(duels[2])}
			want := []envelope.Label{{Query: "q0", Doc: "w", Grade: 1}, {Query: "q0", Doc: "x", Grade: 1}}
			Expect(compareDuels(duels...).Flip().Docs).To(Equal(want))
			Expect(compareDuels(mirror...).Flip().Docs).To(Equal(want))
		})

		Describe("where it cannot be found exactly", func() {
			It("is a range whose upper end has a witness, for AP past its budget", func() {
				duels := []textbook.Duel{shuffledDuel(1, 90, 12), shuffledDuel(2, 90, 12)}
				c := compareDuels(duels...)
				threshold := c.Mean().Provisional - 0.12
				flip := c.FlipPast(threshold, false)
				Expect(flip.Exact()).To(BeFalse())
				Expect(flip.AtLeast).To(BeNumerically(">", 1))
				Expect(flip.Docs).To(HaveLen(flip.AtMost))
				Expect(meanAfter(duels, flip.Docs)).To(BeNumerically("<=", threshold))
			})

			It("claims only a lower end where unretrieved documents can dilute a lead without limit", func() {
				flip := compareOn(envelope.OpenPool, duel("R@1", binaryScale, "x", "y", rank.Judgments{"x": 1, "y": 0})).FlipPast(0.5, false)
				Expect(flip).To(Equal(envelope.Flip{Possible: true, AtLeast: 1}))
				Expect(flip.Exact()).To(BeFalse())
			})
		})
	})
})

// meanAfter is the mean Δ once the labels are true and all else that is unjudged is irrelevant.
func meanAfter(duels []textbook.Duel, labels []envelope.Label) float64 {
	more := rank.Qrels{}
	for _, label := range labels {
		more.Set(label.Query, label.Doc, label.Grade)
	}
	sum := 0.0
	for i, d := range duels {
		sum += textbook.Share(duels, i) * d.With(more[fmt.Sprint("q", i)]).Delta()
	}
	return sum
}

func expectFlip(g Gomega, flip envelope.Flip, duels []textbook.Duel, erased func(mean float64) bool) {
	fewest, possible := textbook.Flip(duels, erased)
	g.Expect([]any{flip.Possible, flip.AtLeast, flip.AtMost, len(flip.Docs)}).To(Equal([]any{possible, fewest, fewest, fewest}))
	g.Expect(erased(meanAfter(duels, flip.Docs))).To(Equal(possible))
}

// leadErased is true of a mean that no longer favours the provisional leader.
func leadErased(duels []textbook.Duel) func(mean float64) bool {
	lead := meanAfter(duels, nil)
	return func(mean float64) bool { return math.Abs(lead) < 1e-12 || math.Copysign(1, lead)*mean < 1e-12 }
}

func numberedIDs(prefix string, n int) string {
	var ids strings.Builder
	for i := range n {
		fmt.Fprint(&ids, prefix, i, " ")
	}
	return ids.String()
}
