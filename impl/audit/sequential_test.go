package audit

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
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

// Clocks carry over from round to round, so each draw must forget which query came last.
func TestQueriesAreDrawnWithTheChancesThatTheBetsAssume(t *testing.T) {
	in, truth := smallInput(t, "nDCG@3")
	// Each sum is of how often something happened less its chance: query 0, 1 or 2, or the last one again.
	var surplus, variance [4]float64
	for key := range 3000 {
		test, err := newSequentialTest(in, in.Pairs, fmt.Append(nil, key))
		if err != nil {
			t.Fatal(err)
		}
		for last := 0; test.waiting() && test.rounds < 3; {
			for event, query := range [4]int{0, 1, 2, last} {
				chance := test.entries[query].rate / test.terms.totalRate
				surplus[event], variance[event] = surplus[event]-chance, variance[event]+chance*(1-chance)
				if test.drawn == query {
					surplus[event]++
				}
			}
			last = test.drawn
			play(t, test, test.rounds+1, func(q Question) *float64 { return new(truth[q.Query][q.Doc]) })
		}
	}
	for event := range surplus {
		if z := surplus[event] / math.Sqrt(variance[event]); !(math.Abs(z) < 4) {
			t.Errorf("event %d is %.1f standard errors from its chance", event, z)
		}
	}
}
