package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/significance"
)

// EvalOptions say how to score runs.
type EvalOptions struct {
	// Depth, unless 0, discards the hits after that rank, and JudgedOnly then the unjudged ones.
	Depth      int
	JudgedOnly bool
	// Bounds adds the lowest and highest score that the unjudged documents allow.
	Bounds bool
	// Baseline, if set, names the run that the others are tested against.
	Baseline string
}

// Evaluation is each run's scores, and the public JSON of 'verify eval'.
type Evaluation struct {
	Queries    int           `json:"queries"`
	Weighted   bool          `json:"weighted,omitzero"`
	Depth      int           `json:"depth,omitzero"`
	JudgedOnly bool          `json:"judged_only,omitzero"`
	Grades     rank.Scale    `json:"grades,omitzero"`
	Pool       envelope.Pool `json:"pool,omitzero"`
	Baseline   string        `json:"baseline,omitempty"`
	Runs       []RunScores   `json:"runs"`
	Warnings   []string      `json:"warnings"`

	x        *Experiment
	measures []measure.Measure
	queries  []rank.Query
	// scores[r][m] is run r's under measure m. With Bounds, ranges[r][m] has each query's envelope, or is nil if m has none.
	scores [][]evaluate.Scores
	ranges [][][]envelope.Envelope
}

// RunScores has maps that are keyed by measure, or by query and then measure.
type RunScores struct {
	Run  string             `json:"run"`
	Mean map[string]float64 `json:"mean"`
	// Judged and Bounds rest on people's grades alone.
	Judged map[string]float64           `json:"judged"`
	Bounds map[string]envelope.Envelope `json:"bounds,omitempty"`
	// P is the paired t-test against the baseline, with Holm's correction over the runs.
	P              map[string]evaluate.PValue              `json:"p,omitempty"`
	PerQuery       map[string]map[string]float64           `json:"per_query,omitempty"`
	PerQueryBounds map[string]map[string]envelope.Envelope `json:"per_query_bounds,omitempty"`
}

// Evaluate scores every run under every measure, on the queries that have a grade.
func (x *Experiment) Evaluate(o EvalOptions) (*Evaluation, error) {
	switch {
	case o.Depth < 0 || o.Depth > measure.MaxCutoff:
		return nil, fmt.Errorf("--depth must be from 1 to %d", measure.MaxCutoff)
	case o.Bounds && (o.JudgedOnly || o.Depth > 0):
		return nil, errors.New("--bounds cannot go with -J or -M")
	}
	e := &Evaluation{Depth: o.Depth, JudgedOnly: o.JudgedOnly, x: x, queries: keep(x.queries, func(query rank.Query) bool { return x.labels.Labelled(query.ID) })}
	if e.Queries, e.Weighted = len(e.queries), rank.Weights(e.queries) != nil; e.Queries == 0 {
		return nil, fmt.Errorf("%s has no judgments for the queries\n'verify next' says what to judge first", cmp.Or(report.Names(x.config.Judgments), "the collection"))
	}
	for _, m := range x.measures {
		e.measures = append(e.measures, m.Measure)
	}
	if err := e.score(); err != nil {
		return nil, err
	}
	if o.Bounds {
		if err := e.bound(); err != nil {
			return nil, err
		}
	}
	for r := range x.runs {
		e.Runs = append(e.Runs, e.runScores(r))
	}
	if o.Baseline == "" {
		return e, nil
	}
	return e, e.test(o.Baseline)
}

func (e *Evaluation) score() (err error) {
	x, options := e.x, evaluate.Options{Measures: e.measures, Depth: e.Depth, JudgedOnly: e.JudgedOnly}
	if e.scores, err = evaluate.Score(options, x.runs, x.merged(), e.queries); err != nil {
		return err
	}
	scored := make([]evaluate.Scored, len(x.runs))
	for r, run := range x.runs {
		scored[r], e.ranges = evaluate.Scored{Run: run, Scores: e.scores[r]}, append(e.ranges, make([][]envelope.Envelope, len(e.measures)))
	}
	if e.Warnings = x.runWarnings(e.measures, e.queries, x.merged(), scored); x.labels.Models == nil {
		return nil
	}
	e.Warnings = append(e.Warnings, fmt.Sprintf("the scores rest on model labels, from %s, wherever no person has judged; the share judged counts people alone", report.Names(x.labels.Models)))
	byPeople, err := evaluate.Score(options, x.runs, x.labels.People, e.queries)
	for r, row := range byPeople {
		for m, scores := range row {
			e.scores[r][m].Judged, e.scores[r][m].JudgedPerQuery = scores.Judged, scores.JudgedPerQuery
		}
	}
	return err
}

func (e *Evaluation) bound() (err error) {
	x := e.x
	if e.Grades, err = x.labels.Scale(); err != nil {
		return err
	}
	e.Pool = x.config.Pool
	for m, named := range e.measures {
		if envelope.Supports(named) != nil {
			continue
		}
		for r, run := range x.runs {
			own, err := evaluate.Bounds(envelope.Options{Measure: named, Scale: e.Grades, Pool: e.Pool}, run, x.labels.People, e.queries)
			if err != nil {
				return err
			}
			e.ranges[r][m] = own.Queries()
		}
	}
	return nil
}

func (e *Evaluation) runScores(r int) RunScores {
	out := RunScores{
		Run: e.x.runs[r].Name, Mean: map[string]float64{}, Judged: map[string]float64{}, Bounds: map[string]envelope.Envelope{},
		P: map[string]evaluate.PValue{}, PerQuery: map[string]map[string]float64{}, PerQueryBounds: map[string]map[string]envelope.Envelope{},
	}
	for m, scores := range e.scores[r] {
		name, ranges := e.measures[m].String(), e.ranges[r][m]
		out.Mean[name], out.Judged[name] = scores.Mean, scores.Judged
		if ranges != nil {
			out.Bounds[name] = envelope.Mean(ranges)
		}
		if e.x.config.PerQuery {
			fileByQuery(out.PerQuery, e.queries, name, scores.PerQuery)
			fileByQuery(out.PerQueryBounds, e.queries, name, ranges)
		}
	}
	return out
}

func fileByQuery[T any](into map[string]map[string]T, queries []rank.Query, name string, values []T) {
	for q, value := range values {
		id := queries[q].ID
		if into[id] == nil {
			into[id] = map[string]T{}
		}
		into[id][name] = value
	}
}

// test holds each run against the baseline, which is given by its name or its path.
func (e *Evaluation) test(baseline string) error {
	base := slices.IndexFunc(e.x.config.Runs, func(run Run) bool { return run.Path == baseline })
	if base < 0 {
		base = slices.IndexFunc(e.Runs, func(run RunScores) bool { return run.Run == baseline })
	}
	if base < 0 {
		return fmt.Errorf("--baseline %s is not one of the runs", baseline)
	}
	e.Baseline = e.Runs[base].Run
	others, weights := slices.Delete(slices.Clone(e.Runs), base, base+1), rank.Weights(e.queries)
	for m, named := range e.measures {
		var raw []float64
		for r, row := range e.scores {
			if r != base {
				raw = append(raw, significance.TTest(significance.Weigh(evaluate.Differences(row[m], e.scores[base][m]), weights)))
			}
		}
		for i, holm := range significance.Holm(raw) {
			others[i].P[named.String()] = evaluate.PValue{Raw: raw[i], Holm: holm}
		}
	}
	return nil
}
