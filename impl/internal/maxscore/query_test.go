package maxscore

import (
	"math"
	"testing"
)

// The worst cases are a tiny impact, which a whole level stands for, and those at the foot of each level.
func TestAnEstimateIsNeverLowAndAtMostTheExcessHigh(t *testing.T) {
	const total = 2 * windowSize
	docs, impacts := make([]uint32, total), make([]float64, total)
	step := NewList([]uint32{0}, []float64{1}, 1).step
	for i := range docs {
		foot := float64(i/2%topLevel) * step
		docs[i], impacts[i] = uint32(i), max(1e-30, []float64{foot, math.Nextafter(foot, 0)}[i%2])
	}
	impacts[total-1] = 1
	// Beside a weighty term the sums have few bits for this one, and cutting them off matters.
	for _, other := range []float64{1, 1e9, 1e15} {
		q := newQuery([]Term{{NewList(docs, impacts, total), 3}, {NewList([]uint32{0}, []float64{other}, total), 1}})
		c := q.cursors[0]
		for doc, impact := range impacts {
			if over := int64(c.levels[doc])*c.unit - c.fixed(impact); over < 0 || over > q.excess {
				t.Fatalf("beside %v, the estimate of %v is %d high, and the excess is %d", other, impact, over, q.excess)
			}
		}
	}
}
