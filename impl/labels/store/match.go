package store

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// CheckCollection returns an [ErrMismatch] unless something shows that the stored judgments are
// about the given collection: the same corpus, a query with the same id and text, or else the
// documents that its runs and judgments have for each query, which docsOf returns.
func (c *Contents) CheckCollection(given Header, docsOf func(query string) map[string]bool) error {
	if _, err := c.Merge(given); err != nil {
		return err
	}
	if len(c.history) == 0 || c.Corpus != "" && c.Corpus == given.Corpus || c.sharesText(given.Queries) {
		return nil
	}
	if o := c.overlap(docsOf); !o.isConvincing() {
		return c.mismatch("these runs and judgments hold %d of its documents for their queries, and chance would give %.0f", o.found, o.byChance)
	}
	return nil
}

func (h Header) sharesText(queries []rank.Query) bool {
	texts := make(map[string]string, len(h.Queries))
	for _, query := range h.Queries {
		texts[query.ID] = query.Text
	}
	return slices.ContainsFunc(queries, func(q rank.Query) bool { return q.Text != "" && q.Text == texts[q.ID] })
}

// overlap counts the stored items of the queries that both sides have.
type overlap struct {
	stored, found int
	// byChance is how many would be found if each query were given another query's documents.
	byChance float64
}

// sampledQueries is plenty for the test, and keeps it quick on a large store.
const sampledQueries = 500

func (c *Contents) overlap(docsOf func(query string) map[string]bool) (o overlap) {
	given, queriesWith, seen := map[string]map[string]bool{}, map[string]int{}, map[string]bool{}
	for _, r := range c.history {
		if seen[r.Query] || len(given) == sampledQueries {
			continue
		}
		seen[r.Query] = true
		if docs := docsOf(r.Query); len(docs) > 0 {
			given[r.Query] = docs
		}
		for doc := range given[r.Query] {
			queriesWith[doc]++
		}
	}
	for query, docs := range given {
		for doc := range c.items[query] {
			others := queriesWith[doc]
			if o.stored++; docs[doc] {
				o.found, others = o.found+1, others-1
			}
			o.byChance += float64(others) / float64(max(len(given)-1, 1))
		}
	}
	return o
}

// isConvincing needs more than a few ids in common, because many collections number their queries
// and their documents from 1.
func (o overlap) isConvincing() bool {
	const tooFewToTest, deviations = 20, 4
	if o.found == 0 {
		return false
	}
	share := float64(o.found) / float64(o.stored)
	spread := math.Sqrt(o.byChance * (1 - o.byChance/float64(o.stored)))
	return share >= 0.9 || o.stored < tooFewToTest && share >= 0.25 || float64(o.found) > o.byChance+deviations*spread+2
}
