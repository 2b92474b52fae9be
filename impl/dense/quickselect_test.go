package dense

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestMoveHighestFirstAgreesWithSorting(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		values, distinct := make([]float64, 1+random.IntN(60)), 1+random.IntN(80)
		for i := range values {
			values[i] = float64(random.IntN(distinct))
		}
		k := 1 + random.IntN(len(values))
		want := slices.Sorted(slices.Values(values))[len(values)-k:]
		if kth := moveHighestFirst(values, k); kth != want[0] || !slices.Equal(slices.Sorted(slices.Values(values[:k])), want) {
			t.Fatalf("got %v and the front %v, want %v", kth, values[:k], want)
		}
	}
}
