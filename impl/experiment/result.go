package experiment

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
)

const (
	shownRegressions = 5
	shownConfidence  = 0.95
)

// Result is a comparison of A with B, and the public JSON of 'verify compare'. Outside Model and the
// decisions, every figure rests on people's grades alone.
type Result struct {
	A RunSummary `json:"a"`
	B RunSummary `json:"b,omitzero"`
	Terms
	Range
	FlipNumber
	FlipDocs []envelope.Label `json:"flip_docs"`
	evaluate.Record
	// OpenPool allows for documents that neither run retrieved.
	OpenPool    Range         `json:"open_pool"`
	Model       *ModelSummary `json:"model,omitzero"`
	Tests       Tests         `json:"tests"`
	Splits      []Group       `json:"splits,omitempty"`
	Intents     []Group       `json:"intents,omitempty"`
	Regressions []Group       `json:"regressions"`
	// Gate is the worst of the Requirements, and nil when there are none.
	Gate         *Decision               `json:"gate,omitzero"`
	Requirements []*Decision             `json:"requirements,omitempty"`
	PerQuery     map[string]*QueryResult `json:"per_query,omitzero"`
	Warnings     []string                `json:"warnings"`

	x          *Experiment
	comparison *comparison
}

// RunSummary is one run's provisional mean, and the share of its hits that people have judged.
type RunSummary struct {
	Run    string  `json:"run"`
	Mean   float64 `json:"mean"`
	Judged float64 `json:"judged"`
	// Missing is the queries that count and that the run lacks.
	Missing []string `json:"missing_queries,omitempty"`
}

// Range is an envelope with what it proves.
type Range struct {
	envelope.Envelope
	Verdict envelope.Verdict `json:"verdict"`
}

func newRange(e envelope.Envelope) Range { return Range{e, e.Verdict()} }

// FlipNumber gives a range as its proven low end, so that no reader takes a lead for safer than it is.
type FlipNumber struct {
	// Flip is nil when no number of documents would do.
	Flip      *int `json:"flip"`
	FlipExact bool `json:"flip_exact"`
	// FlipAtMost is the high end of a range, where one is known.
	FlipAtMost int `json:"flip_at_most,omitzero"`
}

func newFlipNumber(flip envelope.Flip) FlipNumber {
	number := FlipNumber{FlipExact: flip.Exact()}
	if flip.Possible {
		number.Flip = &flip.AtLeast
	}
	if flip.AtMost > flip.AtLeast {
		number.FlipAtMost = flip.AtMost
	}
	return number
}

// ModelSummary is the comparison if the models' labels are right wherever no person has judged.
type ModelSummary struct {
	Models []string `json:"models"`
	A      float64  `json:"a"`
	B      float64  `json:"b"`
	Range
	evaluate.Record
	// WrongLabels is the fewest labels that would undo a win by being wrong.
	WrongLabels *FlipNumber       `json:"wrong_labels,omitzero"`
	Agreement   *labels.Agreement `json:"agreement,omitzero"`
}

// Tests ask whether the provisional difference could be an accident of the queries chosen.
type Tests struct {
	TTest         float64                `json:"t_test"`
	Randomisation float64                `json:"randomisation"`
	Trials        int                    `json:"trials"`
	Seed          uint64                 `json:"seed"`
	Interval      *significance.Interval `json:"interval"`
}

// Group is the comparison on a split, an intent family or one query.
type Group struct {
	Name    string  `json:"name"`
	Queries int     `json:"queries"`
	A       float64 `json:"a"`
	B       float64 `json:"b"`
	Range
}

// QueryResult is one query's comparison, with a grading that reaches each end of its range.
type QueryResult struct {
	A float64 `json:"a"`
	B float64 `json:"b"`
	Range
	MinWitness rank.Judgments `json:"min_witness"`
	MaxWitness rank.Judgments `json:"max_witness"`
}

// Pair is the figures of A against B, with no tests or decisions.
type Pair struct {
	// People rests on people's grades alone, and Merged on any model's labels too. With no labels they are one.
	People, Merged *evaluate.Paired
	Warnings       []string
}

// Pair compares the runs on the first measure. It is the quick part of [Experiment.Compare].
func (x *Experiment) Pair() (*Pair, error) {
	c, err := x.compareRuns()
	if err != nil {
		return nil, err
	}
	return &Pair{c.people, c.merged, x.pairWarnings(c)}, nil
}

