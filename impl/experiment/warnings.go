package experiment

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

func (x *Experiment) warnf(format string, args ...any) {
	x.warnings = append(x.warnings, fmt.Sprintf(format, args...))
}

// Warnings returns what was noticed while the inputs were read. A result has these and its own.
func (x *Experiment) Warnings() []string { return slices.Clone(x.warnings) }

func (x *Experiment) runWarnings(measures []measure.Measure, queries []rank.Query, qrels rank.Qrels, runs []evaluate.Scored) []string {
	input := x.config.Input
	scoring := evaluate.Scoring{Measures: measures, Queries: queries, Qrels: qrels, Order: input.Order, SelfHitsDropped: input.DropSelfHits}
	warnings := slices.Concat(x.warnings, scoring.Warnings(runs...))
	for _, run := range runs {
		if run.Scores[0].Judged > 0 {
			continue
		}
		if cause := x.foreignIDs(run.Run, measures[0].Cutoff); cause != "" {
			warnings = append(warnings, cause)
		}
	}
	return warnings
}

func (x *Experiment) pairWarnings(c *comparison) []string {
	runs := []evaluate.Scored{{Run: c.a, Scores: []evaluate.Scores{c.merged.A}}, {Run: c.b, Scores: []evaluate.Scores{c.merged.B}}}
	warnings := x.runWarnings([]measure.Measure{c.measure}, c.queries, x.merged(), keep(runs, func(run evaluate.Scored) bool { return run.Run != emptyRun }))
	if len(x.rules) > 0 && !slices.ContainsFunc(c.people.Pairs, differs) {
		warnings = append(warnings, fmt.Sprintf("the two runs rank every query alike, as far as %s reads. Did the change reach the candidate?", c.measure))
	}
	return warnings
}

func differs(pair envelope.Pair) bool {
	return !slices.EqualFunc(pair.A, pair.B, func(a, b rank.Hit) bool { return a.ID == b.ID })
}
