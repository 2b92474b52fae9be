package law

import (
	"cmp"
	"math"
	"strings"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/impl/rank"
)

// CheckScores holds the subject's answer to the oracle's.
var CheckScores Check = func(s *Session, c cases.Case) error {
	hits, err := s.Hits(c)
	if err != nil {
		return err
	}
	return s.Compare(c, hits)
}

// CheckListed demands that a list goes on for as long as it has room and documents match.
func CheckListed(s *Session, c cases.Case) error {
	hits, err := s.Hits(c)
	if err != nil {
		return err
	}
	list, err := s.Expect(c, hits)
	if list.Omitted != nil && len(hits) < depthOf(c) {
		return Violated("document %s matches, but the list stops after %d without it", list.Omitted.ID, len(hits))
	}
	return err
}

func depthOf(c cases.Case) int { return cmp.Or(c.Question().K, math.MaxInt) }

var unscaled = agree.Factors{Low: 1, High: 1}

// Expect is the oracle's list at the subject's scale.
func (s *Session) Expect(c cases.Case, hits []rank.Hit) (agree.List, error) {
	return s.expectAt(s.scale, c, hits)
}

func (s *Session) expectAt(scale agree.Factors, c cases.Case, hits []rank.Hit) (agree.List, error) {
	list, err := s.Oracle.Expect(c.Fresh(), hits)
	rescale := func(want *agree.Score) {
		want.Value *= scale.Best()
		want.Low = min(want.Low*scale.Low, want.Low*scale.High)
		want.High = max(want.High*scale.Low, want.High*scale.High)
	}
	for i := range list.Want {
		rescale(&list.Want[i])
	}
	if !s.Exact() {
		// What an approximate index leaves out is a matter of recall.
		list.Omitted = nil
	} else if list.Omitted != nil {
		rescale(list.Omitted)
	}
	return list, err
}

// fault returns the first way in which a list is wrong, and what else that rests on.
func (s *Session) fault(c cases.Case, hits []rank.Hit) (fault *agree.Fault, note string, err error) {
	scale, level := s.scale, agree.SameOrder
	if s.anyFactor {
		scale = unscaled
	}
	if s.ComparesScores() {
		level = agree.SameScores
	}
	list, err := s.expectAt(scale, c, hits)
	a := agree.Compare([]agree.List{list}, depthOf(c), s.Printed)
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

// Compare holds hits to the oracle's answer to a case.
func (s *Session) Compare(c cases.Case, hits []rank.Hit) error {
	fault, note, err := s.fault(c, hits)
	if fault == nil || err != nil {
		return err
	}
	arithmetic, err := s.Oracle.Explain(c.Fresh(), fault.Doc)
	if err != nil {
		return err
	}
	if note != "" {
		arithmetic = append(arithmetic, note)
	}
	return &Violation{Message: strings.TrimPrefix(fault.String(), "query , "), Details: arithmetic, OfFormula: true}
}
