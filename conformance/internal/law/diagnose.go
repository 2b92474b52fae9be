package law

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/protocol"
)

// diagnose finds the parts and the faults behind the findings. It names none that the subject's answers do not bear out.
func (s *Session) diagnose() error {
	// Probes cannot measure a ranker that remembers the probes before.
	if len(s.Findings) == 0 || slices.ContainsFunc(s.Findings, func(f Finding) bool { return f.Fault == StateKept }) {
		return nil
	}
	if err := s.locate(); err != nil {
		return err
	}
	for i := range s.Findings {
		f := &s.Findings[i]
		law := s.Law(f.ID)
		s.attach(f, law)
		if f.Fault != "" || len(f.Differences) > 1 {
			continue
		}
		if err := s.name(f, law); err != nil {
			return err
		}
	}
	return nil
}

func (s *Session) locate() (err error) {
	if s.Locate == nil || !slices.ContainsFunc(s.Findings, func(f Finding) bool { return s.Law(f.ID).Parts != nil }) {
		return nil
	}
	options := locate.Options{Radius: s.Printed.Radius, SameScores: s.Level == agree.SameScores}
	for _, f := range s.Findings {
		if c := f.Counterexample; len(c.Setup()) == 1 && c.Question().Op == protocol.OpSearch {
			options.Searches = append(options.Searches, locate.Search{Docs: c.Docs, Query: c.Query, K: c.K})
		}
	}
	// A probe that is refused is one that cannot be made.
	tolerant := func(ctx context.Context, r protocol.Request) (protocol.Result, error) {
		result, err := s.subject.call(ctx, r)
		if err != nil && Fatal(err) == nil {
			err = errors.ErrUnsupported
		}
		return result, err
	}
	if s.ComparesScores() && !s.Unscored {
		s.Differences, err = s.Locate(s.ctx, tolerant, options)
	}
	return err
}

// attach gives a finding the differences in the parts that can break its law, and the first name among them.
func (s *Session) attach(f *Finding, law Law) {
	for _, d := range s.Differences {
		if slices.Contains(law.Parts, d.Part) {
			f.Differences = append(f.Differences, d)
		}
	}
	f.Differs = locate.Parts(f.Differences)
	if at := slices.IndexFunc(f.Differences, func(d locate.Difference) bool { return d.Fault != "" }); at >= 0 {
		d := f.Differences[at]
		f.Fault, f.Cause, f.Remedy = d.Fault, fmt.Sprintf("%s: %s.", d.Part, d.Summary), d.Remedy
	}
	if f.Differs == nil && len(law.Parts) == 1 && !f.ofFormula && s.FollowsFrom(*f) == nil {
		f.Differs = law.Parts
	}
}

// name looks among the law's mutants for the fault behind a finding.
func (s *Session) name(f *Finding, law Law) error {
	observed := sync.OnceValues(func() ([]Observation, error) {
		seen, err := s.observe(law)
		return slices.DeleteFunc(seen, func(o Observation) bool {
			// The subject and a mutant may break such ties differently.
			_, err := s.Slack(o.Case, o.Hits)
			return err != nil
		}), err
	})
	for _, m := range s.Mutants {
		if m.Remedy == "" || !slices.Contains(m.Laws, law.ID) {
			continue
		}
		shows := m.Shows
		if shows == nil {
			shows = func(*Session, *Finding) (bool, error) {
				seen, err := observed()
				return err == nil && s.imitates(m, seen), err
			}
		}
		found, err := shows(s, f)
		if Fatal(err) != nil {
			return err
		}
		if found {
			f.Fault, f.Cause, f.Remedy, f.declare = m.Name, m.Cause, m.Remedy, m.Declare
			return nil
		}
	}
	return nil
}

// FollowsFrom returns another finding that is enough to break this one's law, unless this one has a fault of its own.
func (s *Session) FollowsFrom(f Finding) *Finding {
	ids := s.Law(f.ID).Follows
	if f.ofFormula {
		ids = append([]string{s.Formula}, ids...)
	}
	measuredIn := func(other *Finding) bool {
		return !slices.ContainsFunc(f.Differences, func(d locate.Difference) bool { return !slices.Contains(other.Differs, d.Part) })
	}
	for _, id := range ids {
		cause := s.Finding(id)
		if cause != nil && id != f.ID && measuredIn(cause) && (f.Fault == "" || slices.Contains(cause.Names(), f.Fault)) {
			return cause
		}
	}
	// One measured difference is one finding, at the first law that it breaks.
	for i := 0; f.Differences != nil && s.Findings[i].ID != f.ID; i++ {
		if measuredIn(&s.Findings[i]) {
			return &s.Findings[i]
		}
	}
	return nil
}

// Suggested returns settings that may describe the faults found. They have not been tried.
func (s *Session) Suggested() (settings []string) {
	for _, d := range s.Differences {
		settings = append(settings, d.Declare...)
	}
	for _, f := range s.Findings {
		settings = append(settings, f.declare...)
	}
	return settings
}
