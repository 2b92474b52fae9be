package experiment

import (
	"cmp"
	"errors"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/report"
)

const (
	shownPicks = 5
	// headlineAlpha is the level at which a headline calls a difference significant.
	headlineAlpha = 0.05
)

// Gate returns nil if the candidate meets every requirement. A gate that fails or is undecided gives
// a [*GateError], which says why and what to judge. Any other error is about the input.
func Gate(c Config) error {
	if len(c.Require) == 0 {
		return errors.New("a gate needs a requirement, or it could never fail")
	}
	x, err := Open(c)
	if err != nil {
		return err
	}
	result, err := x.Compare()
	if err == nil && !result.Gate.Pass {
		return &GateError{result}
	}
	return err
}

// GateError is a gate that did not pass. Its Gate.Outcome tells a failure from a want of judgments.
type GateError struct{ *Result }

func (e *GateError) Error() string {
	var text strings.Builder
	_ = e.Report().Write(&text, report.Text, report.Options{}) // A Builder takes every write.
	return text.String()
}

// gate decides every rule, and holds each pass to the other readings of the inputs.
func (x *Experiment) gate(shown *comparison, audits map[string]*AuditEvidence) (_ []*Decision, err error) {
	if err := x.refuseSureInputs(); err != nil {
		return nil, err
	}
	compare := func(plain reading) (*comparison, error) {
		if plain.b == shown.b && plain.measure == shown.measure {
			return shown, nil
		}
		return x.compare(plain)
	}
	decisions := make([]*Decision, len(x.rules))
	for i, r := range x.rules {
		if decisions[i], err = x.decide(r, x.plainReading(r), compare, audits[r.name]); err != nil {
			return nil, err
		}
		if err := cmp.Or(x.hindsight, x).check(r, decisions[i]); err != nil {
			return nil, err
		}
		if r.Goal == Pinned {
			continue
		}
		if err := x.explain(decisions[i]); err != nil {
			return nil, err
		}
	}
	return decisions, nil
}

// check refuses a decision that cannot be trusted.
func (x *Experiment) check(r rule, d *Decision) error {
	if d.comparison != nil {
		if err := cmp.Or(x.refuseForeignIDs(d.comparison), x.refuseBlindDecision(d)); err != nil {
			return err
		}
	}
	if !d.Pass {
		return nil
	}
	return x.checkDoubts(r, d)
}

// explain adds what a report says beyond the outcome.
func (x *Experiment) explain(d *Decision) (err error) {
	c := d.comparison
	if d.Provisional.Queries == 0 {
		d.Provisional = nil
	} else if d.comparative() && d.Evidence != Audit { // An audit's sample says nothing of the spread over queries.
		d.chance = x.chance(d)
	}
	if d.Proof == Undecided && !d.Pass {
		d.Picks = c.people.Envelope.Next(shownPicks, x.cannotTell())
	}
	if d.Model != nil && d.Model.Outcome != Undecided && d.Proof == Undecided {
		if d.Model.WrongLabels, err = x.wrongLabels(c, d.goal()); err != nil {
			return err
		}
	}
	if d.Outcome == Undecided || x.config.Pool == envelope.OpenPool || !envelope.HasIdeal(c.measure) {
		return nil
	}
	var open envelope.Envelope
	switch d.Evidence {
	case Proof:
		open, err = c.openPool()
	case Model:
		open, err = c.merged.OpenPool()
	default:
		d.OthersCouldUndo = true
		return nil
	}
	d.OthersCouldUndo = d.over(open) != d.Outcome
	return err
}

// worst returns the decision that stands for all: the worst outcome and, of passes, the one on the weakest evidence.
func worst(decisions []*Decision) *Decision {
	found := decisions[0]
	for _, d := range decisions[1:] {
		if d.Outcome.worseThan(found.Outcome) || d.Pass && found.Pass && d.Evidence.weakerThan(found.Evidence) {
			found = d
		}
	}
	return found
}
