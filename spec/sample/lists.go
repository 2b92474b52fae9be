package sample

import (
	"fmt"
	"strings"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/rank"
)

// Lists makes a list of each string of ids, such as "a b c".
func Lists(texts ...string) (lists [][]rank.Hit) {
	for _, text := range texts {
		lists = append(lists, rank.InOrder(strings.Fields(text)...))
	}
	return lists
}

// DrawLists draws up to five overlapping lists, some empty, with tied and negative scores, and a weight for each.
func DrawLists(t *rapid.T) (lists [][]rank.Hit, weights []float64) {
	for range rapid.IntRange(1, 5).Draw(t, "lists") {
		var hits []rank.Hit
		for _, id := range rapid.SliceOfDistinct(rapid.SampledFrom(strings.Fields("a b c d e f g h")), rapid.ID).Draw(t, "ids") {
			hits = append(hits, rank.Hit{ID: id, Score: float64(rapid.IntRange(-20, 20).Draw(t, "score")) / 7})
		}
		rank.Sort(hits)
		lists, weights = append(lists, hits), append(weights, float64(rapid.IntRange(1, 30).Draw(t, "weight"))/10)
	}
	return lists, weights
}

// DrawLongLists draws two to twelve overlapping lists of 1,000 to 1,500 hits, and a weight for each.
func DrawLongLists(t *rapid.T) (lists [][]rank.Hit, weights []float64) {
	random, ids := DrawRandom(t), IDs(2000)
	for range 2 + random.IntN(11) {
		var hits []rank.Hit
		for _, i := range random.Perm(len(ids))[:1000+random.IntN(501)] {
			hits = append(hits, rank.Hit{ID: ids[i], Score: 100 * random.NormFloat64()})
		}
		rank.Sort(hits)
		lists, weights = append(lists, hits), append(weights, 0.1+20*random.Float64())
	}
	return lists, weights
}

// IDs returns d1, d2 and so on.
func IDs(count int) []string {
	ids := make([]string, count)
	for i := range ids {
		ids[i] = fmt.Sprint("d", i+1)
	}
	return ids
}

// Scores returns the score of each id.
func Scores(hits []rank.Hit) map[string]float64 {
	scores := map[string]float64{}
	for _, hit := range hits {
		scores[hit.ID] = hit.Score
	}
	return scores
}
