package envelope

import (
	"container/heap"
	"slices"

	"github.com/rankspec/rankspec/impl/parallel"
)

// pickQueue is a heap of candidates. A priority is an upper bound until its candidate is solved,
// so a solved one on top is the best of all. Each query's list starts with its best, and the others
// enter only once that one has come to the top.
type pickQueue struct {
	*Comparison
	entries []*candidate
	entered map[int32]bool
	skip    func(query, doc string) bool
	// widths holds, for the entries that have been worked out, their query's width after each level.
	widths map[*candidate][]float64
}

func (c *Comparison) newPickQueue(skip func(query, doc string) bool) *pickQueue {
	if c.candidates == nil {
		c.candidates = make([][]candidate, len(c.pools))
	}
	t := &pickQueue{Comparison: c, entries: make([]*candidate, 0, len(c.pools)), entered: map[int32]bool{}, skip: skip, widths: map[*candidate][]float64{}}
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

// maxBatch caps how many candidates are worked out side by side.
const maxBatch = 512

// popSolved returns the best candidate with its widths, or nil at the end. It works out as many at
// once as are still wanted.
func (t *pickQueue) popSolved(wanted int) (*candidate, []float64) {
	for {
		var batch []*candidate
		for len(t.entries) > 0 && len(batch) < min(wanted, maxBatch) && t.widths[t.best()] == nil {
			c := heap.Pop(t).(*candidate)
			if t.skip == nil || !t.skip(t.pairs[c.query].Query, t.id(int(c.query), int(c.doc))) {
				batch = append(batch, c)
			}
		}
		switch {
		case len(batch) > 0:
			t.solveAll(batch)
		case len(t.entries) == 0:
			return nil, nil
		default:
			best := heap.Pop(t).(*candidate)
			return best, t.widths[best]
		}
	}
}

func (t *pickQueue) solveAll(batch []*candidate) {
	widths := make([][]float64, len(batch))
	parallel.For(len(batch), func(j int) {
		s := scratches.Get().(*scratch)
		defer scratches.Put(s)
		widths[j] = t.solve(batch[j], s)
	})
	for j, c := range batch {
		t.widths[c] = widths[j]
		heap.Push(t, c)
	}
}

// solve brings a candidate's priority down, and returns its widths unless that was only a probe.
func (t *pickQueue) solve(c *candidate, s *scratch) []float64 {
	p, width := &t.pools[c.query], t.envelopes[c.query].Width()
	if !c.solved && !c.probed && len(t.model.gains) >= fineScale {
		c.narrows, c.probed = min(c.narrows, width-t.model.probe(p, int(c.doc), s)), true
		return nil
	}
	widths := t.model.widthsAfter(p, int(c.doc), s)
	if !c.solved {
		c.narrows, c.solved = width-slices.Max(widths), true
	}
	return widths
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
	last := t.entries[len(t.entries)-1]
	t.entries = t.entries[:len(t.entries)-1]
	return last
}
