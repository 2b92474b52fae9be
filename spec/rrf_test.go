package spec_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// Two rankers' scores are on different scales: BM25's 12 and a cosine's 0.9 cannot be added. Reciprocal
// rank fusion (RRF) ignores the scores, and lets each list vote by rank:
//
//	score(d) = Σ over the lists that hold d   w / (k + rank)
//
// Here:
//   - rank is d's position in that list, from 1. A list that lacks d gives it nothing.
//   - k, 60 by default, flattens the votes. At k = 0 rank 1 is worth twice rank 2; at 60, 1.6% more.
//   - w is the list's weight, 1 by default.
//
// The reciprocal falls fast and then slowly, so the top ranks matter most and yet a deep rank still counts.
// With a large k, no list can win alone: a document that several lists like beats one list's favourite.
var _ = Describe("Reciprocal rank fusion", Label("fusion"), func() {
	usual := fusion.RRF{K: fusion.DefaultK}

	Describe("Worked example: the lists a b and c b d", func() {
		var fused []rank.Hit
		BeforeEach(func() { fused = usual.Fuse(sample.Lists("a b", "c b d")) })

		It("gives b, second in both, 1/62 + 1/62 = 0.032258, and so first place", func() {
			Expect(fused[0]).To(Scoring("b", 0.032258))
		})

		It("gives a and c, each first in one, 1/61 = 0.016393; the greater id leads", func() {
			Expect(fused[1:3]).To(HaveExactElements(Scoring("c", 0.016393), Scoring("a", 0.016393)))
		})

		It("gives d, third in one, 1/63 = 0.015873", func() {
			Expect(fused[3:]).To(HaveExactElements(Scoring("d", 0.015873)))
		})
	})

	Describe("Laws", func() {
		itFusesLike(
			func(lists [][]rank.Hit, weights []float64) map[string]float64 { return textbook.RRF(lists, 7, weights) },
			func(weights []float64) fusion.Method { return fusion.RRF{K: 7, Weights: weights} })

		It("depends on ranks alone", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				lists, _ := sample.DrawLists(t)
				want := usual.Fuse(lists)
				for i, hits := range lists {
					lists[i] = rank.InOrder(rank.IDs(hits)...)
				}
				g.Expect(usual.Fuse(lists)).To(Equal(want))
			})
		})

		It("multiplies each vote by its list's weight", func() {
			Expect(fusion.RRF{K: 1, Weights: []float64{3, 0.5}}.Fuse(sample.Lists("a b", "b"))).To(CloseTo([]rank.Hit{
				{ID: "a", Score: 3.0 / 2}, {ID: "b", Score: 3.0/3 + 0.5/2},
			}))
		})

		It("trusts one first place more with a small k, and agreement more with a large one", func() {
			lists := sample.Lists("a x b", "y z b")
			Expect(sample.Scores(fusion.RRF{K: 0}.Fuse(lists))).To(And(HaveKeyWithValue("a", 1.0), HaveKeyWithValue("b", 2.0/3)))
			Expect(usual.Fuse(lists)[0].ID).To(Equal("b"))
		})

		It("keeps each hit's rank in each list, with 0 for absence", func() {
			Expect(fusion.RRF{K: 0}.Explain(sample.Lists("a b", "b"))).To(Equal([]fusion.Fused{
				{Hit: rank.Hit{ID: "b", Score: 1.5}, Ranks: []int{2, 1}}, {Hit: rank.Hit{ID: "a", Score: 1}, Ranks: []int{1, 0}},
			}))
		})
	})

	Describe("Edge cases", func() {
		It("has no last rank: the 99,940th document gets 1/100,000", func() {
			fused := usual.Fuse([][]rank.Hit{rank.InOrder(sample.IDs(99_940)...)})
			Expect(fused[len(fused)-1]).To(Equal(rank.Hit{ID: "d99940", Score: 1e-5}))
		})

		It("ties documents with the same ranks in other lists, where adding in list order would not", func() {
			first, second, seventh := 1.0/61, 1.0/62, 1.0/67
			Expect(first + second + seventh).NotTo(Equal(seventh + first + second))
			scores := sample.Scores(usual.Fuse(sample.Lists("a c d e f g b", "b a", "c b d e f g a")))
			Expect(scores["a"]).To(Equal(scores["b"]))
		})

		It("lets a document vote once in a list, from its first position", func() {
			Expect(fusion.RRF{K: 1}.Fuse(sample.Lists("a a b"))).To(Equal([]rank.Hit{{ID: "a", Score: 0.5}, {ID: "b", Score: 0.25}}))
		})

		It("makes nothing of nothing", func() {
			Expect(usual.Fuse(nil)).To(BeEmpty())
			Expect(usual.Fuse(sample.Lists("", ""))).To(BeEmpty())
		})
	})
})
