package cases

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/conformance/protocol"
)

// drawVector is never zero, and its numbers are exact in float32.
func drawVector(t *rapid.T, dimensions int) []float64 {
	scale := pick(t, 1, 1, 1.0/64, 64)
	vector := make([]float64, dimensions)
	for i := range vector {
		vector[i] = scale * float64(between(t, -20, 20))
	}
	if IsZero(vector) {
		vector[0] = scale
	}
	return vector
}

// IsZero reports whether a vector has no direction.
func IsZero(vector []float64) bool {
	return !slices.ContainsFunc(vector, func(x float64) bool { return x != 0 })
}

// Near makes a case of a query and vectors.
func Near(query []float64, vectors ...[]float64) Case {
	c := Case{Vector: query}
	for i, values := range vectors {
		c.Vectors = append(c.Vectors, protocol.Vector{ID: docID(i), Values: values})
	}
	return c.Whole()
}

// Vectors draws vectors of many lengths, none of them zero.
func Vectors(t *rapid.T, size int) Case {
	dimensions := between(t, 2, 8)
	vectors := make([][]float64, size-between(t, 0, size-1))
	for i := range vectors {
		vectors[i] = drawVector(t, dimensions)
	}
	c := Near(drawVector(t, dimensions), vectors...)
	c.K += 1 - between(t, 0, c.K)
	return c
}

// Fractional draws vectors whose numbers have three decimals, as embeddings do. No short format holds them exactly.
func Fractional(t *rapid.T, size int) Case {
	c := Vectors(t, size)
	c.mapVectors(func(vector []float64) []float64 {
		vector = slices.Clone(vector)
		for i, x := range vector {
			vector[i] = x + float64(between(t, 1, 999))/1000
		}
		return vector
	})
	return c
}

// WithZero draws vectors of which one, perhaps the query, is zero.
func WithZero(t *rapid.T, size int) Case {
	c := Vectors(t, size).Whole()
	if oneIn(t, 3) {
		clear(c.Vector)
	} else {
		clear(pick(t, c.Vectors...).Values)
	}
	return c
}

// Parallel draws vectors that point along the query or against it.
func Parallel(t *rapid.T, size int) Case {
	c := Vectors(t, size).Whole()
	for _, v := range c.Vectors {
		times := pick(t, 1.0, -1, 3, -7, 0.5)
		for i, x := range c.Vector {
			v.Values[i] = times * x
		}
	}
	return c
}

// Close draws vectors whose cosines with the query differ in the fourth or fifth decimal.
func Close(t *rapid.T, size int) Case {
	vectors, rise := make([][]float64, between(t, 2, size)), between(t, 100, 400)
	for i := range vectors {
		vectors[i] = []float64{16384, float64(16*rise + 4*i)}
	}
	return Near([]float64{1, 0}, shuffled(t, vectors)...)
}

// Cloud stands for more vectors than a case can list: clusters in space, as embeddings form them.
type Cloud struct {
	Seed       uint64 `json:"seed"`
	Documents  int    `json:"documents"`
	Dimensions int    `json:"dimensions"`
}

// Limits on a cloud, which keep its request within [protocol.MaxLine].
const (
	MaxCloudDocuments = 100_000
	MaxCloudNumbers   = 2_000_000
)

const cloudQueries, cloudClusters = 50, 20

// Check refuses a cloud that is empty or past the limits.
func (c Cloud) Check() error {
	return require(c.Documents > 0 && c.Dimensions > 0 && c.Documents <= MaxCloudDocuments &&
		c.Dimensions <= MaxCloudNumbers/max(c.Documents, cloudQueries),
		fmt.Sprintf("recall is measured on 1 to %d vectors, with at most %d numbers in all", MaxCloudDocuments, MaxCloudNumbers))
}

// Points returns the cloud's vectors, and queries from the same clusters.
func (c Cloud) Points() (vectors []protocol.Vector, queries [][]float64) {
	random := rand.New(rand.NewPCG(c.Seed, 0)) //nolint:gosec // Cases must be repeatable.
	around := func(centre []float64) []float64 {
		point := make([]float64, len(centre))
		for i, x := range centre {
			point[i] = math.Round(1000*(x+random.NormFloat64())) / 1000
		}
		return point
	}
	centres := make([][]float64, cloudClusters)
	for i := range centres {
		centres[i] = around(make([]float64, c.Dimensions))
	}
	for i := range c.Documents {
		vectors = append(vectors, protocol.Vector{ID: docID(i), Values: around(centres[random.IntN(cloudClusters)])})
	}
	for range cloudQueries {
		queries = append(queries, around(centres[random.IntN(cloudClusters)]))
	}
	return vectors, queries
}
