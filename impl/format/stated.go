package format

import (
	"cmp"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// statedOrder compares the order by score, given as indices of the hits, with the order that the file
// states: by rank, then by score, then by line. Ranks that are all equal say nothing, and the lines alone decide.
func (f *finisher) statedOrder(order []int32) (stated rank.StatedOrder) {
	ranked := slices.ContainsFunc(f.ranks[:len(order)], func(r int32) bool { return r != f.ranks[0] })
	compare := func(a, b int32) int {
		i, j := order[a], order[b]
		switch {
		case f.ranks[i] != f.ranks[j]:
			return cmp.Compare(f.ranks[i], f.ranks[j])
		case ranked && f.hits[i].Score != f.hits[j].Score:
			return int(a - b)
		}
		return cmp.Or(cmp.Compare(f.lines[i], f.lines[j]), int(i-j))
	}
	positions := f.seen[:len(order)] // The table has done its work, and is large enough.
	for i := range positions {
		positions[i] = int32(i)
	}
	for at := 1; at < len(order) && !stated.Contradicts; at++ {
		if f.ranks[order[positions[at-1]]] < f.ranks[order[at]] || compare(positions[at-1], int32(at)) < 0 {
			continue
		}
		start, end := f.tieAround(order, at)
		slices.SortFunc(positions[start:end], compare)
		// With the tie in stated order, only a contradiction can leave it behind the hits above.
		stated.Contradicts = start > 0 && compare(positions[start-1], positions[start]) > 0
		at = end - 1
	}
	if stated.Contradicts {
		for position, i := range order { // The file's own order is most often the answer, and then quick to sort.
			positions[i] = int32(position)
		}
		slices.SortFunc(positions, compare)
	}
	return rank.NewStatedOrder(positions, stated.Contradicts)
}

// tieAround returns the range of positions whose hits have the same score as the one at position.
func (f *finisher) tieAround(order []int32, position int) (start, end int) {
	score := f.hits[order[position]].Score
	for start = position; start > 0 && f.hits[order[start-1]].Score == score; {
		start--
	}
	for end = position + 1; end < len(order) && f.hits[order[end]].Score == score; {
		end++
	}
	return start, end
}
