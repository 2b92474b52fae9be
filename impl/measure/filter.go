package measure

import (
	"encoding/binary"
	"math/bits"
)

// judgedFilter rules out most unjudged ids by their last bytes, which costs far less than a map lookup.
// In a deep run nearly every hit is unjudged.
type judgedFilter struct {
	words []uint64
	shift uint
}

// reset empties the filter, with room for so many ids to set about one bit in a hundred.
func (f *judgedFilter) reset(ids int) {
	width := bits.Len(uint(ids))
	f.words, f.shift = append(f.words[:0], make([]uint64, 1<<width)...), uint(64-6-width)
}

func (f *judgedFilter) add(id string) {
	slot := hashEnd(id) >> f.shift
	f.words[slot/64] |= 1 << (slot % 64)
}

func (f *judgedFilter) mayHold(id string) bool {
	slot := hashEnd(id) >> f.shift
	return f.words[slot/64]&(1<<(slot%64)) != 0
}

func hashEnd(id string) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15
	if len(id) < 4 {
		return 0 // Such ids are too few to make a deep run.
	}
	return uint64(binary.LittleEndian.Uint32([]byte(id[len(id)-4:]))) * goldenRatio
}
