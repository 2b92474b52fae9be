package law

import (
	"cmp"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/protocol"
)

// Observation is a case with the subject's answer.
type Observation struct {
	cases.Case
	protocol.Result
}

// The cases that a subject is observed on are always the same, so that a replay learns the same of it.
const surveySeed, surveySize = 0, 20

// observe gathers the subject's whole answers to a law's cases, leaving out any that it cannot use.
func (s *Session) observe(law Law) ([]Observation, error) {
	var seen []Observation
	for _, c := range s.everydayCases(law, surveySeed, surveySize) {
		c = c.Whole()
		result, err := s.Play(c)
		if Fatal(err) != nil {
			return nil, during(law, c, err)
		}
		if err == nil {
			seen = append(seen, Observation{c, result})
		}
	}
	return seen, nil
}

func (s *Session) survey() (err error) {
	if s.Surveyed, err = s.observe(s.Law(cmp.Or(s.Formula, Answers))); err != nil {
		return err
	}
	return s.Calibrate(s)
}

// SurveyedScores returns the score of every surveyed hit.
func (s *Session) SurveyedScores() (scores []float64) {
	for _, o := range s.Surveyed {
		for _, hit := range o.Hits {
			scores = append(scores, hit.Score)
		}
	}
	return scores
}

// coarsestStep is four decimals, as trec_eval and several engines print.
const coarsestStep = 1.5e-4

// RoundingOf returns how numbers were rounded, or no rounding where that is too coarse to be allowed for.
func RoundingOf(numbers []float64) agree.Precision {
	if printed := agree.InferPrecision(slices.Values(numbers)); printed.Step <= coarsestStep {
		return printed
	}
	return agree.Precision{}
}

// CalibrateLists is [Claim.Calibrate] for a claim with an oracle. The factor is fixed here, once:
// left free, it would excuse any score in a list of one hit.
func CalibrateLists(s *Session) error {
	scores := s.SurveyedScores()
	if len(scores) == 0 {
		return nil
	}
	var lists []agree.List
	for _, o := range s.Surveyed {
		list, err := s.expectAt(unscaled, o.Case, o.Hits)
		if err != nil {
			return err
		}
		lists = append(lists, list)
	}
	printed := RoundingOf(scores)
	if agree.Resolves(lists, agree.Bent(lists), agree.Scaled, agree.Compare(lists, 0, printed).Factor, printed) {
		s.Printed = printed
	}
	a := agree.Compare(lists, math.MaxInt, s.Printed)
	if s.Level == agree.Scaled && a.Level != agree.SameScores {
		s.scale, s.anyFactor = s.factors(lists, a.Factor), a.Level != agree.Scaled
	}
	if a.Fault(a.Level) == nil {
		s.Reached = a.Level
	}
	return nil
}

// factors is every factor that fits the lists, or else the likeliest.
func (s *Session) factors(lists []agree.List, likeliest float64) agree.Factors {
	factors := agree.AnyFactor()
	for _, list := range lists {
		for i, hit := range list.Hits {
			factors.Narrow(hit.Score, s.Printed.Radius(hit.Score), list.Want[i])
		}
	}
	// Scores that are all 0 fit a factor as small as any.
	if !factors.Possible() || factors.High > 1.01*factors.Low {
		return agree.Factors{Low: likeliest, High: likeliest}
	}
	return factors
}
