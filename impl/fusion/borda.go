package fusion

import "github.com/rankspec/rankspec/impl/rank"

// Borda is the Borda count. With n documents in all lists together, a list of length m gives
// n − rank + 1 points to each that it holds, and shares out the rest: (n − m + 1) / 2 to each that it lacks.
type Borda struct {
	Weights []float64
}

func (f Borda) score(t *rankTable) {
	n := len(t.hits)
	t.sum(func(list, rank int) float64 {
		points := float64(n - rank + 1)
		if rank == 0 {
			points = float64(n-len(t.lists[list])+1) / 2
		}
		return weight(f.Weights, list) * points
	})
}

// Fuse returns every document of the lists, best first.
func (f Borda) Fuse(lists [][]rank.Hit) []rank.Hit { return fuse(f, lists) }
