package experiment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// NextResult is what people should judge next, and the public JSON of 'verify next'.
type NextResult struct {
	Terms
	Range
	Width float64         `json:"width"`
	Picks []envelope.Pick `json:"picks"`
	// Sheet is for the caller to fill in, once it has written the picks to a file.
	Sheet    string   `json:"sheet,omitempty"`
	Warnings []string `json:"warnings"`

	x *Experiment
	// alone says that the range is A's own, for a floor.
	alone bool
}

// Next picks the n documents that narrow the range of A − B most or, in a gate, that of the first
// requirement that is open. A model's label is no judgment here.
func (x *Experiment) Next(n int) (*NextResult, error) {
	if n < 1 {
		return nil, errors.New("-n must be 1 or more")
	}
	c, err := x.openComparison()
	if err != nil {
		return nil, err
	}
	mean := c.people.Envelope.Mean()
	return &NextResult{
		Terms: x.terms(c.people.Options), Range: newRange(mean), Width: mean.Width(),
		Picks: c.people.Envelope.Next(n, x.cannotTell()), Warnings: x.pairWarnings(c), x: x, alone: c.b == emptyRun,
	}, nil
}

func (x *Experiment) openComparison() (*comparison, error) {
	if !slices.ContainsFunc(x.rules, func(r rule) bool { return r.Goal != Pinned }) {
		return x.compareRuns()
	}
	r, err := x.openRule(nil)
	if err != nil {
		return nil, err
	}
	return x.compare(x.plainReading(r))
}

// cannotTell returns a test for the documents that people could not grade, or nil if there are none.
func (x *Experiment) cannotTell() func(query, doc string) bool {
	if len(x.labels.CannotTell) == 0 {
		return nil
	}
	items := map[store.Item]bool{}
	for _, item := range x.labels.CannotTell {
		items[item] = true
	}
	return func(query, doc string) bool { return items[store.Item{Query: query, Doc: doc}] }
}

// Unjudged returns the documents within any measure's cutoff that no person has graded, by query and then id.
func (x *Experiment) Unjudged() []audit.Question {
	var depths []int
	for _, m := range x.measures {
		depths = append(depths, m.Cutoff)
	}
	for _, r := range x.rules {
		if r.Goal != Pinned {
			depths = append(depths, r.measure.Cutoff)
		}
	}
	depth := slices.Max(depths)
	if slices.Contains(depths, 0) {
		depth = 0
	}
	var questions []audit.Question
	for _, query := range x.queries {
		var docs []string
		for _, run := range x.runs {
			docs = append(docs, rank.IDs(run.Top(query.ID, depth))...)
		}
		slices.Sort(docs)
		for _, doc := range slices.Compact(docs) {
			if _, judged := x.labels.People[query.ID][doc]; !judged {
				questions = append(questions, audit.Question{Query: query.ID, Doc: doc})
			}
		}
	}
	return questions
}

// Questions returns the picks without their widths.
func (r *NextResult) Questions() []audit.Question { return questionsOf(r.Picks) }

func questionsOf(picks []envelope.Pick) []audit.Question {
	questions := make([]audit.Question, len(picks))
	for i, pick := range picks {
		questions[i] = audit.Question{Query: pick.Query, Doc: pick.Doc}
	}
	return questions
}

// Report describes the picks.
func (r *NextResult) Report() *report.Report {
	out := &report.Report{Title: "What to judge next", Cases: []report.Case{nothingRequired}, Warnings: r.Warnings}
	out.Add(r.paragraph())
	state := fmt.Sprintf("Verdict: %s. A − B is %s", r.Verdict, r.span())
	if r.alone {
		state = "A is " + span(r.Envelope, report.Score)
	}
	out.Addf("%s, a width of %s, with %s.", state, report.Score(r.Width), report.Quantity(r.Unjudged, "unjudged document"))
	if !r.Exact {
		out.Addf("The range and the widths are not exact: they are upper bounds.")
	}
	switch {
	case len(r.Picks) == 0 && r.Verdict == envelope.Unresolved:
		out.Add(r.x.nothingToJudge())
	case len(r.Picks) == 0:
		out.Addf("Nothing is left to judge.")
	case r.Verdict != envelope.Unresolved && len(r.x.rules) == 0:
		out.Addf("The verdict is settled; more judgments only narrow the difference.")
	}
	if r.Sheet != "" {
		out.Add(sheetWritten(len(r.Picks), r.Sheet))
	} else if len(r.Picks) > 0 {
		out.Add(r.x.withTitles(pickTable(r.Picks, r.Grades)))
	}
	return out
}

func sheetWritten(documents int, path string) report.Paragraph {
	return report.Paragraph("Wrote " + report.Quantity(documents, "document") + " to " + path + ". Fill in its grade column, then add it to the judgments.")
}

// pickTable gives the width that each answer would leave, were that document judged first.
func pickTable(picks []envelope.Pick, scale rank.Scale) report.Table {
	const shownGrades = 11
	if len(scale) > shownGrades {
		scale = nil
	}
	table := report.Table{Header: []string{"query", "document", "width at worst"}}
	for _, grade := range scale {
		table.Header = append(table.Header, "if "+report.Grade(grade))
	}
	for _, pick := range picks {
		row := []string{pick.Query, pick.Doc, report.Score(pick.WorstCaseWidth)}
		for _, width := range pick.Widths[:len(scale)] {
			row = append(row, report.Score(width))
		}
		table.Rows = append(table.Rows, row)
	}
	return table
}
