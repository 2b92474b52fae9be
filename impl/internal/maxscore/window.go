package maxscore

import (
	"encoding/binary"
	"math/bits"

	"github.com/rankspec/rankspec/impl/rank"
)

// window is the scratch space of one search. Between windows, sums and marked are all zero.
type window struct {
	sums       [windowSize]int64
	marked     [windowSize / 64]uint64
	candidates [windowSize]candidate
	// pending are the lists whose impacts are not yet in the candidates' sums.
	pending []*cursor
	best    collector
	hits    []rank.Hit
	sorter  rank.Sorter
	work    Work
}

type candidate struct {
	sum int64
	doc uint32
}

// search scores one window: it finds candidates, and adds the pending lists to them, rarest first,
// dropping each candidate as soon as the remaining lists cannot lift it to the floor.
func (w *window) search(cursors []cursor, number uint32) {
	if !w.markCandidates(cursors, number) {
		w.work.SkippedWindows++
		return
	}
	need := w.best.floor
	for _, c := range w.pending {
		need -= c.bound
	}
	alive := w.gather(number*windowSize, need)
	for i := len(w.pending) - 1; i >= 0 && len(alive) > 0; i-- {
		c := w.pending[i]
		if need += c.bound; c.isDense() {
			alive = w.probe(c, alive, need)
		} else {
			alive = w.walk(c, alive, need)
		}
	}
	w.best.add(alive)
}

// markCandidates marks every document that may reach the floor, and reports whether it read any list.
// It passes over as much of the longest lists as, all added up, stays under the floor.
func (w *window) markCandidates(cursors []cursor, number uint32) (read bool) {
	w.pending = w.pending[:0]
	allowance := w.best.floor - 1
	for i := range cursors {
		switch c := &cursors[i]; {
		case !c.enter(number):
		case c.bound <= allowance:
			allowance -= c.bound
			w.pending = append(w.pending, c)
		case c.isDense():
			level := max(0, allowance/c.unit)
			allowance -= level * c.unit
			w.scan(c, uint64(level))
			w.pending, read = append(w.pending, c), true
		default:
			w.sum(c)
			read = true
		}
	}
	return read
}

// sum marks a sparse block's documents and adds their impacts.
func (w *window) sum(c *cursor) {
	docs := c.docs[c.current.from:c.current.to]
	impacts := c.impacts[c.current.from:][:len(docs)]
	for i, doc := range docs {
		w.sums[doc%windowSize] += c.fixed(impacts[i])
		w.marked[doc%windowSize/64] |= 1 << (doc % 64)
	}
	w.work.Summed += len(docs)
}

func (c *cursor) windowLevels() *[windowSize]uint8 {
	return (*[windowSize]uint8)(c.levels[int(c.current.window)*windowSize:])
}

// scan marks a dense block's documents that are above a level, eight at a time.
func (w *window) scan(c *cursor, level uint64) {
	const (
		eachByte = 0x0101010101010101
		topBits  = 0x80 * eachByte
		// Multiplying by packer lines up the eight top bits in the highest byte.
		packer = 0x0002040810204081
	)
	// Adding lift sets the top bit of just those bytes that are above the level.
	levels, lift := c.windowLevels(), (topLevel-level)*eachByte
	for i := range w.marked {
		group := levels[i*64:][:64]
		above := func(at int) uint64 {
			return (binary.LittleEndian.Uint64(group[at:]) + lift) & topBits * packer >> 56 << at
		}
		w.marked[i] |= above(0) | above(8) | above(16) | above(24) | above(32) | above(40) | above(48) | above(56)
	}
	w.work.Scanned++
}

// gather empties the sums and the marks, and returns the marked documents that have at least need.
func (w *window) gather(base uint32, need int64) []candidate {
	kept := 0
	for occupied := nonZero(&w.marked); occupied != 0; occupied &= occupied - 1 {
		i := bits.TrailingZeros64(occupied)
		for marked := w.marked[i]; marked != 0; marked &= marked - 1 {
			offset := uint32(i*64+bits.TrailingZeros64(marked)) % windowSize
			sum := w.sums[offset]
			w.sums[offset] = 0
			w.candidates[kept] = candidate{sum: sum, doc: base + offset}
			kept += reaches(sum, need)
		}
		w.marked[i] = 0
	}
	return w.candidates[:kept]
}

// nonZero has a bit for each word that is not 0. Most are, in no pattern that a branch could predict.
func nonZero(words *[64]uint64) (set uint64) {
	for _, word := range words {
		set = set>>1 | (word|-word)&(1<<63)
	}
	return set
}

// probe adds a dense list's levels to the candidates, and keeps those that have at least need.
func (w *window) probe(c *cursor, alive []candidate, need int64) []candidate {
	levels, unit, kept := c.windowLevels(), c.unit, 0
	for _, a := range alive {
		a.sum += int64(levels[a.doc%windowSize]) * unit
		alive[kept] = a
		kept += reaches(a.sum, need)
	}
	w.work.Probed += len(alive)
	return alive[:kept]
}

// walk is probe for a sparse list, whose block it lays out in the idle sums.
func (w *window) walk(c *cursor, alive []candidate, need int64) []candidate {
	docs := c.docs[c.current.from:c.current.to]
	impacts := c.impacts[c.current.from:][:len(docs)]
	for i, doc := range docs {
		w.sums[doc%windowSize] = c.fixed(impacts[i])
	}
	kept := 0
	for _, a := range alive {
		a.sum += w.sums[a.doc%windowSize]
		alive[kept] = a
		kept += reaches(a.sum, need)
	}
	for _, doc := range docs {
		w.sums[doc%windowSize] = 0
	}
	w.work.Walked += len(docs)
	return alive[:kept]
}

// reaches is 1 when sum ≥ need and otherwise 0, with no branch to mispredict.
func reaches(sum, need int64) int { return int(uint64(need-1-sum) >> 63) }
