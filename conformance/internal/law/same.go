package law

import (
	"errors"
	"maps"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/impl/rank"
)

// Drift is how far, in proportion to the largest score, the order of float32 arithmetic can move another.
const Drift = 1e-5

// Slack is how far two of the subject's scores on a case may differ and still count as the same.
// It is [ErrVoid] where a tie on the way leaves the scores themselves open.
func (s *Session) Slack(c cases.Case, hits []rank.Hit) (slack float64, err error) {
	var widest, largest float64
	if s.Oracle != nil {
		var list agree.List
		list, err = s.Expect(c, rank.InOrder(c.Fresh().IDs()...))
		for _, want := range list.Want {
			if s.TiesMoveScores && want.High-want.Low > (Drift+s.scale.High/s.scale.Low-1)*want.High {
				return 0, ErrVoid
			}
			widest = max(widest, want.High-want.Low)
		}
	}
	for _, hit := range hits {
		largest = max(largest, math.Abs(hit.Score))
	}
	return widest + Drift*largest + 2*s.Printed.Radius(largest), err
}

// HitsWithSlack is [Session.Hits] and then [Session.Slack].
func (s *Session) HitsWithSlack(c cases.Case) ([]rank.Hit, float64, error) {
	hits, err := s.Hits(c)
	if err != nil {
		return nil, 0, err
	}
	slack, err := s.Slack(c, hits)
	return hits, slack, err
}

// ByFormula reports whether only the formula can say if two answers differ by no more than their ties:
// when scores carry just an order, or when Slack found them open and the formula has held so far.
func (s *Session) ByFormula(slackErr error) bool {
	if errors.Is(slackErr, ErrVoid) {
		return s.Finding(s.Formula) == nil
	}
	return slackErr == nil && !s.ComparesScores() && s.Oracle != nil
}

// Same demands that the subject gives two cases the same whole answer, apart from order inside ties.
func (s *Session) Same(c, other cases.Case, how string) error {
	c, other = c.Whole(), other.Whole()
	hits, slack, err := s.HitsWithSlack(c)
	if s.ByFormula(err) {
		if err := s.Compare(c, hits); err != nil {
			return err
		}
		return CheckScores(s, other)
	}
	if err != nil {
		return err
	}
	again, err := s.Hits(other)
	switch {
	case err != nil:
		return err
	case s.Unscored:
		return s.sameOrder(hits, again, other, how)
	}
	return SameScores(hits, again, slack, how)
}

// sameOrder takes two documents for a tie if they change places when the other case is indexed in reverse.
func (s *Session) sameOrder(hits, again []rank.Hit, other cases.Case, how string) error {
	if err := SameDocuments(hits, again, how); err != nil || slices.Equal(rank.IDs(hits), rank.IDs(again)) {
		return err
	}
	reversed, err := s.Hits(other.Reversed())
	if err != nil {
		return err
	}
	places := placesOf(reversed)
	for above, below := range Swapped(hits, again) {
		if places[above] > places[below] {
			return Violated("document %s is above %s, but below it %s", above, below, how)
		}
	}
	return nil
}

func placesOf(hits []rank.Hit) map[string]int {
	places := make(map[string]int, len(hits))
	for i, hit := range hits {
		places[hit.ID] = i
	}
	return places
}

// Swapped yields each two documents, in the order of hits, that again has the other way round.
func Swapped(hits, again []rank.Hit) func(yield func(above, below string) bool) {
	return func(yield func(above, below string) bool) {
		byID, places := placesOf(again), make([]int, len(hits))
		for i, hit := range hits {
			places[i] = byID[hit.ID]
		}
		for i := range hits {
			for j := i + 1; j < len(hits); j++ {
				if places[i] > places[j] && !yield(hits[i].ID, hits[j].ID) {
					return
				}
			}
		}
	}
}

// SameDocuments demands that two lists hold the same documents.
func SameDocuments(hits, again []rank.Hit, how string) error {
	first, second := ScoresOf(hits), ScoresOf(again)
	for _, hit := range slices.Concat(hits, again) {
		if _, listed := second[hit.ID]; !listed {
			return Violated("document %s is listed, but not %s", hit.ID, how)
		}
		if _, listed := first[hit.ID]; !listed {
			return Violated("document %s is not listed, but is %s", hit.ID, how)
		}
	}
	return nil
}

// SameScores demands that two lists give the same documents the same scores.
func SameScores(hits, again []rank.Hit, slack float64, how string) error {
	first, second := ScoresOf(hits), ScoresOf(again)
	for _, id := range slices.Sorted(maps.Keys(ScoresOf(slices.Concat(hits, again)))) {
		a, inFirst := first[id]
		b, inSecond := second[id]
		if inFirst != inSecond || math.Abs(a-b) > slack {
			return Violated("document %s has %s, but %s %s", id, first.Of(id), second.Of(id), how)
		}
	}
	return nil
}

// Scores holds hits by id.
type Scores map[string]float64

// ScoresOf returns the scores of hits.
func ScoresOf(hits []rank.Hit) Scores {
	scores := make(Scores, len(hits))
	for _, hit := range hits {
		scores[hit.ID] = hit.Score
	}
	return scores
}

// Of says in words what a document has.
func (m Scores) Of(id string) string {
	if score, listed := m[id]; listed {
		return "score " + agree.Number(score)
	}
	return "no place in the list"
}
