package experiment

import (
	"cmp"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/report"
)

// Report describes the result. A gate's report fits one screen, and keeps the rest in a [report.Detail].
func (r *Result) Report() *report.Report {
	out := &report.Report{Title: r.A.Run, Warnings: r.Warnings}
	if r.B.Run != "" {
		out.Title += " against " + r.B.Run
	}
	out.Add(r.paragraph())
	if r.Gate == nil {
		out.Cases = []report.Case{nothingRequired}
		r.addComparison(out)
		return out
	}
	for _, d := range r.Requirements {
		out.Cases = append(out.Cases, r.x.headline(d))
	}
	// The worst comes first, as the headline. The others say only what they need.
	first := slices.Index(r.Requirements, r.Gate)
	out.Add(out.Cases[first])
	for i, c := range out.Cases {
		if i != first {
			c.Details = c.Details[:min(len(c.Details), 1)]
			out.Add(c)
		}
	}
	out.Add(r.runTable("A, candidate", "B, baseline"))
	r.addNumberLine(out)
	r.addAgreement(out)
	r.addWhatToJudge(out)
	if r.B.Run != "" {
		rest := &report.Report{}
		r.addQueries(rest)
		r.addEvidence(rest)
		out.Add(report.Detail{Title: "Queries, tests and witnesses", Blocks: rest.Blocks})
	}
	return out
}

// addNumberLine draws the range that the headline rests on.
func (r *Result) addNumberLine(out *report.Report) {
	d := r.Gate
	if !d.comparative() {
		return
	}
	line := report.NumberLine{Envelope: d.Range, Threshold: d.Threshold()}
	if d.Model != nil && d.Evidence.weakerThan(Audit) && !d.Relaxed {
		line.Envelope = d.Model.Range
		out.Add(report.Heading(d.Measure + ", with model labels"))
	} else if len(r.Requirements) > 1 {
		out.Add(report.Heading(d.Measure))
	}
	out.Add(line)
}

const sheetPurpose = "For a sheet to fill in and add to the judgments:"

// addWhatToJudge speaks of the first requirement that judgments could decide.
func (r *Result) addWhatToJudge(out *report.Report) {
	i := slices.IndexFunc(r.Requirements, func(d *Decision) bool { return d.Outcome == Undecided })
	if i < 0 || r.Gate.Outcome == Failed {
		return
	}
	d, commands := r.Requirements[i], r.x.config.Commands
	auditing := "'verify audit', with the same arguments and --plan FILE"
	switch {
	case d.Audit != nil && len(d.Audit.Picks) > 0:
		out.Add(report.Heading("Judge these next, for the audit"), r.x.documentTable(d.Audit.Picks))
		addCommand(out, sheetPurpose, cmp.Or(commands.Audit, auditing))
	case len(d.Picks) > 0:
		out.Add(report.Heading("Judge these first"), r.x.documentTable(questionsOf(d.Picks)))
		addCommand(out, sheetPurpose, cmp.Or(commands.Next, "'verify next', with the same arguments and -o FILE"))
		if d.Audit == nil {
			addCommand(out, "An audit usually decides with far fewer judgments, at a small risk:", cmp.Or(commands.Audit, auditing))
		}
	default:
		out.Add(r.x.nothingToJudge())
	}
}

func addCommand(out *report.Report, purpose, command string) {
	out.Add(report.Paragraph(purpose), report.Code{command})
}

// nothingToJudge says why a result stays open though no question is left.
func (x *Experiment) nothingToJudge() report.Paragraph {
	if x.config.Pool == envelope.OpenPool {
		return "Every retrieved document that matters is judged. What remains open rests on documents that neither run retrieved."
	}
	return "No document is left to ask about. What remains open rests on those that nobody could grade: ask again, or accept weaker evidence."
}
