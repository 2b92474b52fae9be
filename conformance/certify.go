package conformance

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
)

// Plan is a certification whose options have been checked.
type Plan struct {
	options Options
	claim   claim.Claim
	laws    []Law
	leftOut []string
	// formula is the first law of the claim's family, which compares scores with the formula's.
	formula Law
}

// NewPlan checks options, so that a mistake in them shows before a ranker is started.
func NewPlan(options Options) (*Plan, error) {
	declared, err := options.declare()
	if err != nil {
		return nil, err
	}
	s := &session{claim: declared, options: options}
	p := &Plan{options: options, claim: declared}
	for _, law := range Laws() {
		if p.formula.ID == "" && p.aboutFormula(law.ID) {
			p.formula = law
		}
		switch {
		case !declared.Is(law.Families...):
		case law.when == nil || law.when(s):
			p.laws = append(p.laws, law)
		default:
			p.leftOut = append(p.leftOut, law.ID)
		}
	}
	for _, k := range options.KnownFailures {
		if err := k.check(p.laws, "under this contract and its settings no law is tested with the id"); err != nil {
			return nil, fmt.Errorf("known failures: %w", err)
		}
	}
	if err := p.checkReplay(); err != nil {
		return nil, err
	}
	return p, nil
}

func (p *Plan) checkReplay() error {
	if p.options.Replay != nil && len(p.options.Replay) == 0 {
		return errors.New("there is no counterexample to replay")
	}
	for _, f := range p.options.Replay {
		if err := f.Counterexample.Check(); err != nil {
			return fmt.Errorf("the counterexample of %s cannot be replayed: %w", f.ID, err)
		}
		if !slices.ContainsFunc(p.laws, f.isFoundBy) || !p.claim.Covers(f.Counterexample) {
			return fmt.Errorf("the counterexample of %q is not a case of this contract and its settings", f.ID)
		}
	}
	return nil
}

func (f Finding) isFoundBy(law Law) bool { return cmp.Or(f.FoundBy, f.ID) == law.ID }

// Certify holds a subject to a contract. A subject that breaks laws gets a certificate that does not
// pass; an error means bad options, or a subject that could not be tested.
func Certify(ctx context.Context, subject Subject, options Options) (*Certificate, error) {
	plan, err := NewPlan(options)
	if err != nil {
		return nil, err
	}
	return plan.Certify(ctx, subject)
}

// Certify is the function [Certify] with the plan's options.
func (p *Plan) Certify(ctx context.Context, subject Subject) (*Certificate, error) {
	s, certificate := p.newSession(ctx, subject), p.blank()
	tallies, err := p.run(s, certificate)
	if err != nil {
		return nil, err
	}
	if refusal := s.finding(answers); refusal != nil && !s.answered {
		return nil, fmt.Errorf("the ranker gave no answer at all: %s", refusal.Message)
	}
	if err := s.diagnose(p.laws, certificate.Identified); err != nil {
		return nil, err
	}
	p.conclude(s, tallies, certificate)
	return certificate, nil
}

func (p *Plan) newSession(ctx context.Context, subject Subject) *session {
	return &session{
		ctx: ctx, claim: p.claim, options: p.options, scale: unscaled,
		subject: &guard{subject: subject, timeout: p.options.Timeout, offered: map[string]bool{}},
	}
}

func (p *Plan) blank() *Certificate {
	o := p.options
	return &Certificate{
		Contract: o.Contract, Settings: o.Settings, Params: p.claim.Params, RequiredLevel: o.Level, MinRecall: o.MinRecall,
		RequireAll: o.RequireAll, KnownFailures: o.KnownFailures, Seed: o.Seed, Cases: o.Cases, Timeout: o.Timeout.String(),
		Replay: o.Replay != nil, Level: agree.None, Factor: 1, LeftOut: p.leftOut, Result: identify.Result{Outcome: identify.NotAttempted},
	}
}

