package measure

// judgedFilter rules out most unjudged ids by their last bytes, which costs far less than a map lookup.
// In a deep run nearly every hit is unjudged.
type judgedFilter [8]uint64

func (s *judgedFilter) add(id string) {
	slot := slotOf(id)
	s[slot/64] |= 1 << (slot % 64)
}

func (s *judgedFilter) mayHold(id string) bool {
	slot := slotOf(id)
	return s[slot/64]&(1<<(slot%64)) != 0
}

func slotOf(id string) uint {
	var slot uint
	for _, c := range []byte(id[max(0, len(id)-3):]) {
		slot = 11*slot + uint(c)
	}
	return slot % 512
}
