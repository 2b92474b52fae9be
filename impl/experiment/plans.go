package experiment

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
)

// AuditEvidence is how far an audit has come.
type AuditEvidence struct {
	Outcome Outcome `json:"outcome"`
	Risk    float64 `json:"risk"`
	// Asked counts the answers that the audit has used, and Revised those that people then changed.
	Asked   int `json:"asked"`
	Revised int `json:"revised,omitzero"`
	// Progress runs from 0 to 1, and can fall. Remaining is roughly how many more judgments it will take.
	Progress  float64 `json:"progress"`
	Remaining int     `json:"remaining"`
	// Estimate is the audit's guess at the figure, which is no evidence.
	Estimate float64 `json:"estimate"`
	// Picks are the documents to judge next.
	Picks []audit.Question `json:"picks"`
}

func newAuditEvidence(s audit.Status, picks []audit.Question) *AuditEvidence {
	return &AuditEvidence{
		Outcome: Outcome(s.Outcome), Risk: s.Risk, Asked: s.Asked, Revised: s.Revised,
		Progress: s.Progress, Remaining: s.Remaining, Estimate: s.Estimate, Picks: picks,
	}
}

// ReadPlan reads the file of an audit's plan.
func ReadPlan(path string) (audit.Plan, error) {
	file, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return audit.Plan{}, fmt.Errorf("%w\n'verify audit' starts a plan", err)
	} else if err != nil {
		return audit.Plan{}, err
	}
	plan, err := audit.DecodePlan(file)
	if err != nil {
		return plan, fmt.Errorf("%s: %w", path, err)
	}
	return plan, nil
}

// Replay resumes a plan on these runs and judgments, with the measure, pool and goal that the plan
// states. It takes revised answers, and counts them. It decides no gate: [Experiment.Compare] does, given the plan.
func (x *Experiment) Replay(plan audit.Plan) (*audit.Audit, error) {
	m, err := measure.Parse(plan.Measure)
	if err != nil {
		return nil, err
	}
	planned := *x
	planned.config.Pool = plan.Pool
	r := rule{Requirement: Requirement{Goal: NotWorse, Margin: -plan.Goal.Threshold}, measure: namedMeasure{Measure: m}}
	if plan.Goal.Strict {
		r.Requirement = Requirement{Goal: Better, Margin: plan.Goal.Threshold}
	} else if plan.Goal.Threshold > 0 {
		r.Requirement = Requirement{Goal: AtLeast, Floor: plan.Goal.Threshold}
	}
	if r.comparative() && len(x.runs) != 2 {
		return nil, errors.New("the plan compares two runs")
	}
	return planned.resume(r, plan, audit.Revise)
}

func (x *Experiment) resume(r rule, plan audit.Plan, resume func(audit.Input, audit.Plan) (*audit.Audit, error)) (*audit.Audit, error) {
	in, err := x.auditInput(r, plan.Risk, plan.Seed)
	if err != nil {
		return nil, err
	}
	a, err := resume(in, plan)
	if err != nil {
		return nil, err
	}
	x.tellCannotTell(a)
	return a, nil
}

func (x *Experiment) tellCannotTell(a *audit.Audit) {
	for _, item := range x.labels.CannotTell {
		_ = a.CannotTell(audit.Question(item)) // A store also has documents that this audit is not about.
	}
}

func (x *Experiment) auditInput(r rule, risk float64, seed uint64) (audit.Input, error) {
	read := x.plainReading(r)
	if r.Threshold() < 0 {
		// Queries that neither run answers would pull a loss inside the margin. A pass without them is a pass with them too.
		read.queries = read.answered()
	}
	options, err := x.options(read.measure)
	return audit.Input{
		Options: options, Pairs: envelope.NewPairs(read.a, read.b, x.labels.People, read.queries, read.measure.Cutoff),
		ModelLabels: x.labels.Model, Goal: r.goal(), Risk: risk, Seed: seed,
	}, err
}

// ruleOf returns the rule that a plan was made for or, failing that, the nearest, whose replay says what differs.
func (x *Experiment) ruleOf(plan audit.Plan) (rule, error) {
	for _, fits := range []func(rule) bool{
		func(r rule) bool { return r.Measure == plan.Measure && r.goal() == plan.Goal },
		func(r rule) bool { return r.Measure == plan.Measure },
		func(r rule) bool { return r.Goal != Pinned },
	} {
		if i := slices.IndexFunc(x.rules, fits); i >= 0 {
			return x.rules[i], nil
		}
	}
	return rule{}, errors.New("an audit needs a requirement: give --require better, --require not-worse or --floor")
}

// replayPlans returns the evidence of the Config's plans, by the names of their rules.
func (x *Experiment) replayPlans() (map[string]*AuditEvidence, error) {
	audits := map[string]*AuditEvidence{}
	for _, path := range x.config.Plans {
		plan, err := ReadPlan(path)
		if err != nil {
			return nil, err
		}
		r, err := x.ruleOf(plan)
		if err != nil {
			return nil, err
		}
		a, err := x.resume(r, plan, audit.Resume)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if audits[r.name] != nil {
			return nil, secondPlanError(path, r)
		}
		audits[r.name] = newAuditEvidence(a.Status(), a.Sheet(shownPicks))
	}
	return audits, nil
}

func secondPlanError(path string, r rule) error {
	return fmt.Errorf("%s is a second plan for %s, and so a second chance to be wrong\nKeep the one that was started first", path, r.name)
}
