package format

import (
	"cmp"
	"hash/maphash"
	"math/bits"
)

var idSeed = maphash.MakeSeed()

// clearSeen empties an open hash table, which is several times as fast as a map that must be cleared for each query.
func (f *finisher) clearSeen() {
	const ample = 1 << 15 // A sparse table has few collisions, but a large one would miss the cache.
	size := 1 << bits.Len(uint(max(min(8*len(f.hits), ample), 3*len(f.hits)/2)))
	f.seen = append(f.seen[:0], make([]int32, size)...)
}

// remember returns the index of an earlier hit with the id. If there is none, it records that one will stand at index, and returns −1.
// An entry has the index plus one in its low bits. The others are of the hash, and spare most comparisons.
func (f *finisher) remember(id string, index int) int {
	hash, mask := maphash.String(idSeed, id), int32(len(f.seen)-1)
	mark := int32(hash>>32) &^ mask
	for slot := int32(hash) & mask; ; slot = (slot + 1) & mask {
		switch entry := f.seen[slot]; {
		case entry == 0:
			f.seen[slot] = mark | int32(index+1)
			return -1
		case entry&^mask == mark && f.hits[entry&mask-1].ID == id:
			return int(entry&mask - 1)
		}
	}
}

// dropRepeats takes out repeated documents, and self hits if asked to.
func (f *finisher) dropRepeats(query string, o Options) (duplicates []*DuplicateError, selfHits int) {
	f.clearSeen()
	kept := 0
	for i, hit := range f.hits {
		if o.DropSelfHits && hit.ID == query {
			selfHits = 1
			continue
		}
		switch first := f.remember(hit.ID, kept); {
		case first < 0:
			if hit.ID == query {
				selfHits = 1
			}
			if kept < i {
				f.move(kept, i)
			}
			kept++
		case o.Collapse != nil:
			f.mergeChunk(first, i)
		// An error needs only the earliest repeat.
		case len(duplicates) == 0 || o.OnDuplicate != nil || int(max(f.lines[first], f.lines[i])) < duplicates[len(duplicates)-1].Line:
			duplicates = append(duplicates, f.keepEarlier(query, first, i))
		}
	}
	f.hits = f.hits[:kept]
	return duplicates, selfHits
}

// keepEarlier leaves at index kept whichever of two hits came first in the file. Batches arrive in any order.
func (f *finisher) keepEarlier(query string, kept, other int) *DuplicateError {
	first, second := min(f.lines[kept], f.lines[other]), max(f.lines[kept], f.lines[other])
	if f.lines[other] < f.lines[kept] {
		f.move(kept, other)
	}
	return &DuplicateError{Query: query, Doc: f.hits[kept].ID, FirstLine: int(first), Line: int(second)}
}

// mergeChunk gives the hit at index kept the better score and the earlier place of two.
func (f *finisher) mergeChunk(kept, other int) {
	f.hits[kept].Score = max(f.hits[kept].Score, f.hits[other].Score)
	if cmp.Or(cmp.Compare(f.ranks[other], f.ranks[kept]), cmp.Compare(f.lines[other], f.lines[kept])) < 0 {
		f.ranks[kept], f.lines[kept] = f.ranks[other], f.lines[other]
	}
}

func (f *finisher) move(to, from int) {
	f.hits[to], f.ranks[to], f.lines[to] = f.hits[from], f.ranks[from], f.lines[from]
}
