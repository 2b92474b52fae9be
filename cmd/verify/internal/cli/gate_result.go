package cli

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/cmd/verify/internal/project"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/report"
)

// badInput is the outcome of a part that could not be run.
const badInput experiment.Outcome = "error"

var (
	worstFirst   = []experiment.Outcome{badInput, experiment.Failed, experiment.Undecided, experiment.Passed}
	partStatuses = map[experiment.Outcome]report.Status{
		badInput: report.Error, experiment.Failed: report.Fail, experiment.Undecided: report.Undecided, experiment.Passed: report.Pass,
	}
)

// gateResult is the public JSON of 'verify gate'.
type gateResult struct {
	// Outcome is the worst of the Parts', which come worst first.
	Outcome    experiment.Outcome `json:"outcome"`
	Pass       bool               `json:"pass"`
	Parts      []gatePart         `json:"parts"`
	Comparison *experiment.Result `json:"comparison,omitzero"`
	Certify    []*certifyResult   `json:"certify,omitempty"`
	Check      []*checkResult     `json:"check,omitempty"`
	Warnings   []string           `json:"warnings"`
}

// gatePart is the requirements together, or one certify or check.
type gatePart struct {
	Name    string             `json:"name"`
	Outcome experiment.Outcome `json:"outcome"`
	Error   string             `json:"error,omitempty"`

	view *report.Report
}

func (r *gateResult) add(name string, outcome experiment.Outcome, view *report.Report) {
	r.addPart(gatePart{Name: name, Outcome: outcome, view: view})
}

func (r *gateResult) addError(name string, err error) {
	r.addPart(gatePart{Name: name, Outcome: badInput, Error: project.InKeys(err.Error()), view: report.OfError("", name, err)})
}

func (r *gateResult) addPart(part gatePart) {
	project.Reword(part.view)
	r.Parts, r.Warnings = append(r.Parts, part), append(r.Warnings, part.view.Warnings...)
	slices.SortStableFunc(r.Parts, func(a, b gatePart) int {
		return slices.Index(worstFirst, a.Outcome) - slices.Index(worstFirst, b.Outcome)
	})
	r.Outcome, r.Pass = r.Parts[0].Outcome, r.Parts[0].Outcome == experiment.Passed
}

func (r *gateResult) exit() error {
	if r.Outcome == badInput {
		return errBadInput
	}
	return exitOf(r.Outcome)
}

// Report is a lone part's own. Several stand under one headline, with a certify or check that passed folded away.
func (r *gateResult) Report() *report.Report {
	if len(r.Parts) == 1 {
		return r.Parts[0].view
	}
	headline := report.Case{Status: partStatuses[r.Outcome], Name: "project", Summary: fmt.Sprintf("the worst of %d parts", len(r.Parts))}
	out := &report.Report{Title: "rankspec gate", Warnings: r.Warnings}
	for _, part := range r.Parts {
		headline.Details = append(headline.Details, fmt.Sprintf("%-9s  %s", partStatuses[part.Outcome], part.Name))
		section := report.Detail{Title: part.Name, Blocks: part.view.Blocks}
		if part.view.Title != "" {
			section.Title += ": " + part.view.Title
		}
		if part.Outcome == experiment.Passed && part.Name != "gate" {
			out.Add(section)
		} else {
			out.Add(report.Heading(section.Title))
			out.Add(section.Blocks...)
		}
		for _, c := range part.view.Cases {
			if part.Name != "gate" && part.Outcome != badInput {
				c.Name = part.Name + "/" + c.Name
			}
			out.Cases = append(out.Cases, c)
		}
	}
	out.Blocks, out.Cases = slices.Insert(out.Blocks, 0, report.Block(headline)), slices.Insert(out.Cases, 0, headline)
	return out
}
