package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/format"
)

// AuditOptions say how to start or continue an audit.
type AuditOptions struct {
	// Plan is the path of the plan, which is made if it is absent.
	Plan string
	// Risk and Seed, if nil, are the plan's, or else 0.05 and 1.
	Risk *float64
	Seed *uint64
	// Count is how many documents to pick, or in a rehearsal how many go on each sheet.
	Count int
	// CannotTell lists documents that nobody could grade.
	CannotTell []audit.Question
	// Revise accepts that people have corrected answers which the audit used.
	Revise bool
}

// AuditResult is the state of an audit, and the public JSON of 'verify audit'.
type AuditResult struct {
	// AuditEvidence has the outcome of the whole gate.
	AuditEvidence
	Evidence Evidence `json:"evidence"`
	Terms
	Requirements []*Decision `json:"requirements"`
	Plan         string      `json:"plan,omitempty"`
	// Judged counts the grades that a rehearsal took: with sheets, more than it used.
	Judged int `json:"judged,omitzero"`
	// Sheet is for the caller to fill in, once it has written the picks to a file.
	Sheet    string   `json:"sheet,omitempty"`
	Warnings []string `json:"warnings"`

	x                  *Experiment
	started, rehearsed bool
}

// Audit starts or continues a plan, as far as the judgments reach, and saves it. A new plan is for
// the first requirement that is still open.
func (x *Experiment) Audit(o AuditOptions) (*AuditResult, error) {
	if o.Count < 1 {
		return nil, errors.New("-n must be 1 or more")
	}
	x = x.accepting(Audit)
	x.config.Plans = keep(x.config.Plans, func(path string) bool { return path != o.Plan })
	audits, err := x.replayPlans()
	if err != nil {
		return nil, err
	}
	plan, err := ReadPlan(o.Plan)
	starts := errors.Is(err, fs.ErrNotExist)
	var r rule
	var a *audit.Audit
	if starts {
		r, a, err = x.start(o, audits)
	} else if err == nil {
		r, a, err = x.carryOn(o, plan)
	}
	if err != nil {
		return nil, err
	}
	if audits[r.name] != nil {
		return nil, secondPlanError(o.Plan, r)
	}
	for _, question := range o.CannotTell {
		if err := a.CannotTell(question); err != nil {
			return nil, fmt.Errorf("--cannot-tell: %w", err)
		}
	}
	audits[r.name] = newAuditEvidence(a.Status(), a.Sheet(o.Count))
	result, err := x.auditResult(r, audits)
	if err != nil {
		return nil, err
	}
	result.Plan, result.started = o.Plan, starts
	return result, format.WriteFile(o.Plan, func(w io.Writer) error {
		_, err := w.Write(a.Plan().Encode())
		return err
	})
}

func (x *Experiment) accepting(weakest Evidence) *Experiment {
	changed := *x
	changed.config.Accept = weakest
	return &changed
}

// openRule returns the first rule that has no plan and no proof or, failing that, the first that could be audited.
func (x *Experiment) openRule(audits map[string]*AuditEvidence) (rule, error) {
	for _, r := range x.rules {
		if r.Goal == Pinned || audits[r.name] != nil || len(x.rules) == 1 {
			continue
		}
		if d, err := x.decide(r, x.plainReading(r), x.compare, nil); err != nil || d.Proof == Undecided {
			return r, err
		}
	}
	return x.ruleOf(audit.Plan{Measure: x.Measure().String()})
}

func (x *Experiment) newInput(o AuditOptions, audits map[string]*AuditEvidence) (rule, audit.Input, error) {
	r, err := x.openRule(audits)
	if err != nil {
		return r, audit.Input{}, err
	}
	in, err := x.auditInput(r, *cmp.Or(o.Risk, new(float64(audit.DefaultRisk))), *cmp.Or(o.Seed, new(uint64(1))))
	return r, in, err
}

func (x *Experiment) start(o AuditOptions, audits map[string]*AuditEvidence) (rule, *audit.Audit, error) {
	r, in, err := x.newInput(o, audits)
	if err != nil {
		return r, nil, err
	}
	a, err := audit.Start(in)
	if err == nil {
		x.tellCannotTell(a)
	}
	return r, a, err
}

func (x *Experiment) carryOn(o AuditOptions, plan audit.Plan) (rule, *audit.Audit, error) {
	r, err := x.ruleOf(plan)
	if err != nil {
		return r, nil, err
	}
	if *cmp.Or(o.Risk, &plan.Risk) != plan.Risk || *cmp.Or(o.Seed, &plan.Seed) != plan.Seed {
		return r, nil, fmt.Errorf("%s was started with --risk %g and --seed %d, and another of either would be a new chance to be wrong\nLeave both flags out", o.Plan, plan.Risk, plan.Seed)
	}
	resume := audit.Resume
	if o.Revise {
		resume = audit.Revise
	}
	a, err := x.resume(r, plan, resume)
	if errors.Is(err, audit.ErrRevised) {
		err = fmt.Errorf("%w\nPass back every sheet so far. If people corrected that grade, add --revise", err)
	}
	if err != nil {
		return r, nil, fmt.Errorf("%s: %w", o.Plan, err)
	}
	return r, a, nil
}

// auditResult decides the gate, with the evidence of the audit of one of its rules on top.
func (x *Experiment) auditResult(r rule, audits map[string]*AuditEvidence) (*AuditResult, error) {
	c, err := x.compareRuns()
	if err != nil {
		return nil, err
	}
	decisions, err := x.gate(c, audits)
	if err != nil {
		return nil, err
	}
	result := &AuditResult{AuditEvidence: *audits[r.name], Terms: x.terms(c.people.Options), Requirements: decisions, Warnings: x.pairWarnings(c), x: x}
	if result.Outcome == Undecided {
		for _, d := range slices.DeleteFunc(x.doubts(r), doubt.spared) {
			result.Warnings = append(result.Warnings, fmt.Sprintf("an audit holds for one reading, and %s\nSettle it before you judge, since a pass will ask. %s.", d.cause, d.remedy))
		}
	}
	result.Outcome, result.Evidence = worst(decisions).Outcome, worst(decisions).Evidence
	return result, nil
}