// run tests the laws in order, and stops when a foundation fails.
func (p *Plan) run(s *session, certificate *Certificate) (map[string]tally, error) {
	advance := func(int) {}
	if p.options.Progress != nil {
		advance = p.options.Progress("testing laws", len(p.laws))
	}
	tallies, surveyed := map[string]tally{}, false
	defer func() { advance(len(p.laws) - len(tallies)) }()
	for _, law := range p.laws {
		if !law.foundation && !surveyed {
			if err := p.survey(s, certificate); err != nil {
				return nil, err
			}
			surveyed = true
		}
		t, err := s.hold(law, p.casesOf(s, law))
		if err == nil && law.ID == p.formula.ID && s.anyFactor && s.finding(law.ID) == nil {
			// Each list has a factor of its own, so the fault lies between the cases.
			s.anyFactor = false
			t, err = s.hold(law, p.casesOf(s, law))
		}
		if err != nil {
			return nil, err
		}
		tallies[law.ID] = t
		if advance(1); law.foundation && s.finding(law.ID) != nil {
			break
		}
	}
	return tallies, nil
}

// aboutFormula reports whether a law is of the claim's own family, and not about any ranker.
func (p *Plan) aboutFormula(id string) bool { return strings.HasPrefix(id, string(p.claim.Family)+"/") }

func (p *Plan) survey(s *session, certificate *Certificate) error {
	seen, err := s.observe(p.formula)
	if err != nil {
		return err
	}
	if certificate.Level, err = s.calibrate(seen); err != nil {
		return err
	}
	if slices.ContainsFunc(seen, observation.onProbe) {
		certificate.Fixtures = []Fixture{{Name: probe().Name, Version: probe().Version, Digest: probe().Digest}}
	}
	certificate.Result, err = s.identify(seen)
	s.surveyed = seen
	return err
}

func (p *Plan) casesOf(s *session, law Law) (list []cases.Case) {
	if p.options.Replay != nil {
		for _, f := range p.options.Replay {
			if f.isFoundBy(law) {
				list = append(list, f.Counterexample)
			}
		}
		return list
	}
	list = law.cases(p.claim, s.seedOf(law), p.options.Cases)
	if law.ID == p.formula.ID {
		// What lowered the level in the survey must fail the law too.
		for c := range law.draw(p.claim).Draw(surveySeed, surveySize) {
			list = append(list, c.Whole())
		}
		// These come last, so that a fault on one of them is a fault that no smaller case shows.
		list = append(list, slices.DeleteFunc(cases.AtScale(listsOf(p.claim)), func(c cases.Case) bool { return !p.claim.Covers(c) })...)
	}
	return list
}

func (p *Plan) conclude(s *session, tallies map[string]tally, c *Certificate) {
	c.Pass, c.Recall = true, s.recall
	if !s.anyFactor {
		c.Factor = s.scale.Best()
	}
	for _, law := range p.laws {
		finding := s.finding(law.ID)
		if finding != nil {
			c.Findings = append(c.Findings, *finding)
		} else if c.Replay && !slices.ContainsFunc(p.options.Replay, func(f Finding) bool { return f.isFoundBy(law) }) {
			continue
		}
		outcome := p.outcome(s, law, tallies, finding)
		c.Laws, c.Pass = append(c.Laws, outcome), c.Pass && outcome.OK()
	}
	// The survey's cases alone do not earn a level that another case refutes.
	if c.Level.Meets(c.RequiredLevel) && slices.ContainsFunc(c.Findings, func(f Finding) bool { return p.aboutFormula(f.ID) }) {
		c.Level = agree.None
	}
	for _, op := range slices.Sorted(maps.Keys(s.subject.offered)) {
		if !s.subject.offered[op] {
			c.Unsupported = append(c.Unsupported, op)
		}
	}
}

func (p *Plan) outcome(s *session, law Law, tallies map[string]tally, finding *Finding) Outcome {
	t, reached := tallies[law.ID]
	o := Outcome{ID: law.ID, Status: Passed, Cases: t.tried}
	o.Required = p.options.RequireAll || p.options.Replay != nil || law.optional == nil || !law.optional(s)
	listed, excused := false, false
	for _, k := range p.options.KnownFailures {
		if k.Law == law.ID {
			listed, excused = true, excused || finding != nil && (k.Fault == "" || k.Fault == finding.Fault)
		}
	}
	switch {
	case excused:
		o.Status = FailedAsKnown
	case finding != nil:
		o.Status = Failed
	case !reached:
		o.Status, o.Reason = Skipped, "an index that keeps earlier documents cannot be tested"
	case t.skipped() != "":
		// Only a missing operation excuses an optional law.
		o.Status, o.Reason, o.Required = Skipped, t.skipped(), o.Required || t.lacks == ""
	case listed:
		o.Status = UnexpectedPass
	}
	return o
}
