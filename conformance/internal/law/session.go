package law

import (
	"context"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// Every reply is held to these three laws, whichever law asked for it.
const (
	Answers    = "ranker/answers"
	WellFormed = "ranker/well-formed"
	Finite     = "ranker/finite-scores"
)

// Config says which cases a subject meets.
type Config struct {
	Seed uint64
	// Cases is the number of drawn cases for each law.
	Cases   int
	Timeout time.Duration
	// Known lists the laws that are expected to fail.
	Known []string
	// Replay, unless nil, holds findings whose counterexamples are tried in place of any other cases.
	Replay []Finding
}

// Session is one certification: the subject, its claim, and what has been learnt of it.
type Session struct {
	*Claim
	config  Config
	ctx     context.Context
	subject *guard

	// Surveyed holds answers to cases that are the same in every certification.
	Surveyed []Observation
	// Printed is how the subject rounds its scores.
	Printed agree.Precision
	// Unscored is set where hits carry only their order, and no formula says which of them tie.
	Unscored bool
	// Reached is the agreement of the surveyed answers with the formula.
	Reached     agree.Level
	Fit         identify.Result
	Recall      *Recall
	Differences []locate.Difference
	Findings    []Finding
	// Tallies has an entry for each law that was reached.
	Tallies map[string]Tally

	// scale is the range of the one factor on the subject's scores.
	scale agree.Factors
	// anyFactor is set when no factor fits, so that a counterexample must be wrong at every factor.
	anyFactor bool
	// answered is set once a question has had an answer.
	answered bool
}

// Recall is the share of exact search's top K that an index of vectors found.
type Recall struct {
	Value       float64 `json:"value"`
	Threshold   float64 `json:"threshold"`
	K           int     `json:"k"`
	Queries     int     `json:"queries"`
	cases.Cloud `json:",inline"`
}

// NewSession prepares to hold a subject to a claim.
func NewSession(ctx context.Context, subject protocol.Subject, claim *Claim, config Config) *Session {
	if process, ok := subject.(*protocol.Process); ok && (claim.Formula == "" || !claim.ComparesScores()) {
		process.AllowMissingScores(0)
	}
	return newSession(ctx, &guard{subject: subject, timeout: config.Timeout, offered: map[string]bool{}}, claim, config)
}

func newSession(ctx context.Context, subject *guard, claim *Claim, config Config) *Session {
	return &Session{
		Claim: claim, config: config, ctx: ctx, subject: subject, scale: unscaled, Reached: agree.None,
		Fit: identify.Result{Outcome: identify.NotAttempted}, Tallies: map[string]Tally{},
	}
}

// Factor is the one that the subject's scores are allowed over the formula's.
func (s *Session) Factor() float64 {
	if s.anyFactor {
		return 1
	}
	return s.scale.Best()
}

// Unsupported lists the operations that were tried and that the subject lacks.
func (s *Session) Unsupported() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.subject.offered)), func(op string) bool { return s.subject.offered[op] })
}

// ExtensionsUntested reports whether the subject could not be asked for further operations, because it
// does not say which ones it lacks.
func (s *Session) ExtensionsUntested() bool { return s.subject.onUnknown == misbehaves }

// Finding returns the finding of a law, or nil.
func (s *Session) Finding(id string) *Finding {
	if at := slices.IndexFunc(s.Findings, func(f Finding) bool { return f.ID == id }); at >= 0 {
		return &s.Findings[at]
	}
	return nil
}

// Load brings the subject to the state in which a case is asked.
func (s *Session) Load(c cases.Case) error {
	setup, indexed := c.Setup(), s.subject.indexed
	if len(setup) == 1 && len(indexed) > 0 && len(indexed) == len(c.Docs) && &indexed[0] == &c.Docs[0] {
		return nil
	}
	for _, r := range setup {
		if _, err := s.subject.call(s.ctx, r); err != nil {
			return err
		}
	}
	return nil
}

// Ask returns a well-formed answer to a case that is loaded.
func (s *Session) Ask(c cases.Case) (protocol.Result, error) {
	question := c.Question()
	result, err := s.subject.call(s.ctx, question)
	if err == nil {
		s.answered, err = true, inspect(c, question, result)
	}
	if err != nil {
		return protocol.Result{}, err
	}
	return result, nil
}

// Play is [Session.Load] and then [Session.Ask].
func (s *Session) Play(c cases.Case) (protocol.Result, error) {
	if err := s.Load(c); err != nil {
		return protocol.Result{}, err
	}
	return s.Ask(c)
}

// Hits is [Session.Play] for a case that is answered with a list.
func (s *Session) Hits(c cases.Case) ([]rank.Hit, error) {
	result, err := s.Play(c)
	return result.Hits, err
}

// inspect holds a reply to the laws of every reply.
func inspect(c cases.Case, question protocol.Request, result protocol.Result) error {
	isFinite := func(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
	if !isFinite(result.Value) {
		return violationOf(Finite, "the value is not a finite number")
	}
	if question.K > 0 && len(result.Hits) > question.K {
		return violationOf(WellFormed, "%d hits for k = %d", len(result.Hits), question.K)
	}
	known := c.IDs()
	seen := make([]bool, len(known))
	for _, hit := range result.Hits {
		at, found := slices.BinarySearch(known, hit.ID)
		switch {
		case !found:
			return violationOf(WellFormed, "document %q is listed, but no such document was sent", hit.ID)
		case seen[at]:
			return violationOf(WellFormed, "document %s is listed twice", hit.ID)
		case !isFinite(hit.Score):
			return violationOf(Finite, "the score of %s is not a finite number", hit.ID)
		}
		seen[at] = true
	}
	return nil
}
