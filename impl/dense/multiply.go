package dense

import (
	"slices"

	"github.com/tphakala/simd/f64"
	"github.com/tphakala/simd/i32"
	"github.com/tphakala/simd/i8"
)

// multiplier gives c·p for each row of one block at a time.
type multiplier interface {
	load(codes []int8, dimensions int)
	// dots may return nil if none reaches least. The next call overwrites the slice.
	dots(p *quantizedQuery, least int32) []int32
}

// newMultiplier returns the faster multiplier for a group of so many queries.
func newMultiplier(dimensions, queries int) multiplier {
	if dimensions <= maxLaneDimensions && queries >= minLaneQueries {
		return new(laneMultiplier)
	}
	return new(byteMultiplier)
}

// byteMultiplier multiplies the codes as they are.
type byteMultiplier struct {
	size int
	rows [blockSize][]int8
	sums [blockSize]int32
}

func (m *byteMultiplier) load(codes []int8, dimensions int) {
	m.size = len(codes) / dimensions
	for i := range m.size {
		m.rows[i] = codes[i*dimensions : (i+1)*dimensions]
	}
}

func (m *byteMultiplier) dots(p *quantizedQuery, least int32) []int32 {
	sums := m.sums[:m.size]
	i8.DotProductBatch(sums, m.rows[:m.size], p.codes)
	if _, highest := i32.MinMax(sums); highest < least {
		return nil
	}
	return sums
}

// A short dot product spends most of its time starting and ending, so laneMultiplier makes one do for
// three rows. With B = 2¹⁸,
//
//	(c₀ + B·c₁ + B²·c₂)·p = c₀·p + B·(c₁·p) + B²·(c₂·p)
//
// While no code is longer than maxCodeLength, each c·p and every part of its sum is below B/2 in size.
// The whole then stays below 2⁵³, where float64 adds whole numbers exactly in any order, and the three
// can be read off as digits.
const (
	lanes     = 3
	laneBits  = 18
	halfLane  = 1 << (laneBits - 1)
	everyLane = 1 + 1<<laneBits + 1<<(2*laneBits)
	// maxCodeLength is the square root of B/2, rounded down.
	maxCodeLength = 362
	// maxLaneDimensions is where bytes catch up, and where short codes would begin to be coarse.
	maxLaneDimensions = 128
	// minLaneQueries repay the packing of a block.
	minLaneQueries = 40
)

type laneMultiplier struct {
	size, packedRows int
	values           []float64
	rows             [blockSize / lanes][]float64
	packedSums       [blockSize / lanes]float64
	sums             [blockSize]int32
}

func (m *laneMultiplier) load(codes []int8, dimensions int) {
	m.size = len(codes) / dimensions
	m.packedRows = (m.size + lanes - 1) / lanes
	m.values = slices.Grow(m.values, m.packedRows*dimensions)
	// A last lane that has no row of its own repeats another, and is never read.
	row := func(i int) []int8 { return codes[min(i, m.size-1)*dimensions:][:dimensions] }
	for r := range m.packedRows {
		packed, c0, c1, c2 := m.values[r*dimensions:(r+1)*dimensions], row(lanes*r), row(lanes*r+1), row(lanes*r+2)
		for i := range packed {
			packed[i] = float64(int64(c0[i]) + int64(c1[i])<<laneBits + int64(c2[i])<<(2*laneBits))
		}
		m.rows[r] = packed
	}
}

func (m *laneMultiplier) dots(p *quantizedQuery, least int32) []int32 {
	packedSums := m.packedSums[:m.packedRows]
	f64.DotProductBatch(packedSums, m.rows[:m.packedRows], p.wide)
	if least > 0 && !mayReach(packedSums, least) {
		return nil
	}
	for r, packed := range packedSums {
		digits := int64(packed) + halfLane*everyLane // Now none is negative.
		*(*[lanes]int32)(m.sums[lanes*r:]) = [lanes]int32{lowLane(digits), lowLane(digits >> laneBits), lowLane(digits >> (2 * laneBits))}
	}
	return m.sums[:m.size]
}

func lowLane(digits int64) int32 { return int32(digits&(2*halfLane-1) - halfLane) }

// mayReach adds B/2 − least to every lane, which sets the top bit of each that reaches a positive least.
// A lane so low that it borrows from the next sets its own top bit, so the borrowing hides nothing.
func mayReach(packedSums []float64, least int32) bool {
	shift := (halfLane - int64(min(least, halfLane))) * everyLane
	var seen int64
	for _, packed := range packedSums {
		seen |= int64(packed) + shift
	}
	return seen&(halfLane*everyLane) != 0
}
