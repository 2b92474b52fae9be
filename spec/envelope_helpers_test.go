package spec_test

import (
	"fmt"
	"math"
	"strings"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/textbook"
)

var binaryScale, fourGrades = rank.Scale{0, 1}, rank.Scale{0, 1, 2, 3}

// duel writes a query's case briefly: rankings are ids between spaces.
func duel(measureName string, scale rank.Scale, a, b string, judgments rank.Judgments) textbook.Duel {
	m, err := measure.Parse(measureName)
	Expect(err).NotTo(HaveOccurred())
	return textbook.Duel{Measure: m, Scale: scale, A: strings.Fields(a), B: strings.Fields(b), Judgments: judgments}
}

// duelPairs names the duels q0, q1 and so on.
func duelPairs(duels []textbook.Duel) []envelope.Pair {
	pairs := make([]envelope.Pair, len(duels))
	for i, d := range duels {
		pairs[i] = envelope.Pair{Query: fmt.Sprint("q", i), A: rank.InOrder(d.A...), B: rank.InOrder(d.B...), Judgments: d.Judgments, Weight: d.Weight}
	}
	return pairs
}

func compareOn(pool envelope.Pool, duels ...textbook.Duel) *envelope.Comparison {
	comparison, err := envelope.Compare(envelope.Options{Measure: duels[0].Measure, Scale: duels[0].Scale, Pool: pool}, duelPairs(duels))
	Expect(err).NotTo(HaveOccurred())
	return comparison
}

func compareDuels(duels ...textbook.Duel) *envelope.Comparison {
	return compareOn(envelope.FixedPool, duels...)
}

func swapped(d textbook.Duel) textbook.Duel {
	d.A, d.B = d.B, d.A
	return d
}

// withUnretrieved gives the textbook the documents that the open pool adds.
func withUnretrieved(d textbook.Duel) textbook.Duel {
	for i := range d.Measure.Cutoff {
		d.Outside = append(d.Outside, fmt.Sprintf("(unretrieved %d)", i+1))
	}
	return d
}

var boundedKinds = []measure.Kind{
	measure.NDCG, measure.DCG, measure.Precision, measure.Recall, measure.RR, measure.Success, measure.RBP, measure.AP,
}

// drawDuels draws queries that share a measure and a scale, each with few enough completions to enumerate.
func drawDuels(t *rapid.T, kinds []measure.Kind, queries, completions int) []textbook.Duel {
	scale := rapid.SampledFrom([]rank.Scale{binaryScale, {0, 1, 2}, fourGrades, {0, 0.5, 1, 4}}).Draw(t, "scale")
	m := measure.Measure{Kind: rapid.SampledFrom(kinds).Draw(t, "kind"), Cutoff: rapid.SampledFrom([]int{3, 5, 2, 0, 1, 8}).Draw(t, "cutoff")}
	switch m.Kind {
	case measure.NDCG, measure.DCG:
		m.Exponential = rapid.Bool().Draw(t, "exponential")
	case measure.Precision:
		m.Cutoff = max(m.Cutoff, 1)
	case measure.RBP:
		m.Persistence = 0.8
	default:
	}
	if m.Kind.Binary() {
		m.Level = rapid.SampledFrom(scale[1:]).Draw(t, "level")
	}

	ids := strings.Fields("a b c d e f g h i")
	duels := make([]textbook.Duel, queries)
	for i := range duels {
		ranking := func(name string) []string {
			return rapid.Permutation(ids).Draw(t, name)[rapid.IntRange(0, len(ids)).Draw(t, "cut from "+name):]
		}
		d := textbook.Duel{Measure: m, Scale: scale, A: ranking("A"), B: ranking("B")}
		grade := rapid.SampledFrom(scale)
		d.Judgments = rapid.MapOfN(rapid.SampledFrom(ids), grade, 0, 3).Draw(t, "judgments")
		for open := d.Unjudged(); math.Pow(float64(len(scale)), float64(len(open))) > float64(completions); open = d.Unjudged() {
			d.Judgments[rapid.SampledFrom(open).Draw(t, "also judged")] = grade.Draw(t, "its grade")
		}
		if queries > 1 {
			d.Weight = rapid.SampledFrom([]float64{0, 0, 2, 7, 0.25}).Draw(t, "weight")
		}
		duels[i] = d
	}
	return duels
}

func drawDuel(t *rapid.T, kinds ...measure.Kind) textbook.Duel { return drawDuels(t, kinds, 1, 256)[0] }

// drawLongDuel draws rankings of up to the given length from up to twice as many documents.
func drawLongDuel(t *rapid.T, kind measure.Kind, scale rank.Scale, length int) textbook.Duel {
	ids := make([]string, rapid.IntRange(length, 2*length).Draw(t, "documents"))
	for i := range ids {
		ids[i] = fmt.Sprint("d", i)
	}
	return textbook.Duel{
		Measure: measure.Measure{Kind: kind, Cutoff: length}, Scale: scale,
		A: rapid.Permutation(ids).Draw(t, "A")[:length], B: rapid.Permutation(ids).Draw(t, "B")[:length],
		Judgments: rapid.MapOfN(rapid.SampledFrom(ids), rapid.SampledFrom(scale), 0, length/2).Draw(t, "judgments"),
	}
}

// fineDuel draws an nDCG query on a scale of 40 grades, with two documents unjudged.
func fineDuel(t *rapid.T) textbook.Duel {
	scale := make(rank.Scale, 40)
	for grade := range scale {
		scale[grade] = float64(grade)
	}
	ids, grade := strings.Fields("a b c d e"), rapid.SampledFrom(scale)
	return textbook.Duel{
		Measure: measure.Measure{Kind: measure.NDCG, Cutoff: 4}, Scale: scale,
		A: rapid.Permutation(ids).Draw(t, "A"), B: rapid.Permutation(ids).Draw(t, "B"),
		Judgments: rank.Judgments{"a": grade.Draw(t, "a"), "b": grade.Draw(t, "b"), "c": grade.Draw(t, "c")},
	}
}
