package cli

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"al.essio.dev/pkg/shellescape"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/report"
)

type checkResult struct {
	*runcheck.Result `json:",inline"`
	Run              string       `json:"run"`
	Fixture          citedFixture `json:"fixture"`
	Version          string       `json:"version"`
	Warnings         []string     `json:"warnings,omitempty"`

	collection *fixtures.Fixture
	options    runcheck.Options
}

type citedFixture struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Digest  string `json:"digest"`
}

func newCheckResult(result *runcheck.Result, path string, fixture *fixtures.Fixture, options runcheck.Options) *checkResult {
	cited := citedFixture{fixture.Name, fixture.Version, fixture.Digest}
	return &checkResult{Result: result, Run: path, Fixture: cited, Version: version(), collection: fixture, options: options}
}

// Report gives the result as people and CI systems read it.
func (r *checkResult) Report() *report.Report {
	fixture := r.collection
	out := &report.Report{Title: fmt.Sprintf("%s on %s (%s, %s)", r.Run, fixture.Name,
		report.Quantity(len(fixture.Documents), "document"), report.Quantity(len(r.options.Queries), "query")), Warnings: r.Warnings}
	out.Add(report.Heading("1. Is it well formed?"))
	r.addCases(out, runcheck.Form)
	if r.Contract != nil {
		out.Add(report.Heading(fmt.Sprintf("2. Does it compute %s?", r.Contract.Name)))
		r.addCases(out, runcheck.Formula)
		out.Add(r.contractFacts())
	} else {
		out.Add(report.Heading("2. Which formula does it compute?"), append(r.identification(), r.suggestion()...))
		r.addMeanings(out)
	}
	r.addQuality(out, fixture)
	r.addQueries(out)
	out.Add(r.verdict())
	return out
}

func (r *checkResult) addCases(out *report.Report, part runcheck.Part) {
	for _, outcome := range r.Outcomes {
		if outcome.Part != part {
			continue
		}
		c := report.Case{Status: report.Fail, Name: outcome.ID, Summary: outcome.Message, Details: outcome.Details}
		if outcome.Pass {
			c.Status = report.Pass
		}
		out.Add(c)
		out.Cases = append(out.Cases, c)
	}
}

func (r *checkResult) contractFacts() report.List {
	c := r.Contract
	facts := report.List{
		fmt.Sprintf("Declared: %s.", c),
		fmt.Sprintf("Level reached: %s (%s). Demanded: %s.", c.Level, c.Level.Meaning(), c.Demanded),
		fmt.Sprintf("Tolerance: float32 arithmetic, and scores %s.", c.Precision),
	}
	if r.Outcome == conformance.NotAttempted || c.Level == conformance.SameScores {
		return facts
	}
	return append(facts, r.identification()...)
}

func (r *checkResult) identification() report.List {
	facts := report.List(r.Describe())
	if r.AssumesMeanLength() {
		facts = append(facts, `The fit assumes the true mean length: a wrong one looks like another k1, b and factor. "verify certify" can tell.`)
	}
	if r.Nearest != nil && r.Nearest.Dialect != nil && r.Fixture.Name != "probe" {
		facts = append(facts, `On natural text the usual cause is the engine's tokenizer: keeping "it's" or "a.b" whole moves the mean length, and so every score.`,
			`A run on the probe fixture ("verify export probe DIR") rules that out. A contract also takes --set stem=, stop= and weight.FIELD=.`)
	}
	return facts
}

// addMeanings explains the settings in which engines most often differ, and any others that are unusual.
func (r *checkResult) addMeanings(out *report.Report) {
	if r.Identified == nil || r.Identified.Dialect == nil {
		return
	}
	table, brief := report.Table{Header: []string{"setting", "meaning"}}, r.Identified.Dialect.Brief()
	for _, pair := range r.Identified.Params {
		key, _, _ := strings.Cut(pair, "=")
		shown := slices.Contains(brief, pair) || slices.Contains([]string{"length", "empty_docs", "query_terms"}, key)
		if meaning := dialect.Meaning(pair); shown && meaning != "" {
			table.Rows = append(table.Rows, []string{pair, meaning})
		}
	}
	out.Add(table)
}

func (r *checkResult) suggestion() []string {
	if r.Identified == nil {
		return nil
	}
	return []string{"To hold the ranker to it, add: " + shellescape.QuoteCommand(r.Identified.Declaration)}
}

var qualityVerdicts = map[envelope.Verdict]string{
	envelope.AWins: "better", envelope.BWins: "worse", envelope.Tied: "tied", envelope.Unresolved: "unresolved",
}

func (r *checkResult) addQuality(out *report.Report, fixture *fixtures.Fixture) {
	out.Add(report.Heading("3. How good is it?"))
	q := r.Quality
	if q == nil {
		out.Addf("That is unknown: it takes a well-formed run and a query with a judgment.")
		return
	}
	table := report.Table{Header: []string{"split", "queries", q.Measure, "judged", "BM25", "gap from", "gap to", "verdict", "open pool"}}
	rows := slices.Clone(q.Splits)
	if len(rows) != 1 || rows[0].Queries != q.All.Queries {
		rows = append(rows, q.All)
	}
	for _, row := range rows {
		table.Rows = append(table.Rows, []string{
			row.Name, strconv.Itoa(row.Queries), report.Score(row.Mean), report.Share(row.Judged), report.Score(row.Reference),
			report.Difference(row.Min), report.Difference(row.Max), qualityVerdicts[row.Verdict], qualityVerdicts[row.OpenVerdict],
		})
	}
	notes := report.List{
		"Scores are provisional: they count unjudged documents as irrelevant.",
		"The gap to the reference BM25 holds however those are judged: " + experiment.PoolAndScale(q.Pool, q.Grades, r.options.Scale != nil) + ".",
		"The open pool also allows for relevant documents that neither run retrieved.",
	}
	if fixture.Description != "" {
		notes = append(notes, fixture.Name+": "+fixture.Description)
	}
	out.Add(table, notes)
}

func (r *checkResult) addQueries(out *report.Report) {
	if r.PerQuery == nil {
		return
	}
	table := report.Table{Header: []string{"query", "hits", "score", "BM25", "fault"}}
	var exposed report.List
	for _, query := range r.options.Queries {
		result := r.PerQuery[query.ID]
		row := []string{query.ID, strconv.Itoa(result.Hits), "", "", ""}
		if result.Score != nil {
			row[2], row[3] = report.Score(*result.Score), report.Score(*result.Reference)
		}
		if result.Fault != nil {
			row[4] = strings.TrimPrefix(result.Fault.String(), "query "+query.ID+", ")
		}
		if result.Fault != nil && query.Exposes != "" {
			exposed = append(exposed, query.ID+": "+query.Exposes+".")
		}
		table.Rows = append(table.Rows, row)
	}
	if out.Add(report.Heading("Queries"), table); exposed != nil {
		out.Add(report.Heading("What the failing queries test"), exposed)
	}
}

func (r *checkResult) verdict() report.Paragraph {
	var failed []string
	for _, finding := range r.Findings {
		failed = append(failed, finding.ID)
	}
	switch {
	case !r.Pass:
		return report.Paragraph(fmt.Sprintf(`FAILED: %s. "verify contracts %s" explains it.`, strings.Join(failed, ", "), failed[0]))
	case r.Contract == nil:
		return "PASSED: the run is well formed. No formula was demanded of it."
	}
	return report.Paragraph(fmt.Sprintf("PASSED: the run computes %s: %s.", r.Contract.Name, r.Contract.Level.Meaning()))
}
