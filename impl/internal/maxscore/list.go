package maxscore

import (
	"math"
	"math/bits"
	"slices"
)

const (
	// windowSize is the number of consecutive documents that are scored together, in the fastest cache.
	windowSize = 4096
	// A list is dense when at least one document in denseShare is on it. A dense list costs
	// a byte for every document, which rarer terms do not repay in the time that it takes to fill and fetch.
	denseShare = 10
	// topLevel is the level of a list's highest impact. Levels leave a byte's top bit free.
	topLevel = 127
	// margin keeps the highest impact from rounding into a level above topLevel.
	margin = 1e-9
)

// List holds one term's impacts: what it adds to the score of each document that has it.
type List struct {
	impacts []float64
	max     float64
	blocks  []block
	// An impact of level n lies between n−1 and n steps. reaching[n] counts those of level n or more.
	step     float64
	reaching [topLevel + 1]uint32

	// A sparse list names the document of each impact.
	docs []uint32
	// A dense list has every document's level, 0 where the term is absent, and a bitmap to find the impact by.
	levels []uint8
	bitmap []word
}

// block is the part of a list that falls in one window.
type block struct {
	window, from, to uint32
	max              float64
}

// word says which of 64 documents are on a list, and how many earlier ones are.
type word struct {
	present uint64
	before  uint32
}

// NewList prepares the positive impacts of ascending documents, out of total, and keeps the impacts.
func NewList(docs []uint32, impacts []float64, total int) *List {
	l := &List{impacts: impacts}
	l.cutBlocks(docs)
	l.step = l.max / topLevel * (1 + margin)
	if total > windowSize && len(docs)*denseShare >= total {
		l.makeDense(docs, total)
	} else {
		l.docs = slices.Clone(docs)
		for _, impact := range impacts {
			l.reaching[l.level(impact)]++
		}
	}
	for level := topLevel; level > 0; level-- {
		l.reaching[level-1] += l.reaching[level]
	}
	return l
}

func (l *List) level(impact float64) uint8 { return uint8(impact/l.step) + 1 }

func (l *List) cutBlocks(docs []uint32) {
	if len(docs) == 0 {
		return
	}
	l.blocks = make([]block, 0, min(len(docs), int(docs[len(docs)-1]/windowSize)+1))
	impacts := l.impacts[:len(docs)]
	for from, to := 0, 0; from < len(docs); from = to {
		// Positive floats are in the order of their bits, whose maximum needs no branch.
		window, best := docs[from]/windowSize, uint64(0)
		for ; to < len(docs) && docs[to]/windowSize == window; to++ {
			best = max(best, math.Float64bits(impacts[to]))
		}
		l.blocks = append(l.blocks, block{window: window, from: uint32(from), to: uint32(to), max: math.Float64frombits(best)})
		l.max = max(l.max, math.Float64frombits(best))
	}
}

func (l *List) makeDense(docs []uint32, total int) {
	levels, bitmap := make([]uint8, windowsFor(total)*windowSize), make([]word, total/64+1)
	for i, impact := range l.impacts[:len(docs)] {
		doc, level := docs[i], l.level(impact)
		l.reaching[level]++
		levels[doc] = level
		bitmap[doc/64].present |= 1 << (doc % 64)
	}
	before := 0
	for i := range bitmap {
		bitmap[i].before = uint32(before)
		before += bits.OnesCount64(bitmap[i].present)
	}
	l.levels, l.bitmap = levels, bitmap
}

func windowsFor(documents int) int { return (documents + windowSize - 1) / windowSize }

func (l *List) isDense() bool { return l.levels != nil }

// Len returns the number of documents on the list.
func (l *List) Len() int { return len(l.impacts) }

// Impact returns a document's impact, or 0 when it is not on the list.
func (l *List) Impact(doc int) float64 {
	if l.isDense() {
		return l.denseImpact(uint32(doc))
	}
	if at, found := slices.BinarySearch(l.docs, uint32(doc)); found {
		return l.impacts[at]
	}
	return 0
}

func (l *List) denseImpact(doc uint32) float64 {
	word := l.bitmap[doc/64]
	if upTo := word.present << (63 - doc%64); int64(upTo) < 0 {
		return l.impacts[int(word.before)+bits.OnesCount64(upTo)-1]
	}
	return 0
}

// reachedBy returns an impact that at least k documents reach, but for rounding, or 0.
func (l *List) reachedBy(k int) float64 {
	level := topLevel
	for level > 1 && int(l.reaching[level]) < k {
		level--
	}
	return float64(level-1) * l.step
}
