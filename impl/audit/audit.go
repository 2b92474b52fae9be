// Package audit decides a gate from people's judgments of a random sample of the unjudged pool.
//
// It is a sequential test by betting: it may stop whenever the evidence suffices, and is wrong with
// probability at most the risk, whatever the grades are and however bad any model labels.
// docs/audit.md has the method and its limits.
package audit

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
)

// DefaultRisk is the usual chance of a wrong outcome.
const DefaultRisk = 0.05

// Input is what an audit is about. Its plan fixes all of it, but for the judgments that it goes on to gather.
type Input struct {
	envelope.Options
	// Pairs hold all of people's judgments as they are now, and never a model's. Their order is free.
	Pairs []envelope.Pair
	// ModelLabels guide the guesses. They must stay the same, so keep those that people have overridden.
	ModelLabels rank.Qrels
	Goal        envelope.Goal
	Risk        float64
	Seed        uint64
}

// Question is a document to judge.
type Question struct {
	Query string `json:"query"`
	Doc   string `json:"doc"`
}

// Audit is a plan in progress. It is not safe for concurrent use.
type Audit struct {
	input Input
	plan  Plan
	// test knows only the judgments at the start and the answers that it asked for.
	test *sequentialTest
	// present knows every judgment, and gives the proof.
	present    *envelope.Comparison
	cannotTell map[Question]bool
}

// Start begins an audit, with the input's judgments as known. Each start is a new chance to be
// wrong, so start only where there is no plan.
func Start(in Input) (*Audit, error) {
	a, err := newAudit(in)
	if err != nil {
		return nil, err
	}
	a.plan = newPlan(a.input, a.input.Pairs)
	return a, a.begin(a.input.Pairs)
}

func newAudit(in Input) (*Audit, error) {
	if !(in.Risk > 0 && in.Risk <= 0.5) {
		return nil, fmt.Errorf("the risk is %g: it must be above 0 and at most 0.5, such as %g", in.Risk, DefaultRisk)
	}
	if math.IsNaN(in.Goal.Threshold) || math.IsInf(in.Goal.Threshold, 0) {
		return nil, errors.New("the threshold must be a finite number")
	}
	in.Pairs = slices.Clone(in.Pairs)
	slices.SortFunc(in.Pairs, func(x, y envelope.Pair) int { return strings.Compare(x.Query, y.Query) })
	for i := range in.Pairs {
		pair := &in.Pairs[i]
		if i > 0 && pair.Query == in.Pairs[i-1].Query {
			return nil, fmt.Errorf("the query %q is listed twice; give it a weight instead", pair.Query)
		}
		pair.A, pair.B = rank.Top(pair.A, in.Measure.Cutoff), rank.Top(pair.B, in.Measure.Cutoff)
	}
	present, err := envelope.Compare(in.Options, in.Pairs)
	return &Audit{input: in, present: present, cannotTell: map[Question]bool{}}, err
}

func (a *Audit) begin(start []envelope.Pair) (err error) {
	a.test, err = newSequentialTest(a.input, start, a.plan.randomKey())
	return err
}

// Next returns the question that the audit waits for, or false once it is decided or has none left.
func (a *Audit) Next() (Question, bool) {
	if a.proof() != Undecided {
		return Question{}, false
	}
	return a.test.question()
}

// Answer records a person's grade for any retrieved document. One given out of turn counts for the
// proof at once, and stays hidden from the audit until it asks. To change a grade, see [Revise].
func (a *Audit) Answer(q Question, grade float64) error {
	i, err := a.find(q)
	if err != nil {
		return err
	}
	pair := &a.input.Pairs[i]
	if known, judged := pair.Judgments[q.Doc]; judged && known != grade {
		return fmt.Errorf("%s has the grade %g already", q, known)
	}
	judgments := rank.Judgments{q.Doc: grade}
	maps.Copy(judgments, pair.Judgments)
	if err := a.present.Rejudge(i, judgments); err != nil {
		return err
	}
	pair.Judgments = judgments
	a.advance()
	return nil
}

// CannotTell records that a document has no answer, in turn or out of it. The audit then allows for
// its worst grade. A grade that it has by the time it is asked comes first.
func (a *Audit) CannotTell(q Question) error {
	if _, err := a.find(q); err != nil {
		return err
	}
	a.cannotTell[q.stored()] = true
	a.advance()
	return nil
}

func (a *Audit) find(q Question) (int, error) {
	i, found := slices.BinarySearchFunc(a.input.Pairs, q.Query, func(p envelope.Pair, query string) int { return strings.Compare(p.Query, query) })
	isDoc := func(hit rank.Hit) bool { return hit.ID == q.Doc }
	if !found || !slices.ContainsFunc(a.input.Pairs[i].A, isDoc) && !slices.ContainsFunc(a.input.Pairs[i].B, isDoc) {
		return 0, fmt.Errorf("%s is not in the audit's pool", q)
	}
	return i, nil
}

func (q Question) String() string { return fmt.Sprintf("query %q, document %q", q.Query, q.Doc) }

// answerFor returns what people have said to the question that a test waits for.
func (a *Audit) answerFor(t *sequentialTest) (answer Answer, given bool) {
	q, _ := t.question()
	if grade, judged := a.input.Pairs[t.drawn].Judgments[q.Doc]; judged {
		return Answer{Question: q.stored(), Grade: &grade}, true
	}
	return Answer{Question: q.stored()}, a.cannotTell[q.stored()]
}

// advance gives the test the answers that it asks for, until one is missing.
func (a *Audit) advance() {
	if a.proof() != Undecided {
		return
	}
	for a.test.waiting() {
		answer, given := a.answerFor(a.test)
		if !given {
			return
		}
		a.use(answer)
	}
}

func (a *Audit) use(answer Answer) {
	a.plan.Answers = append(a.plan.Answers, answer)
	delete(a.cannotTell, answer.Question)
	a.test.answer(answer.Grade)
}

// Rehearse runs an audit to its end, taking each answer from an oracle, where absent means 0. It
// asks in sheets of the given size, or one at a time for 1, and also returns how many grades it took.
func Rehearse(in Input, oracle rank.Qrels, sheet int) (status Status, judged int, err error) {
	a, err := Start(in)
	if err != nil {
		return Status{}, 0, err
	}
	for questions := a.Sheet(max(1, sheet)); len(questions) > 0; questions = a.Sheet(max(1, sheet)) {
		for _, q := range questions {
			if err := a.Answer(q, oracle[q.Query][q.Doc]); err != nil {
				return Status{}, 0, err
			}
		}
		judged += len(questions)
	}
	return a.Status(), judged, nil
}
