package law

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
)

// Mutant is a ranker with one known fault. It proves that its laws can fail, and lends its name to a
// subject that behaves as it does.
type Mutant struct {
	// Name is stable, like a law's id.
	Name string `json:"name"`
	// Cause says what is wrong.
	Cause string `json:"cause"`
	// Remedy is set for the faults that certification names. The others are no more than a broken law.
	Remedy string `json:"remedy,omitempty"`
	// Laws catch it.
	Laws []string `json:"laws"`

	// Under holds settings that the fault needs in order to show.
	Under []string `json:"-"`
	// Declare holds settings that describe the fault, if any do.
	Declare []string `json:"-"`
	// Mutate puts the fault into the claim's reference ranker, and Variants put in other forms of it.
	Mutate   func(*reference.Ranker)   `json:"-"`
	Variants []func(*reference.Ranker) `json:"-"`
	// Shows is an experiment that shows the fault in a subject. When nil, the subject must answer as the mutant does.
	Shows func(*Session, *Finding) (bool, error) `json:"-"`
}

// Forms returns a subject for each form of a fault, the usual one first.
func (c *Claim) Forms(m Mutant) (forms []protocol.Subject) {
	for _, mutate := range append([]func(*reference.Ranker){m.Mutate}, m.Variants...) {
		r := c.Reference()
		mutate(r)
		forms = append(forms, r.Subject())
	}
	return forms
}

// SizeLimit names the fault of a ranker that is wrong on large cases alone.
const SizeLimit = "size-limit"

// SizeLimitIn returns that fault for the law of a formula.
func SizeLimitIn(id string, mutate func(*reference.Ranker)) Mutant {
	return Mutant{
		Name: SizeLimit, Laws: []string{id}, Mutate: mutate,
		Cause:  "The formula holds on small inputs, and not on a large one.",
		Remedy: "Look for a cap on hits, words or dimensions, a count that overflows, a lost batch, or pruning that skips too much.",
		Shows: func(s *Session, f *Finding) (bool, error) {
			return f.Counterexample.Sizeable() && !s.anyFactor && s.Reached.Meets(s.Level), nil
		},
	}
}

// CuredBy reports whether a check fails on a finding's counterexample, indexed afresh, and holds on a changed one.
func (s *Session) CuredBy(check Check, f *Finding, changed cases.Case) (bool, error) {
	if err := check(s, f.Counterexample.Fresh()); err == nil || Fatal(err) != nil {
		return false, err
	}
	err := check(s, changed)
	return err == nil, err
}

// Near reports whether a score is what an experiment predicts, with room for rounding in both.
func (s *Session) Near(score, want float64) bool {
	return math.Abs(score-want) <= 10*Drift*math.Abs(want)+2*s.Printed.Radius(score)
}

// imitates reports whether the subject has answered as a mutant does, and not as a correct ranker would.
func (s *Session) imitates(m Mutant, seen []Observation) bool {
	like := func(model protocol.Subject) bool { return s.answersLike(model, seen) }
	return slices.ContainsFunc(s.Forms(m), like) && !like(s.Reference().Subject())
}

// answersLike reports whether a model has the subject's values, and its scores up to one factor. A document
// that is not listed counts as scoring 0, since rankers differ on whether to list those.
func (s *Session) answersLike(model protocol.Subject, seen []Observation) bool {
	factors := agree.AnyFactor()
	for _, o := range seen {
		result, err := o.Play(s.ctx, model)
		if err != nil || math.Abs(o.Value-result.Value) > Drift+s.Printed.Radius(o.Value) {
			return false
		}
		got, want, size := ScoresOf(o.Hits), ScoresOf(result.Hits), 1.0
		for _, hit := range result.Hits {
			size = max(size, math.Abs(hit.Score))
		}
		for _, hit := range slices.Concat(result.Hits, o.Hits) {
			factors.Narrow(got[hit.ID], s.Printed.Radius(got[hit.ID]), agree.Within(hit.ID, want[hit.ID], Drift*size))
		}
		if !factors.Possible() {
			return false
		}
	}
	// Scores that are all 0 are like any model at a small enough factor.
	return s.Oracle == nil || factors.High < 2*factors.Low
}
