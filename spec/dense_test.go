package spec_test

import (
	"math"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// Dense search compares a query's vector with each document's by the angle between them:
//
//	cos(a, b) = a·b / (|a| · |b|)        a·b = Σ aᵢ·bᵢ        |a| = √(a·a)
//
// Here:
//   - a·b, the dot product, grows where the two vectors are large in the same places.
//   - |a| is a's length.
//
// A dot product alone favours long vectors, whatever they are about. Dividing by both lengths leaves only
// direction. For vectors of length 1 the two are equal, which is why many engines normalise first.
var _ = Describe("Cosine similarity", Label("dense"), func() {
	Describe("Worked example", func() {
		It("(3, 4) and (12, 5) have the dot product 36 + 20 and the lengths 5 and 13, so the cosine is 56/65", func() {
			Expect(dense.Cosine([]float64{3, 4}, []float64{12, 5})).To(Equal(56.0 / 65))
		})

		It("(3, 4) has the cosine 1 with (6, 8), 0 with (−4, 3) and −1 with (−3, −4)", func() {
			a := []float64{3, 4}
			Expect([]float64{dense.Cosine(a, []float64{6, 8}), dense.Cosine(a, []float64{-4, 3}), dense.Cosine(a, []float64{-3, -4})}).To(Equal([]float64{1, 0, -1}))
		})
	})

	Describe("Laws", func() {
		It("equals the textbook formula, and is symmetric", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				a, b := sample.SmallVector(5).Draw(t, "a"), sample.SmallVector(5).Draw(t, "b")
				g.Expect(dense.Cosine(a, b)).To(And(Equal(textbook.Cosine(a, b)), Equal(dense.Cosine(b, a))))
			})
		})

		It("counts every dimension: 4,096 ones against a single one in the last place give 1/√4,096 = 1/64", func() {
			Expect(dense.Cosine(slices.Repeat([]float64{1}, 4096), append(make([]float64, 4095), 1))).To(Equal(1.0 / 64))
		})

		It("ignores length, unlike a dot product, even where squares would overflow or vanish", func() {
			for _, length := range []float64{7, 1e-160, 1e-300, 1e160, 1e300} {
				Expect(dense.Cosine([]float64{-3 * length, -4 * length}, []float64{12, 5})).To(CloseTo(-56.0 / 65))
				Expect(dense.Cosine([]float64{3 * length, 0}, []float64{12 * length, 5 * length})).To(CloseTo(12.0 / 13))
			}
		})
	})

	Describe("Edge cases", func() {
		It("stays within [−1, 1], although 3 / (√3 · √3) rounds to more than 1", func() {
			Expect(dense.Cosine([]float64{1, 1, 1}, []float64{1, 1, 1})).To(Equal(1.0))
			Expect(dense.Cosine([]float64{1, 1, 1}, []float64{-1, -1, -1})).To(Equal(-1.0))
		})

		It("is 0, and not NaN, for the zero vector", func() {
			zero, other := []float64{0, 0}, []float64{1, 2}
			Expect([]float64{dense.Cosine(zero, other), dense.Cosine(other, zero), dense.Cosine(zero, zero)}).To(HaveEach(0.0))
		})
	})
})

// Exact search returns the k documents with the highest cosines. Unlike BM25 it has no notion of a
// document that does not match: all have a cosine, so any query gets k hits. An approximate index is
// judged by the share of these hits that it finds.
var _ = Describe("Exact search by cosine", Label("dense"), func() {
	var compass *dense.Index
	BeforeEach(func() {
		var err error
		compass, err = dense.New([]string{"east", "far-east", "north", "nowhere", "west"}, [][]float64{{1, 0}, {1e300, 0}, {0, 2}, {0, 0}, {-1, 0}})
		Expect(err).NotTo(HaveOccurred())
	})

	Describe("Worked example: the query (3, 4)", func() {
		It("ranks north 4/5, two vectors that point east 3/5 each, the zero vector 0 and west −3/5", func() {
			Expect(compass.Search([]float64{3, 4}, 0)).To(CloseTo([]rank.Hit{
				{ID: "north", Score: 0.8}, {ID: "far-east", Score: 0.6}, {ID: "east", Score: 0.6}, {ID: "nowhere"}, {ID: "west", Score: -0.6},
			}))
			Expect(compass.Search([]float64{3, 4}, math.MaxInt)).To(HaveLen(5))
		})
	})

	Describe("Laws", func() {
		It("returns the textbook's hits to the last bit", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs := rapid.SampledFrom([]int{400, 97, 96, 5, 1}).Draw(t, "documents")
				sample.DrawCloud(t).ExpectTextbookHits(g, docs, rapid.IntRange(1, 3).Draw(t, "queries"), rapid.IntRange(0, 20).Draw(t, "k"))
			})
		})

		DescribeTable("does so at real sizes", func(dimensions, docs, queries, k int) {
			centre := slices.Repeat([]float64{1}, dimensions)
			sample.Cloud{Random: rand.New(rand.NewPCG(1, 2)), Centres: [][]float64{centre}, Noise: 1, Zeros: 1000}.ExpectTextbookHits(Default, docs, queries, k)
		},
			Entry("the top 10 in 3,072 dimensions", 3072, 300, 3, 10),
			Entry("the top 2,000 of 10,000 vectors", 48, 10_000, 3, 2000),
			Entry("a batch of 300 queries", 48, 200, 300, 10),
		)
	})

	Describe("Edge cases", func() {
		It("gives the zero vector a tie of all documents, and no vector no hits", func() {
			Expect(compass.Search([]float64{0, 0}, 2)).To(Equal([]rank.Hit{{ID: "west"}, {ID: "nowhere"}}))
			Expect(compass.Search(nil, 2)).To(BeEmpty())
		})

		It("finds nothing in an empty index", func() {
			index, err := dense.New(nil, nil)
			Expect(err).NotTo(HaveOccurred())
			Expect(index.Search([]float64{1}, 3)).To(BeEmpty())
		})
	})
})
