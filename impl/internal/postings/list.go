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

func (l *list) appendTo(postings []Posting, fields uint32) []Posting {
	postings, slot := slices.Grow(postings, int(l.size)), l.first
	for packed := l.packed; len(packed) > 0; {
		count, n := binary.Uvarint(packed)
		gap, m := binary.Uvarint(packed[n:])
		postings = append(postings, Posting{Doc: slot / fields, Field: slot % fields, Count: uint32(count)})
		slot, packed = slot+uint32(gap), packed[n+m:]
	}
	return append(postings, Posting{Doc: slot / fields, Field: slot % fields, Count: l.open})
}
