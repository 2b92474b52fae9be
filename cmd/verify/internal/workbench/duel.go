package workbench

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/retrieve"
)

const (
	// The duel shows the hits that the measure reads, within these limits.
	fewestDuelRows, mostDuelRows = 10, 100
	// nearbyQueries is how many queries the menu offers on either side. Typing reaches the others.
	nearbyQueries = 100
	maxTypedQuery = 2000
)

type duelPage struct {
	// Query has no id if it was typed.
	Query          rank.Query
	Menu           []rank.Query
	Previous, Next string
	Lists          [2]list
	// Line is nil for a query that does not count.
	Line *report.NumberLine
}

func (w *Workbench) duel(r request) (p duelPage, err error) {
	if p.Query, err = w.askedQuery(r); err != nil {
		return p, err
	}
	p.browse(r.paired.Queries)
	var hits [2][]retrieve.Hit
	var missing [2][]string
	for side, ranker := range r.rankers() {
		explanation, err := w.rankers.explain(r.Context(), ranker, r.runs[side], p.Query)
		if err != nil {
			return p, err
		}
		hits[side], missing[side] = explanation.Hits, missingTerms(explanation)
	}
	p.Lists = w.sideBySide(r, p.Query, hits, min(max(r.paired.Options.Measure.Cutoff, fewestDuelRows), mostDuelRows))
	p.Lists[0].Missing, p.Lists[1].Missing = missing[0], missing[1]
	if p.Query.ID == "" {
		return p, nil
	}
	if i := placeOf(r.paired.Queries, p.Query.ID); i >= 0 {
		p.Line = &report.NumberLine{Envelope: r.paired.Envelope.Queries()[i], Compact: true}
		r.score(&p.Lists, i, r.paired.Pairs[i].Judgments)
	}
	return p, w.markJudgments(&p.Lists, p.Query.ID, r.qrels[p.Query.ID], nil)
}

// askedQuery finds the query that was linked to, typed or chosen. Typing a query's id or text
// chooses that query. The menu's choice lapses when the rail leaves it out.
func (w *Workbench) askedQuery(r request) (rank.Query, error) {
	id, text := r.FormValue("query"), strings.TrimSpace(r.FormValue("text"))
	if r.Form.Has("show") || id+text == "" {
		return r.paired.Queries[max(0, placeOf(r.paired.Queries, r.FormValue("menu")))], nil
	}
	for _, known := range [][]rank.Query{r.paired.Queries, w.catalog.queries} {
		if at := slices.IndexFunc(known, func(q rank.Query) bool { return q.ID == cmp.Or(id, text) || id == "" && q.Text == text }); at >= 0 {
			return known[at], nil
		}
	}
	switch asked := cmp.Or(id, text); {
	case r.runs[0].Len(asked)+r.runs[1].Len(asked)+len(r.qrels[asked]) > 0:
		return rank.Query{ID: asked}, nil
	case id != "":
		return rank.Query{}, badRequestf("there is no query %q", id)
	case len(text) > maxTypedQuery:
		return rank.Query{}, badRequestf("a typed query can take up to %d bytes", maxTypedQuery)
	}
	return rank.Query{Text: text}, nil
}

func (p *duelPage) browse(queries []rank.Query) {
	at := placeOf(queries, p.Query.ID)
	for _, query := range queries[max(0, at-nearbyQueries):min(len(queries), at+nearbyQueries+1)] {
		query.Text = excerpt(query.Text)
		p.Menu = append(p.Menu, query)
	}
	if at > 0 {
		p.Previous = queries[at-1].ID
	}
	if at+1 < len(queries) {
		p.Next = queries[at+1].ID
	}
}
