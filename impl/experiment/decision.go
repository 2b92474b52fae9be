package experiment

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/rank"
)

// Decision is the outcome of one requirement, with every kind of evidence that there is.
type Decision struct {
	// Name is the requirement's name in reports, such as "gate/not-worse".
	Name string `json:"name"`
	Requirement
	Outcome Outcome `json:"outcome"`
	Pass    bool    `json:"pass"`
	// Evidence is the kind that decided, and empty while none has.
	Evidence Evidence `json:"evidence"`

	// Proof is the outcome by people's judgments alone, over Range.
	Proof Outcome           `json:"proof"`
	Range envelope.Envelope `json:"range,omitzero"`
	// Audit is there with a plan, Model with model labels, and Provisional once a query has a grade.
	Audit       *AuditEvidence       `json:"audit,omitzero"`
	Model       *ModelEvidence       `json:"model,omitzero"`
	Provisional *ProvisionalEvidence `json:"provisional,omitzero"`
	// OthersCouldUndo says that judging documents that neither run retrieved could change the outcome.
	OthersCouldUndo bool `json:"others_could_undo"`

	// Relaxed says that MinFlip stood in for a proof, and Undo is what it was held against.
	Relaxed bool        `json:"relaxed"`
	Undo    *FlipNumber `json:"undo,omitzero"`
	// Significance is there when Alpha is.
	Significance *Significance `json:"significance,omitzero"`
	// Picks are the documents to judge first, for a proof.
	Picks []envelope.Pick `json:"picks,omitempty"`
	// Rank is a pinned document's place, or 0 if the candidate lacks it.
	Rank int `json:"rank,omitzero"`

	comparison *comparison
	// chance tests the difference against 0, for the headline.
	chance *Significance
}

// ModelEvidence is the outcome if a model's labels are right.
type ModelEvidence struct {
	Outcome Outcome           `json:"outcome"`
	Range   envelope.Envelope `json:"range"`
	// WrongLabels is the fewest labels that would undo a decided outcome by being wrong.
	WrongLabels *FlipNumber `json:"wrong_labels,omitzero"`
}

// ProvisionalEvidence is the outcome if every unjudged document is irrelevant.
type ProvisionalEvidence struct {
	Outcome Outcome `json:"outcome"`
	// Value is the mean over the Queries that have a grade.
	Value   float64 `json:"value"`
	Queries int     `json:"queries"`
}

// decide applies a rule to one reading. The strongest accepted kind of evidence that decides gives the outcome.
func (x *Experiment) decide(r rule, read reading, compare func(reading) (*comparison, error), audited *AuditEvidence) (*Decision, error) {
	d := &Decision{Name: r.name, Requirement: r.Requirement, Outcome: Undecided, Audit: audited}
	if r.Goal == Pinned {
		return d, d.decidePin(read)
	}
	c, err := compare(read)
	if err != nil {
		return nil, err
	}
	d.comparison, d.Range = c, c.people.Envelope.Mean()
	d.Proof = r.over(d.Range)
	if c.merged != c.people {
		labelled := c.merged.Envelope.Mean()
		d.Model = &ModelEvidence{Outcome: r.over(labelled), Range: labelled}
	}
	d.Provisional = &ProvisionalEvidence{Outcome: Failed, Value: c.judged.Envelope.Provisional, Queries: len(c.judged.Members)}
	if r.goal().Meets(d.Provisional.Value) {
		d.Provisional.Outcome = Passed
	}
	for _, kind := range Kinds() {
		if outcome := d.by(kind); outcome != Undecided && !kind.weakerThan(x.config.Accept) {
			d.Outcome, d.Evidence = outcome, kind
			break
		}
	}
	if d.Outcome == Undecided && r.MinFlip > 0 {
		d.relax()
	}
	if r.Alpha > 0 {
		tested := c.merged
		if Model.weakerThan(x.config.Accept) {
			tested = c.people
		}
		if d.Significance = testAgainst(tested, r.Threshold(), r.Alpha, x.config.Test); !d.Significance.Passed && d.Outcome != Failed {
			d.Outcome, d.Evidence, d.Relaxed = Failed, Provisional, false
		}
	}
	d.Pass = d.Outcome == Passed
	return d, nil
}

// described returns the provisional scores that a headline speaks of. Beside a proof they are people's alone.
func (d *Decision) described() *evaluate.Paired {
	if d.Evidence == Proof || d.Relaxed {
		return d.comparison.people
	}
	return d.comparison.merged
}

func (d *Decision) by(kind Evidence) Outcome {
	switch {
	case kind == Proof:
		return d.Proof
	case kind == Audit && d.Audit != nil:
		return d.Audit.Outcome
	case kind == Model && d.Model != nil:
		return d.Model.Outcome
	case kind == Provisional:
		return d.Provisional.Outcome
	}
	return Undecided
}

// relax passes what people's grades provisionally meet, if too many documents would have to turn out relevant to undo it.
func (d *Decision) relax() {
	people, goal := d.comparison.people, d.goal()
	if !goal.Meets(d.Range.Provisional) || !goal.Meets(judgedGroup(people).Envelope.Provisional) {
		return
	}
	flip := people.Envelope.FlipPast(goal.Threshold, !goal.Strict)
	// Of a range only the low end is proven.
	if d.Undo, d.Relaxed = new(newFlipNumber(flip)), flip.AtLeast >= d.MinFlip; d.Relaxed {
		d.Outcome, d.Evidence = Passed, Provisional
	}
}

// decidePin needs no judgments, so it is always a proof.
func (d *Decision) decidePin(read reading) error {
	query, err := pinnedQuery(d.Query, read)
	if err != nil {
		return err
	}
	d.Rank = 1 + slices.Index(rank.IDs(read.a.Top(query, 0)), d.Doc)
	d.Outcome, d.Evidence = Failed, Proof
	if d.Pass = d.Rank > 0 && d.Rank <= d.Top; d.Pass {
		d.Outcome = Passed
	}
	d.Proof = d.Outcome
	return nil
}

// pinnedQuery finds a query's id, given that or its text.
func pinnedQuery(name string, read reading) (string, error) {
	if read.a.Has(name) {
		return name, nil
	}
	if i := slices.IndexFunc(read.queries, func(query rank.Query) bool { return query.ID == name || query.Text == name }); i >= 0 {
		return read.queries[i].ID, nil
	}
	return "", fmt.Errorf("the pinned query %q is neither in %s nor among the queries\nGive its id or its exact text, and add it to the queries", name, read.a.Name)
}
