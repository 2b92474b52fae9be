package law

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc64"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/internal/cases"
)

// Tally counts what became of a law's cases.
type Tally struct {
	Tried int
	// Blocked cases broke Blocker, a law of every reply, before this law could be checked.
	Blocked int
	Blocker string
	// largeBlocked is set where a finding on a small case would hide that a large one broke Blocker too.
	largeBlocked bool
	lacks        unsupportedError
}

// Unsupported reports whether the law went untested for want of an operation.
func (t Tally) Unsupported() bool { return t.Tried+t.Blocked == 0 && t.lacks != "" }

// Untested returns why the cases do not bear the law out, or "" if they do.
func (t Tally) Untested() string {
	switch {
	case t.Unsupported():
		return t.lacks.Error()
	case t.Blocked > 3*t.Tried:
		return fmt.Sprintf("%d of %d cases broke %s first", t.Blocked, t.Blocked+t.Tried, t.Blocker)
	case t.largeBlocked:
		return "a large case broke " + t.Blocker + " first"
	case t.Tried > 0:
		return ""
	}
	return "no case tested it"
}

// Tested returns the laws that a live ranker is held to under the claim.
func (c *Claim) Tested() []Law {
	return slices.DeleteFunc(slices.Clone(c.Laws), func(l Law) bool { return l.Check == nil || l.Unpromised })
}

// Run tests the laws in order and diagnoses what fails. It stops when a foundation fails, and calls
// done after each law.
func (s *Session) Run(done func()) error {
	surveyed := false
	for _, law := range s.Tested() {
		if !law.Foundation && !surveyed {
			if err := errors.Join(s.survey(), s.identify()); err != nil {
				return err
			}
			surveyed = true
		}
		if err := s.test(law); err != nil {
			return err
		}
		done()
		if law.Foundation && s.Finding(law.ID) != nil {
			return nil
		}
	}
	if refusal := s.Finding(Answers); refusal != nil && !s.answered {
		return fmt.Errorf("the ranker gave no answer at all: %s", refusal.Message)
	}
	return s.diagnose()
}

func (s *Session) identify() (err error) {
	if s.Identify != nil && len(s.Surveyed) > 0 {
		s.Fit, err = s.Identify(s)
	}
	return err
}

func (s *Session) test(law Law) error {
	if law.Extension != "" {
		if err := s.subject.negotiate(s.ctx); err != nil {
			return err
		}
	}
	t, err := s.Hold(law, s.casesOf(law))
	if err == nil && law.ID == s.Formula && s.anyFactor && s.Finding(law.ID) == nil {
		// Each list has a factor of its own, so the fault lies between the cases.
		s.anyFactor = false
		t, err = s.Hold(law, s.casesOf(law))
	}
	if err == nil && t.Tried > 0 && s.Finding(law.ID) == nil && s.config.Replay == nil {
		// These come last, so that a fault on one of them is a fault that no smaller case shows.
		var large Tally
		large, err = s.Hold(law, s.largeCases(law))
		t.Tried += large.Tried
		if large.Blocked > 0 && !s.Finding(large.Blocker).Counterexample.Sizeable() {
			t.Blocker, t.largeBlocked = large.Blocker, true
		}
	} else if err == nil && slices.Contains(s.config.Known, law.ID) {
		// A known failure must not hide a crash or a malformed reply on a large case.
		for _, c := range s.largeCases(law) {
			if _, err := s.Hold(law, []cases.Case{c}); err != nil {
				return err
			}
		}
	}
	s.Tallies[law.ID] = t
	return err
}

// seedOf gives each law cases of its own.
func (s *Session) seedOf(law Law) uint64 {
	return s.config.Seed + crc64.Checksum([]byte(law.ID), crc64.MakeTable(crc64.ISO))
}

func (s *Session) covered(list []cases.Case) []cases.Case {
	return slices.DeleteFunc(list, func(c cases.Case) bool { return !s.Covers(c) })
}

// everydayCases lists a law's cases but for the large ones, with n drawn ones.
func (s *Session) everydayCases(law Law, seed uint64, n int) []cases.Case {
	list := slices.Clone(law.Examples)
	if law.Draw != nil {
		list = slices.AppendSeq(list, law.Draw.Draw(seed, n))
	}
	if law.Probes != nil {
		list = append(list, law.Probes()...)
	}
	return s.covered(list)
}

func (s *Session) largeCases(law Law) []cases.Case {
	// A limit on size that the formula's law has met would break every other law again.
	if f := s.Finding(s.Formula); law.Large == nil || f != nil && law.ID != s.Formula && f.Counterexample.Sizeable() {
		return nil
	}
	return s.covered(law.Large())
}

func (s *Session) casesOf(law Law) (list []cases.Case) {
	if s.config.Replay != nil {
		for _, f := range s.config.Replay {
			if f.Checker() == law.ID {
				list = append(list, f.Counterexample)
			}
		}
		return list
	}
	list = s.everydayCases(law, s.seedOf(law), s.config.Cases)
	if law.ID == s.Formula {
		// What lowered the level in the survey must fail the law too.
		for c := range law.Draw.Draw(surveySeed, surveySize) {
			list = append(list, c.Whole())
		}
	}
	return list
}

// try checks one case. A violation that it returns names its law.
func (s *Session) try(law Law, c cases.Case) (*Violation, error) {
	if !s.Covers(c) {
		return nil, ErrVoid
	}
	err := law.Check(s, c)
	if v, ok := errors.AsType[*Violation](err); ok {
		v.Law = cmp.Or(v.Law, law.ID)
		return v, nil
	}
	if Fatal(err) != nil {
		return nil, during(law, c, err)
	}
	return nil, err
}

// during adds to a subject's error what it was doing.
func during(law Law, c cases.Case, err error) error {
	return fmt.Errorf("%w\nThe case, for %s, was:\n%s", err, law.ID, strings.Join(c.Lines(), "\n"))
}

// Hold tries cases until one breaks the law, and records a finding for each law that is broken on the way.
func (s *Session) Hold(law Law, list []cases.Case) (Tally, error) {
	var t Tally
	for _, c := range list {
		if s.config.Replay != nil {
			if _, err := s.subject.restart(); err != nil {
				return t, err
			}
		}
		v, err := s.try(law, c)
		if Fatal(err) != nil {
			return t, err
		}
		switch {
		case err != nil:
			errors.As(err, &t.lacks)
		case v == nil || v.Law == law.ID:
			t.Tried++
		default:
			t.Blocked, t.Blocker = t.Blocked+1, v.Law
		}
		if v == nil {
			continue
		}
		if err := s.record(law, c, v); err != nil || v.Law == law.ID {
			return t, err
		}
	}
	return t, nil
}
