package experiment

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

const shownFlipDocs = 10

// addComparison is the report of two runs with no gate.
func (r *Result) addComparison(out *report.Report) {
	out.Add(r.runTable("A", "B"))
	out.Add(report.Heading("What the judgments prove"), report.NumberLine{Envelope: r.Envelope}, r.findings())
	r.addAgreement(out)
	r.addEvidence(out)
	rest := &report.Report{}
	r.addQueries(rest)
	out.Add(report.Detail{Title: "Queries", Blocks: rest.Blocks})
}

func (r *Result) runTable(roleA, roleB string) report.Table {
	table := report.Table{Header: []string{"", "run", r.Measure, "judged"}, Keys: 2}
	row := func(role string, run RunSummary) []string {
		return []string{role, run.Run, report.Score(run.Mean), report.Share(run.Judged)}
	}
	table.Rows = [][]string{row(roleA, r.A), row(roleB, r.B)}
	if r.Model != nil {
		table.Header = append(table.Header, "with model labels")
		table.Rows[0], table.Rows[1] = append(table.Rows[0], report.Score(r.Model.A)), append(table.Rows[1], report.Score(r.Model.B))
	}
	table.Rows = table.Rows[:len(r.x.runs)]
	return table
}

func (r *Result) findings() report.List {
	findings := report.List{fmt.Sprintf("Verdict: %s. A − B is %s, %s.", r.Verdict, r.span(), r.whatever())}
	if !r.Exact {
		findings = append(findings, "That range is not exact: it contains the envelope, which is too costly to find.")
	}
	findings = append(findings,
		fmt.Sprintf("Provisionally, that is if unjudged documents are irrelevant, A wins %s, ties %d and loses %d.", report.Quantity(r.Won, "query"), r.Tied, r.Lost), r.lead())
	if r.Pool != envelope.OpenPool {
		holds := "does not hold"
		if r.Verdict == envelope.Unresolved {
			holds = "is no clearer"
		} else if r.OpenPool.Verdict == r.Verdict {
			holds = "also holds"
		}
		findings = append(findings, fmt.Sprintf("The verdict %s on the open pool, which allows for unretrieved documents: %s.", holds, r.OpenPool.span()))
	}
	if m := r.Model; m != nil {
		findings = append(findings, fmt.Sprintf("If the model labels of %s are right, which is no proof, A − B is %s: %s.%s",
			report.Names(m.Models), m.span(), m.Verdict, wrongLabelsText(m.WrongLabels)))
	}
	return findings
}

func (r *Result) whatever() string {
	switch {
	case r.Pool == envelope.OpenPool:
		return "whatever is judged later"
	case r.Unjudged == 0:
		return "with the whole pool judged"
	}
	return "for every grading of " + report.Quantity(r.Unjudged, "unjudged document")
}

func (r *Result) lead() string {
	if r.Flip != nil && *r.Flip == 0 {
		return "Neither run leads."
	}
	leader := "A"
	if r.Provisional < 0 {
		leader = "B"
	}
	lead := fmt.Sprintf("%s leads by %s; ", leader, report.Difference(math.Abs(r.Provisional))[1:])
	pool := report.Quantity(r.Unjudged, "unjudged document")
	if r.Pool == envelope.OpenPool {
		pool = "the unjudged documents, retrieved or not,"
	}
	switch {
	case r.Flip == nil:
		return lead + "no unjudged document of the pool can erase that."
	case r.FlipExact:
		return fmt.Sprintf("%s%d of %s could erase that.", lead, *r.Flip, pool)
	}
	return fmt.Sprintf("%sit takes %s of %s to erase that (a proven range, not the exact number).", lead, r.flipText(), pool)
}

func (r *Result) addAgreement(out *report.Report) {
	if r.Model == nil || r.Model.Agreement == nil {
		return
	}
	a, kappa := r.Model.Agreement, "undefined"
	if a.Kappa != nil {
		kappa = fmt.Sprintf("%.3f", *a.Kappa)
	}
	table := report.Table{Header: []string{"people's grade"}, Keys: 1}
	for i, grade := range a.Grades {
		table.Header = append(table.Header, "model "+report.Grade(grade))
		row := []string{report.Grade(grade)}
		for _, count := range a.Confusion[i] {
			row = append(row, strconv.Itoa(count))
		}
		table.Rows = append(table.Rows, row)
	}
	out.Add(report.Heading(fmt.Sprintf("Model against people, on %s: kappa %s", report.Quantity(a.Documents, "document"), kappa)), table)
}

