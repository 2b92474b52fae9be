package experiment

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/report"
)

var statuses = map[Outcome]report.Status{Passed: report.Pass, Failed: report.Fail, Undecided: report.Undecided}

// headline states a decision: the figure, the kind of evidence with what it assumes, and the scope.
func (x *Experiment) headline(d *Decision) report.Case {
	c := report.Case{Status: statuses[d.Outcome], Name: d.Name}
	if d.Goal == Pinned {
		c.Summary = fmt.Sprintf("candidate %s: %s; no judgment can change that", x.runs[0].Name, d.figures())
		return c
	}
	runs := "candidate " + x.runs[0].Name
	if d.comparative() {
		runs += ", baseline " + x.runs[1].Name
	}
	c.Summary = fmt.Sprintf("%s: %s; %s %s%s", runs, x.grounds(d), d.Measure, d.figure(), d.chanceText())
	c.Details = slices.DeleteFunc([]string{
		x.proofLine(d), x.auditLine(d), x.modelLine(d), x.provisionalLine(d), d.recordLine(), d.minFlipLine(), x.alphaLine(d), x.othersLine(d),
	}, func(line string) bool { return line == "" })
	return c
}

// write gives a difference its sign, and a floor's score none.
func (d *Decision) write(figure float64) string {
	if d.comparative() {
		return report.Difference(figure)
	}
	return report.Score(figure)
}

// figure is the one that goes with the kind of evidence that decided.
func (d *Decision) figure() string {
	switch d.Evidence {
	case Audit:
		return "about " + d.write(d.Audit.Estimate)
	case Model:
		return span(d.Model.Range, d.write)
	case Provisional:
		return d.write(d.Provisional.Value)
	}
	return span(d.Range, d.write)
}

// figures sums a decision up, to set beside that of another reading.
func (d *Decision) figures() string {
	switch {
	case d.Goal == Pinned && d.Rank == 0:
		return fmt.Sprintf("%s is not retrieved for %q, and must be in the top %d", d.Doc, d.Query, d.Top)
	case d.Goal == Pinned:
		return fmt.Sprintf("%s is at rank %d for %q, and must be in the top %d", d.Doc, d.Rank, d.Query, d.Top)
	}
	c := d.comparison
	means := report.Score(c.merged.A.Mean)
	if d.comparative() {
		means += " against " + report.Score(c.merged.B.Mean)
	}
	return fmt.Sprintf("%s %s on %s; %s is %s, so %s", c.measure, means, report.Quantity(len(c.queries), "query"), d.subject(), d.figure(), d.Outcome)
}

func (d *Decision) subject() string {
	if d.comparative() {
		return "A − B"
	}
	return "A"
}

func (d *Decision) chanceText() string {
	switch {
	case d.Evidence == Audit && d.comparative():
		return ", significance not tested"
	case d.chance == nil:
		return ""
	}
	text := "not significant"
	if d.chance.p() <= headlineAlpha {
		text = "significant"
	}
	if e := d.described().Envelope.Mean(); d.Evidence != Provisional && envelope.Exceeds(e.Max, e.Min) {
		text = "provisionally " + text
	}
	return ", " + text
}

func (x *Experiment) grounds(d *Decision) string {
	documents := " and the documents that the two runs retrieved"
	if x.config.Pool == envelope.OpenPool {
		documents = " and any documents"
	} else if !d.comparative() {
		documents = " and the documents that it retrieved"
	}
	scope := "for " + theseQueries(len(d.comparison.queries), "") + documents
	switch {
	case d.Relaxed:
		return "no proof, but a provisional pass under the --min-flip relaxation, if few unjudged documents are relevant, " + scope
	case d.Significance != nil && !d.Significance.Passed && d.Evidence == Provisional && d.Outcome == Failed:
		return fmt.Sprintf("provisionally not significant at --alpha %s, if unjudged documents are irrelevant, %s", report.Grade(d.Alpha), scope)
	case d.Evidence == Proof:
		return "proven " + scope
	case d.Evidence == Audit:
		return fmt.Sprintf("by audit, which is wrong at most %s of the time, %s", riskText(d.Audit.Risk), scope)
	case d.Evidence == Model:
		return fmt.Sprintf("by model labels, if those of %s are right, %s", report.Names(x.labels.Models), scope)
	case d.Evidence == Provisional:
		return fmt.Sprintf("provisional, if %s, for %s%s", x.provisionalAssumption(), theseQueries(d.Provisional.Queries, "judged "), documents)
	}
	return "more judgments are needed " + scope
}

func riskText(risk float64) string { return fmt.Sprintf("%.4g%%", 100*risk) }

func (x *Experiment) provisionalAssumption() string {
	if x.labels.Models != nil {
		return "the model's labels are right and unlabelled documents are irrelevant"
	}
	return "unjudged documents are irrelevant"
}

