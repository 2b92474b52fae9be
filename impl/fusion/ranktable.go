package fusion

import (
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// rankTable is the union of some lists, with each document's rank in each. Its memory can be used again.
type rankTable struct {
	lists  [][]rank.Hit
	hits   []rank.Hit
	ranks  []int // a row of len(lists) for each hit
	rows   map[string]int
	room   int // the documents that rows was made for
	sorter rank.Sorter
}

// fuse leaves the scored documents in t.hits, in no order.
func (t *rankTable) fuse(method Method, lists [][]rank.Hit) {
	t.count(lists)
	method.score(t)
}

// top returns the best k of t.hits, or all when k is 0.
func (t *rankTable) top(k int) []rank.Hit { return t.sorter.Best(t.hits, k) }

func (t *rankTable) count(lists [][]rank.Hit) {
	t.reset(lists)
	for list, hits := range lists {
		for i, hit := range hits {
			row, seen := t.rows[hit.ID]
			if !seen {
				row = len(t.hits)
				t.rows[hit.ID] = row
				t.hits = append(t.hits, hit)
				t.ranks = append(t.ranks, make([]int, len(lists))...)
			}
			if ranks := t.row(row); ranks[list] == 0 {
				ranks[list] = i + 1
			}
		}
	}
}

func (t *rankTable) reset(lists [][]rank.Hit) {
	total := 0
	for _, hits := range lists {
		total += len(hits)
	}
	// Clearing a map costs by its size, so one huge query must not tax the small ones after it.
	if total > t.room || total < t.room/8 {
		t.rows, t.room = make(map[string]int, total), total
	}
	clear(t.rows)
	t.lists, t.hits, t.ranks = lists, slices.Grow(t.hits[:0], total), t.ranks[:0]
}

func (t *rankTable) row(i int) []int { return t.ranks[i*len(t.lists) : (i+1)*len(t.lists)] }

// sum scores each document with the sum of its votes, one from each list; rank 0 is absence.
func (t *rankTable) sum(vote func(list, rank int) float64) {
	votes := make([]float64, len(t.lists))
	for i := range t.hits {
		for list, rank := range t.row(i) {
			votes[list] = vote(list, rank)
		}
		t.hits[i].Score = sumInAnyOrder(votes)
	}
}

// sumInAnyOrder adds the terms from the smallest up, since floating-point addition is not associative.
func sumInAnyOrder(terms []float64) (sum float64) {
	if len(terms) > 2 {
		slices.Sort(terms)
	}
	for _, term := range terms {
		sum += term
	}
	return sum
}
