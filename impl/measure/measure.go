// Package measure scores one ranking against one query's judgments.
//
// Every score is provisional: it counts an unjudged document as not relevant. Package envelope
// says how far the score can move once those documents are judged.
package measure

import (
	"cmp"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Kind is a family of measures.
type Kind int

// The kinds. Each is defined in a file of its own.
const (
	NDCG Kind = iota
	DCG
	Precision
	Recall
	AP
	RR
	Success
	RPrecision
	Bpref
	RBP
	RBPResidual
	Judged
	Unjudged
	GradedRBP
	GradedRBPResidual
	ERR
)

// Measure is a kind with its parameters.
type Measure struct {
	Kind Kind
	// Cutoff is the last rank that counts, or 0 for none. Precision needs one.
	Cutoff int
	// Level is the lowest grade that is relevant; 0 means 1. nDCG and DCG use the grades themselves.
	Level float64
	// Exponential makes the gain of nDCG and DCG 2^grade − 1 in place of the grade.
	Exponential bool
	// Persistence is RBP's chance that a reader goes on to the next rank.
	Persistence float64
	// TopGrade is the highest grade of ERR's scale; 0 means 4.
	TopGrade float64
}

// Default is nDCG@5.
var Default = Measure{Kind: NDCG, Cutoff: 5}

// Gain is what a document of that grade is worth: the grade or 2^grade − 1 to nDCG and DCG, and
// 1 or 0, by Level, to every other kind.
func (m Measure) Gain(grade float64) float64 {
	switch {
	case !m.Kind.graded() && m.relevant(grade):
		return 1
	case !m.Kind.graded():
		return 0
	case m.Exponential:
		return math.Exp2(grade) - 1
	}
	return grade
}

// Weight is what a gain counts for at a rank, from 1, within the cutoff.
// It is 1 for the kinds that are not a weighted sum.
func (m Measure) Weight(rank int) float64 {
	switch m.Kind {
	case NDCG, DCG:
		return discount(rank)
	case Precision:
		return 1 / float64(m.Cutoff)
	case RBP, RBPResidual, GradedRBP, GradedRBPResidual:
		return rbpWeight(m.Persistence, rank)
	default:
		return 1
	}
}

// Score returns the provisional score of hits, which are in order.
func (m Measure) Score(hits []rank.Hit, judgments rank.Judgments) float64 {
	var ranking Ranking
	ranking.Reset(judgments)
	ranking.Place(rank.Top(hits, m.Cutoff))
	return m.Of(&ranking)
}

// Of is [Measure.Score] for a ranking that several measures share.
func (m Measure) Of(ranking *Ranking) float64 {
	return kinds[m.Kind].score(m, ranking.top(m.Cutoff))
}

func (m Measure) relevant(grade float64) bool { return grade >= cmp.Or(m.Level, 1) }

func (k Kind) graded() bool { return k == NDCG || k == DCG }

// Binary reports whether the kind divides documents into relevant and not by [Measure.Level].
func (k Kind) Binary() bool {
	return slices.Contains([]Kind{Precision, Recall, AP, RR, Success, RPrecision, Bpref, RBP}, k)
}

// kinds gives each kind its printed name and its formula.
var kinds = [...]struct {
	name  string
	score func(Measure, Ranking) float64
}{
	NDCG:              {"nDCG", ndcg},
	DCG:               {"DCG", weightedGain},
	Precision:         {"P", precision},
	Recall:            {"R", recall},
	AP:                {"AP", averagePrecision},
	RR:                {"RR", reciprocalRank},
	Success:           {"Success", success},
	RPrecision:        {"Rprec", rPrecision},
	Bpref:             {"Bpref", bpref},
	RBP:               {"RBP", weightedGain},
	RBPResidual:       {"RBPResidual", rbpResidual},
	Judged:            {"Judged", judged},
	Unjudged:          {"Unjudged", unjudged},
	GradedRBP:         {"GradedRBP", gradedRBP},
	GradedRBPResidual: {"GradedRBPResidual", gradedRBPResidual},
	ERR:               {"ERR", expectedReciprocalRank},
}

// share is part/whole, and 0 of nothing.
func share[N int | float64](part, whole N) float64 {
	if whole == 0 {
		return 0
	}
	return float64(part) / float64(whole)
}
