package runcheck

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// examplesShown is how many cases a finding names.
const examplesShown = 5

// tally counts the cases that fail a check, and keeps the first few.
type tally struct {
	count    int
	examples []string
}

func (t *tally) add(example string) {
	if t.count++; len(t.examples) < examplesShown {
		t.examples = append(t.examples, example)
	}
}

func (t *tally) merge(other tally) {
	t.count += other.count
	t.examples = append(t.examples, other.examples[:min(len(other.examples), examplesShown-len(t.examples))]...)
}

func (t *tally) String() string {
	text := strings.Join(t.examples, ", ")
	if more := t.count - len(t.examples); more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

func (c *checker) record(id string, failures tally, passed, failed, remedy string) {
	if failures.count == 0 {
		c.pass(Form, id, passed)
		return
	}
	c.fail(Form, Finding{ID: id, Message: failed + ": " + failures.String(), Details: []string{remedy}, Count: failures.count})
}

// checkForm checks that the run is well formed. Lists, unless nil, say which queries have matches.
func (c *checker) checkForm(lists []agree.List) {
	known := map[string]bool{}
	for _, query := range slices.Concat(c.collection.Queries, c.Queries) {
		known[query.ID] = true
	}
	var unknown tally
	for _, query := range c.run.Queries() {
		if !known[query] {
			unknown.add(query)
		}
	}
	c.record(KnownQueries, unknown, "every query is one of the collection's", "unknown queries",
		fmt.Sprintf("The collection's query ids are like %q. Was the run made on another collection?", c.Queries[0].ID))
	c.checkHits()
	c.checkCoverage(lists)
}

// hitFaults are the faults that a single hit can have.
type hitFaults struct{ unknown, repeated, notFinite tally }

func (c *checker) checkHits() {
	type scratch struct {
		hits []rank.Hit
		seen map[string]bool
	}
	queries := c.run.Queries()
	faults := make([]hitFaults, len(queries))
	parallel.ForWith(len(queries), func(s *scratch, i int) {
		if s.seen == nil {
			s.seen = map[string]bool{}
		}
		clear(s.seen)
		s.hits = c.run.AppendTop(s.hits[:0], queries[i], 0)
		faults[i] = c.faultsOf(queries[i], s.hits, s.seen)
	})
	var all hitFaults
	for _, d := range c.Duplicates {
		all.repeated.add(fmt.Sprintf("%s (query %s, lines %d and %d)", d.Doc, d.Query, d.FirstLine, d.Line))
	}
	for _, f := range faults {
		all.unknown.merge(f.unknown)
		all.repeated.merge(f.repeated)
		all.notFinite.merge(f.notFinite)
	}
	remedy := "The collection has no documents."
	if docs := c.collection.Documents; len(docs) > 0 {
		remedy = fmt.Sprintf("The collection's document ids are like %q. Write those, and not the engine's own numbers.", docs[0].ID)
	}
	c.record(KnownDocuments, all.unknown, "every document is one of the collection's", "unknown documents", remedy)
	c.record(NoDuplicates, all.repeated, "no document is listed twice for a query", "documents listed twice",
		"List each document once. Chunks of one document must be merged before the run is written.")
	c.record(FiniteScores, all.notFinite, "every score is a finite number", "scores that are NaN or infinite",
		"Look for a division by zero: an empty document, an empty field or a zero vector.")
}

func (c *checker) faultsOf(query string, hits []rank.Hit, seen map[string]bool) (faults hitFaults) {
	for _, hit := range hits {
		where := func() string { return hit.ID + " (query " + query + ")" }
		if !c.corpus.Has(hit.ID) {
			faults.unknown.add(where())
		}
		if seen[hit.ID] {
			faults.repeated.add(where())
		}
		if seen[hit.ID] = true; math.IsNaN(hit.Score) || math.IsInf(hit.Score, 0) {
			faults.notFinite.add(where())
		}
	}
	return faults
}

func (c *checker) checkCoverage(lists []agree.List) {
	var missing tally
	answered := 0
	var answeredSplits, missingSplits []string
	for i, answer := range c.answers {
		switch query := answer.Query; {
		case len(answer.Hits) > 0:
			answered++
			answeredSplits = append(answeredSplits, query.Splits...)
		case lists != nil && lists[i].Omitted != nil, lists == nil && c.corpus.Matches(query.Text):
			missing.add(query.ID)
			missingSplits = append(missingSplits, query.Splits...)
		}
	}
	remedy := "Each has documents that match it. An engine that demands every term of a query needs OR, or --set match=all."
	if splits := slices.Compact(slices.Sorted(slices.Values(answeredSplits))); len(splits) == 1 && !slices.Contains(missingSplits, splits[0]) {
		remedy = "The run answers one split. To check that alone, add --split " + splits[0] + "."
	}
	passed := fmt.Sprintf("%d of %d queries answered", answered, len(c.answers))
	if answered < len(c.answers) {
		passed += "; the rest match nothing"
	}
	c.record(AllQueries, missing, passed, "queries with no answer", remedy)
}
