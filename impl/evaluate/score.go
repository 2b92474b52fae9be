// Package evaluate scores whole runs and compares them: in pairs, by split and intent family, and
// as a leaderboard.
package evaluate

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
)

// ErrNoQueries is the error for an empty set of queries, whose mean is no number.
var ErrNoQueries = errors.New("there are no queries to evaluate")

// Options says how to score a run.
type Options struct {
	Measures []measure.Measure
	// Depth, unless 0, discards the hits after that rank, as trec_eval -M does.
	Depth int
	// JudgedOnly then removes the unjudged hits, as trec_eval -J does.
	JudgedOnly bool
}

// Scores is one run's provisional scores under one measure.
type Scores struct {
	Mean float64
	// PerQuery is parallel to the queries.
	PerQuery []float64
	// Judged is the mean share of the hits within the measure's cutoff that have a judgment.
	Judged float64
	// JudgedPerQuery is parallel to the queries.
	JudgedPerQuery []float64
	// WorstTies and BestTies are the means with equal scores ordered by rising and by falling grade.
	WorstTies, BestTies float64
	// ByRank is the mean in the order of the rank column of the run's file.
	ByRank float64

	// perOrder holds the queries' scores in each order until the means are taken.
	perOrder [orders][]float64
}

// Score returns the scores of each run under each measure, indexed in that order.
// Every query counts, by its weight, and one that a run lacks is an empty ranking.
func Score(o Options, runs []*rank.Run, qrels rank.Qrels, queries []rank.Query) ([][]Scores, error) {
	if len(queries) == 0 {
		return nil, ErrNoQueries
	}
	table := make([][]Scores, len(runs))
	for r := range table {
		for range o.Measures {
			table[r] = append(table[r], newScores(len(queries)))
		}
	}
	depth := o.deepest()
	parallel.ForWith(len(queries), func(s *scorer, q int) {
		s.ranking.Reset(qrels[queries[q].ID])
		for r, run := range runs {
			s.Options, s.row, s.place = o, table[r], q
			s.score(run, queries[q].ID, depth)
		}
	})
	weights := rank.Weights(queries)
	for _, row := range table {
		for m := range row {
			switch isNumber := row[m].summarise(weights); {
			case !isNumber && o.Measures[m].Kind == measure.ERR:
				return nil, fmt.Errorf("%s: a grade is above its max, which is 4 by default\nGive the scale's highest grade, as in ERR(max=10)@20", o.Measures[m])
			case !isNumber:
				return nil, fmt.Errorf("%s overflows: the grades are too large for its gain", o.Measures[m])
			}
		}
	}
	return table, nil
}

// deepest is the last rank that any measure reads, or 0 when one reads them all.
func (o Options) deepest() int {
	deepest := 0
	for _, m := range o.Measures {
		if m.Cutoff == 0 || o.JudgedOnly {
			return o.Depth
		}
		deepest = max(deepest, m.Cutoff)
	}
	return deepest
}

func newScores(queries int) Scores {
	s := Scores{JudgedPerQuery: make([]float64, queries)}
	for by := range s.perOrder {
		s.perOrder[by] = make([]float64, queries)
	}
	s.PerQuery = s.perOrder[byRule]
	return s
}

// summarise takes the means, and reports whether they are numbers.
func (s *Scores) summarise(weights []float64) bool {
	mean := func(values []float64) float64 { return weightedMean(values, weights) }
	s.Mean, s.Judged = mean(s.PerQuery), mean(s.JudgedPerQuery)
	s.WorstTies, s.BestTies, s.ByRank = mean(s.perOrder[byWorstTies]), mean(s.perOrder[byBestTies]), mean(s.perOrder[byRank])
	s.perOrder = [orders][]float64{}
	return !math.IsNaN(s.Mean) && !math.IsInf(s.Mean, 0)
}

// weightedMean takes nil weights as equal.
func weightedMean(values, weights []float64) float64 {
	return floats.SumCompensated(significance.Weigh(values, weights)) / float64(len(values))
}
