package envelope

import "slices"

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
	// probed says that a few levels have been tried, which on a fine scale comes before trying all.
	probed bool
}

// Next returns the n documents that each leave the mean's envelope narrowest under the least helpful
// answer, best first. Ties go to the smallest query id, then document id. The first pick is optimal
// for one step when the envelope is exact. Documents whose grade cannot change Δ are passed over,
// as are those for which skip returns true; skip may be nil.
func (c *Comparison) Next(n int, skip func(query, doc string) bool) []Pick {
	c.picking.Lock()
	defer c.picking.Unlock()
	queue := c.newPickQueue(skip)
	defer queue.close()
	width, queries := c.Mean().Width(), float64(len(c.pools))
	var picks []Pick
	for len(picks) < n {
		best, widths := queue.popSolved(n - len(picks))
		if best == nil {
			break
		}
		i := int(best.query)
		pick := Pick{Query: c.pairs[i].Query, Doc: c.id(i, int(best.doc)), Widths: make([]float64, 0, len(c.model.levels))}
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
		widths[lv] = m.widthAfter(p, doc, level(lv), s)
	}
	return widths
}

func (m *model) widthAfter(p *pool, doc int, lv level, s *scratch) float64 {
	p = m.judged(p, doc, lv, &s.whatIf)
	return max(0, m.outer(m.end(p, sideA, noLimit, s))+m.outer(m.end(p, sideB, noLimit, s)))
}

// fineScale is the number of levels from which a probe saves work.
const fineScale = 16

// probe returns the widest that the query stays after a few of the levels.
func (m *model) probe(p *pool, doc int, s *scratch) (widest float64) {
	for _, lv := range [...]level{0, 1, m.top() / 2, m.top()} {
		widest = max(widest, m.widthAfter(p, doc, lv, s))
	}
	return widest
}
