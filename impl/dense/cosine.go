// Package dense is exact search by cosine similarity.
package dense

import (
	"math"

	"github.com/tphakala/simd/f64"
)

// Cosine returns a·b / (|a|·|b|), within [-1, 1], for finite vectors of one length.
// The zero vector's cosine with anything is 0.
func Cosine(a, b []float64) float64 {
	first, second := withNorm(a), withNorm(b)
	return cosine(dot(first.values, second.values), first.length, second.length)
}

func cosine(dot, lengthA, lengthB float64) float64 {
	if lengthA == 0 || lengthB == 0 {
		return 0
	}
	return max(-1, min(1, dot/(lengthA*lengthB)))
}

// dot adds from left to right. The conversion forbids fused multiply-add, so that every processor
// gives the same bits, and so the same ties.
func dot(a, b []float64) (sum float64) {
	b = b[:len(a)]
	for i, x := range a {
		sum += float64(x * b[i])
	}
	return sum
}

// fourDots is dot four times in the time of one, since no sum waits for another.
func fourDots(query, a, b, c, d []float64) [4]float64 {
	a, b, c, d = a[:len(query)], b[:len(query)], c[:len(query)], d[:len(query)]
	var sumA, sumB, sumC, sumD float64
	for i, x := range query {
		sumA += float64(x * a[i])
		sumB += float64(x * b[i])
		sumC += float64(x * c[i])
		sumD += float64(x * d[i])
	}
	return [4]float64{sumA, sumB, sumC, sumD}
}

// normed is a vector with its length, on a scale where products neither overflow nor vanish.
type normed struct {
	values []float64
	length float64
}

func withNorm(vector []float64) normed {
	squares := dot(vector, vector)
	if squares < 0x1p-500 || squares > 0x1p500 {
		vector = rescaled(vector)
		squares = dot(vector, vector)
	}
	return normed{values: vector, length: math.Sqrt(squares)}
}

// rescaled returns the vector times the power of two that brings its largest value near 1.
func rescaled(vector []float64) []float64 {
	_, exponent := math.Frexp(largest(vector))
	scaled := make([]float64, len(vector))
	for i, x := range vector {
		scaled[i] = math.Ldexp(x, -exponent)
	}
	return scaled
}

func largest(values []float64) float64 { return max(f64.Max(values), -f64.Min(values)) }

// unit writes the vector, scaled to length 1, to dst. The zero vector stays zero.
func (m normed) unit(dst []float64) {
	if m.length == 0 {
		clear(dst)
		return
	}
	f64.Scale(dst, m.values, 1/m.length)
}
