package postings

import (
	"encoding/binary"
	"slices"
)

// list is one term's postings. Each is packed as two varints, its count and the gap to the next
// slot. The last one stays open, since its count may still grow.
type list struct {
	packed                  []byte
	first, last, open, size uint32
}

func (l *list) add(slot uint32) {
	switch {
	case l.size == 0:
		l.first = slot
	case l.last == slot:
		l.open++
		return
	default:
		l.packed = binary.AppendUvarint(binary.AppendUvarint(l.packed, uint64(l.open)), uint64(slot-l.last))
	}
	l.last, l.open = slot, 1
	l.size++
}

func (l *list) appendTo(postings []Posting, fieldBits uint) []Posting {
	start := len(postings)
	postings = slices.Grow(postings, int(l.size))[:start+int(l.size)]
	own, packed, slot, fieldMask := postings[start:], l.packed, l.first, uint32(1)<<fieldBits-1
	at := 0
	for i := range own[:len(own)-1] {
		// Nearly every count takes one byte, and a gap one or two, in no order that a branch could predict.
		count, gap := uint32(packed[at]), uint32(packed[at+1])
		if at+2 < len(packed) && count < 0x80 && gap&uint32(packed[at+2]) < 0x80 {
			long := gap >> 7
			gap, at = gap&0x7f|uint32(packed[at+2])<<7&-long, at+2+int(long)
		} else {
			count, at = uvarintAt(packed, at)
			gap, at = uvarintAt(packed, at)
		}
		own[i] = Posting{Doc: slot >> (fieldBits % 32), Field: slot & fieldMask, Count: count}
		slot += gap
	}
	own[len(own)-1] = Posting{Doc: slot >> fieldBits, Field: slot & fieldMask, Count: l.open}
	return postings
}

func uvarintAt(packed []byte, at int) (value uint32, next int) {
	wide, size := binary.Uvarint(packed[at:])
	return uint32(wide), at + size
}
