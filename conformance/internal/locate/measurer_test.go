package locate_test

import (
	"context"
	"maps"
	"slices"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// measurer is nDCG with each part open to a fault.
type measurer struct {
	// cutoff is the ranking's, and idealCutoff the ideal's; length is the number of hits.
	gain, discount, cutoff, idealCutoff string
	// ideal is the grades of the ideal ranking, in its order.
	ideal func(hits []string, judged rank.Judgments) []float64
	// queries are those that count, and mean is the value for their values.
	queries     func(e protocol.Evaluation) []string
	mean        func(values []float64) float64
	countsTwice bool
}

func gradesOf(ids []string, judged rank.Judgments) (grades []float64) {
	for _, id := range ids {
		grades = append(grades, judged[id])
	}
	return grades
}

func descending(grades []float64) []float64 {
	slices.Sort(grades)
	slices.Reverse(grades)
	return grades
}

func judgedIDs(judged rank.Judgments) []string { return slices.Sorted(maps.Keys(judged)) }

func fromRetrieved(hits []string, judged rank.Judgments) []float64 {
	return descending(gradesOf(slices.Compact(slices.Clone(hits)), judged))
}

func answered(e protocol.Evaluation) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(e.Qrels)), func(query string) bool { return len(e.Run[query]) == 0 })
}

func correctMeasurer() *measurer {
	return &measurer{
		gain: "grade", discount: "1/log2(rank + 1)", cutoff: "k", idealCutoff: "k",
		ideal: func(_ []string, judged rank.Judgments) []float64 {
			return descending(gradesOf(judgedIDs(judged), judged))
		},
		queries: func(e protocol.Evaluation) []string { return slices.Sorted(maps.Keys(e.Qrels)) },
		mean:    func(values []float64) float64 { return total(values) / float64(len(values)) },
	}
}

func (m *measurer) Measure(_ context.Context, e protocol.Evaluation) (float64, error) {
	return m.value(e), nil
}

func (m *measurer) value(e protocol.Evaluation) float64 {
	gain, discount, v := compile(m.gain), compile(m.discount), &variables{}
	cutoff, idealCutoff := compile(m.cutoff), compile(m.idealCutoff)
	dcg := func(grades []float64, cutoff float64) (sum float64) {
		for i, grade := range grades[:min(len(grades), int(max(cutoff, 0)))] {
			v.set("grade", grade)
			v.set("rank", float64(i+1))
			sum += gain(v) * discount(v)
		}
		return sum
	}
	var values []float64
	for _, query := range m.queries(e) {
		hits, seen := e.Run[query], map[string]bool{}
		grades := gradesOf(hits, e.Qrels[query])
		for i, id := range hits {
			if seen[id] && !m.countsTwice {
				grades[i] = 0
			}
			seen[id] = true
		}
		v.set("k", float64(e.K))
		v.set("length", float64(len(hits)))
		value := 0.0
		if ideal := dcg(m.ideal(hits, e.Qrels[query]), idealCutoff(v)); ideal != 0 {
			value = dcg(grades, cutoff(v)) / ideal
		}
		values = append(values, value)
	}
	if values == nil {
		return 0
	}
	return m.mean(values)
}
