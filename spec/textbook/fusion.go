package textbook

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// RRF scores each document Σ weight / (k + rank) over the lists that hold it, with ranks from 1.
func RRF(lists [][]rank.Hit, k float64, weights []float64) map[string]float64 {
	scores := map[string]float64{}
	for l, list := range lists {
		for id, r := range ranksIn(list) {
			scores[id] += weights[l] / (k + float64(r))
		}
	}
	return scores
}

// CombSUM scores each document Σ weight · score over the lists that hold it.
func CombSUM(lists [][]rank.Hit, weights []float64) map[string]float64 {
	scores := map[string]float64{}
	for l, list := range lists {
		for id, r := range ranksIn(list) {
			scores[id] += weights[l] * list[r-1].Score
		}
	}
	return scores
}

// CombMNZ is CombSUM times the number of lists that hold the document.
func CombMNZ(lists [][]rank.Hit, weights []float64) map[string]float64 {
	sums, scores := CombSUM(lists, weights), map[string]float64{}
	for _, list := range lists {
		for id := range ranksIn(list) {
			scores[id] += sums[id]
		}
	}
	return scores
}

// Interpolation is CombSUM divided by the sum of the weights: a weighted mean of the scores.
func Interpolation(lists [][]rank.Hit, weights []float64) map[string]float64 {
	var total float64
	for _, weight := range weights {
		total += weight
	}
	scores := CombSUM(lists, weights)
	for id := range scores {
		scores[id] /= total
	}
	return scores
}

// Borda has each list hand out n, n-1, …, 1 points to the n documents of all lists, in its order.
// The documents that it lacks share the remaining points equally. No list may repeat a document.
func Borda(lists [][]rank.Hit, weights []float64) map[string]float64 {
	candidates := unionOfLists(lists)
	scores := map[string]float64{}
	for l, list := range lists {
		points := len(candidates)
		for _, hit := range list {
			scores[hit.ID] += weights[l] * float64(points)
			points--
		}
		remaining := 0
		for ; points > 0; points-- {
			remaining += points
		}
		ranks := ranksIn(list)
		for _, id := range candidates {
			if ranks[id] == 0 {
				scores[id] += weights[l] * float64(remaining) / float64(len(candidates)-len(list))
			}
		}
	}
	return scores
}

// MinMax maps each score to (score − min) / (max − min), and to 1 when all are equal.
func MinMax(list []rank.Hit) []rank.Hit {
	low, high := math.Inf(1), math.Inf(-1)
	for _, hit := range list {
		low, high = math.Min(low, hit.Score), math.Max(high, hit.Score)
	}
	scaled := slices.Clone(list)
	for i, hit := range list {
		scaled[i].Score = 1
		if high > low {
			scaled[i].Score = (hit.Score - low) / (high - low)
		}
	}
	return scaled
}

// ZScore maps each score to (score − mean) / standard deviation of the list, and to 0 when all are equal.
func ZScore(list []rank.Hit) []rank.Hit {
	var sum, squares float64
	for _, hit := range list {
		sum += hit.Score
	}
	mean := sum / float64(len(list))
	for _, hit := range list {
		squares += (hit.Score - mean) * (hit.Score - mean)
	}
	scaled := slices.Clone(list)
	for i, hit := range list {
		scaled[i].Score = 0
		if slices.ContainsFunc(list, func(other rank.Hit) bool { return other.Score != hit.Score }) {
			scaled[i].Score = (hit.Score - mean) / math.Sqrt(squares/float64(len(list)))
		}
	}
	return scaled
}

// ranksIn returns each document's first position in a list, from 1.
func ranksIn(list []rank.Hit) map[string]int {
	ranks := map[string]int{}
	for i, hit := range slices.Backward(list) {
		ranks[hit.ID] = i + 1
	}
	return ranks
}

func unionOfLists(lists [][]rank.Hit) []string {
	ids := rank.IDs(slices.Concat(lists...))
	slices.Sort(ids)
	return slices.Compact(ids)
}
