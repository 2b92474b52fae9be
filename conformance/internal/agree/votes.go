package agree

import (
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
)

// Place is where a document may stand in a list: anywhere in its tie. The zero value is absence.
type Place struct {
	// Rank is its place by the ordering rule, and First and Last the ends of its tie, all from 1.
	Rank, First, Last int
}

// Ballots holds each document's place in each of the lists that are fused for one query.
type Ballots struct {
	// IDs are in order of first appearance.
	IDs    []string
	Places map[string][]Place
}

// NewBallots reads lists that are sorted best first. Neighbours whose bounds overlap tie.
func NewBallots(lists [][]Score) Ballots {
	b := Ballots{Places: map[string][]Place{}}
	for l, list := range lists {
		for first := 0; first < len(list); {
			last := first + 1
			for last < len(list) && list[last].High >= list[last-1].Low {
				last++
			}
			for i := first; i < last; i++ {
				id := list[i].ID
				if b.Places[id] == nil {
					b.IDs, b.Places[id] = append(b.IDs, id), make([]Place, len(lists))
				}
				if b.Places[id][l].Rank == 0 {
					b.Places[id][l] = Place{Rank: i + 1, First: first + 1, Last: last}
				}
			}
			first = last
		}
	}
	return b
}

// BallotsOf is [NewBallots] for lists whose scores are given, so that only equal scores tie.
func BallotsOf(lists [][]rank.Hit) Ballots {
	exact := make([][]Score, len(lists))
	for l, hits := range lists {
		exact[l] = make([]Score, len(hits))
		for i, hit := range hits {
			exact[l][i] = Within(hit.ID, hit.Score, 0)
		}
	}
	return NewBallots(exact)
}

// Fusion is reciprocal rank fusion as a ranker may compute it: with any order inside its lists' ties.
type Fusion struct {
	fusion.RRF
	// Depths holds how many hits of each list vote. Empty, or 0, means all.
	Depths []int
}

// Vote is what a list gives the document at a rank.
func (f Fusion) Vote(list, rank int) float64 {
	if !f.counts(list, rank) {
		return 0
	}
	return f.RRF.Vote(list, rank)
}

func (f Fusion) counts(list, rank int) bool {
	return rank > 0 && (len(f.Depths) == 0 || f.Depths[list] == 0 || rank <= f.Depths[list])
}

// Score returns the expected score of a document with the given places.
func (f Fusion) Score(id string, places []Place) Score {
	score := Score{ID: id, Stray: true}
	for list, place := range places {
		score.Value += f.Vote(list, place.Rank)
		score.Low += f.Vote(list, place.Last)
		score.High += f.Vote(list, place.First)
		score.Stray = score.Stray && !f.counts(list, place.First)
	}
	score.Low -= Float32Slack(score.Low, len(places))
	score.High += Float32Slack(score.High, len(places))
	return score
}

// List pairs fused hits with their expected scores. A document that may get no vote may be left out.
func (f Fusion) List(query string, hits []rank.Hit, ballots Ballots) List {
	scores := make([]Score, 0, len(ballots.IDs))
	for _, id := range ballots.IDs {
		if score := f.Score(id, ballots.Places[id]); !score.Stray {
			scores = append(scores, score)
		}
	}
	list := NewList(query, hits, scores)
	if list.Omitted != nil && list.Omitted.Low == 0 {
		list.Omitted = nil
	}
	return list
}
