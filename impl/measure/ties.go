package measure

import (
	"cmp"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Tied reports whether a judged one of the hits just placed has the same score as another hit.
func (r *Ranking) Tied(hits []rank.Hit) bool {
	return slices.ContainsFunc(r.found, func(hit judgedHit) bool {
		first, last := tieAround(hits, hit.rank)
		return first < last
	})
}

// BreakTies reorders the hits just placed inside each tie, by grade with the unjudged lowest:
// highest first if bestFirst, else last.
func (r *Ranking) BreakTies(hits []rank.Hit, bestFirst bool) {
	for rest := r.found; len(rest) > 0; {
		first, last := tieAround(hits, rest[0].rank)
		tie := rest[:countThrough(rest, last)]
		rest = rest[len(tie):]
		slices.SortFunc(tie, func(a, b judgedHit) int { return cmp.Compare(b.grade, a.grade) })
		if !bestFirst {
			slices.Reverse(tie)
			first = last - len(tie) + 1
		}
		for i := range tie {
			tie[i].rank = first + i
		}
	}
}

// tieAround returns the first and last rank whose score is that of the given rank.
func tieAround(hits []rank.Hit, at int) (first, last int) {
	score := hits[at-1].Score
	first, last = at, at
	for first > 1 && hits[first-2].Score == score {
		first--
	}
	for last < len(hits) && hits[last].Score == score {
		last++
	}
	return first, last
}
