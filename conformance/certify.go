package conformance

import (
	"context"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
)

// Certify holds a subject to a contract. A subject that breaks laws gets a certificate that does not
// pass; an error means bad options, or a subject that could not be tested.
func Certify(ctx context.Context, subject Subject, options Options) (*Certificate, error) {
	claim, err := options.declare()
	if err != nil {
		return nil, err
	}
	return certify(ctx, subject, options, claim)
}

func certify(ctx context.Context, subject Subject, options Options, claim *law.Claim) (*Certificate, error) {
	config := law.Config{Seed: options.Seed, Cases: options.Cases, Timeout: options.Timeout, Replay: options.Replay}
	for _, k := range options.KnownFailures {
		config.Known = append(config.Known, k.Law)
	}
	c := certification{options: options, Session: law.NewSession(ctx, subject, claim, config), known: options.KnownFailures}
	if err := c.run(); err != nil {
		return nil, err
	}
	if err := c.reviewFormula(); err != nil {
		return nil, err
	}
	return c.certificate(), nil
}

// Validate refuses bad options, so that a mistake in them can show before a ranker is started.
func (o Options) Validate() error {
	_, err := o.declare()
	return err
}

// certification turns what a session finds into a certificate.
type certification struct {
	*law.Session
	options Options
	known   knownFailures
	// declaration has been tried.
	declaration []string
	// hidden is a fault on a large case, behind a known failure of the formula.
	hidden *Finding
}

func (c *certification) run() error {
	advance, left := func(int) {}, len(c.Tested())
	if c.options.Progress != nil {
		advance = c.options.Progress("testing laws", left)
	}
	defer func() { advance(left) }()
	return c.Run(func() { left--; advance(1) })
}

func (c *certification) certificate() *Certificate {
	o := c.options
	out := &Certificate{
		Pass: true, Differences: c.Differences, Differs: locate.Parts(c.Differences), Declaration: c.declaration,
		Result: c.Fit, Level: c.Reached, Factor: c.Factor(), Recall: c.Recall, Unsupported: c.Unsupported(), Replay: o.Replay != nil,
		Contract: o.Contract, Settings: o.Settings, Params: c.Params, RequiredLevel: o.Level, MinRecall: o.MinRecall,
		RequireAll: o.RequireAll, Require: o.Require, KnownFailures: o.KnownFailures, Seed: o.Seed, Cases: o.Cases, Timeout: o.Timeout.String(),
	}
	for _, l := range c.Laws {
		if l.Check != nil && l.Unpromised {
			out.LeftOut = append(out.LeftOut, l.ID)
		}
	}
	for _, l := range slices.DeleteFunc(c.Tested(), c.isMoot) {
		outcome := c.outcome(l)
		out.Laws, out.Pass = append(out.Laws, outcome), out.Pass && outcome.OK()
	}
	c.addFindings(out)
	if c.Law(c.Formula).Unpromised {
		out.Level = agree.None
	}
	if slices.ContainsFunc(c.Surveyed, func(seen law.Observation) bool { return seen.OnProbe() }) {
		out.Fixtures = []Fixture{{Name: cases.Probe().Name, Version: cases.Probe().Version, Digest: cases.Probe().Digest}}
	}
	if c.ExtensionsUntested() {
		out.Warnings = append(out.Warnings, `The adapter did not answer an unknown operation with {"error": "unsupported"}, so it was not asked for upserts, pages, filters, reloads or changes to vectors.`)
	}
	return out
}

// isMoot reports whether a law has no place in the certificate: a replay did not try it, or it is about
// a further operation that the ranker lacks and nobody asked for.
func (c *certification) isMoot(l law.Law) bool {
	if c.Finding(l.ID) != nil {
		return false
	}
	if c.options.Replay != nil {
		return !slices.ContainsFunc(c.options.Replay, func(f Finding) bool { return f.Checker() == l.ID })
	}
	t, reached := c.Tallies[l.ID]
	return l.Extension != "" && (!reached || t.Unsupported() || t.Tried == 0 && slices.Contains(c.Unsupported(), l.Extension)) &&
		!slices.Contains(c.options.Require, l.ID) && !c.known.lists(l.ID)
}

func (c *certification) outcome(l law.Law) Outcome {
	t, reached := c.Tallies[l.ID]
	f := c.Finding(l.ID)
	o := Outcome{ID: l.ID, Status: Passed, Cases: t.Tried}
	o.Required = !l.Optional || c.options.RequireAll || c.options.Replay != nil || slices.Contains(c.options.Require, l.ID)
	switch {
	case f != nil && c.known.excuses(*f) && (c.hidden == nil || l.ID != c.Formula):
		o.Status = FailedAsKnown
	case f != nil:
		o.Status = Failed
	case !reached:
		o.Status, o.Reason = Skipped, "an index that keeps earlier documents cannot be tested"
	case t.Untested() != "":
		// Only a missing operation excuses an optional law.
		o.Status, o.Reason, o.Required = Skipped, t.Untested(), o.Required || !t.Unsupported()
	case c.known.lists(l.ID):
		o.Status = UnexpectedPass
	}
	return o
}

// addFindings gives each fault one finding: a law that another's new failure is enough to break joins that one.
func (c *certification) addFindings(out *Certificate) {
	for i, o := range out.Laws {
		f := c.Finding(o.ID)
		if f == nil {
			continue
		}
		for _, part := range f.Differs {
			if !slices.Contains(out.Differs, part) {
				out.Differs = append(out.Differs, part)
			}
		}
		// The survey's cases alone do not earn a level that another case refutes.
		if c.Reached.Meets(c.Level) && c.OfFormula(c.Law(o.ID)) {
			out.Level = agree.None
		}
		if cause := c.rootCause(*f); o.Status == Failed && cause.ID != o.ID {
			out.Laws[i].See = cause.ID
		} else if c.hidden != nil && o.ID == c.Formula {
			out.Findings = append(out.Findings, *c.hidden)
		} else {
			out.Findings = append(out.Findings, *f)
		}
	}
	for i := range out.Findings {
		f := &out.Findings[i]
		for j, o := range out.Laws {
			t, reached := c.Tallies[o.ID]
			blocked := t.Blocker == f.ID || !reached && c.Law(f.ID).Foundation
			switch {
			case o.See == f.ID:
				f.AlsoBreaks = append(f.AlsoBreaks, o.ID)
			case o.Status == Skipped && blocked && !c.known.excuses(*f):
				out.Laws[j].See = f.ID
			}
		}
	}
}

// rootCause follows a finding back to the new failure that it follows from, which may be itself.
func (c *certification) rootCause(f Finding) Finding {
	root := f
	for range c.Findings {
		cause := c.FollowsFrom(root)
		if cause == nil || c.known.excuses(*cause) {
			return root
		}
		root = *cause
	}
	// Findings that follow from each other all stand.
	return f
}
