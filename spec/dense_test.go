package spec_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

func smallVector(dimensions int) *rapid.Generator[[]float64] {
	return rapid.SliceOfN(rapid.Map(rapid.IntRange(-8, 8), func(n int) float64 { return float64(n) / 3 }), dimensions, dimensions)
}

// vectorCloud draws vectors around a few centres. With little noise their cosines differ by far less
// than rounding to a byte does, and with none they tie. Some are zero, and their lengths vary.
type vectorCloud struct {
	random  *rand.Rand
	centres [][]float64
	noise   float64
	zeros   int // one in this many
}

func newVectorCloud(t *rapid.T) vectorCloud {
	dimensions := rapid.SampledFrom([]int{1, 2, 3, 7, 33, 96, 300}).Draw(t, "dimensions")
	return vectorCloud{
		random:  rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)),
		centres: rapid.SliceOfN(smallVector(dimensions), 1, 5).Draw(t, "centres"),
		noise:   rapid.SampledFrom([]float64{0.03, 10, 1, 1e-3, 1e-9, 0}).Draw(t, "noise"),
		zeros:   rapid.SampledFrom([]int{1000, 10}).Draw(t, "zeros"),
	}
}

func (c vectorCloud) draw(count int) (ids []string, vectors [][]float64) {
	for _, number := range c.random.Perm(count) {
		vector, length := slices.Clone(c.centres[c.random.IntN(len(c.centres))]), float64(1+c.random.IntN(4))
		if c.random.IntN(c.zeros) == 0 {
			length = 0
		}
		for i := range vector {
			vector[i] = length * (vector[i] + c.noise*c.random.NormFloat64())
		}
		ids, vectors = append(ids, fmt.Sprint("d", number)), append(vectors, vector)
	}
	return ids, vectors
}

var _ = Describe("Cosine similarity", Label("dense"), func() {
	It("is a·b / (|a|·|b|): for (3, 4) and (12, 5) that is (36 + 20) / (5 · 13)", func() {
		Expect(dense.Cosine([]float64{3, 4}, []float64{12, 5})).To(Equal(56.0 / 65))
	})

	It("is 1 for the same direction, 0 at a right angle and −1 for the opposite", func() {
		a := []float64{3, 4}
		Expect([]float64{dense.Cosine(a, []float64{6, 8}), dense.Cosine(a, []float64{-4, 3}), dense.Cosine(a, []float64{-3, -4})}).To(Equal([]float64{1, 0, -1}))
	})

	It("equals the textbook formula, and is symmetric", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			a, b := smallVector(5).Draw(t, "a"), smallVector(5).Draw(t, "b")
			g.Expect(dense.Cosine(a, b)).To(And(Equal(textbook.Cosine(a, b)), Equal(dense.Cosine(b, a))))
		})
	})

	It("ignores length, unlike a dot product, even where squares would overflow or vanish", func() {
		for _, length := range []float64{7, 1e-160, 1e-300, 1e160, 1e300} {
			Expect(dense.Cosine([]float64{-3 * length, -4 * length}, []float64{12, 5})).To(CloseTo(-56.0 / 65))
			Expect(dense.Cosine([]float64{3 * length, 0}, []float64{12 * length, 5 * length})).To(CloseTo(12.0 / 13))
		}
	})

	It("stays within [−1, 1], although 3 / (√3 · √3) rounds to more than 1", func() {
		Expect(dense.Cosine([]float64{1, 1, 1}, []float64{1, 1, 1})).To(Equal(1.0))
		Expect(dense.Cosine([]float64{1, 1, 1}, []float64{-1, -1, -1})).To(Equal(-1.0))
	})

	It("is 0, and not NaN, for the zero vector", func() {
		zero, other := []float64{0, 0}, []float64{1, 2}
		Expect([]float64{dense.Cosine(zero, other), dense.Cosine(other, zero), dense.Cosine(zero, zero)}).To(HaveEach(0.0))
	})
})

