package cli

import (
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/impl/report"
)

func (l lawList) report() *report.Report {
	out := &report.Report{}
	for _, section := range []struct{ command, title string }{
		{"certify", "Laws of a live ranker (verify certify)"},
		{"check", "Checks of a run file (verify check)"},
	} {
		table := report.Table{Header: []string{"id", "statement"}}
		for _, e := range l.Laws {
			if slices.Contains(e.Commands, section.command) {
				table.Rows = append(table.Rows, []string{e.ID, e.Statement})
			}
		}
		if table.Rows != nil {
			out.Add(report.Heading(section.title), table)
		}
	}
	out.Addf(`"verify contracts ID" shows one with its formula and a worked example.`)
	return out
}

func (e lawEntry) report() *report.Report {
	out := &report.Report{Title: e.ID}
	out.Add(report.Paragraph(e.Statement))
	if len(e.Formula) > 0 {
		out.Add(report.Code(e.Formula))
	}
	if x := e.Example; x != nil {
		lines := append(x.Case.Lines(), "")
		for _, answer := range x.Answer {
			lines = append(lines, answer.ID+" = "+conformance.Number(answer.Score))
			for _, line := range answer.Arithmetic {
				lines = append(lines, "  "+line)
			}
		}
		out.Add(report.Heading("Worked example, under "+x.Contract), report.Code(lines))
	}
	var catches report.List
	for _, m := range e.Catches {
		catches = append(catches, strings.TrimSpace(m.Name+": "+m.Cause+" "+m.Remedy))
	}
	if catches != nil {
		out.Add(report.Heading("Faults that it catches"), catches)
	}
	out.Addf("Tested by verify %s, under %s.", strings.Join(e.Commands, " and verify "), strings.Join(e.Contracts, ", "))
	return out
}
