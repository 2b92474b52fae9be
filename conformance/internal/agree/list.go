// Package agree compares a ranker's lists with the scores that a formula expects, and says at which
// level they agree. It knows no formula: callers bring the expected scores as a [List] per query.
package agree

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Score is what a formula expects of one document.
type Score struct {
	ID    string
	Value float64
	// Low and High bound what a correct ranker can compute, as with float32 arithmetic.
	Low, High float64
	// Stray marks a document that the formula does not score at all.
	Stray bool
}

// Within is an expected score that a correct ranker may miss by slack.
func Within(id string, value, slack float64) Score {
	return Score{ID: id, Value: value, Low: value - slack, High: value + slack}
}

func (s Score) times(factor float64) Score {
	s.Value, s.Low, s.High = factor*s.Value, factor*s.Low, factor*s.High
	return s
}

// Float32Slack bounds the error of a float32 sum of n terms whose magnitudes add up to size.
// It allows eight roundings in making each term, and one in adding it.
func Float32Slack(size float64, n int) float64 { return size * float64(8+n) * 0x1p-24 }

// List is a ranker's answer to one query, beside what was expected.
type List struct {
	Query string
	// Hits are in the ranker's order, best first.
	Hits []rank.Hit
	// Want is parallel to Hits.
	Want []Score
	// Omitted is the best document that should be returned and is not among Hits, or nil.
	Omitted *Score
	// LowerIsBetter is set for a formula that gives its best document the lowest score.
	LowerIsBetter bool
}

// NewList pairs hits with the expected scores of every document that the formula returns, in any order.
func NewList(query string, hits []rank.Hit, expected []Score) List {
	return List{Query: query, Hits: hits}.pairedWith(expected)
}

// NewAscendingList is [NewList] for a formula that gives its best document the lowest score.
func NewAscendingList(query string, hits []rank.Hit, expected []Score) List {
	return List{Query: query, Hits: hits, LowerIsBetter: true}.pairedWith(expected)
}

func (l List) pairedWith(expected []Score) List {
	l.Want = make([]Score, len(l.Hits))
	place := make(map[string]int, len(l.Hits))
	for i, hit := range l.Hits {
		place[hit.ID] = i
		l.Want[i] = Score{ID: hit.ID, Stray: true}
	}
	for _, score := range expected {
		if i, listed := place[score.ID]; listed {
			l.Want[i] = score
		} else if l.Omitted == nil || l.lead(score, score) > l.lead(*l.Omitted, score) {
			l.Omitted = &score
		}
	}
	return l
}

// Scores turns a reference ranker's hits into expected scores, each the sum of about n terms.
// No score counts as smaller than floor: use 1 for cosines, whose terms can cancel.
func Scores(hits []rank.Hit, n int, floor float64) []Score {
	scores := make([]Score, len(hits))
	for i, hit := range hits {
		scores[i] = Within(hit.ID, hit.Score, Float32Slack(max(math.Abs(hit.Score), floor), n))
	}
	return scores
}

// Times returns the list with its expected scores multiplied by a positive factor.
func (l List) Times(factor float64) List {
	l.Want = slices.Clone(l.Want)
	for i, want := range l.Want {
		l.Want[i] = want.times(factor)
	}
	if l.Omitted != nil {
		l.Omitted = new(l.Omitted.times(factor))
	}
	return l
}

// lead is how far a is surely ahead of b. It is not positive when they may tie.
func (l List) lead(a, b Score) float64 {
	if l.LowerIsBetter {
		return b.Low - a.High
	}
	return a.Low - b.High
}
