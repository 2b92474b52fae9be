package law

import (
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/cases"
)

// OfFormula reports whether a law is about the claim's formula, and not about any ranker.
func (c *Claim) OfFormula(law Law) bool {
	return law.ID == c.Formula || slices.Contains(law.Follows, c.Formula)
}

// Retry holds the subject to the formula of another claim. It returns the first violation, not shrunk,
// and whether that took a large case.
func (s *Session) Retry(other *Claim) (_ *Finding, large bool, err error) {
	config := s.config
	config.Replay = nil
	t := newSession(s.ctx, s.subject, other, config)
	if err := t.survey(); err != nil {
		return nil, false, err
	}
	t.anyFactor = false
	for _, casesOf := range []func(Law) []cases.Case{t.casesOf, t.largeCases} {
		for _, law := range t.Tested() {
			if !other.OfFormula(law) {
				continue
			}
			if f, err := t.firstViolation(law, casesOf(law)); f != nil || err != nil {
				return f, large, err
			}
		}
		large = true
	}
	return nil, false, nil
}

func (s *Session) firstViolation(law Law, list []cases.Case) (*Finding, error) {
	for _, c := range list {
		v, err := s.try(law, c)
		if Fatal(err) != nil {
			return nil, err
		}
		if v != nil && v.Law == law.ID {
			return &Finding{ID: law.ID, Message: v.Message, Details: v.Details, Counterexample: c}, nil
		}
	}
	return nil, nil
}

// CheckCoarsely holds the formula's large cases to [Claim.Coarse], provided that the surveyed ones keep to it.
func (s *Session) CheckCoarsely() (*Finding, error) {
	law := s.Law(s.Formula)
	if law.Check = s.Coarse; law.Check == nil {
		return nil, nil
	}
	if f, err := s.firstViolation(law, s.everydayCases(law, surveySeed, surveySize)); f != nil || err != nil {
		return nil, err
	}
	return s.firstViolation(law, s.largeCases(law))
}
