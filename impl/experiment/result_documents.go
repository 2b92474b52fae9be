package experiment

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

const (
	shownHits  = 10
	titleWidth = 70
)

// title names a document for people: by its title or else its first words, where there is a corpus.
func (x *Experiment) title(id string) string {
	doc := x.Document(id)
	return report.Excerpt(cmp.Or(doc.Title, doc.Text), titleWidth)
}

// withTitles adds a column of titles to a table whose columns start with a query and a document.
func (x *Experiment) withTitles(table report.Table) report.Table {
	if table.Keys = 2; !slices.ContainsFunc(table.Rows, func(row []string) bool { return x.title(row[1]) != "" }) {
		return table
	}
	table.Header = append(table.Header, "title")
	for i, row := range table.Rows {
		table.Rows[i] = append(row, x.title(row[1]))
	}
	return table
}

func (x *Experiment) documentTable(questions []audit.Question) report.Table {
	table := report.Table{Header: []string{"query", "document"}}
	for _, q := range questions {
		table.Rows = append(table.Rows, []string{q.Query, q.Doc})
	}
	return x.withTitles(table)
}

// addQueries charts each query's provisional change, and shows both lists for the worst.
func (r *Result) addQueries(out *report.Report) {
	p, heading := r.comparison.merged, "Provisional gains and losses"
	if r.Model != nil {
		heading += ", with model labels"
	}
	chart := make(report.QueryChart, len(p.Queries))
	for i, difference := range p.Differences() {
		chart[i] = report.QueryChange{Query: cmp.Or(p.Queries[i].Text, p.Queries[i].ID), Difference: difference}
	}
	out.Add(report.Heading(heading), chart)
	for _, loss := range p.Regressions(shownRegressions) {
		query := p.Queries[loss.Members[0]]
		out.Add(report.SideBySide{
			Caption: fmt.Sprintf("%s: %s", cmp.Or(query.Text, query.ID), report.Difference(loss.A-loss.B)),
			A:       r.ranking(r.comparison.a, query.ID), B: r.ranking(r.comparison.b, query.ID),
		})
	}
}

func (r *Result) ranking(run *rank.Run, query string) report.Ranking {
	m, ranking := r.comparison.measure, report.Ranking{Name: run.Name}
	for _, hit := range run.Top(query, min(cmp.Or(m.Cutoff, shownHits), shownHits)) {
		doc := report.RankedDoc{ID: hit.ID, Title: r.x.title(hit.ID)}
		if grade, graded := r.x.merged()[query][hit.ID]; graded {
			_, byPerson := r.x.labels.People[query][hit.ID]
			doc.Grade, doc.Relevant, doc.ByModel = &grade, m.Gain(grade) > 0, !byPerson
		}
		ranking.Docs = append(ranking.Docs, doc)
	}
	return ranking
}
