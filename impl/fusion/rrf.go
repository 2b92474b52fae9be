package fusion

import "github.com/rankspec/rankspec/impl/rank"

// DefaultK is the usual constant of reciprocal rank fusion.
const DefaultK = 60

// RRF is weighted reciprocal rank fusion: a document scores Σ weight / (K + rank) over the lists that hold it.
type RRF struct {
	// K damps the lead of the first ranks. It is used as given: 0 does not mean [DefaultK].
	K float64
	// Weights has one weight for each list, or is empty for weights of 1.
	Weights []float64
}

// Vote returns what a list gives the document at a rank, counted from 1. Rank 0 is absence.
func (f RRF) Vote(list, rank int) float64 {
	if rank == 0 {
		return 0
	}
	return weight(f.Weights, list) / (f.K + float64(rank))
}

func (f RRF) score(t *rankTable) { t.sum(f.Vote) }

// Fuse returns every document of the lists, best first.
func (f RRF) Fuse(lists [][]rank.Hit) []rank.Hit { return fuse(f, lists) }

// Fused is a fused hit with the ranks that it came from.
type Fused struct {
	rank.Hit
	// Ranks holds the hit's rank in each list, and 0 where the list lacks it.
	Ranks []int `json:"ranks"`
}

// Explain is [RRF.Fuse] with each hit's rank in each list.
func (f RRF) Explain(lists [][]rank.Hit) []Fused {
	var t rankTable
	t.fuse(f, lists)
	hits := t.top(0)
	fused := make([]Fused, len(hits))
	for i, hit := range hits {
		fused[i] = Fused{Hit: hit, Ranks: t.row(t.rows[hit.ID])}
	}
	return fused
}
