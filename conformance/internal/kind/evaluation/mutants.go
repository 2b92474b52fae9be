package evaluation

import (
	"maps"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

type mutation = func(*reference.Ranker)

func scoring(score scorer) mutation { return func(r *reference.Ranker) { r.Measure = score.mean } }

// regrading passes each grade through change, with whether its document is retrieved.
func (f formula) regrading(change func(grade float64, retrieved bool) float64) mutation {
	return scoring(func(k int, ids []string, judgments rank.Judgments) float64 {
		judgments, retrieved := maps.Clone(judgments), slices.Sorted(slices.Values(ids))
		for id, grade := range judgments {
			_, found := slices.BinarySearch(retrieved, id)
			judgments[id] = change(grade, found)
		}
		return f.score(k, ids, judgments)
	})
}

func (f formula) mutants() []law.Mutant {
	value, shortRun := []string{f.id("value")}, []string{f.id("short-run")}
	cutAtHits := scoring(func(k int, ids []string, judgments rank.Judgments) float64 {
		return f.score(max(1, min(k, len(ids))), ids, judgments)
	})
	onlyRetrieved := f.regrading(func(grade float64, retrieved bool) float64 {
		if retrieved {
			return grade
		}
		return 0
	})
	mutants := []law.Mutant{{
		Name: "missing-queries-dropped", Laws: []string{f.id("missing-queries")},
		Cause:  "A judged query that the run lacks is left out of the mean, so failing to answer raises it.",
		Remedy: "Score such a query 0.",
		Mutate: func(r *reference.Ranker) {
			r.On(protocol.OpMeasure, func(q *protocol.Request) {
				q.Qrels = cases.Case{Qrels: q.Qrels}.WithQueries(slices.Sorted(maps.Keys(q.Run))).Qrels
			})
		},
	}, law.SizeLimitIn(value[0], func(r *reference.Ranker) {
		r.On(protocol.OpMeasure, func(q *protocol.Request) {
			queries := slices.Sorted(maps.Keys(q.Qrels))
			q.Qrels = cases.Case{Qrels: q.Qrels}.WithQueries(queries[:min(256, len(queries))]).Qrels
		})
	}), f.duplicateMutant()}
	if f.kind != measure.NDCG {
		mutants = append(mutants, law.Mutant{
			Name: "judged-counted-relevant", Laws: value,
			Cause:  "Every judged document counts as relevant, whatever its grade.",
			Mutate: f.regrading(func(float64, bool) float64 { return f.measure.Level }),
		})
	}
	switch f.kind {
	case measure.NDCG:
		return slices.Concat(mutants, f.ndcgMutants(cutAtHits, onlyRetrieved))
	case measure.Precision:
		return append(mutants, law.Mutant{
			Name: "ideal-cut-at-hits", Laws: shortRun, Mutate: cutAtHits,
			Cause: "The count is divided by the number of hits, so returning fewer documents raises the score.", Remedy: "Divide by k.",
		})
	case measure.RR:
		return append(mutants, law.Mutant{
			Name: "short-run-scored-zero", Laws: shortRun, Cause: "A run with fewer than k hits scores 0.",
			Mutate: scoring(func(k int, ids []string, judgments rank.Judgments) float64 {
				return float64(min(len(ids)/k, 1)) * f.score(k, ids, judgments)
			}),
		})
	default:
		return append(mutants, law.Mutant{
			Name: "ideal-from-retrieved", Laws: shortRun, Mutate: onlyRetrieved,
			Cause:  "The divisor counts only retrieved documents, so missing a relevant one costs nothing.",
			Remedy: "Count every relevant document of the query.",
		})
	}
}

// duplicateMutant adds what each repeat would earn as the only hit.
func (f formula) duplicateMutant() law.Mutant {
	return law.Mutant{
		Name: "duplicate-credited-twice", Laws: []string{f.id("duplicates")},
		Cause:  "A document that is twice in a ranking is credited twice, so the value can pass 1.",
		Remedy: "Credit its first place only, or refuse the ranking.",
		Mutate: scoring(func(k int, ids []string, judgments rank.Judgments) float64 {
			sum := f.score(k, ids, judgments)
			for place, id := range blanked(ids) {
				if id == "" {
					sum += f.score(k, append(make([]string, place), ids[place]), judgments)
				}
			}
			return sum
		}),
	}
}

func (f formula) ndcgMutants(cutAtHits, onlyRetrieved mutation) []law.Mutant {
	exponential, binary, uncut := f, f, f
	exponential.measure.Exponential, exponential.binary = true, false
	binary.binary, uncut.uncut = true, true
	return []law.Mutant{{
		Name: "ideal-cut-at-hits", Laws: []string{"ndcg/ideal"}, Mutate: cutAtHits,
		Cause: "The ideal ranking is cut at the number of hits, so returning fewer documents raises the score.", Remedy: "Cut it at k.",
	}, {
		Name: "ideal-from-retrieved", Laws: []string{"ndcg/ideal"}, Mutate: onlyRetrieved,
		Cause:  "The ideal ranking holds only retrieved documents, so missing a relevant one costs nothing.",
		Remedy: "Build it from every judged document of the query.",
	}, {
		Name: "exponential-gain", Laws: []string{"ndcg/value"}, Mutate: scoring(exponential.score), Declare: []string{"gain=exponential"},
		Cause: "The gain is 2^grade − 1.", Remedy: "Use the declared gain.",
	}, {
		Name: "binary-gain", Laws: []string{"ndcg/value"}, Mutate: scoring(binary.score), Declare: []string{"gain=binary"},
		Cause: "Every relevant document gains 1, whatever its grade.", Remedy: "Use the declared gain.",
	}, {
		Name: "ideal-uncut", Laws: []string{"ndcg/value"}, Mutate: scoring(uncut.score), Declare: []string{"ideal=uncut"},
		Cause: "The ideal ranking goes on past k, so a perfect top k can score below 1.", Remedy: "Cut it at k.",
	}, {
		Name: "grades-truncated", Laws: []string{"ndcg/fractional-grades"},
		Cause: "Grades are cut to whole numbers, so 0.9 is read as 0.", Remedy: "Keep grades as floats.",
		Mutate: f.regrading(func(grade float64, _ bool) float64 { return math.Trunc(grade) }),
	}}
}
