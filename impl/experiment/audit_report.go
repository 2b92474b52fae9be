package experiment

import (
	"github.com/rankspec/rankspec/impl/report"
)

// Report describes the audit.
func (r *AuditResult) Report() *report.Report {
	out := &report.Report{Title: "Audit of " + r.x.runs[0].Name, Warnings: r.Warnings}
	out.Add(r.paragraph())
	if r.rehearsed {
		out.Title, out.Cases = "Rehearsal of an audit of "+r.x.runs[0].Name, []report.Case{r.rehearsalHeadline()}
		out.Add(out.Cases[0])
		return out
	}
	for _, d := range r.Requirements {
		out.Cases = append(out.Cases, r.x.headline(d))
		out.Add(out.Cases[len(out.Cases)-1])
	}
	if r.started {
		out.Addf("Started %s. Commit it with the filled-in sheets: a gate that is given the plan, and accepts an audit, replays it.", r.Plan)
	}
	switch {
	case r.Sheet != "":
		out.Add(sheetWritten(len(r.Picks), r.Sheet))
	case len(r.Picks) > 0:
		out.Add(report.Heading("Judge these next"), r.x.documentTable(r.Picks))
	case r.Outcome == Undecided && len(r.Requirements) > 1:
		out.Addf("This plan has nothing left to ask. Each requirement that is still open needs a plan of its own: add another --plan.")
	case r.Outcome == Undecided:
		out.Add(r.x.nothingToJudge())
	}
	return out
}
