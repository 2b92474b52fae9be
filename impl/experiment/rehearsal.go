package experiment

import (
	"errors"
	"fmt"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// Rehearse runs an audit to its end on a file of judgments, where absent means 0, to show its cost. It saves no plan.
func (x *Experiment) Rehearse(answers string, o AuditOptions) (*AuditResult, error) {
	if o.Count < 1 {
		return nil, errors.New("-n must be 1 or more")
	}
	x = x.accepting(Audit)
	listed := labels.Collection{Collection: rank.Collection{Queries: x.labels.Queries}}
	oracle, err := labels.Load(labels.Sources{Judgments: []string{answers}, Collections: []labels.Collection{listed}, Grades: x.labels.Stated}, x.config.Input)
	if err != nil {
		return nil, err
	}
	if err := format.CheckOverlap(x.runs[0], oracle.Merged()); err != nil {
		return nil, err
	}
	r, in, err := x.newInput(o, nil)
	if err != nil {
		return nil, err
	}
	status, judged, err := audit.Rehearse(in, oracle.Merged(), o.Count)
	if err != nil {
		return nil, err
	}
	x.hindsight = x.knowing(oracle.Merged())
	x.rules = []rule{r}
	result, err := x.auditResult(r, map[string]*AuditEvidence{r.name: newAuditEvidence(status, nil)})
	if err != nil {
		return nil, err
	}
	if result.Evidence == Audit {
		result.Evidence = Evidence(status.Evidence)
	}
	if oracle.Models != nil {
		result.Warnings = append(result.Warnings, fmt.Sprintf("the answers are model labels, from %s", report.Names(oracle.Models)))
	}
	result.Judged, result.rehearsed = judged, true
	return result, nil
}

// knowing returns the experiment as it would be with every answer in, where absent means 0.
func (x *Experiment) knowing(answers rank.Qrels) *Experiment {
	known, set := x.accepting(Provisional), labels.Set{People: x.labels.People, Model: answers, Stated: x.labels.Stated}
	set.People, set.Model = set.Merged(), nil
	known.labels, known.merged = &set, set.Merged
	return known
}

func (r *AuditResult) rehearsalHeadline() report.Case {
	d := r.Requirements[0]
	outcome := string(r.Outcome)
	if r.Evidence != "" {
		outcome += " by " + string(r.Evidence)
	}
	return report.Case{
		Status: statuses[r.Outcome], Name: "rehearsal/" + d.Name,
		Summary: fmt.Sprintf("%s after %s, of %s in the pool", outcome, report.Quantity(r.Judged, "judgment"), report.Quantity(d.Range.Unjudged, "unjudged document")),
		Details: []string{
			fmt.Sprintf("It used %s, at a risk of %s.", report.Quantity(r.Asked, "answer"), riskText(r.Risk)),
			"A rehearsal shows the cost and gates nothing: its answers came from a file, and what that lacks counted as 0.",
		},
	}
}
