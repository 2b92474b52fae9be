package fusion

import "github.com/rankspec/rankspec/impl/rank"

// CombSUM scores a document Σ weight · normalised score over the lists that hold it.
type CombSUM struct {
	Norm    Norm
	Weights []float64
}

func (f CombSUM) score(t *rankTable) {
	scores := make([][]float64, len(t.lists))
	for list, hits := range t.lists {
		scores[list] = f.Norm.Scores(hits)
	}
	t.sum(func(list, rank int) float64 {
		if rank == 0 {
			return 0
		}
		return weight(f.Weights, list) * scores[list][rank-1]
	})
}

// Fuse returns every document of the lists, best first.
func (f CombSUM) Fuse(lists [][]rank.Hit) []rank.Hit { return fuse(f, lists) }

// CombMNZ is [CombSUM] times the number of lists that hold the document.
type CombMNZ CombSUM

func (f CombMNZ) score(t *rankTable) {
	CombSUM(f).score(t)
	for i := range t.hits {
		var holders float64
		for _, rank := range t.row(i) {
			holders += float64(min(rank, 1))
		}
		t.hits[i].Score *= holders
	}
}

// Fuse returns every document of the lists, best first.
func (f CombMNZ) Fuse(lists [][]rank.Hit) []rank.Hit { return fuse(f, lists) }

// Interpolation is the weighted mean of the normalised scores, with 0 for absence: weights α and 1 − α
// give α·a + (1 − α)·b. At least one weight must be above 0.
type Interpolation CombSUM

func (f Interpolation) score(t *rankTable) {
	CombSUM(f).score(t)
	weights := make([]float64, len(t.lists))
	for list := range weights {
		weights[list] = weight(f.Weights, list)
	}
	total := sumInAnyOrder(weights)
	for i := range t.hits {
		t.hits[i].Score /= total
	}
}

// Fuse returns every document of the lists, best first.
func (f Interpolation) Fuse(lists [][]rank.Hit) []rank.Hit { return fuse(f, lists) }
