package dense_test

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

func TestContracts(t *testing.T) { RunContracts(t, "dense") }

var _ = Describe("An index", func() {
	var compass *dense.Index
	BeforeEach(func() {
		var err error
		compass, err = dense.New([]string{"east", "far-east", "north", "nowhere", "west"}, [][]float64{{1, 0}, {1e300, 0}, {0, 2}, {0, 0}, {-1, 0}})
		Expect(err).NotTo(HaveOccurred())
	})

	It("returns the textbook's hits for a batch", func() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // More cores would divide the batch.
		ForAll(func(t *rapid.T, g Gomega) {
			sample.DrawCloud(t).ExpectTextbookHits(g, rapid.IntRange(1, 200).Draw(t, "documents"), 40, rapid.IntRange(1, 5).Draw(t, "k"))
		})
	})

	DescribeTable("does so too", func(noise float64, docs, queries, k int) {
		cloud := sample.Cloud{Random: rand.New(rand.NewPCG(1, 2)), Centres: [][]float64{{1, 2, 3, 4, 5}}, Noise: noise, Zeros: 1000}
		cloud.ExpectTextbookHits(Default, docs, queries, k)
	},
		Entry("when the cores share the documents of a few queries", 1.0, 9000, 3, 50),
		Entry("when they share the queries", 1.0, 300, 70, 3),
		Entry("when many queries want each document, down to a guessed floor", 1.0, 3200, 64, 400),
		Entry("when that floor is guessed among ties", 0.0, 3200, 2, 400),
		Entry("when thousands of documents all but tie", 1e-9, 20_000, 1, 3),
	)

	It("searches again for a query whose nearest documents all lie in the blocks that it samples", func() {
		ids, vectors := sample.IDs(4000), make([][]float64, 4000)
		for i := range vectors {
			vectors[i] = []float64{1, float64(i) / 1000}
		}
		// The first query's best are in the first block, and the second's in blocks that are not sampled.
		queries := [][]float64{{1, -1}, {1, 1}, {0, 0}}
		index, err := dense.New(ids, vectors)
		Expect(err).NotTo(HaveOccurred())
		for q, hits := range index.SearchBatch(queries, 300) {
			Expect(hits).To(Equal(rank.Top(textbook.Nearest(ids, vectors, queries[q]), 300)))
		}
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
