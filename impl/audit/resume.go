package audit

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// ErrChanged is wrapped by the error for an input that is not the plan's.
var ErrChanged = errors.New("the plan was made for other inputs")

// ErrRevised is wrapped by the error for an answer that the audit used and the judgments no longer give.
var ErrRevised = errors.New("an answer that the audit used has changed")

// Resume replays a plan from its first question, and goes on as far as the present judgments reach.
// It refuses, naming the cause, if the plan, its inputs or an answer that it used has changed.
func Resume(in Input, plan Plan) (*Audit, error) { return resume(in, plan, false) }

// Revise is [Resume] for people's corrections: from the first answer that has changed, the audit goes
// as it would have gone with the present grades, and waits for any that was withdrawn. The plan keeps
// a list of the revisions, since the guarantee covers only those made without regard to the outcome.
func Revise(in Input, plan Plan) (*Audit, error) { return resume(in, plan, true) }

func resume(in Input, plan Plan, revise bool) (*Audit, error) {
	if err := plan.verify(); err != nil {
		return nil, err
	}
	a, err := newAudit(in)
	if err != nil {
		return nil, err
	}
	start, lost := startingPairs(a.input.Pairs, plan.JudgedAtStart)
	a.plan = newPlan(a.input, start)
	if changes := plan.changes(a.plan, lost); changes != nil {
		return nil, fmt.Errorf("%w: %s", ErrChanged, strings.Join(changes, "; "))
	}
	a.plan.JudgedAtStart, a.plan.Revised = plan.JudgedAtStart, slices.Clone(plan.Revised)
	if err := a.begin(start); err != nil {
		return nil, err
	}
	for _, q := range plan.CannotTell {
		a.cannotTell[q] = true
	}
	if err := a.replay(plan.Answers, revise); err != nil {
		return nil, err
	}
	a.advance()
	return a, nil
}

func (a *Audit) replay(answers []Answer, revise bool) error {
	for n, used := range answers {
		if q, waiting := a.test.question(); !waiting || q.stored() != used.Question {
			return fmt.Errorf("%w: answer %d is to a question that the audit does not ask", ErrEdited, n+1)
		}
		// "Cannot tell" stands even if a grade has come since: that grade counts for the proof alone.
		now, _ := a.answerFor(a.test)
		switch {
		case used.Grade == nil || now.Grade != nil && *now.Grade == *used.Grade:
			a.use(used)
		case revise:
			a.plan.Revised = append(a.plan.Revised, used)
			for _, later := range answers[n:] {
				if later.Grade == nil {
					a.cannotTell[later.Question] = true
				}
			}
			return nil
		case now.Grade == nil:
			return fmt.Errorf("%w: %s had the grade %g and now has none", ErrRevised, used.Question, *used.Grade)
		default:
			return fmt.Errorf("%w: %s had the grade %g and now has %g", ErrRevised, used.Question, *used.Grade, *now.Grade)
		}
	}
	return nil
}

// changes names what differs in a plan made from the present input. It leaves out the digests that
// differ only because an earlier one does.
func (p Plan) changes(now Plan, lost []Question) []string {
	var changes []string
	for _, setting := range [][3]string{
		{"the measure", p.Measure, now.Measure},
		{"the scale", p.Scale, now.Scale},
		{"the pool", string(p.Pool), string(now.Pool)},
		{"the goal", p.Goal.String(), now.Goal.String()},
		{"the risk", fmt.Sprint(p.Risk), fmt.Sprint(now.Risk)},
		{"the seed", fmt.Sprint(p.Seed), fmt.Sprint(now.Seed)},
	} {
		if setting[1] != setting[2] {
			changes = append(changes, fmt.Sprintf("%s was %s and is now %s", setting[0], setting[1], setting[2]))
		}
	}
	was, is := p.Digests, now.Digests
	note := func(differs bool, change string) {
		if differs {
			changes = append(changes, change)
		}
	}
	note(was.Queries != is.Queries, "the set of queries has changed")
	if p.Measure != now.Measure || was.Queries != is.Queries {
		return changes
	}
	note(was.Weights != is.Weights, "the queries' weights have changed")
	note(was.Candidate != is.Candidate, "the candidate's rankings have changed")
	note(was.Baseline != is.Baseline, "the baseline's rankings have changed")
	if was.Pool != is.Pool {
		note(changes == nil, "the retrieved documents have changed")
		return changes
	}
	note(was.ModelLabels != is.ModelLabels, "the model labels have changed")
	if len(lost) > 0 {
		return append(changes, fmt.Sprintf("%s was judged at the start and is not now", lost[0]))
	}
	note(was.Judgments != is.Judgments, "a judgment from before the audit has another grade")
	note(was.Unretrieved != is.Unretrieved, "the judgments of relevant documents that neither run retrieved have changed, which moves the ideal")
	return changes
}
