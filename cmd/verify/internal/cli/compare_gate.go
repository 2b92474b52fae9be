package cli

import (
	"errors"
	"fmt"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/gate"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

const shownPicks = 5

type gateResult struct {
	gate.Gate
	Outcome gate.Outcome `json:"outcome"`
	Pass    bool         `json:"pass"`
	// Proof is the outcome by the envelope alone.
	Proof   gate.Outcome `json:"proof"`
	Relaxed bool         `json:"relaxed"`
	// Undo is what --min-flip is held against.
	Undo         *flipNumber        `json:"undo,omitzero"`
	Significance *gate.Significance `json:"significance,omitzero"`
	Picks        []envelope.Pick    `json:"picks,omitempty"`

	nextCommand string
}

func newGateResult(g gate.Gate, c *contest, p *evaluate.Paired, nextCommand string) (*gateResult, error) {
	d, err := g.Decide(p, len(c.strays))
	if errors.Is(err, gate.ErrDiluted) {
		return nil, fmt.Errorf("%w\nRun both rankers on every query, or choose the queries with --split or with --queries and --listed-queries-only", err)
	} else if err != nil {
		return nil, err
	}
	result := &gateResult{
		Gate: g, Outcome: d.Outcome, Pass: d.Outcome == gate.Passed, Proof: d.Proof, Relaxed: d.Relaxed,
		Significance: d.Significance, nextCommand: nextCommand,
	}
	if d.Flip != nil {
		result.Undo = new(newFlipNumber(*d.Flip))
	}
	if d.Proof == gate.Undecided && !result.Pass {
		result.Picks = p.Envelope.Next(shownPicks, nil)
	}
	return result, nil
}

func (g *gateResult) exit() error {
	switch g.Outcome {
	case gate.Passed:
		return nil
	case gate.Undecided:
		return errUndecided
	default:
		return errFailed
	}
}

func (g *gateResult) verdict(r *pairResult) report.Case {
	c := report.Case{
		Status:  map[gate.Outcome]report.Status{gate.Passed: report.Pass, gate.Failed: report.Fail, gate.Undecided: report.Undecided}[g.Outcome],
		Name:    "gate/" + string(g.Require),
		Summary: fmt.Sprintf("candidate %s, baseline %s: %s", r.A.Run, r.B.Run, g.summary(r)),
		Details: []string{fmt.Sprintf("Needs A − B %s; on the %s pool it is %s.", g.need(), r.Pool, r.span())},
	}
	if len(r.LeftOut) > 0 {
		c.Details = append(c.Details, fmt.Sprintf("That leaves out %s with no judgments: %s.", report.Quantity(len(r.LeftOut), "query"), report.Names(r.LeftOut)),
			"Judge them, count them as unjudged with --queries, or exclude them with --judged-queries-only.")
	}
	if g.Undo != nil {
		c.Details = append(c.Details, fmt.Sprintf("The provisional %s meets that. Relevant documents needed to undo it: %s; --min-flip is %d.",
			report.Difference(r.Provisional), g.Undo.flipText(), g.MinFlip))
	}
	c.Details = append(c.Details, g.significanceLines()...)
	if g.Pass && !g.Relaxed && r.OpenPool != nil && g.Prove(r.OpenPool.Envelope) != gate.Passed {
		c.Details = append(c.Details, "Judging documents outside the pool could still undo this; --pool open rules that out.")
	}
	if g.Proof == gate.Undecided && !r.Exact {
		c.Details = append(c.Details, "The range is not exact, and may be wider than the truth.")
	}
	return c
}

func (g *gateResult) summary(r *pairResult) string {
	switch {
	case len(r.LeftOut) > 0:
		return "some of their queries have no judgments"
	case g.Proof == gate.Failed:
		return "fails whatever the unjudged documents are"
	case g.Outcome == gate.Failed:
		return "not significant at --alpha " + report.Grade(g.Alpha)
	case g.Relaxed:
		return "not proven, but passes under the --min-flip relaxation"
	case g.Pass:
		return "proven"
	}
	return "more judgments are needed"
}

func (g *gateResult) need() string {
	threshold := report.Grade(g.Threshold())
	if g.Require == gate.NotWorse {
		return "≥ " + threshold
	}
	return "> " + threshold
}

func (g *gateResult) significanceLines() []string {
	s := g.Significance
	if s == nil {
		return nil
	}
	if !s.Above {
		return []string{"--alpha needs the provisional difference above that threshold, and it is not."}
	}
	lines := []string{fmt.Sprintf("Against that threshold the t-test gives p %s and the randomisation test p %s; --alpha is %g.",
		report.PValue(s.TTest), report.PValue(s.Randomisation), g.Alpha)}
	if g.Alpha < g.Test.Floor() {
		lines = append(lines, fmt.Sprintf("%d trials cannot give so small a p: raise --trials.", g.Test.Trials))
	}
	return lines
}

func (g *gateResult) addPicks(out *report.Report, scale rank.Scale) {
	if len(g.Picks) > 0 {
		out.Add(report.Heading("Judge these first"), pickTable(g.Picks, scale))
		out.Addf("For a judging sheet, to pass back with --judgments once it is filled in:")
		out.Add(report.Code{g.nextCommand})
	} else if g.Proof == gate.Undecided && !g.Pass {
		out.Addf("Every retrieved document is judged. What remains open rests on documents that neither run retrieved.")
	}
}
