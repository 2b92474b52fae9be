package rank

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
	"unsafe"
)

const scoreBytes = 8

// Ranking is one query's hits, in order and packed: a hit takes nine bytes and its id, and holds
// no pointer for the garbage collector to follow. It never changes.
type Ranking struct {
	// packed has, for each hit, the score's bits, the id's length as a varint, and the id.
	packed string
	count  int
}

// NewRanking packs a copy of hits, put in order.
func NewRanking(hits []Hit) Ranking { return new(Packer).Pack(hits) }

// Packer makes rankings one after another, reusing its working memory. The zero value is ready.
type Packer struct {
	sorter Sorter
}

// Pack is [NewRanking].
func (p *Packer) Pack(hits []Hit) Ranking {
	p.sorter.arrange(hits)
	size := 0
	for i := range hits {
		size += scoreBytes + (bits.Len(uint(len(hits[i].ID))|1)+6)/7 + len(hits[i].ID)
	}
	packed, at := make([]byte, size), 0
	for _, i := range p.Order() {
		hit := &hits[i]
		binary.LittleEndian.PutUint64(packed[at:], math.Float64bits(hit.Score))
		at += scoreBytes
		at += binary.PutUvarint(packed[at:], uint64(len(hit.ID)))
		at += copy(packed[at:], hit.ID)
	}
	return Ranking{packed: unsafe.String(unsafe.SliceData(packed), size), count: len(hits)} //nolint:gosec // Nothing else holds the bytes.
}

// Order returns the indices of the hits last packed, best first. It is valid until the next Pack.
func (p *Packer) Order() []int32 { return p.sorter.order }

func (r Ranking) appendTop(buf []Hit, k int) []Hit {
	k = min(cmp.Or(k, r.count), r.count)
	buf = slices.Grow(buf, k)[:len(buf)+k]
	hits, rest := buf[len(buf)-k:], r.packed
	for i := range hits {
		score := math.Float64frombits(binary.LittleEndian.Uint64([]byte(rest[:scoreBytes])))
		length, width := uint64(rest[scoreBytes]), 1
		if length >= 0x80 {
			length, width = binary.Uvarint([]byte(rest[scoreBytes:]))
		}
		rest = rest[scoreBytes+width:]
		hits[i] = Hit{ID: rest[:length], Score: score}
		rest = rest[length:]
	}
	return buf
}