// compareRuns compares a lone run with an empty one, which gives its own bounds.
func (x *Experiment) compareRuns() (*comparison, error) {
	if len(x.runs) > 2 {
		return nil, fmt.Errorf("a comparison takes two runs, not %d", len(x.runs))
	}
	if err := x.checkOneMeasure(); err != nil {
		return nil, err
	}
	return x.compare(reading{a: x.runs[0], b: append(slices.Clip(x.runs), emptyRun)[1], queries: x.queries, measure: x.Measure()})
}

// Compare compares A with B, and decides every requirement. Input on which a pass could not be
// trusted is an error.
func (x *Experiment) Compare() (*Result, error) {
	audits, err := x.replayPlans()
	if err != nil {
		return nil, err
	}
	return x.result(audits)
}

func (x *Experiment) result(audits map[string]*AuditEvidence) (*Result, error) {
	c, err := x.compareRuns()
	if err != nil {
		return nil, err
	}
	r := &Result{x: x, comparison: c, Warnings: x.pairWarnings(c)}
	if len(x.rules) > 0 {
		if r.Requirements, err = x.gate(c, audits); err != nil {
			return nil, err
		}
		r.Gate = worst(r.Requirements)
	}
	p := c.people
	open, err := c.openPool()
	if err != nil {
		return nil, err
	}
	flip := p.Envelope.Flip()
	r.Terms, r.Range, r.Record, r.OpenPool = x.terms(p.Options), newRange(p.Envelope.Mean()), p.Record(), newRange(open)
	r.FlipNumber, r.FlipDocs, r.Tests = newFlipNumber(flip), flip.Docs, c.tests()
	r.Splits, r.Intents, r.Regressions = newGroups(p.Splits()), newGroups(p.Intents()), newGroups(p.Regressions(shownRegressions))
	if r.A = x.summary(c.a, p.A); c.b != emptyRun {
		r.B = x.summary(c.b, p.B)
	}
	if c.merged != p {
		if r.Model, err = x.modelSummary(c); err != nil {
			return nil, err
		}
	}
	if x.config.PerQuery {
		r.PerQuery = queryResults(p)
	}
	return r, nil
}

func (x *Experiment) summary(run *rank.Run, scores evaluate.Scores) RunSummary {
	return RunSummary{Run: run.Name, Mean: scores.Mean, Judged: scores.Judged, Missing: evaluate.Missing(run, x.queries)}
}

func (x *Experiment) modelSummary(c *comparison) (_ *ModelSummary, err error) {
	p := c.merged
	s := &ModelSummary{
		Models: x.labels.Models, A: p.A.Mean, B: p.B.Mean, Range: newRange(p.Envelope.Mean()), Record: p.Record(), Agreement: x.labels.Agreement(),
	}
	if s.Verdict == envelope.AWins || s.Verdict == envelope.BWins {
		s.WrongLabels, err = x.wrongLabels(c, envelope.Goal{Strict: s.Verdict == envelope.AWins})
	}
	return s, err
}

func newTests(p *evaluate.Paired, test significance.Randomisation) Tests {
	differences, weights := p.Differences(), rank.Weights(p.Queries)
	weighed := significance.Weigh(differences, weights)
	return Tests{
		TTest: significance.TTest(weighed), Interval: significance.MeanInterval(differences, weights, shownConfidence),
		Randomisation: test.Test(weighed), Trials: test.Trials, Seed: test.Seed,
	}
}

func newGroups(groups []evaluate.Group) []Group {
	results := make([]Group, len(groups))
	for i, group := range groups {
		results[i] = Group{group.Name, len(group.Members), group.A, group.B, newRange(group.Envelope)}
	}
	return results
}

func queryResults(p *evaluate.Paired) map[string]*QueryResult {
	results := make([]QueryResult, len(p.Queries))
	parallel.For(len(results), func(i int) {
		lowest, highest := p.Envelope.Witnesses(i)
		results[i] = QueryResult{p.A.PerQuery[i], p.B.PerQuery[i], newRange(p.Envelope.Queries()[i]), lowest, highest}
	})
	byQuery := make(map[string]*QueryResult, len(results))
	for i, query := range p.Queries {
		byQuery[query.ID] = &results[i]
	}
	return byQuery
}

// wrongLabels is the fewest model labels that could undo what they make of a goal, by being wrong.
func (x *Experiment) wrongLabels(c *comparison, goal envelope.Goal) (*FlipNumber, error) {
	flip, err := envelope.Reversal(c.people.Options, c.people.Pairs, x.labels.Model, goal)
	return new(newFlipNumber(flip)), err
}
