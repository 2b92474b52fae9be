package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// notedRuns is how many runs get a note of one kind before the rest are only counted.
const notedRuns = 5

// scoredRun is a run with its scores under each measure, on the queries that count.
type scoredRun struct {
	*rank.Run
	scores []evaluate.Scores
}

// runNotes says what a reader of the scores should know about the runs.
type runNotes struct {
	set         *judgmentSet
	measures    []measure.Measure
	selfDropped bool
}

func (n runNotes) print(cmd *cobra.Command, runs ...scoredRun) {
	for _, describe := range []func(scoredRun) string{n.missing, n.neverJudged, n.contradicted, n.tied, n.selfHits} {
		var others []string
		noted := 0
		for _, run := range runs {
			note := describe(run)
			if note == "" {
				continue
			}
			if noted++; noted <= notedRuns {
				notef(cmd, "%s %s", run.Name, note)
			} else {
				others = append(others, run.Name)
			}
		}
		if others != nil {
			notef(cmd, "the same goes for %s: %s", report.Quantity(len(others), "more run"), report.Names(others))
		}
	}
}

func (n runNotes) missing(run scoredRun) string {
	missing := n.set.missingFrom(run.Run)
	if len(missing) == 0 {
		return ""
	}
	note := fmt.Sprintf("lacks %s, scored as 0: %s", report.Quantity(len(missing), "query"), report.Names(missing))
	if splits := rank.Splits(n.set.queries); len(splits) > 1 {
		note += "\n--split keeps one of " + strings.Join(splits, ", ") + "."
	}
	return note
}

func (s *judgmentSet) missingFrom(run *rank.Run) []string {
	return slices.DeleteFunc(rank.QueryIDs(s.queries), run.Has)
}

func (n runNotes) neverJudged(run scoredRun) string {
	if slices.ContainsFunc(run.scores, func(s evaluate.Scores) bool { return s.Judged > 0 }) || !slices.ContainsFunc(n.set.queries, n.set.isJudged) {
		return ""
	}
	return "has no judged document within the cutoff. Do the run and the judgments use the same document ids?"
}

func (n runNotes) contradicted(run scoredRun) string {
	count := n.contradictions(run)
	if count == 0 {
		return ""
	}
	note := fmt.Sprintf("has ranks that contradict its scores in %s; the scores decide", report.Quantity(count, "query"))
	for i, s := range run.scores {
		if report.Score(s.ByRank) != report.Score(s.Mean) {
			note += fmt.Sprintf("\n%s is %.4f by score, %.4f by rank", n.measures[i], s.Mean, s.ByRank)
		}
	}
	return note
}

func (n runNotes) contradictions(run scoredRun) int {
	count := 0
	for _, query := range n.set.queries {
		if run.Source.Stated[query.ID].Contradicts {
			count++
		}
	}
	return count
}

func (n runNotes) tied(run scoredRun) string {
	note := ""
	for i, s := range run.scores {
		if report.Score(s.WorstTies) == report.Score(s.BestTies) {
			continue
		}
		note += fmt.Sprintf("\n%s is %.4f; other orders give %.4f to %.4f", n.measures[i], s.Mean, min(s.WorstTies, s.BestTies), max(s.WorstTies, s.BestTies))
		if report.Score(s.ByRank) != report.Score(s.Mean) && n.contradictions(run) == 0 {
			note += fmt.Sprintf(", its rank column %.4f", s.ByRank)
		}
	}
	if note == "" {
		return ""
	}
	return "has tied scores, which are ordered by descending document id" + note
}

func (n runNotes) selfHits(run scoredRun) string {
	if run.Source.SelfHits == 0 {
		return ""
	}
	fate := "kept; --drop-self-hits drops them, as BEIR does"
	if n.selfDropped {
		fate = "dropped"
	}
	return fmt.Sprintf("has %s whose document id is the query's id: %s", report.Quantity(run.Source.SelfHits, "hit"), fate)
}

func noteLeftOut(cmd *cobra.Command, ids []string) {
	if len(ids) > 0 {
		notef(cmd, "left out %s with no judgments: %s", report.Quantity(len(ids), "query"), report.Names(ids))
	}
}

// noteRankColumn says when the rank column tells another story than the scores.
func noteRankColumn(cmd *cobra.Command, queries []rank.Query, run *rank.Run, scores []evaluate.Scores) {
	notes := runNotes{set: &judgmentSet{queries: queries}, measures: []measure.Measure{measure.Default}}
	if note := notes.contradicted(scoredRun{run, scores}); note != "" {
		notef(cmd, "%s %s", run.Name, note)
	}
}
