package envelope

import (
	"container/heap"

	"github.com/rankspec/rankspec/impl/parallel"
)

// pickQueue is a heap of candidates. A priority is an upper bound until its candidate is solved,
// so a solved one on top is the best of all. Each query's list starts with its best, and the others
// enter only once that one has come to the top.
type pickQueue struct {
	*Comparison
	entries []*candidate
	entered map[int32]bool
}

func (c *Comparison) newPickQueue() *pickQueue {
	if c.candidates == nil {
		c.candidates = make([][]candidate, len(c.pools))
	}
	t := &pickQueue{Comparison: c, entries: make([]*candidate, 0, len(c.pools)), entered: map[int32]bool{}}
	var stale []int
	for i, candidates := range c.candidates {
		if candidates == nil {
			stale = append(stale, i)
		}
	}
	parallel.ForWith(len(stale), func(s *scratch, j int) {
		i := stale[j]
		c.candidates[i] = c.model.candidates(i, &c.pools[i], c.envelopes[i], s)
		t.putBestFirst(c.candidates[i])
	})
	for _, candidates := range c.candidates {
		if len(candidates) > 0 {
			t.entries = append(t.entries, &candidates[0])
		}
	}
	heap.Init(t)
	return t
}

func (t *pickQueue) best() *candidate {
	if query := t.entries[0].query; !t.entered[query] {
		t.entered[query] = true
		for j := range t.candidates[query][1:] {
			heap.Push(t, &t.candidates[query][j+1])
		}
	}
	return t.entries[0]
}

// close puts back in order the lists whose candidates may have been solved.
func (t *pickQueue) close() {
	for query := range t.entered {
		t.putBestFirst(t.candidates[query])
	}
}

func (t *pickQueue) putBestFirst(candidates []candidate) {
	for j := range candidates {
		if t.ahead(&candidates[j], &candidates[0]) {
			candidates[0], candidates[j] = candidates[j], candidates[0]
		}
	}
}

func (t *pickQueue) ahead(x, y *candidate) bool {
	byX, byY := x.narrows*t.relativeWeight(int(x.query)), y.narrows*t.relativeWeight(int(y.query))
	if denoise(byX-byY, byX+byY) != 0 {
		return byX > byY
	}
	if x.query != y.query {
		return t.pairs[x.query].Query < t.pairs[y.query].Query
	}
	return t.id(int(x.query), int(x.doc)) < t.id(int(y.query), int(y.doc))
}

func (t *pickQueue) Len() int           { return len(t.entries) }
func (t *pickQueue) Less(i, j int) bool { return t.ahead(t.entries[i], t.entries[j]) }
func (t *pickQueue) Swap(i, j int)      { t.entries[i], t.entries[j] = t.entries[j], t.entries[i] }
func (t *pickQueue) Push(x any)         { t.entries = append(t.entries, x.(*candidate)) }

func (t *pickQueue) Pop() any {
	t.entries = t.entries[:len(t.entries)-1]
	return nil
}
