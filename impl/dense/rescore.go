package dense

import (
	"math"
	"slices"

	"github.com/tphakala/simd/f64"

	"github.com/rankspec/rankspec/impl/rank"
)

// settle scores exactly the candidates that are still in the running, and leaves each list its best k.
// The likeliest go first, as their exact scores rule out more of the others than their bounds did.
func (x *Index) settle(lists []shortlist) {
	var sorter rank.Sorter
	var hits []rank.Hit
	most := 0
	for i := range lists {
		most += len(lists[i].pending)
	}
	rows, starts := make([]uint32, 0, most), make([]int, len(lists)+1)
	for _, likeliest := range []bool{true, false} {
		rows = rows[:0]
		for i := range lists {
			if likeliest {
				rows = lists[i].takeLikeliest(rows)
			} else {
				rows = lists[i].takeRest(rows)
			}
			starts[i+1] = len(rows)
		}
		var cosines []float64
		if len(rows) >= sharedRows*len(x.docs) {
			cosines = x.cosinesByDocument(lists, rows, starts, !likeliest)
		} else {
			cosines = x.cosinesByQuery(lists, rows, starts)
		}
		for i := range lists {
			hits = hits[:0]
			for at := starts[i]; at < starts[i+1]; at++ {
				if cosines[at] >= lists[i].floor {
					hits = append(hits, rank.Hit{ID: x.ids[rows[at]], Score: cosines[at]})
				}
			}
			lists[i].keep(sorter.Best(hits, lists[i].k))
		}
	}
}

// sharedRows is the number of queries for each document from which it pays to go document by document.
const sharedRows = 3

// cosinesByQuery returns exactly what [Cosine] gives each row with its query, or −∞ if that is below the list's
// floor. List i's rows begin at starts[i].
func (x *Index) cosinesByQuery(lists []shortlist, rows []uint32, starts []int) []float64 {
	cosines := make([]float64, len(rows))
	var docs operands
	for i := range lists {
		for at := starts[i]; at < starts[i+1]; at++ {
			docs.add(x.docs[rows[at]], lists[i].floor, at)
		}
		// Screening also brings the documents into the cache faster than exact sums can.
		docs.screen(lists[i].query, cosines)
		docs.flush(lists[i].query, cosines)
	}
	return cosines
}

// cosinesByDocument is cosinesByQuery, but fetches each document once for all the queries that want it.
func (x *Index) cosinesByDocument(lists []shortlist, rows []uint32, starts []int, screen bool) []float64 {
	next := make([]int, len(x.docs)+1)
	for _, row := range rows {
		next[row+1]++
	}
	for row := range x.docs {
		next[row+1] += next[row]
	}
	type request struct{ list, at uint32 }
	requests := make([]request, len(rows))
	for i := range lists {
		for at := starts[i]; at < starts[i+1]; at++ {
			requests[next[rows[at]]] = request{uint32(i), uint32(at)}
			next[rows[at]]++
		}
	}
	cosines := make([]float64, len(rows))
	var queries operands
	from := 0
	for row, doc := range x.docs {
		for _, r := range requests[from:next[row]] {
			queries.add(lists[r.list].query, lists[r.list].floor, int(r.at))
		}
		if screen {
			queries.screen(doc, cosines)
		}
		queries.flush(doc, cosines)
		from = next[row]
	}
	return cosines
}

// operands are vectors that await their cosines with one other vector.
type operands struct {
	values [][]float64
	wanted []operand
	dots   []float64
}

type operand struct {
	length, floor float64
	at            int
}

func (o *operands) add(vector normed, floor float64, at int) {
	o.values, o.wanted = append(o.values, vector.values), append(o.wanted, operand{vector.length, floor, at})
}

// screen drops the operands that are clearly below their floors, by a SIMD dot product. That is several
// times as fast as an exact one, but cannot give a score, since its last bits depend on the processor.
func (o *operands) screen(shared normed, cosines []float64) {
	o.dots = slices.Grow(o.dots[:0], len(o.values))[:len(o.values)]
	f64.DotProductBatch(o.dots, o.values, shared.values)
	kept := 0
	for i, w := range o.wanted {
		cosines[w.at] = math.Inf(-1)
		o.values[kept], o.wanted[kept] = o.values[i], w
		kept += oneIf(cosine(o.dots[i], shared.length, w.length) >= w.floor-roundingSlack)
	}
	o.values, o.wanted = o.values[:kept], o.wanted[:kept]
}

// flush writes each operand's cosine to its place.
func (o *operands) flush(shared normed, cosines []float64) {
	for first := 0; first < len(o.values); first += 4 {
		last := min(first+4, len(o.values)) - 1
		dots := fourDots(shared.values, o.values[first], o.values[min(first+1, last)], o.values[min(first+2, last)], o.values[last])
		for i, w := range o.wanted[first : last+1] {
			cosines[w.at] = cosine(dots[i], shared.length, w.length)
		}
	}
	o.values, o.wanted = o.values[:0], o.wanted[:0]
}
