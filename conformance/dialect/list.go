package dialect

import (
	"cmp"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/rank"
)

// Search returns every document that the dialect returns for a query, highest score first.
// It visits the whole corpus: on a large one, use [Dialect.List].
func (d Dialect) Search(c *Corpus, query string) []rank.Hit {
	s := d.bind(c, c.parse(query))
	weights, row := s.weigh(nil), make([]float64, len(s.terms))
	var hits []rank.Hit
	for doc, id := range c.index.IDs() {
		frequencies(row, s.terms, doc)
		if o := s.score(weights, doc, row); s.returns(o) {
			hits = append(hits, rank.Hit{ID: id, Score: s.expect(id, o).Value})
		}
	}
	rank.Sort(hits)
	return hits
}

// List pairs a ranker's hits for a query, best first, with what the dialect expects. Where the list
// reaches depth, an omitted document is named only if it beats a listed one.
func (d Dialect) List(c *Corpus, query rank.Query, hits []rank.Hit, depth int) agree.List {
	if d.Factor < 0 {
		hits = slices.SortedStableFunc(slices.Values(hits), func(a, b rank.Hit) int { return cmp.Compare(a.Score, b.Score) })
	}
	counts := c.Count(query.Text, rank.IDs(hits))
	list := agree.List{Query: query.ID, Hits: hits, LowerIsBetter: d.Factor < 0}
	list.Want = d.AppendScores(make([]agree.Score, 0, len(hits)), counts)
	bar := math.Inf(-1)
	if len(hits) >= depth {
		bar = math.Inf(1)
		for _, want := range list.Want {
			bar = min(bar, want.Value/d.Factor)
		}
	}
	s := d.bind(c, counts.terms)
	list.Omitted = s.bestOmitted(counts.docs, bar)
	return list
}