var _ = Describe("Exact search by cosine", Label("dense"), func() {
	var compass *dense.Index
	BeforeEach(func() {
		var err error
		compass, err = dense.New([]string{"east", "far-east", "north", "nowhere", "west"}, [][]float64{{1, 0}, {1e300, 0}, {0, 2}, {0, 0}, {-1, 0}})
		Expect(err).NotTo(HaveOccurred())
	})

	It("ranks every document, also at 0 and below, with ties by id", func() {
		Expect(compass.Search([]float64{3, 4}, 0)).To(CloseTo([]rank.Hit{
			{ID: "north", Score: 0.8}, {ID: "far-east", Score: 0.6}, {ID: "east", Score: 0.6}, {ID: "nowhere"}, {ID: "west", Score: -0.6},
		}))
		Expect(compass.Search([]float64{3, 4}, math.MaxInt)).To(HaveLen(5))
	})

	It("gives the zero vector a tie of all documents, and no vector no hits", func() {
		Expect(compass.Search([]float64{0, 0}, 2)).To(Equal([]rank.Hit{{ID: "west"}, {ID: "nowhere"}}))
		Expect(compass.Search(nil, 2)).To(BeEmpty())
	})

	matchesTextbook := func(g Gomega, cloud vectorCloud, docs, queries, k int) {
		ids, vectors := cloud.draw(docs)
		_, asked := cloud.draw(queries)
		index, err := dense.New(ids, vectors)
		g.Expect(err).NotTo(HaveOccurred())
		results := index.SearchBatch(asked, k)
		g.Expect(results).To(HaveLen(queries))
		for q, hits := range results {
			g.Expect(hits).To(Equal(rank.Top(textbook.Nearest(ids, vectors, asked[q]), k)))
		}
	}

	It("returns the textbook's hits to the last bit, though it scores few documents exactly", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			docs := rapid.SampledFrom([]int{400, 97, 96, 5, 1}).Draw(t, "documents")
			matchesTextbook(g, newVectorCloud(t), docs, rapid.IntRange(1, 3).Draw(t, "queries"), rapid.IntRange(0, 20).Draw(t, "k"))
		})
	})

	It("does so for a large batch, which multiplies three documents at a time", func() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // More cores would divide the batch.
		ForAll(func(t *rapid.T, g Gomega) {
			matchesTextbook(g, newVectorCloud(t), rapid.IntRange(1, 200).Draw(t, "documents"), 40, rapid.IntRange(1, 5).Draw(t, "k"))
		})
	})

	DescribeTable("does so too", func(noise float64, docs, queries, k int) {
		cloud := vectorCloud{random: rand.New(rand.NewPCG(1, 2)), centres: [][]float64{{1, 2, 3, 4, 5}}, noise: noise, zeros: 1000}
		matchesTextbook(Default, cloud, docs, queries, k)
	},
		Entry("when the cores share the documents of a few queries", 1.0, 9000, 3, 50),
		Entry("when they share the queries", 1.0, 300, 70, 3),
		Entry("when thousands of documents all but tie", 1e-9, 20_000, 1, 3),
	)

	It("finds nothing in an empty index", func() {
		index, err := dense.New(nil, nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(index.Search([]float64{1}, 3)).To(BeEmpty())
	})

	It("works at the most dimensions that it allows", func() {
		ones := slices.Repeat([]float64{1}, dense.MaxDimensions)
		index, err := dense.New([]string{"opposite", "same"}, [][]float64{slices.Repeat([]float64{-1}, dense.MaxDimensions), ones})
		Expect(err).NotTo(HaveOccurred())
		Expect(index.Search(ones, 1)).To(Equal([]rank.Hit{{ID: "same", Score: 1}}))
	})

	DescribeTable("refuses", func(vectors [][]float64, message string) {
		Expect(dense.New([]string{"a", "b"}, vectors)).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry("a wrong count", [][]float64{{1}}, "1 vectors for 2 documents"),
		Entry("a wrong dimension", [][]float64{{1, 2}, {1}}, `"b": the vector has 1 dimensions, where the others have 2`),
		Entry("an empty vector", [][]float64{{}, {}}, "has 0 dimensions"),
		Entry("too many dimensions", [][]float64{make([]float64, dense.MaxDimensions+1), {}}, "use 1 to 65536"),
		Entry("NaN", [][]float64{{1, 2}, {1, math.NaN()}}, "value 2 of the vector is NaN"),
		Entry("an infinity", [][]float64{{math.Inf(-1)}, {1}}, "value 1 of the vector is -Inf"),
	)

	It("panics on a query of another dimension, which would otherwise get a wrong answer", func() {
		Expect(func() { compass.Search([]float64{1}, 1) }).To(PanicWith(ContainSubstring("1 dimensions")))
	})
})
