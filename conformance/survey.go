package conformance

import (
	"math"
	"slices"
	"sync"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

var probe = sync.OnceValue(func() *fixtures.Fixture {
	fixture, err := fixtures.Load("probe", format.Options{})
	if err != nil {
		panic(err) // It is embedded, and its package tests it.
	}
	return fixture
})

// probeCases asks every nth query of the probe fixture.
func probeCases(nth int) func(claim.Claim) []cases.Case {
	return func(claim.Claim) (list []cases.Case) {
		for queries := range slices.Chunk(probe().Queries, nth) {
			list = append(list, cases.Case{Docs: probe().Documents, Query: queries[0].Text, K: len(probe().Documents)})
		}
		return list
	}
}

// observation is a case with the subject's answer.
type observation struct {
	cases.Case
	hits []rank.Hit
}

func (o observation) onProbe() bool { return len(o.Docs) > 0 && &o.Docs[0] == &probe().Documents[0] }

// The cases that a subject is observed on are always the same, so that a replay learns the same of it.
const surveySeed, surveySize = 0, 20

// observe gathers the subject's whole answers to a law's cases, leaving out any that it cannot use.
func (s *session) observe(law Law) ([]observation, error) {
	var seen []observation
	probeLoaded := false
	for _, c := range law.cases(s.claim, surveySeed, surveySize) {
		o, play := observation{Case: c.Whole()}, s.play
		if probeLoaded && o.onProbe() {
			play = s.ask
		}
		var err error
		if o.hits, err = play(o.Case); fatal(err) != nil {
			return nil, during(law, c, err)
		}
		if probeLoaded = err == nil && o.onProbe(); err == nil {
			seen = append(seen, o)
		}
	}
	return seen, nil
}

// calibrate learns how the subject rounds and scales its scores, and returns the level that they reach.
// The factor is fixed here, once: left free, it would excuse any score in a list of one hit.
func (s *session) calibrate(seen []observation) (agree.Level, error) {
	var lists []agree.List
	var scores []float64
	for _, o := range seen {
		list, err := s.expect(o.Case, o.hits, unscaled)
		if err != nil {
			return agree.None, err
		}
		lists = append(lists, list)
		for _, hit := range o.hits {
			scores = append(scores, hit.Score)
		}
	}
	if len(scores) == 0 {
		return agree.None, nil
	}
	printed := agree.InferPrecision(slices.Values(scores))
	if a := agree.Compare(lists, 0, printed); printed.Step <= coarsestStep && agree.Resolves(lists, agree.Bent(lists), agree.Scaled, a.Factor, printed) {
		s.printed = printed
	}
	a := agree.Compare(lists, math.MaxInt, s.printed)
	if s.options.Level == agree.Scaled && a.Level != agree.SameScores {
		s.scale, s.anyFactor = s.factors(lists, a.Factor), a.Level != agree.Scaled
	}
	if a.Fault(a.Level) != nil || s.claim.Is(claim.NDCG) && a.Level != agree.SameScores {
		return agree.None, nil
	}
	return a.Level, nil
}

// coarsestStep is four decimals, as trec_eval and several engines print.
const coarsestStep = 1.5e-4

// factors is every factor that fits the lists, or else the likeliest.
func (s *session) factors(lists []agree.List, likeliest float64) agree.Factors {
	factors := agree.AnyFactor()
	for _, list := range lists {
		for i, hit := range list.Hits {
			factors.Narrow(hit.Score, s.printed.Radius(hit.Score), list.Want[i])
		}
	}
	// Scores that are all 0 fit a factor as small as any.
	if !factors.Possible() || factors.High > 1.01*factors.Low {
		return agree.Factors{Low: likeliest, High: likeliest}
	}
	return factors
}

// identify names the formula behind the observed scores, for the contracts that can be fitted.
func (s *session) identify(seen []observation) (identify.Result, error) {
	var onProbe []identify.Answer
	var fused []identify.Fused
	for _, o := range seen {
		if o.onProbe() {
			onProbe = append(onProbe, identify.Answer{Query: rank.Query{ID: o.Query, Text: o.Query}, Hits: o.hits})
		} else if len(o.Rankings) == listsOf(s.claim) {
			answer, ballots := identify.Fused{Hits: o.hits}, agree.BallotsOf(claim.Ranked(o.Rankings))
			for _, hit := range o.hits {
				answer.Places = append(answer.Places, ballots.Places[hit.ID])
			}
			fused = append(fused, answer)
		}
	}
	switch {
	case s.claim.Is(contract.RRF) && len(fused) > 0:
		return identify.Fusion(fused, s.printed), nil
	case s.claim.Lexical() && len(onProbe) > 0:
		corpus, err := s.claim.Corpus(probe().Documents)
		if err != nil {
			return identify.Result{}, err
		}
		return identify.Lexical(corpus, onProbe, s.printed), nil
	}
	return identify.Result{Outcome: identify.NotAttempted}, nil
}
