package conformance

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/rank"
)

// checkScores holds the subject's answer to the claim's.
func checkScores(s *session, c cases.Case) error {
	hits, err := s.play(c)
	if err != nil {
		return err
	}
	return s.compare(c, hits)
}

// checkRepeats is checkScores for lists that have a document twice, which can be read in more than one way.
func checkRepeats(s *session, c cases.Case) error {
	hits, err := s.play(c)
	if b, ok := errors.AsType[*breach](err); ok && b.law == answers {
		return nil
	}
	if err != nil || s.compare(c.WithoutRepeats(), hits) == nil {
		return err
	}
	return s.compare(c, hits)
}

var unscaled = agree.Factors{Low: 1, High: 1}

// expect is the claim's list at a scale.
func (s *session) expect(c cases.Case, hits []rank.Hit, scale agree.Factors) (agree.List, error) {
	list, err := s.claim.Expect(c, hits)
	rescale := func(want *agree.Score) {
		want.Value *= scale.Best()
		want.Low = min(want.Low*scale.Low, want.Low*scale.High)
		want.High = max(want.High*scale.Low, want.High*scale.High)
	}
	for i := range list.Want {
		rescale(&list.Want[i])
	}
	if !isExact(s) {
		// What an approximate index leaves out is a matter of recall.
		list.Omitted = nil
	} else if list.Omitted != nil {
		rescale(list.Omitted)
	}
	return list, err
}

// fault returns the first way in which a list is wrong, and what else that rests on.
func (s *session) fault(c cases.Case, hits []rank.Hit) (fault *agree.Fault, note string, err error) {
	scale, depth, level := s.scale, c.K, agree.SameOrder
	if s.anyFactor {
		scale = unscaled
	}
	if c.Form() == cases.FusionForm {
		depth = math.MaxInt
	}
	if s.comparesScores() {
		level = agree.SameScores
	}
	list, err := s.expect(c, hits, scale)
	a := agree.Compare([]agree.List{list}, depth, s.printed)
	switch {
	case s.anyFactor && a.Level.Meets(agree.Scaled):
		level = agree.Scaled
	case s.anyFactor && a.Stray.Count == 0:
		var ratios []string
		for i, hit := range rank.Top(list.Hits, cases.Small) {
			ratios = append(ratios, agree.Number(hit.Score/list.Want[i].Value)+" for "+hit.ID)
		}
		note = "No one positive factor explains it: score over expected is " + strings.Join(ratios, ", ") + "."
	case scale != unscaled:
		note = "times " + agree.Number(scale.Best()) + ", the factor on this ranker's other scores"
	}
	return a.Fault(level), note, err
}

func (s *session) compare(c cases.Case, hits []rank.Hit) error {
	fault, note, err := s.fault(c, hits)
	if fault == nil || err != nil {
		return err
	}
	arithmetic, err := s.claim.Explain(c, fault.Doc)
	if err != nil {
		return err
	}
	if note != "" {
		arithmetic = append(arithmetic, note)
	}
	message := strings.TrimPrefix(fault.String(), "query , ")
	if c.Form() == cases.MeasureForm {
		message = fmt.Sprintf("nDCG@%d is %s, expected %s", c.K, agree.Number(*fault.Actual), agree.Number(fault.Expected))
	}
	return breached("%s", message).with(arithmetic...)
}

// drift is how far, in proportion to the largest score, the order of float32 arithmetic can move another.
const drift = 1e-5

// slack is how far two of the subject's scores on a case may differ and still count as the same.
// It is errVoid where a tie inside a hybrid's lists leaves the scores themselves open.
func (s *session) slack(c cases.Case, hits []rank.Hit) (float64, error) {
	list, err := s.expect(c, rank.InOrder(c.Fresh().IDs()...), s.scale)
	var widest, largest float64
	for _, want := range list.Want {
		if s.claim.Is(contract.Hybrid) && want.High-want.Low > (drift+s.scale.High/s.scale.Low-1)*want.High {
			return 0, errVoid
		}
		widest = max(widest, want.High-want.Low)
	}
	for _, hit := range hits {
		largest = max(largest, math.Abs(hit.Score))
	}
	return widest + drift*largest + 2*s.printed.Radius(largest), err
}

func (s *session) playWithSlack(c cases.Case) ([]rank.Hit, float64, error) {
	hits, err := s.play(c)
	if err != nil {
		return nil, 0, err
	}
	slack, err := s.slack(c, hits)
	return hits, slack, err
}

// byFormula reports whether only the formula can say if two answers differ by no more than their ties:
// when scores carry just an order, or when slack found a tie in a hybrid whose formula has held so far.
func (s *session) byFormula(slackErr error) bool {
	if errors.Is(slackErr, errVoid) {
		return s.finding("hybrid/scores") == nil
	}
	return slackErr == nil && !s.comparesScores()
}

// same demands that the subject gives two cases the same scores.
func (s *session) same(c, other cases.Case, how string) error {
	hits, slack, err := s.playWithSlack(c.Whole())
	if s.byFormula(err) {
		if err := s.compare(c.Whole(), hits); err != nil {
			return err
		}
		return checkScores(s, other.Whole())
	}
	if err != nil {
		return err
	}
	again, err := s.play(other.Whole())
	if err != nil {
		return err
	}
	return sameScores(hits, again, slack, how)
}

func sameScores(hits, again []rank.Hit, slack float64, how string) error {
	first, second := scoresOf(hits), scoresOf(again)
	for _, id := range slices.Sorted(maps.Keys(scoresOf(slices.Concat(hits, again)))) {
		a, inFirst := first[id]
		b, inSecond := second[id]
		if inFirst != inSecond || math.Abs(a-b) > slack {
			return breached("document %s has %s, but %s %s", id, first.of(id), second.of(id), how)
		}
	}
	return nil
}

// scoreMap holds hits by id.
type scoreMap map[string]float64

func scoresOf(hits []rank.Hit) scoreMap {
	scores := make(scoreMap, len(hits))
	for _, hit := range hits {
		scores[hit.ID] = hit.Score
	}
	return scores
}

func (m scoreMap) of(id string) string {
	if score, listed := m[id]; listed {
		return "score " + agree.Number(score)
	}
	return "no place in the list"
}
