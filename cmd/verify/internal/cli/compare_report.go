package cli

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

func (r *pairResult) report() *report.Report {
	out := &report.Report{Title: r.A.Run + " against " + r.B.Run, Cases: []report.Case{nothingRequired}}
	out.Add(r.paragraph())
	threshold := 0.0
	if r.Gate != nil {
		out.Cases, threshold = []report.Case{r.Gate.verdict(r)}, r.Gate.Threshold()
		out.Add(out.Cases[0])
	}
	r.addRuns(out)
	out.Add(report.Heading("What the judgments prove"), numberLine(r.Envelope, threshold), r.findings())
	if r.Gate != nil {
		r.Gate.addPicks(out, r.Grades)
	}
	r.addFlipDocs(out)
	out.Add(report.Heading("Tests (about the sample of queries, not the missing judgments)"), r.Tests.list())
	addGroups(out, "By split", "split", r.Splits)
	addGroups(out, "By intent family", "intent", r.Intents)
	r.addRegressions(out)
	r.addWitnesses(out)
	return out
}

func (r *pairResult) addRuns(out *report.Report) {
	roles := []string{"A", "B"}
	if r.Gate != nil {
		roles = []string{"A, candidate", "B, baseline"}
	}
	table := report.Table{Header: []string{"", "run", r.Measure, "judged"}}
	var gaps report.List
	for i, run := range []contestant{r.A, r.B} {
		table.Rows = append(table.Rows, []string{roles[i], run.Run, report.Score(run.Mean), report.Share(run.Judged)})
		if len(run.Missing) > 0 {
			gaps = append(gaps, fmt.Sprintf("%s lacks %s, scored as 0: %s", run.Run, report.Quantity(len(run.Missing), "query"), report.Names(run.Missing)))
		}
	}
	if len(r.LeftOut) > 0 {
		gaps = append(gaps, fmt.Sprintf("Left out %s with no judgments: %s", report.Quantity(len(r.LeftOut), "query"), report.Names(r.LeftOut)))
	}
	if out.Add(table); gaps != nil {
		out.Add(gaps)
	}
}

func (r *pairResult) findings() report.List {
	findings := report.List{fmt.Sprintf("Verdict: %s. A − B is %s, %s.", r.Verdict, r.span(), r.whatever())}
	if !r.Exact {
		findings = append(findings, "That range is not exact: it contains the envelope, which is too costly to find.")
	}
	findings = append(findings, r.lead())
	if r.OpenPool != nil && r.Pool != envelope.OpenPool {
		holds := "does not hold"
		if r.Verdict == envelope.Unresolved {
			holds = "is no clearer"
		} else if r.OpenPool.Verdict == r.Verdict {
			holds = "also holds"
		}
		findings = append(findings, fmt.Sprintf("The verdict %s on the open pool, which allows for unretrieved documents: %s.", holds, r.OpenPool.span()))
	}
	return findings
}

func (r *pairResult) whatever() string {
	switch {
	case r.Pool == envelope.OpenPool:
		return "whatever is judged later"
	case r.Unjudged == 0:
		return "with the whole pool judged"
	}
	return "for every grading of " + report.Quantity(r.Unjudged, "unjudged document")
}

func (p provenRange) span() string {
	if !envelope.Exceeds(p.Max, p.Min) {
		return report.Difference(p.Min)
	}
	return "from " + report.Difference(p.Min) + " to " + report.Difference(p.Max)
}

func (r *pairResult) lead() string {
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

func (n flipNumber) flipText() string {
	switch {
	case n.Flip == nil:
		return "-"
	case n.FlipExact:
		return strconv.Itoa(*n.Flip)
	case n.FlipAtMost == 0:
		return fmt.Sprintf("%d or more", *n.Flip)
	}
	return fmt.Sprintf("%d to %d", *n.Flip, n.FlipAtMost)
}

func (r *pairResult) addFlipDocs(out *report.Report) {
	if len(r.FlipDocs) == 0 {
		return
	}
	docs := r.FlipDocs
	if r.PerQuery == nil {
		docs = docs[:min(len(docs), shownFlipDocs)]
	}
	table := report.Table{Header: []string{"query", "document", "grade"}}
	for _, label := range docs {
		table.Rows = append(table.Rows, []string{label.Query, label.Doc, report.Grade(label.Grade)})
	}
	if out.Add(report.Heading("Judgments that would erase the lead"), table); len(docs) < len(r.FlipDocs) {
		out.Addf("And %d more, which -q lists.", len(r.FlipDocs)-len(docs))
	}
}

func (t pairTests) list() report.List {
	if t.Interval == nil {
		return report.List{"One query allows no test."}
	}
	return report.List{
		fmt.Sprintf("Paired t-test: p %s. Randomisation test: p %s (seed %d). Both are on the provisional scores.", report.PValue(t.TTest), report.PValue(t.Randomisation), t.Seed),
		fmt.Sprintf("%s confidence interval: %s to %s.", report.Share(t.Interval.Confidence), report.Difference(t.Interval.Low), report.Difference(t.Interval.High)),
	}
}

var rangeHeader = []string{"A − B", "min", "max", "verdict"}

func (p provenRange) cells() []string {
	verdict := string(p.Verdict)
	if !p.Exact {
		verdict += " (range not exact)"
	}
	return []string{report.Difference(p.Provisional), report.Difference(p.Min), report.Difference(p.Max), verdict}
}

func addGroups(out *report.Report, heading, noun string, groups []groupResult) {
	if len(groups) == 0 {
		return
	}
	table := report.Table{Header: slices.Concat([]string{noun, "queries", "A", "B"}, rangeHeader)}
	for _, g := range groups {
		table.Rows = append(table.Rows, append([]string{g.Name, strconv.Itoa(g.Queries), report.Score(g.A), report.Score(g.B)}, g.cells()...))
	}
	out.Add(report.Heading(heading), table)
}

func (r *pairResult) addRegressions(out *report.Report) {
	if len(r.Regressions) == 0 {
		return
	}
	table := report.Table{Header: slices.Concat([]string{"query", "A", "B"}, rangeHeader)}
	withText := slices.ContainsFunc(r.queries, func(query rank.Query) bool { return query.Text != "" })
	if withText {
		table.Header = append(table.Header, "text")
	}
	for _, g := range r.Regressions {
		row := append([]string{g.Name, report.Score(g.A), report.Score(g.B)}, g.cells()...)
		if withText {
			row = append(row, r.queries[slices.IndexFunc(r.queries, func(query rank.Query) bool { return query.ID == g.Name })].Text)
		}
		table.Rows = append(table.Rows, row)
	}
	out.Add(report.Heading("Worst regressions of A"), table)
}

func (r *pairResult) addWitnesses(out *report.Report) {
	if r.PerQuery == nil {
		return
	}
	table := report.Table{Header: slices.Concat([]string{"query", "A", "B"}, rangeHeader, []string{"min witness", "max witness"})}
	for _, query := range r.queries {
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
