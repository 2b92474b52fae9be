package dense

import (
	"math"
	"slices"
	"testing"
)

func sketchOf(vectors ...[]float64) quantized {
	values := slices.Concat(vectors...)
	return quantize(make([]int8, len(values)), values, len(vectors[0]))
}

// Vectors of equal values, along and against each other, give the largest products of either sign.
func TestMultipliersGiveThePlainSumOfProducts(t *testing.T) {
	for dimensions := 1; dimensions <= maxLaneDimensions; dimensions++ {
		along, against := slices.Repeat([]float64{1}, dimensions), slices.Repeat([]float64{-1}, dimensions)
		_, docs := gaussians(dimensions%7, dimensions, 0)
		docs = append(docs, along, along, along, against, against, against, along, against)
		for i := range docs {
			docs[i] = slices.Clone(docs[i])
			withNorm(docs[i]).unit(docs[i])
		}
		for name, m := range map[string]multiplier{"bytes": new(byteMultiplier), "lanes": new(laneMultiplier)} {
			for _, size := range []int{len(docs), 2} {
				block := sketchOf(docs[:size]...)
				m.load(block.codes, dimensions)
				for _, query := range docs {
					p := quantizeQuery(withNorm(query), make([]float64, dimensions))
					want := make([]int32, size)
					for i, code := range block.codes {
						want[i/dimensions] += int32(code) * int32(p.codes[i%dimensions])
					}
					for _, least := range []int32{math.MinInt32, -1, 0, 1, slices.Max(want)} {
						if got := m.dots(&p, least); least <= slices.Max(want) && !slices.Equal(got, want) {
							t.Fatalf("%s, %d dimensions, least %d: got %v, want %v", name, dimensions, least, got, want)
						}
					}
				}
			}
		}
	}
}

func TestLanesSeeExactlyWhichSumsReachTheLeast(t *testing.T) {
	const top = halfLane - 1
	for _, c := range []struct {
		sums  [lanes]int64
		least int32
		want  bool
	}{
		{[lanes]int64{9, -9, 9}, 10, false},
		{[lanes]int64{10, -9, 9}, 10, true},
		{[lanes]int64{-9, 10, 9}, 10, true},
		{[lanes]int64{9, -9, 10}, 10, true},
		{[lanes]int64{-top, 10, 0}, 10, true}, // The first lane borrows from the second.
		{[lanes]int64{top, top, top}, 1, true},
		{[lanes]int64{top, top, top}, math.MaxInt32, false},
	} {
		packed := float64(c.sums[0] + c.sums[1]*(1<<18) + c.sums[2]*(1<<36))
		if got := mayReach([]float64{packed, 0}, c.least); got != c.want {
			t.Errorf("%v against %d: got %v", c.sums, c.least, got)
		}
	}
}

// Longer vectors have longer codes, whose products would spill from one lane into the next.
func TestLanesAreOnlyForShortVectorsAndManyQueries(t *testing.T) {
	for size, want := range map[[2]int]bool{{128, 40}: true, {129, 40}: false, {128, 39}: false} {
		if _, got := newMultiplier(size[0], size[1]).(*laneMultiplier); got != want {
			t.Errorf("%d dimensions and %d queries: lanes are %v", size[0], size[1], got)
		}
	}
}
