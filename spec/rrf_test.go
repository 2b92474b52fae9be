package spec_test

import (
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// ballots makes a list of each string of ids, such as "a b c".
func ballots(texts ...string) (lists [][]rank.Hit) {
	for _, text := range texts {
		lists = append(lists, rank.InOrder(strings.Fields(text)...))
	}
	return lists
}

// drawBallots draws up to five overlapping lists, some empty, with tied and negative scores, and a weight for each.
func drawBallots(t *rapid.T) (lists [][]rank.Hit, weights []float64) {
	for range rapid.IntRange(1, 5).Draw(t, "lists") {
		var hits []rank.Hit
		for _, id := range rapid.SliceOfDistinct(rapid.SampledFrom(strings.Fields("a b c d e f g h")), rapid.ID).Draw(t, "ids") {
			hits = append(hits, rank.Hit{ID: id, Score: float64(rapid.IntRange(-20, 20).Draw(t, "score")) / 7})
		}
		rank.Sort(hits)
		lists, weights = append(lists, hits), append(weights, float64(rapid.IntRange(1, 30).Draw(t, "weight"))/10)
	}
	return lists, weights
}

func fusedScores(hits []rank.Hit) map[string]float64 {
	scores := map[string]float64{}
	for _, hit := range hits {
		scores[hit.ID] = hit.Score
	}
	return scores
}

func withScores(hits []rank.Hit, change func(float64) float64) []rank.Hit {
	hits = slices.Clone(hits)
	for i := range hits {
		hits[i].Score = change(hits[i].Score)
	}
	return hits
}

// itFusesLike states what holds for every method.
func itFusesLike(oracle func([][]rank.Hit, []float64) map[string]float64, method func(weights []float64) fusion.Method) {
	It("equals the textbook formula, with each document once and the best first", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			lists, weights := drawBallots(t)
			fused, want := method(weights).Fuse(lists), oracle(lists, weights)
			g.Expect(fusedScores(fused)).To(CloseTo(want))
			g.Expect(fused).To(HaveLen(len(want)))
			g.Expect(slices.IsSortedFunc(fused, rank.Compare)).To(BeTrue())
		})
	})

	It("does not depend on the order of the lists, even in the last bit", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			lists, weights := drawBallots(t)
			want := method(weights).Fuse(lists)
			for i := range lists {
				j := rapid.IntRange(0, i).Draw(t, "swap with")
				lists[i], lists[j], weights[i], weights[j] = lists[j], lists[i], weights[j], weights[i]
			}
			g.Expect(method(weights).Fuse(lists)).To(Equal(want))
		})
	})
}

var _ = Describe("Reciprocal rank fusion", Label("fusion"), func() {
	usual := fusion.RRF{K: fusion.DefaultK}

	It("adds 1 / (60 + rank) over the lists, so second in both beats first in one", func() {
		Expect(usual.Fuse(ballots("a b", "c b d"))).To(CloseTo([]rank.Hit{
			{ID: "b", Score: 1.0/62 + 1.0/62}, {ID: "c", Score: 1.0 / 61}, {ID: "a", Score: 1.0 / 61}, {ID: "d", Score: 1.0 / 63},
		}))
	})

	It("multiplies each vote by its list's weight", func() {
		Expect(fusion.RRF{K: 1, Weights: []float64{3, 0.5}}.Fuse(ballots("a b", "b"))).To(CloseTo([]rank.Hit{
			{ID: "a", Score: 3.0 / 2}, {ID: "b", Score: 3.0/3 + 0.5/2},
		}))
	})

	It("trusts one first place more with a small k, and agreement more with a large one", func() {
		lists := ballots("a x b", "y z b")
		Expect(fusedScores(fusion.RRF{K: 0}.Fuse(lists))).To(And(HaveKeyWithValue("a", 1.0), HaveKeyWithValue("b", 2.0/3)))
		Expect(usual.Fuse(lists)[0].ID).To(Equal("b"))
	})

	It("keeps each hit's rank in each list, with 0 for absence", func() {
		Expect(fusion.RRF{K: 0}.Explain(ballots("a b", "b"))).To(Equal([]fusion.Fused{
			{Hit: rank.Hit{ID: "b", Score: 1.5}, Ranks: []int{2, 1}}, {Hit: rank.Hit{ID: "a", Score: 1}, Ranks: []int{1, 0}},
		}))
	})

	itFusesLike(
		func(lists [][]rank.Hit, weights []float64) map[string]float64 { return textbook.RRF(lists, 7, weights) },
		func(weights []float64) fusion.Method { return fusion.RRF{K: 7, Weights: weights} })

	It("depends on ranks alone", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			lists, _ := drawBallots(t)
			want := usual.Fuse(lists)
			for i, hits := range lists {
				lists[i] = rank.InOrder(rank.IDs(hits)...)
			}
			g.Expect(usual.Fuse(lists)).To(Equal(want))
		})
	})

	It("ties documents with the same ranks in other lists, where adding in list order would not", func() {
		first, second, seventh := 1.0/61, 1.0/62, 1.0/67
		Expect(first + second + seventh).NotTo(Equal(seventh + first + second))
		scores := fusedScores(usual.Fuse(ballots("a c d e f g b", "b a", "c b d e f g a")))
		Expect(scores["a"]).To(Equal(scores["b"]))
	})

	It("lets a document vote once in a list, from its first position", func() {
		Expect(fusion.RRF{K: 1}.Fuse(ballots("a a b"))).To(Equal([]rank.Hit{{ID: "a", Score: 0.5}, {ID: "b", Score: 0.25}}))
	})

	It("makes nothing of nothing", func() {
		Expect(usual.Fuse(nil)).To(BeEmpty())
		Expect(usual.Fuse(ballots("", ""))).To(BeEmpty())
	})
})
