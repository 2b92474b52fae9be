package cli

import (
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

type nextResult struct {
	contestTerms
	provenRange
	Width float64         `json:"width"`
	Picks []envelope.Pick `json:"picks"`
	Sheet string          `json:"sheet,omitempty"`
}

func (r *nextResult) report() *report.Report {
	out := &report.Report{Title: "What to judge next", Cases: []report.Case{nothingRequired}}
	out.Add(r.paragraph())
	out.Addf("Verdict: %s. A − B is %s, a width of %.4f, with %s.", r.Verdict, r.span(), r.Width, report.Quantity(r.Unjudged, "unjudged document"))
	if !r.Exact {
		out.Addf("The range and the widths are not exact: they are upper bounds.")
	}
	switch {
	case len(r.Picks) == 0:
		out.Addf("Nothing is left to judge.")
	case r.Verdict != envelope.Unresolved:
		out.Addf("The verdict is settled; more judgments only narrow the difference.")
	}
	if r.Sheet != "" {
		out.Addf("Wrote %s to %s. Fill in its grade column, then pass it back with --judgments.", report.Quantity(len(r.Picks), "document"), r.Sheet)
	} else if len(r.Picks) > 0 {
		out.Add(pickTable(r.Picks, r.Grades))
	}
	return out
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
