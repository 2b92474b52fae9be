// Package generic is the contracts of rankers that claim no formula: any ranker of text, and any lexical one.
package generic

import (
	"context"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/kind/text"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

const (
	anyRanker = "any"
	lexical   = "lexical"
)

// Kinds returns both contracts.
func Kinds() []law.Kind {
	return []law.Kind{{Name: anyRanker, Declare: declare}, {Name: lexical, Declare: declare}}
}

func declare(name string, set *settings.Settings, demand law.Demand) (*law.Claim, error) {
	better := set.Choice("better", "higher", "higher", "lower")
	// With no formula of its own, the contract's reference is BM25.
	model := dialect.Reference()
	if better == "lower" {
		model.Factor = -1
	}
	suite := ranker.TextSuite(demand)
	suite.NoFormula, suite.Draw = true, cases.AnyText
	var laws []law.Law
	var mutants []law.Mutant
	if name == lexical {
		laws = []law.Law{ranker.TermFrequency(name, padded), ranker.Length(name, padded), ranker.Rarity(name, padded)}
		mutants = axiomMutants(model.Factor)
	}
	return &law.Claim{
		Demand: demand, Title: name, Params: dialect.Params{"better=" + better},
		Laws: suite.Around(laws...), Mutants: suite.Mutants(mutants...),
		Covers:        func(c cases.Case) bool { return c.Form() == cases.TextForm },
		LowerIsBetter: model.Factor < 0, Reference: func() *reference.Ranker { return text.Reference(model) },
		Work:      func(cases.Case) []law.Worked { return nil },
		Calibrate: calibrate,
		Locate: func(ctx context.Context, subject protocol.Func, options locate.Options) ([]locate.Difference, error) {
			return locate.Behaviour(ctx, subject, options)
		},
	}, set.Err()
}

func calibrate(s *law.Session) error {
	scores := s.SurveyedScores()
	s.Printed = law.RoundingOf(scores)
	s.Unscored = !s.ComparesScores() || !slices.ContainsFunc(scores, func(score float64) bool { return score != 0 })
	return nil
}

// padded lists the documents that hold one word of the query and otherwise only the filler. A formula may
// weigh a document's other words too, as cosine TF-IDF does, so no others are alike enough to compare.
func padded(c cases.Case) (matches []ranker.Match, err error) {
	query := strings.Fields(c.Query)
	for _, d := range c.Docs {
		words := cases.Words(d)
		held := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return word == cases.Filler })
		if len(held) == 0 || count(held, held[0]) < len(held) || !slices.Contains(query, held[0]) {
			continue
		}
		m := ranker.Match{ID: d.ID, Word: held[0], TF: float64(len(held)), Length: float64(len(words)), Times: float64(count(query, held[0]))}
		for _, other := range c.Docs {
			m.DF += min(count(cases.Words(other), m.Word), 1)
		}
		matches = append(matches, m)
	}
	return matches, nil
}

func count(words []string, word string) int {
	return len(words) - len(slices.DeleteFunc(slices.Clone(words), func(other string) bool { return other == word }))
}

// axiomMutants each break one axiom, and keep the others.
func axiomMutants(sign float64) []law.Mutant {
	scoring := func(term func(tf, length, df float64) float64) func(*reference.Ranker) {
		return func(r *reference.Ranker) {
			r.Text = func(docs []rank.Document, query string) (hits []rank.Hit, err error) {
				scores := law.Scores{}
				for word := range strings.FieldsSeq(query) {
					holders := slices.DeleteFunc(slices.Clone(docs), func(d rank.Document) bool { return !slices.Contains(cases.Words(d), word) })
					for _, d := range holders {
						words := cases.Words(d)
						scores[d.ID] += sign * term(float64(count(words, word)), float64(len(words)), float64(len(holders)))
					}
				}
				for id, score := range scores {
					hits = append(hits, rank.Hit{ID: id, Score: score})
				}
				return hits, nil
			}
		}
	}
	return []law.Mutant{{
		Name: "frequency-inverted", Laws: []string{"lexical/term-frequency"}, Cause: "Each repeat of a word lowers the score.",
		Mutate: scoring(func(tf, length, df float64) float64 { return 1 / (tf * length * df) }),
	}, {
		Name: "length-rewarded", Laws: []string{"lexical/length"}, Cause: "The score is multiplied by the length, not divided by it.",
		Mutate: scoring(func(tf, length, df float64) float64 { return tf * length / df }),
	}, {
		Name: "idf-inverted", Laws: []string{"lexical/rarity"}, Cause: "The score is multiplied by df, not divided by it.",
		Mutate: scoring(func(tf, length, df float64) float64 { return tf * df / length }),
	}}
}
