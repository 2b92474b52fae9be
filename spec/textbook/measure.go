package textbook

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// Score is a measure's value for the ranking ids, with unjudged documents counted as not relevant.
func Score(m measure.Measure, ids []string, judgments rank.Judgments) float64 {
	if m.Cutoff > 0 && len(ids) > m.Cutoff {
		ids = ids[:m.Cutoff]
	}
	q := judgedQuery{m, judgments}
	switch m.Kind {
	case measure.NDCG:
		return divide(q.dcg(ids), q.dcg(q.idealRanking()))
	case measure.DCG:
		return q.dcg(ids)
	case measure.Precision:
		return q.relevantAmong(ids) / float64(m.Cutoff)
	case measure.Recall:
		return divide(q.relevantAmong(ids), q.allRelevant())
	case measure.AP:
		return divide(q.sumOverRelevant(ids, func(r int) float64 { return q.relevantAmong(ids[:r]) / float64(r) }), q.allRelevant())
	case measure.RR:
		return divide(1, float64(slices.IndexFunc(ids, q.isRelevant)+1))
	case measure.Success:
		return math.Min(1, q.relevantAmong(ids))
	case measure.RPrecision:
		return divide(q.relevantAmong(ids[:min(len(ids), int(q.allRelevant()))]), q.allRelevant())
	case measure.Bpref:
		return q.bpref(ids)
	case measure.RBP:
		return (1 - m.Persistence) * q.sumOverRelevant(ids, func(r int) float64 { return math.Pow(m.Persistence, float64(r-1)) })
	case measure.RBPResidual:
		return q.rbpResidual(ids)
	case measure.Judged:
		return divide(q.judgedAmong(ids), float64(len(ids)))
	case measure.Unjudged:
		return (float64(len(ids)) - q.judgedAmong(ids)) / float64(m.Cutoff)
	case measure.GradedRBP:
		return q.gradedRBP(ids)
	case measure.GradedRBPResidual:
		return q.rbpResidual(ids) * math.Min(1, float64(len(ids))-q.judgedAmong(ids))
	case measure.ERR:
		return q.expectedReciprocalRank(ids)
	}
	panic("textbook: unknown measure")
}

type judgedQuery struct {
	measure.Measure
	grades rank.Judgments
}

// divide is a/b, and 0 when b is.
func divide(a, b float64) float64 {
	if b == 0 {
		return 0
	}
	return a / b
}

func (q judgedQuery) dcg(ids []string) float64 {
	sum := 0.0
	for i, id := range ids {
		gain := q.grades[id]
		if q.Exponential {
			gain = math.Pow(2, gain) - 1
		}
		sum += gain / math.Log2(float64(i+2))
	}
	return sum
}

func (q judgedQuery) idealRanking() []string {
	ids := slices.Collect(maps.Keys(q.grades))
	slices.SortFunc(ids, func(a, b string) int { return cmp.Compare(q.grades[b], q.grades[a]) })
	if q.Cutoff > 0 && len(ids) > q.Cutoff {
		return ids[:q.Cutoff]
	}
	return ids
}

func (q judgedQuery) isRelevant(id string) bool {
	if q.Level == 0 {
		return q.grades[id] >= 1
	}
	return q.grades[id] >= q.Level
}

// sumOverRelevant adds up term(r) for each rank r that holds a relevant document.
func (q judgedQuery) sumOverRelevant(ids []string, term func(r int) float64) float64 {
	sum := 0.0
	for i, id := range ids {
		if q.isRelevant(id) {
			sum += term(i + 1)
		}
	}
	return sum
}

func (q judgedQuery) relevantAmong(ids []string) float64 {
	return q.sumOverRelevant(ids, func(int) float64 { return 1 })
}

func (q judgedQuery) allRelevant() float64 {
	return q.relevantAmong(slices.Collect(maps.Keys(q.grades)))
}

func (q judgedQuery) judgedAmong(ids []string) float64 {
	count := 0.0
	for _, id := range ids {
		if _, ok := q.grades[id]; ok {
			count++
		}
	}
	return count
}

func (q judgedQuery) bpref(ids []string) float64 {
	relevant := q.allRelevant()
	notRelevant := float64(len(q.grades)) - relevant
	return divide(q.sumOverRelevant(ids, func(r int) float64 {
		notRelevantAbove := q.judgedAmong(ids[:r]) - q.relevantAmong(ids[:r])
		return 1 - divide(math.Min(notRelevantAbove, relevant), math.Min(relevant, notRelevant))
	}), relevant)
}

func (q judgedQuery) rbpResidual(ids []string) float64 {
	p := q.Persistence
	residual := math.Pow(p, float64(len(ids)))
	for i, id := range ids {
		if _, ok := q.grades[id]; !ok {
			residual += (1 - p) * math.Pow(p, float64(i))
		}
	}
	return residual
}

func (q judgedQuery) gradedRBP(ids []string) float64 {
	highest, sum := 1.0, 0.0
	for _, grade := range q.grades {
		highest = math.Max(highest, grade)
	}
	for i, id := range ids {
		sum += q.grades[id] / highest * math.Pow(q.Persistence, float64(i))
	}
	return (1 - q.Persistence) * sum
}

func (q judgedQuery) expectedReciprocalRank(ids []string) float64 {
	satisfies := func(id string) float64 { return (math.Pow(2, q.grades[id]) - 1) / math.Pow(2, cmp.Or(q.TopGrade, 4)) }
	sum := 0.0
	for i, id := range ids {
		stopsHere := satisfies(id)
		for _, earlier := range ids[:i] {
			stopsHere *= 1 - satisfies(earlier)
		}
		sum += stopsHere / float64(i+1)
	}
	return sum
}
