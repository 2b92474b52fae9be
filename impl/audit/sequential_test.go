package audit

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// smallInput has three weighted queries, misleading model labels and the threshold at the true Δ.
func smallInput(t *testing.T, name string) (in Input, truth rank.Qrels) {
	t.Helper()
	m, err := measure.Parse(name)
	if err != nil {
		t.Fatal(err)
	}
	hits := func(ids string) []rank.Hit { return rank.InOrder(strings.Fields(ids)...) }
	in = Input{
		Options: envelope.Options{Measure: m, Scale: rank.Scale{0, 1, 2}}, Risk: 1e-9,
		Pairs: []envelope.Pair{
			{Query: "p", A: hits("a b c"), B: hits("c d e"), Weight: 3},
			{Query: "q", A: hits("c d e"), B: hits("a b c"), Judgments: rank.Judgments{"d": 0}},
			{Query: "r", A: hits("a b c"), B: hits("b a d"), Weight: 0.5},
		},
		ModelLabels: rank.Qrels{"p": {"a": 2, "e": 0}, "q": {"c": 2, "b": 0}},
	}
	truth = rank.Qrels{"p": {"c": 1, "e": 2}, "q": {"b": 1}, "r": {"a": 2, "d": 1}}
	for _, pair := range in.Pairs {
		in.Goal.Threshold += cmp.Or(pair.Weight, 1) / 4.5 * (m.Score(pair.A, truth[pair.Query]) - m.Score(pair.B, truth[pair.Query]))
	}
	return in, truth
}

// play answers until so many rounds are over, and fails if one takes a purse below its reserve.
func play(t *testing.T, test *sequentialTest, rounds int, grade func(Question) *float64) {
	t.Helper()
	for test.waiting() && test.rounds < rounds {
		q, _ := test.question()
		before := test.purses
		test.answer(grade(q))
		for _, s := range sides {
			if !(test.purses[s] >= before[s]*(Reserve-1e-9)) {
				t.Fatalf("a purse fell from %g to %g", before[s], test.purses[s])
			}
		}
	}
}

// The contracts enumerate one round. This holds the draws, stops and shared questions to the same law.
func TestEachPurseIsAFairBetAtTheThreshold(t *testing.T) {
	const keys = 3000
	for _, name := range []string{"nDCG@3", "AP", "RR", "P@3"} {
		in, truth := smallInput(t, name)
		var purses [2][]float64
		for key := range keys {
			test, err := newSequentialTest(in, in.Pairs, fmt.Append(nil, key))
			if err != nil {
				t.Fatal(err)
			}
			play(t, test, 2, func(q Question) *float64 { return new(truth[q.Query][q.Doc]) })
			purses[pass], purses[fail] = append(purses[pass], test.purses[pass]), append(purses[fail], test.purses[fail])
		}
		for s, sample := range purses {
			mean, deviation := stat.MeanStdDev(sample, nil)
			if deviation < 0.1 || math.Abs(mean-1) > 4*deviation/math.Sqrt(keys) {
				t.Errorf("%s: purse %d has the mean %.3f and standard deviation %.3f after two rounds", name, s, mean, deviation)
			}
		}
	}
}

func TestNoAnswerTakesAPurseBelowItsReserve(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	answers := []*float64{nil, new(0.0), new(0.0), new(1.0), new(2.0), new(2.0)}
	for _, name := range []string{"nDCG@3", "nDCG", "DCG@2", "AP", "RR", "Success@2", "P@3", "R@2", "RBP"} {
		for _, pool := range []envelope.Pool{envelope.FixedPool, envelope.OpenPool} {
			in, _ := smallInput(t, name)
			in.Pool = pool
			for key := range 100 {
				test, err := newSequentialTest(in, in.Pairs, fmt.Append(nil, key))
				if err != nil {
					t.Fatal(err)
				}
				play(t, test, math.MaxInt, func(Question) *float64 { return answers[random.IntN(len(answers))] })
			}
		}
	}
}

func TestQueriesAreDrawnInProportionToRatesThatChange(t *testing.T) {
	random := rand.NewPCG(1, 2)
	entries := make([]entry, 3)
	for i := range entries {
		entries[i].clock = -math.Log(uniform(random))
	}
	// The rates depend on the last draw, as an audit's do.
	rates := [3][]float64{{1, 0, 3}, {2, 1, 1}, {5, 4, 1}}
	var counts [3][3]float64
	last := 0
	for range 60_000 {
		for i := range entries {
			entries[i].rate = rates[last][i]
		}
		drawn := draw(entries)
		entries[drawn].clock = -math.Log(uniform(random))
		counts[last][drawn]++
		last = drawn
	}
	for last, want := range [3][]float64{{0.25, 0, 0.75}, {0.5, 0.25, 0.25}, {0.5, 0.4, 0.1}} {
		n := counts[last][0] + counts[last][1] + counts[last][2]
		if !slices.EqualFunc(counts[last][:], want, func(count, share float64) bool { return math.Abs(count/n-share) < 0.015 }) {
			t.Errorf("after query %d the draws were %v, want shares of %v", last, counts[last], want)
		}
	}
}
