package dense

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f64"
)

// The cheap pass works on one byte per value, and knows how wrong it can be.
//
// Let u and q be the unit vectors of a document and a query, and m any vector. With x = u − m and y = q − m,
//
//	cosine = u·q = m·q + m·x + x·y
//
// where only x·y depends on both. Rounding to bytes gives x = s·c + r and y = t·p + e, with scales s and t
// and whole-number codes c and p, so
//
//	x·y = s·t·(c·p) + x·e + r·(t·p)
//
// The first term is the estimate. By Cauchy–Schwarz the others are within |x|·|e| + |r|·|t·p|, and those
// lengths are measured, not assumed. With m the mean document they stay small even for the many models
// whose vectors all point much the same way. A zero vector is its own unit vector, and the sums hold for it too.

const (
	// MaxDimensions keeps c·p within 32 bits, and rounding within roundingSlack.
	MaxDimensions = 1 << 16
	// roundingSlack covers float64 rounding in the estimate, the bound and [Cosine] itself: under a dozen
	// sums of at most 2¹⁶ terms, which total at most 4, so that each is off by less than 2⁻³⁵.
	roundingSlack = 1e-9
	// blockSize rows stay in the first-level cache while a group of queries visits them.
	blockSize = 32 * lanes
)

// quantized is some vectors rounded to bytes on one scale.
type quantized struct {
	codes    []int8
	scale    float64
	length   float64 // of the longest vector
	residual float64 // the length of the longest vector − scale·code
}

// quantize rounds vectors that lie end to end in values, and writes the bytes to codes.
func quantize(codes []int8, values []float64, dimensions int) quantized {
	// The floor keeps the scale from being zero.
	s := quantized{codes: codes, scale: max(largest(values), 0x1p-500) / math.MaxInt8}
	for row := range slices.Chunk(values, dimensions) {
		s.length = max(s.length, math.Sqrt(f64.DotProduct(row, row)))
	}
	if dimensions <= maxLaneDimensions {
		// Rounding lengthens a code by at most ½ in each dimension.
		s.scale = max(s.scale, s.length/(maxCodeLength-math.Sqrt(float64(dimensions))/2))
	}
	inverse := 1 / s.scale
	for start := 0; start < len(values); start += dimensions {
		row := values[start : start+dimensions]
		var lost float64
		for i, x := range row {
			code := math.RoundToEven(x * inverse)
			codes[start+i] = int8(code)
			lost += (x - code*s.scale) * (x - code*s.scale)
		}
		s.residual = max(s.residual, math.Sqrt(lost))
	}
	return s
}

// block is the x of up to blockSize documents, in bytes.
type block struct {
	quantized
	meanDots   []float64 // each document's m·x
	maxMeanDot float64
}

// newBlock needs codes and scratch with room for all the documents' values.
func newBlock(docs []normed, mean []float64, codes []int8, scratch []float64) block {
	b := block{meanDots: make([]float64, len(docs))}
	for i, doc := range docs {
		x := scratch[i*len(mean) : (i+1)*len(mean)]
		doc.unit(x)
		f64.Sub(x, x, mean)
		b.meanDots[i] = f64.DotProduct(mean, x)
	}
	b.quantized, b.maxMeanDot = quantize(codes, scratch[:len(codes)], len(mean)), f64.Max(b.meanDots)
	return b
}

// sampleMean averages some thousands of the unit vectors. The bound holds for any m, so a sample will do.
func sampleMean(docs []normed) []float64 {
	mean, unit := make([]float64, len(docs[0].values)), make([]float64, len(docs[0].values))
	var count float64
	for row := 0; row < len(docs); row += 1 + len(docs)/4096 {
		docs[row].unit(unit)
		f64.Add(mean, mean, unit)
		count++
	}
	f64.Scale(mean, mean, 1/count)
	return mean
}

// quantizedQuery is a query's y, in bytes.
type quantizedQuery struct {
	quantized
	wide    []float64 // the codes again, for a laneMultiplier
	meanDot float64   // m·q
}

func quantizeQuery(query normed, mean []float64) quantizedQuery {
	y := make([]float64, len(mean))
	query.unit(y)
	meanDot := f64.DotProduct(mean, y)
	f64.Sub(y, y, mean)
	p := quantizedQuery{quantized: quantize(make([]int8, len(y)), y, len(y)), wide: y, meanDot: meanDot}
	for i, code := range p.codes {
		p.wide[i] = float64(code)
	}
	return p
}

// estimator turns the c·p of one query and one block into a cosine that is off by at most maxError.
type estimator struct{ offset, slope, maxError float64 }

func newEstimator(p *quantizedQuery, b *block) estimator {
	return estimator{
		offset:   p.meanDot,
		slope:    b.scale * p.scale,
		maxError: b.length*p.residual + b.residual*(p.length+p.residual) + roundingSlack,
	}
}

func (e estimator) cosine(dot int32, meanDot float64) float64 {
	return e.offset + meanDot + e.slope*float64(dot)
}

// leastDot returns a c·p below which no document's cosine can reach floor.
func (e estimator) leastDot(floor, maxMeanDot float64) int32 {
	return int32(max(math.MinInt32, min(math.MaxInt32, (floor-e.maxError-e.offset-maxMeanDot)/e.slope)))
}
