package postings

import (
	"slices"
	"testing"
)

func TestAListKeepsCountsAndGapsOfEveryWidth(t *testing.T) {
	var l list
	var want []Posting
	slot := uint32(0)
	for _, count := range []uint32{1, 127, 128, 20_000, 1} {
		for _, gap := range []uint32{1, 127, 128, 16_383, 16_384, 1 << 21, 2} {
			slot += gap
			for range count {
				l.add(slot)
			}
			want = append(want, Posting{Doc: slot / 4, Field: slot % 4, Count: count})
			if got := l.appendTo(nil, 2); !slices.Equal(got, want) {
				t.Fatalf("got %v, want %v", got, want)
			}
		}
	}
}
