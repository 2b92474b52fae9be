package sample

import (
	"fmt"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/textbook"
)

// SmallVector generates vectors of thirds, from −8/3 to 8/3.
func SmallVector(dimensions int) *rapid.Generator[[]float64] {
	return rapid.SliceOfN(rapid.Map(rapid.IntRange(-8, 8), func(n int) float64 { return float64(n) / 3 }), dimensions, dimensions)
}

// Cloud draws vectors around a few centres. With little noise their cosines differ by far less
// than rounding to a byte does, and with none they tie. Some are zero, and their lengths vary.
type Cloud struct {
	Random  *rand.Rand
	Centres [][]float64
	Noise   float64
	Zeros   int // one in this many
}

// DrawCloud draws a cloud of 1 to 300 dimensions.
func DrawCloud(t *rapid.T) Cloud {
	dimensions := rapid.SampledFrom([]int{1, 2, 3, 7, 33, 96, 300}).Draw(t, "dimensions")
	return Cloud{
		Random:  DrawRandom(t),
		Centres: rapid.SliceOfN(SmallVector(dimensions), 1, 5).Draw(t, "centres"),
		Noise:   rapid.SampledFrom([]float64{0.03, 10, 1, 1e-3, 1e-9, 0}).Draw(t, "noise"),
		Zeros:   rapid.SampledFrom([]int{1000, 10}).Draw(t, "zeros"),
	}
}

// Draw returns vectors of the cloud, under shuffled ids.
func (c Cloud) Draw(count int) (ids []string, vectors [][]float64) {
	for _, number := range c.Random.Perm(count) {
		vector, length := slices.Clone(c.Centres[c.Random.IntN(len(c.Centres))]), float64(1+c.Random.IntN(4))
		if c.Random.IntN(c.Zeros) == 0 {
			length = 0
		}
		for i := range vector {
			vector[i] = length * (vector[i] + c.Noise*c.Random.NormFloat64())
		}
		ids, vectors = append(ids, fmt.Sprint("d", number)), append(vectors, vector)
	}
	return ids, vectors
}

// ExpectTextbookHits demands of a batch of queries the textbook's hits, to the last bit.
func (c Cloud) ExpectTextbookHits(g Gomega, docs, queries, k int) {
	ids, vectors := c.Draw(docs)
	_, asked := c.Draw(queries)
	index, err := dense.New(ids, vectors)
	g.Expect(err).NotTo(HaveOccurred())
	results := index.SearchBatch(asked, k)
	g.Expect(results).To(HaveLen(queries))
	for q, hits := range results {
		g.Expect(hits).To(Equal(rank.Top(textbook.Nearest(ids, vectors, asked[q]), k)))
	}
}
