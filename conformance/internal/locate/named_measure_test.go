package locate_test

import (
	"context"
	"maps"
	"slices"
	"testing"

	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestMeasureFaultsAreNamed(t *testing.T) {
	for want, change := range map[string]func(m *measurer){
		"":                              func(*measurer) {},
		"gain/exponential-gain":         func(m *measurer) { m.gain = "exp2(grade) - 1" },
		"gain/grades-truncated":         func(m *measurer) { m.gain = "floor(grade)" },
		"gain/duplicate-credited-twice": func(m *measurer) { m.countsTwice = true },
		"discount/discount-off-by-one":  func(m *measurer) { m.discount = "1/log2(rank + 2)" },
		"discount/cutoff-ignored":       func(m *measurer) { m.cutoff = "length" },
		"ideal/ideal-cut-at-hits":       func(m *measurer) { m.idealCutoff = "min(k, length)" },
		"ideal/ideal-from-retrieved":    func(m *measurer) { m.ideal = fromRetrieved },
		"ideal/ideal-unsorted": func(m *measurer) {
			m.ideal = func(_ []string, judged rank.Judgments) []float64 { return slices.Sorted(maps.Values(judged)) }
		},
		"factor":                       func(m *measurer) { m.mean = func(v []float64) float64 { return total(v)/float64(len(v)) + 1e-4 } },
		"mean/missing-queries-dropped": func(m *measurer) { m.queries = answered },
		"discount ideal/ideal-from-retrieved mean/missing-queries-dropped": func(m *measurer) {
			m.discount, m.ideal, m.queries = "1/rank", fromRetrieved, answered
		},
		"gain/exponential-gain ideal/ideal-cut-at-hits": func(m *measurer) { m.gain, m.idealCutoff = "exp2(grade) - 1", "min(k, length)" },
	} {
		m := correctMeasurer()
		change(m)
		expect(t, locateMeasure(t, m, correctMeasurer()), want, "")
	}
}

// binary is a measure of relevant or not, from the ranks of the relevant hits within k and the number judged relevant.
type binary func(ranks []float64, k, hits, relevant float64) float64

func (b binary) Measure(_ context.Context, e protocol.Evaluation) (float64, error) {
	return b.value(e), nil
}

func (b binary) value(e protocol.Evaluation) (mean float64) {
	for query, judged := range e.Qrels {
		var ranks []float64
		hits := e.Run[query][:min(e.K, len(e.Run[query]))]
		for i, id := range hits {
			if judged[id] >= 1 && slices.Index(hits, id) == i {
				ranks = append(ranks, float64(i+1))
			}
		}
		relevant := slices.DeleteFunc(gradesOf(judgedIDs(judged), judged), func(grade float64) bool { return grade < 1 })
		if ranks != nil {
			mean += b(ranks, float64(e.K), float64(len(hits)), float64(len(relevant))) / float64(len(e.Qrels))
		}
	}
	return mean
}

func TestBinaryMeasuresHaveTheSameParts(t *testing.T) {
	precisions := func(ranks []float64) (sum float64) {
		for i, rank := range ranks {
			sum += float64(i+1) / rank
		}
		return sum
	}
	for _, c := range []struct {
		name, want   string
		right, wrong binary
	}{
		{protocol.RR, "discount", func(r []float64, _, _, _ float64) float64 { return 1 / r[0] }, func(r []float64, _, _, _ float64) float64 { return 1 / r[len(r)-1] }},
		{protocol.AP, "ideal/ideal-from-retrieved", func(r []float64, _, _, n float64) float64 { return precisions(r) / n }, func(r []float64, _, _, _ float64) float64 { return precisions(r) / float64(len(r)) }},
		{protocol.Precision, "ideal/ideal-cut-at-hits", func(r []float64, k, _, _ float64) float64 { return float64(len(r)) / k }, func(r []float64, _, hits, _ float64) float64 { return float64(len(r)) / hits }},
		{protocol.Recall, "ideal", func(r []float64, _, _, n float64) float64 { return float64(len(r)) / n }, func(r []float64, k, _, n float64) float64 { return float64(len(r)) / min(k, n) }},
	} {
		expect(t, must(t)(locate.Measure(t.Context(), c.right, c.name, c.right.value, locate.Options{})), "", "")
		expect(t, must(t)(locate.Measure(t.Context(), c.wrong, c.name, c.right.value, locate.Options{})), c.want, "")
		expect(t, must(t)(locate.Measure(t.Context(), judgedIsRelevant{c.right}, c.name, c.right.value, locate.Options{})), "gain", "grade 0")
	}
}

// judgedIsRelevant takes grade 0 for relevant too.
type judgedIsRelevant struct{ binary }

func (j judgedIsRelevant) Measure(_ context.Context, e protocol.Evaluation) (float64, error) {
	all := rank.Qrels{}
	for query, judged := range e.Qrels {
		for id := range judged {
			all.Set(query, id, 1)
		}
	}
	e.Qrels = all
	return j.value(e), nil
}
