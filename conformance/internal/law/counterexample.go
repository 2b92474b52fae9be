package law

import (
	"slices"
	"time"

	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/impl/rank"
)

const (
	// smallSearch is how many small cases are tried when shrinking ends on a larger one.
	smallSearch = 300
	// freshAttempts bounds a shrinking that starts the ranker again for each attempt.
	freshAttempts = 25
	// shrinkTime bounds it for an engine that takes long over each index.
	shrinkTime = 30 * time.Second
)

// StateKept names the fault of a ranker whose answers depend on an index that has been replaced.
const StateKept = "state-kept-across-index"

// reproducer tries variants of a case for the violation that it had.
type reproducer struct {
	s   *Session
	law Law
	// violation is that of the last case that failed.
	violation *Violation
	err       error
}

func (r *reproducer) fails(c cases.Case) bool {
	if r.err != nil {
		return false
	}
	v, err := r.s.try(r.law, c)
	r.err = Fatal(err)
	if v == nil || v.Law != r.violation.Law {
		return false
	}
	r.violation = v
	return true
}

// failsAfresh is fails on a new process. It is true for a subject that cannot be restarted.
func (r *reproducer) failsAfresh(c cases.Case) bool {
	if r.err != nil {
		return false
	}
	restarted, err := r.s.subject.restart()
	r.err = err
	return !restarted || r.fails(c)
}

// within gives up trying cases once the time has passed.
func within(limit time.Duration, fails func(cases.Case) bool) func(cases.Case) bool {
	deadline := time.Now().Add(limit)
	return func(c cases.Case) bool { return time.Now().Before(deadline) && fails(c) }
}

func (r *reproducer) shrink(c cases.Case) cases.Case {
	fails := within(shrinkTime, r.fails)
	c = cases.Shrink(c, cases.Attempts, fails)
	if len(c.IDs()) <= cases.Small || r.law.Draw == nil {
		return c
	}
	for small := range r.law.Draw.DrawSmall(r.s.seedOf(r.law)+1, smallSearch) {
		if fails(small) {
			return cases.Shrink(small, cases.Attempts, fails)
		}
	}
	return c
}

// confirm returns a counterexample that fails on a fresh process. Where the shrunk one does not, it
// leant on state from earlier requests: the original may not, or an earlier index may leave that state.
func (r *reproducer) confirm(shrunk, original cases.Case) (_ cases.Case, ok bool) {
	if r.failsAfresh(shrunk) {
		return shrunk, true
	}
	candidates := []cases.Case{original}
	for _, c := range []cases.Case{shrunk, original} {
		if len(c.Docs) > 0 && len(c.Earlier) == 0 {
			c.Earlier = append(slices.Clone(c.Docs), rank.Document{ID: "e1", Text: c.Query}, rank.Document{ID: "e2", Text: cases.Filler})
			candidates = append(candidates, c)
		}
	}
	if at := slices.IndexFunc(candidates, r.failsAfresh); at >= 0 {
		return cases.Shrink(candidates[at], freshAttempts, within(shrinkTime, r.failsAfresh)), true
	}
	return shrunk, false
}

// record turns the first case that breaks a law into a finding.
func (s *Session) record(law Law, original cases.Case, v *Violation) error {
	if s.Finding(v.Law) != nil {
		return nil
	}
	r, c, confirmed := reproducer{s: s, law: law, violation: v}, original, true
	if s.config.Replay == nil {
		c, confirmed = r.confirm(r.shrink(original), original)
	}
	v = r.violation
	f := Finding{ID: v.Law, Message: v.Message, Details: v.Details, Counterexample: c, ofFormula: v.OfFormula}
	if v.Law != law.ID {
		f.FoundBy = law.ID
	}
	if !confirmed {
		f.Details = append(f.Details, "These requests alone did not show it on a fresh process: it takes earlier ones, or chance.")
	}
	if len(c.Earlier) > 0 && !law.Foundation {
		f.Fault, f.Cause = StateKept, "The answer is right on a fresh process, and wrong after another index."
		f.Remedy, f.Differs = "Have index clear every cache and count.", []locate.Part{locate.Updates}
	}
	s.Findings = append(s.Findings, f)
	return r.err
}