func (x *Experiment) proofLine(d *Decision) string {
	need := "≥"
	if d.goal().Strict {
		need = ">"
	}
	whatever := "for every grading of " + report.Quantity(d.Range.Unjudged, "unjudged document")
	if x.config.Pool == envelope.OpenPool {
		whatever = "whatever is judged later"
	} else if d.Range.Unjudged == 0 {
		whatever = "with the whole pool judged"
	}
	line := fmt.Sprintf("Needs %s %s %s; %s it is %s.", d.subject(), need, report.Grade(d.Threshold()), whatever, span(d.Range, d.write))
	if d.Proof == Undecided && !d.Range.Exact {
		line += " The range is not exact, and may be wider than the truth."
	}
	return line
}

// would says what a kind of evidence that did not decide would make of the gate.
func (x *Experiment) would(d *Decision, kind Evidence) string {
	outcome := d.by(kind)
	if d.Outcome != Undecided || outcome == Undecided {
		return ""
	}
	return fmt.Sprintf(", which --accept %s would %s", kind, map[Outcome]string{Passed: "pass", Failed: "fail"}[outcome])
}

func (x *Experiment) auditLine(d *Decision) string {
	a := d.Audit
	if a == nil {
		return ""
	}
	line := fmt.Sprintf("Audit: %s after %s%s.", a.Outcome, report.Quantity(a.Asked, "answer"), x.would(d, Audit))
	if a.Outcome == Undecided && a.Remaining > 0 {
		line += fmt.Sprintf(" The evidence is %s of the way there; about %s to go.", report.Share(a.Progress), report.Quantity(a.Remaining, "judgment"))
	}
	if a.Revised > 0 {
		line += fmt.Sprintf(" People revised %s that it had used; the risk holds only if that was without regard to the outcome.", report.Quantity(a.Revised, "answer"))
	}
	return line
}

func (x *Experiment) modelLine(d *Decision) string {
	if d.Model == nil {
		return ""
	}
	return fmt.Sprintf("If the model labels of %s are right, it is %s%s.%s",
		report.Names(x.labels.Models), span(d.Model.Range, d.write), x.would(d, Model), wrongLabelsText(d.Model.WrongLabels))
}

func (x *Experiment) provisionalLine(d *Decision) string {
	if d.Provisional == nil {
		return ""
	}
	would, over := x.would(d, Provisional), ""
	if d.Model != nil && d.Model.Outcome != Undecided {
		would = ""
	}
	if d.Provisional.Queries < len(d.comparison.queries) {
		over = fmt.Sprintf(" on %s (%s on all)", report.Quantity(d.Provisional.Queries, "judged query"), d.write(d.comparison.merged.Envelope.Mean().Provisional))
	}
	return fmt.Sprintf("Provisionally, that is if %s, it is %s%s%s.", x.provisionalAssumption(), d.write(d.Provisional.Value), over, would)
}

func (d *Decision) recordLine() string {
	if d.chance == nil {
		return ""
	}
	scores, record := "provisional scores", d.described().Record()
	unjudged, left := len(d.comparison.queries)-len(judgedGroup(d.described()).Members), ""
	if record.Tied -= unjudged; unjudged > 0 {
		left = fmt.Sprintf(", %d unjudged", unjudged)
	}
	if d.described() != d.comparison.people {
		scores += " with model labels"
	}
	return fmt.Sprintf("Queries: %d won, %d tied, %d lost%s; p %s, on %s.", record.Won, record.Tied, record.Lost, left, report.PValue(d.chance.p()), scores)
}

func (d *Decision) minFlipLine() string {
	if d.Undo == nil {
		return ""
	}
	return fmt.Sprintf("Relevant documents needed to undo the provisional result: %s; --min-flip is %d.", d.Undo.flipText(), d.MinFlip)
}

func (x *Experiment) alphaLine(d *Decision) string {
	s := d.Significance
	switch {
	case s == nil:
		return ""
	case !s.Above:
		return "--alpha needs the provisional figure above the threshold, and it is not."
	}
	line := fmt.Sprintf("Against the threshold the t-test gives p %s and the randomisation test p %s; --alpha is %g.", report.PValue(s.TTest), report.PValue(s.Randomisation), d.Alpha)
	if d.Alpha < x.config.Test.Floor() {
		line += fmt.Sprintf(" %d trials cannot give so small a p: raise --trials.", x.config.Test.Trials)
	}
	return line
}

func (x *Experiment) othersLine(d *Decision) string {
	switch {
	case d.Outcome == Undecided:
		return ""
	case d.Evidence != Proof && d.OthersCouldUndo:
		return "More judgments could undo this, of the pool's documents or of others."
	case d.Evidence != Proof:
		return "More judgments could undo this, of the pool's documents alone."
	case d.OthersCouldUndo:
		return "Judging other documents, outside the pool, could still undo this; --pool open rules that out."
	}
	return "Judging other documents, outside the pool, cannot undo this."
}
