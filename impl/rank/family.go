package rank

import (
	"math"
)

// MarkedHit is a hit after suppression.
type MarkedHit struct {
	Hit
	// SuppressedBy is the id of the better document of the same family, or empty for a kept hit.
	SuppressedBy string `json:"suppressed_by,omitempty"`
}

// Suppress keeps the best hit of each family in place and moves the others, in order and marked,
// behind all kept ones. A document whose family is "" has no relatives.
//
// Kept hits keep their scores. Moved ones get falling whole numbers below those, so that a run file
// reads back in the same order.
func Suppress(hits []Hit, familyOf func(id string) string) []MarkedHit {
	kept, moved := make([]MarkedHit, 0, len(hits)), []MarkedHit(nil)
	best := map[string]string{}
	for _, hit := range hits {
		family := familyOf(hit.ID)
		if better, seen := best[family]; seen && family != "" {
			moved = append(moved, MarkedHit{Hit: hit, SuppressedBy: better})
		} else {
			best[family], kept = hit.ID, append(kept, MarkedHit{Hit: hit})
		}
	}
	for _, hit := range moved {
		hit.Score = wholeBelow(kept[len(kept)-1].Score)
		kept = append(kept, hit)
	}
	return kept
}

// wholeBelow is ⌊score⌋ − 1, or the next float down where scores are too large to subtract 1 from.
func wholeBelow(score float64) float64 {
	return min(math.Floor(score)-1, math.Nextafter(score, math.Inf(-1)))
}

// Unmarked returns the hits without their marks.
func Unmarked(hits []MarkedHit) []Hit {
	plain := make([]Hit, len(hits))
	for i, hit := range hits {
		plain[i] = hit.Hit
	}
	return plain
}

// Collapse replaces ordered chunks by their parents, each with the score of its best chunk, and
// returns the id of that chunk for each parent. A document whose parent is "" stands for itself.
func Collapse(hits []Hit, parentOf func(id string) string) (parents []Hit, bestChunk map[string]string) {
	bestChunk = map[string]string{}
	for _, hit := range hits {
		parent := parentOf(hit.ID)
		if parent == "" {
			parent = hit.ID
		}
		if _, seen := bestChunk[parent]; !seen {
			bestChunk[parent], parents = hit.ID, append(parents, Hit{ID: parent, Score: hit.Score})
		}
	}
	Sort(parents) // tied parents need not be in the order of their chunks' ids
	return parents, bestChunk
}