// addEvidence adds the tables behind a verdict.
func (r *Result) addEvidence(out *report.Report) {
	r.addFlipDocs(out)
	out.Add(report.Heading("Tests (about the sample of queries, not the missing judgments)"), r.testLines())
	addGroups(out, "By split", "split", r.Splits)
	addGroups(out, "By intent family", "intent", r.Intents)
	r.addRegressions(out)
	r.addWitnesses(out)
}

func (r *Result) addFlipDocs(out *report.Report) {
	docs := r.FlipDocs
	if len(docs) == 0 {
		return
	}
	if r.PerQuery == nil {
		docs = docs[:min(len(docs), shownFlipDocs)]
	}
	table := report.Table{Header: []string{"query", "document", "grade"}}
	for _, label := range docs {
		table.Rows = append(table.Rows, []string{label.Query, label.Doc, report.Grade(label.Grade)})
	}
	if out.Add(report.Heading("Judgments that would erase the lead"), r.x.withTitles(table)); len(docs) < len(r.FlipDocs) {
		out.Addf("And %d more, which -q lists.", len(r.FlipDocs)-len(docs))
	}
}

func (r *Result) testLines() report.List {
	if r.Queries == 1 {
		return report.List{"One query allows no test."}
	}
	t := r.Tests
	tests := report.List{fmt.Sprintf("Paired t-test: p %s. Randomisation test: p %s (seed %d). Both are on the provisional scores.",
		report.PValue(t.TTest), report.PValue(t.Randomisation), t.Seed)}
	if t.Interval == nil {
		return append(tests, "A few queries hold so much of the weight that the confidence interval has no bounds.")
	}
	return append(tests, fmt.Sprintf("%s confidence interval: %s to %s.", report.Share(t.Interval.Confidence), report.Difference(t.Interval.Low), report.Difference(t.Interval.High)))
}

func addGroups(out *report.Report, heading, noun string, groups []Group) {
	if len(groups) == 0 {
		return
	}
	table := report.Table{Header: slices.Concat([]string{noun, "queries", "A", "B"}, rangeHeader), Keys: 1}
	for _, g := range groups {
		table.Rows = append(table.Rows, append([]string{g.Name, strconv.Itoa(g.Queries), report.Score(g.A), report.Score(g.B)}, g.cells()...))
	}
	out.Add(report.Heading(heading), table)
}

func (r *Result) addRegressions(out *report.Report) {
	if len(r.Regressions) == 0 {
		return
	}
	table, queries := report.Table{Header: slices.Concat([]string{"query", "A", "B"}, rangeHeader), Keys: 1}, r.comparison.queries
	withText := slices.ContainsFunc(queries, func(query rank.Query) bool { return query.Text != "" && query.Text != query.ID })
	if withText {
		table.Header = append(table.Header, "text")
	}
	for _, g := range r.Regressions {
		row := append([]string{g.Name, report.Score(g.A), report.Score(g.B)}, g.cells()...)
		if withText {
			row = append(row, queries[slices.IndexFunc(queries, func(query rank.Query) bool { return query.ID == g.Name })].Text)
		}
		table.Rows = append(table.Rows, row)
	}
	out.Add(report.Heading("Worst regressions of A"), table)
}

func (r *Result) addWitnesses(out *report.Report) {
	if r.PerQuery == nil {
		return
	}
	table := report.Table{Header: slices.Concat([]string{"query", "A", "B"}, rangeHeader, []string{"min witness", "max witness"}), Keys: 1}
	for _, query := range r.comparison.queries {
		q := r.PerQuery[query.ID]
		table.Rows = append(table.Rows, slices.Concat(
			[]string{query.ID, report.Score(q.A), report.Score(q.B)}, q.cells(), []string{witnessText(q.MinWitness), witnessText(q.MaxWitness)}))
	}
	out.Add(report.Heading("Per query"), table)
	out.Addf("A witness is a grading that reaches that end. The unjudged documents that it does not name get 0.")
}

func witnessText(witness rank.Judgments) string {
	var labels []string
	for doc, grade := range witness {
		if grade > 0 {
			labels = append(labels, doc+"="+report.Grade(grade))
		}
	}
	if labels == nil {
		return "none"
	}
	slices.Sort(labels)
	return strings.Join(labels, " ")
}
