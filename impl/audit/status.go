package audit

import "math"

// Outcome says whether the goal is met.
type Outcome string

// The outcomes.
const (
	Passed    Outcome = "passed"
	Failed    Outcome = "failed"
	Undecided Outcome = "undecided"
)

// Evidence is what decided an outcome.
type Evidence string

// The kinds of evidence. A proof comes first wherever the judgments give one.
const (
	ByAudit Evidence = "audit"
	ByProof Evidence = "proof"
)

// Status is how far an audit has come.
type Status struct {
	Outcome Outcome
	// Evidence is empty while the outcome is undecided.
	Evidence Evidence
	Risk     float64
	// Asked counts the answers that the audit has used, and CannotTell those of them with no grade.
	Asked, CannotTell int
	// Revised counts the answers that people changed after the audit had used them.
	Revised int
	// PassPurse and FailPurse start at 1, and the first to reach 1/Risk decides.
	PassPurse, FailPurse float64
	// Progress is the larger purse's way from 1 to 1/Risk, from 0 to 1 on a log scale. It can fall.
	Progress float64
	// Estimate is the audit's guess at the mean Δ, which is no evidence.
	Estimate float64
	// Remaining is roughly how many more judgments it will take. It is 0 for an undecided audit only
	// when nothing is left to ask, after "cannot tell" or on the open pool.
	Remaining int
}

// Status returns the outcome so far.
func (a *Audit) Status() Status {
	t := a.test
	s := Status{
		Outcome: Undecided, Risk: a.input.Risk, Asked: len(a.plan.Answers), Revised: len(a.plan.Revised),
		PassPurse: t.purses[pass], FailPurse: t.purses[fail], Progress: 1, Estimate: t.terms.estimate,
	}
	for _, answer := range a.plan.Answers {
		if answer.Grade == nil {
			s.CannotTell++
		}
	}
	switch proof := a.proof(); {
	case proof != Undecided:
		s.Outcome, s.Evidence = proof, ByProof
	case t.won(pass):
		s.Outcome, s.Evidence = Passed, ByAudit
	case t.won(fail):
		s.Outcome, s.Evidence = Failed, ByAudit
	default:
		s.Progress = max(0, math.Log(max(s.PassPurse, s.FailPurse))/-math.Log(s.Risk))
		s.Remaining = min(t.remaining(), a.present.Mean().Unjudged)
	}
	return s
}

func (a *Audit) proof() Outcome {
	switch mean := a.present.Mean(); {
	case a.input.Goal.Meets(mean.Min):
		return Passed
	case !a.input.Goal.Meets(mean.Max):
		return Failed
	}
	return Undecided
}

// remaining divides the growth that the likelier purse needs by what the present terms promise for
// each answer. Answers also use up the pool, so the count stays below what a proof would take. The
// constants make the median estimate about right on TREC Deep Learning 2019.
func (t *sequentialTest) remaining() int {
	if !t.waiting() {
		return 0
	}
	askable := 0
	for i := range t.queries {
		askable += t.queries[i].askable
	}
	perRound, needed := float64(t.answers+3)/float64(t.rounds+1), math.Inf(1)
	for _, s := range sides {
		edge := t.terms.stakes[s] * (t.terms.likelyLeads[s] + 0.4*t.terms.standardError)
		needed = min(needed, -math.Log(t.risk*t.purses[s])*perRound/(0.8*math.Log1p(edge)))
	}
	return int(max(1, math.Ceil(1/(1/needed+1/(0.9*float64(askable))))))
}
