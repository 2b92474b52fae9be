package envelope

import (
	"container/heap"
	"slices"
)

// Pick is a document to judge.
type Pick struct {
	Query string `json:"query"`
	Doc   string `json:"doc"`
	// WorstCaseWidth is the largest of Widths.
	WorstCaseWidth float64 `json:"worst_case_width"`
	// Widths holds the width of the mean's envelope after each grade of the scale, were this the next judgment.
	Widths []float64 `json:"widths"`
}

// candidate is an unjudged document that may be picked.
type candidate struct {
	query, doc int32
	// narrows is how much its query's envelope shrinks in the worst case: exactly if solved, else at most.
	narrows float64
	solved  bool
}

// Next returns the n documents that each leave the mean's envelope narrowest under the least helpful
// answer, best first. Ties go to the smallest query id, then document id. The first pick is optimal
// for one step when the envelope is exact. Documents whose grade cannot change Δ are passed over,
// as are those for which skip returns true; skip may be nil.
func (c *Comparison) Next(n int, skip func(query, doc string) bool) []Pick {
	c.picking.Lock()
	defer c.picking.Unlock()
	queue := c.newPickQueue()
	defer queue.close()
	width, queries := c.Mean().Width(), float64(len(c.pools))
	var picks []Pick
	var s scratch
	for len(picks) < n && len(queue.entries) > 0 {
		best := queue.best()
		i, doc := int(best.query), int(best.doc)
		pick := Pick{Query: c.pairs[i].Query, Doc: c.id(i, doc)}
		if skip != nil && skip(pick.Query, pick.Doc) {
			heap.Pop(queue)
			continue
		}
		widths := c.model.widthsAfter(&c.pools[i], doc, &s)
		if !best.solved {
			best.narrows, best.solved = c.envelopes[i].Width()-slices.Max(widths), true
			if heap.Fix(queue, 0); queue.entries[0] != best {
				continue
			}
		}
		heap.Pop(queue)
		for _, lv := range c.model.levels {
			pick.Widths = append(pick.Widths, max(0, denoise(width+(widths[lv]-c.envelopes[i].Width())*c.relativeWeight(i)/queries, width)))
		}
		pick.WorstCaseWidth = slices.Max(pick.Widths)
		picks = append(picks, pick)
	}
	return picks
}

// widthsAfter returns the query's width once a document has each level in turn.
func (m *model) widthsAfter(p *pool, doc int, s *scratch) []float64 {
	widths := make([]float64, len(m.gains))
	for lv := range widths {
		widths[lv] = m.envelope(m.judged(p, doc, level(lv), &s.whatIf), s).Width()
	}
	return widths
}
