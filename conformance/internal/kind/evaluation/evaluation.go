// Package evaluation is the contracts of measures: nDCG, reciprocal rank, average precision, precision and recall.
package evaluation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

// definition is one measure.
type definition struct {
	name string
	kind measure.Kind
	// label is its name in reports, and value what it is for one query.
	label, value string
	formula      []string
}

func definitions() []definition {
	return []definition{
		{protocol.NDCG, measure.NDCG, "nDCG", "DCG over its ideal DCG", []string{
			"DCG@k = Σ over the first k hits  gain / log2(rank + 1)",
			"gain = the grade; 2^grade − 1 with gain=exponential; 1 for a relevant document with gain=binary; 0 when unjudged",
		}},
		{protocol.RR, measure.RR, "RR", "reciprocal rank", []string{"RR@k = 1 / rank of the first relevant hit, or 0 if none is among the first k"}},
		{protocol.AP, measure.AP, "AP", "average precision", []string{"AP@k = Σ over the relevant hits among the first k  precision at that rank / relevant documents"}},
		{protocol.Precision, measure.Precision, "P", "precision", []string{"P@k = relevant hits among the first k / k"}},
		{protocol.Recall, measure.Recall, "R", "recall", []string{"R@k = relevant hits among the first k / relevant documents"}},
	}
}

// Kinds returns a kind for each measure.
func Kinds() (kinds []law.Kind) {
	for _, d := range definitions() {
		kinds = append(kinds, law.Kind{Name: d.name, Declare: d.declare})
	}
	return kinds
}

// formula is a measure with its settings, and no cutoff.
type formula struct {
	definition
	measure measure.Measure
	// binary and uncut are nDCG's gain of 0 or 1, and its ideal over all judged documents.
	binary, uncut bool
}

func (d definition) declare(name string, set *settings.Settings, demand law.Demand) (*law.Claim, error) {
	if demand.Level = cmp.Or(demand.Level, agree.SameScores); demand.Level != agree.SameScores {
		return nil, errors.New("a measure has one value, so its only level is scores")
	}
	f := formula{definition: d, measure: measure.Measure{Kind: d.kind}}
	var params dialect.Params
	if d.kind == measure.NDCG {
		gain, ideal := set.Choice("gain", "linear", "linear", "exponential", "binary"), set.Choice("ideal", "cut", "cut", "uncut")
		f.measure.Exponential, f.binary, f.uncut = gain == "exponential", gain == "binary", ideal == "uncut"
		params = dialect.Params{"gain=" + gain, "ideal=" + ideal}
	}
	if f.isBinary() {
		f.measure.Level = set.Float("rel", 1, math.SmallestNonzeroFloat64, math.Inf(1))
		params = append(params, dialect.Param("rel", f.measure.Level))
	}
	suite := ranker.Suite{Demand: demand, Examples: f.named(gradedExample()), Draw: f.drawn(cases.Evaluation)}
	return &law.Claim{
		Demand: demand, Title: name, Params: params,
		Laws: suite.Around(f.laws()...), Formula: f.id("value"), Mutants: f.mutants(),
		Covers:    func(c cases.Case) bool { return c.Form() == cases.MeasureForm && c.Question().Measure == name },
		Reference: f.reference, Work: f.work, Calibrate: f.calibrate, Coarse: checkHalves,
		Locate: func(ctx context.Context, subject protocol.Func, options locate.Options) ([]locate.Difference, error) {
			return locate.Measure(ctx, subject, name, f.mean, options)
		},
	}, set.Err()
}

func (f formula) id(law string) string { return f.name + "/" + law }

// isBinary reports whether documents count only as relevant or not.
func (f formula) isBinary() bool { return f.kind != measure.NDCG || f.binary }

// grades returns the judgments as the measure reads them.
func (f formula) grades(judgments rank.Judgments) rank.Judgments {
	if !f.binary {
		return judgments
	}
	judgments = maps.Clone(judgments)
	for id, grade := range judgments {
		judgments[id] = measure.Measure{Kind: measure.Precision, Level: f.measure.Level}.Gain(grade)
	}
	return judgments
}

// blanked returns a ranking in which a repeated document keeps its place but is no judged document.
func blanked(ids []string) []string {
	ids, seen := slices.Clone(ids), map[string]bool{}
	for i, id := range ids {
		if seen[id] {
			ids[i] = ""
		}
		seen[id] = true
	}
	return ids
}

// score is the value for one query.
func (f formula) score(k int, ids []string, judgments rank.Judgments) float64 {
	m, ids := f.measure, blanked(ids)
	if m.Cutoff = k; f.uncut {
		m.Cutoff, ids = 0, ids[:min(k, len(ids))]
	}
	return m.Score(rank.InOrder(ids...), f.grades(judgments))
}

type scorer func(k int, ids []string, judgments rank.Judgments) float64

func (score scorer) mean(e protocol.Evaluation) (sum float64) {
	for _, query := range slices.Sorted(maps.Keys(e.Qrels)) {
		sum += score(e.K, e.Run[query], e.Qrels[query])
	}
	return sum / float64(len(e.Qrels))
}

func (f formula) mean(e protocol.Evaluation) float64 { return scorer(f.score).mean(e) }

func (f formula) expect(c cases.Case) float64 {
	return f.mean(protocol.Evaluation{K: c.K, Run: c.Run, Qrels: c.Qrels})
}

func (f formula) reference() *reference.Ranker { return &reference.Ranker{Measure: f.mean} }

func (f formula) work(c cases.Case) []law.Worked {
	return []law.Worked{{Hit: rank.Hit{ID: f.name, Score: f.expect(c)}, Arithmetic: f.explain(c)}}
}

// explain gives the arithmetic of the first few queries.
func (f formula) explain(c cases.Case) (lines []string) {
	queries := slices.Sorted(maps.Keys(c.Qrels))
	for _, query := range queries[:min(len(queries), cases.Small)] {
		ids, judgments := blanked(c.Run[query]), f.grades(c.Qrels[query])
		var grades []float64
		for _, id := range ids[:min(len(ids), c.K)] {
			grades = append(grades, judgments[id])
		}
		ideal := slices.Sorted(maps.Values(judgments))
		slices.Reverse(ideal)
		var facts string
		switch {
		case f.kind != measure.NDCG:
			facts = fmt.Sprintf("%d relevant, found at ranks %v", len(f.relevantRanks(ideal)), f.relevantRanks(grades))
		case f.uncut:
			facts = fmt.Sprintf("(%s) over the ideal (%s)", f.sumOfGains(grades), f.sumOfGains(ideal))
		default:
			facts = fmt.Sprintf("(%s) over the ideal (%s)", f.sumOfGains(grades), f.sumOfGains(ideal[:min(len(ideal), c.K)]))
		}
		lines = append(lines, fmt.Sprintf("%s: %.300s = %s", query, facts, agree.Number(f.score(c.K, ids, c.Qrels[query]))))
	}
	return lines
}

func (f formula) relevantRanks(grades []float64) (ranks []int) {
	for i, grade := range grades {
		if f.measure.Gain(grade) > 0 {
			ranks = append(ranks, i+1)
		}
	}
	return ranks
}

func (f formula) sumOfGains(grades []float64) string {
	var terms []string
	for _, at := range f.relevantRanks(grades) {
		terms = append(terms, fmt.Sprintf("%s/log2 %d", agree.Number(f.measure.Gain(grades[at-1])), at+1))
	}
	return cmp.Or(strings.Join(terms, " + "), "0")
}
