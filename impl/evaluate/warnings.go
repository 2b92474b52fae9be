package evaluate

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// warnedRuns is how many runs get a warning of one kind before the rest are only counted.
const warnedRuns = 5

// Scored is a run with its scores under each measure.
type Scored struct {
	*rank.Run
	Scores []Scores
}

// Scoring is how some runs were read and scored.
type Scoring struct {
	Measures []measure.Measure
	Queries  []rank.Query
	Qrels    rank.Qrels
	// Order is the one that the user chose, if any.
	Order           rank.Order
	SelfHitsDropped bool
}

// Warnings says what a reader of the scores should know about the runs.
func (s Scoring) Warnings(runs ...Scored) []string {
	var warnings []string
	for _, run := range runs {
		for _, warning := range run.Source.Warnings {
			warnings = append(warnings, run.Name+": "+warning)
		}
	}
	for _, describe := range []func(Scored) string{s.missing, s.neverJudged, s.constant, s.Contradicted, s.tied, s.selfHits} {
		var others []string
		warned := 0
		for _, run := range runs {
			warning := describe(run)
			if warning == "" {
				continue
			}
			if warned++; warned <= warnedRuns {
				warnings = append(warnings, run.Name+" "+warning)
			} else {
				others = append(others, run.Name)
			}
		}
		if others != nil {
			warnings = append(warnings, fmt.Sprintf("the same goes for %s: %s", report.Quantity(len(others), "more run"), report.Names(others)))
		}
	}
	return warnings
}

// Missing returns the ids of the queries that the run lacks.
func Missing(run *rank.Run, queries []rank.Query) []string {
	var ids []string
	for _, query := range queries {
		if !run.Has(query.ID) {
			ids = append(ids, query.ID)
		}
	}
	return ids
}

func (s Scoring) missing(run Scored) string {
	missing := Missing(run.Run, s.Queries)
	if len(missing) == 0 {
		return ""
	}
	warning := fmt.Sprintf("lacks %s, scored as 0: %s", report.Quantity(len(missing), "query"), report.Names(missing))
	if splits := rank.Splits(s.Queries); len(splits) > 1 {
		warning += "\n--split keeps one of " + strings.Join(splits, ", ") + "."
	}
	return warning
}

func (s Scoring) neverJudged(run Scored) string {
	if slices.ContainsFunc(run.Scores, func(scores Scores) bool { return scores.Judged > 0 }) ||
		!slices.ContainsFunc(s.Queries, func(query rank.Query) bool { return len(s.Qrels[query.ID]) > 0 }) {
		return ""
	}
	return "has no judged document within the cutoff. Do the run and the judgments use the same document ids?"
}

// constant is the mark of a service that ignores the query.
func (s Scoring) constant(run Scored) string {
	const fewestQueries, depth = 3, 10
	if len(s.Queries) < fewestQueries {
		return ""
	}
	top := func(query rank.Query) []string { return rank.IDs(run.Top(query.ID, depth)) }
	first := top(s.Queries[0])
	if len(first) < 2 || slices.ContainsFunc(s.Queries, func(query rank.Query) bool { return !slices.Equal(top(query), first) }) {
		return ""
	}
	return "gives every query the same hits. Does the query reach the ranker?"
}

// Contradicted completes a sentence that starts with the run's name, if its ranks contradict its scores.
func (s Scoring) Contradicted(run Scored) string {
	count := s.contradictions(run)
	if count == 0 {
		return ""
	}
	stating, figures := "rank", ""
	if run.Source.ScoreOnly {
		stating = "line"
	}
	for i, scores := range run.Scores {
		if report.Score(scores.ByRank) != report.Score(scores.Mean) {
			figures += fmt.Sprintf("\n%s is %s by score, %s by %s", s.Measures[i], report.Score(scores.Mean), report.Score(scores.ByRank), stating)
		}
	}
	// Lines need not be in order, so they are worth a word only where it matters and nobody has said.
	if run.Source.ScoreOnly && (figures == "" || s.Order != "") {
		return ""
	}
	return fmt.Sprintf("has %ss that contradict its scores in %s; the scores decide%s", stating, report.Quantity(count, "query"), figures)
}

func (s Scoring) contradictions(run Scored) int {
	count := 0
	for _, query := range s.Queries {
		if run.Source.Stated[query.ID].Contradicts {
			count++
		}
	}
	return count
}

func (s Scoring) tied(run Scored) string {
	figures := ""
	for i, scores := range run.Scores {
		low, high := report.Score(min(scores.WorstTies, scores.BestTies)), report.Score(max(scores.WorstTies, scores.BestTies))
		if low == high {
			continue
		}
		figures += fmt.Sprintf("\n%s is %s; other orders give %s to %s", s.Measures[i], report.Score(scores.Mean), low, high)
		if report.Score(scores.ByRank) != report.Score(scores.Mean) && s.contradictions(run) == 0 {
			stating := "its rank column"
			if run.Source.ScoreOnly {
				stating = "its lines"
			}
			figures += fmt.Sprintf(", %s %s", stating, report.Score(scores.ByRank))
		}
	}
	// Under --order rank the ties that are left stand as the file has them.
	if figures == "" || s.Order == rank.ByRank {
		return ""
	}
	return "has tied scores, which are ordered by descending document id" + figures
}

func (s Scoring) selfHits(run Scored) string {
	if run.Source.SelfHits == 0 {
		return ""
	}
	fate := "kept; --drop-self-hits drops them, as BEIR does"
	if s.SelfHitsDropped {
		fate = "dropped"
	}
	return fmt.Sprintf("has %s whose document id is the query's id: %s", report.Quantity(run.Source.SelfHits, "hit"), fate)
}
