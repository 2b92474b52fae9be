package envelope

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// randomCurves has whole-number gains, so that sums are exact and ties are common.
func randomCurves(random *rand.Rand) [][]point {
	curves := make([][]point, 1+random.IntN(4))
	for i := range curves {
		curves[i] = []point{{}}
		for range random.IntN(4) {
			last := curves[i][len(curves[i])-1]
			curves[i] = append(curves[i], point{cost: last.cost + 1 + random.IntN(3), gain: last.gain + float64(1+random.IntN(9))})
		}
	}
	return curves
}

// cheapest tries every choice, and is +Inf when none meets the need.
func cheapest(curves [][]point, need float64) float64 {
	if need <= 0 {
		return 0
	}
	best := math.Inf(1)
	if len(curves) > 0 {
		for _, p := range curves[0] {
			best = min(best, float64(p.cost)+cheapest(curves[1:], need-p.gain))
		}
	}
	return best
}

// cheapestFractional solves the relaxation through its dual: the best bound at any price of gain.
func cheapestFractional(curves [][]point, need float64) float64 {
	best := 0.0
	for cost := 1.0; cost <= 9; cost++ {
		for gain := 1.0; gain <= 27; gain++ {
			bound := cost / gain * need
			for _, curve := range curves {
				least := 0.0
				for _, p := range curve {
					least = min(least, float64(p.cost)-cost/gain*p.gain)
				}
				bound += least
			}
			best = max(best, bound)
		}
	}
	return best
}

func meets(f selection, curves [][]point, need float64) bool {
	cost := 0
	for query, share := range f.shares {
		p := curves[query][slices.IndexFunc(curves[query], func(p point) bool { return p.cost == share })]
		cost, need = cost+p.cost, need-p.gain
	}
	return cost == f.cost && need <= 0
}

func TestKnapsackAgainstBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		curves, need := randomCurves(random), float64(1+random.IntN(25))
		want, exact, greedy := cheapest(curves, need), selectPoints(curves, need), selectGreedily(curves, need)
		if math.IsInf(want, 1) {
			if exact.shares != nil {
				t.Fatalf("%v cannot gain %v, but got %+v", curves, need, exact)
			}
			continue
		}
		if exact.floor != int(want) || exact.cost != int(want) || !meets(exact, curves, need) {
			t.Fatalf("%v gains %v for %v, but got %+v", curves, need, want, exact)
		}
		if floor := math.Ceil(cheapestFractional(curves, need) - 1e-9); greedy.floor != int(floor) || !meets(greedy, curves, need) {
			t.Fatalf("%v gains %v for no less than %v, but got %+v", curves, need, floor, greedy)
		}
	}
}

func TestGreedyPassesOverASegmentThatOvershoots(t *testing.T) {
	curves := [][]point{{{}, {5, 50}}, {{}, {1, 9}}, {{}, {1, 8}}, {{}, {1, 7}}}
	want := selection{shares: []int{0, 1, 1, 0}, cost: 2, floor: 2}
	if diff := cmp.Diff(want, selectGreedily(curves, 17), cmp.AllowUnexported(selection{})); diff != "" {
		t.Error(diff)
	}
}

func TestKnapsackPastItsBudgetIsARange(t *testing.T) {
	// Gains come only in lumps of 10 for 10, so 49,995 costs 50,000, which the relaxation cannot prove.
	got := selectPoints(slices.Repeat([][]point{{{}, {10, 10}}}, 6000), 49_995)
	if got.floor != 49_995 || got.cost != 50_000 {
		t.Errorf("got %d to %d", got.floor, got.cost)
	}
}

func TestCurveHopesAndProofs(t *testing.T) {
	exactly := func(cost int, gain float64) step { return step{point{cost, gain}, gain} }
	for name, c := range map[string]struct {
		curve              curve
		optimistic, proven []point
		unfinished         bool
	}{
		"cut short, one more document may do everything": {
			curve{steps: []step{exactly(1, 4), exactly(2, 6)}, last: exactly(4, 8), size: 9},
			[]point{{}, {1, 4}, {2, 6}, {3, 8}}, []point{{}, {1, 4}, {2, 6}, {4, 8}}, true,
		},
		"the last step is the whole witness": {
			curve{steps: []step{exactly(1, 4), exactly(1, 4)}, last: exactly(3, 8), size: 9},
			[]point{{}, {1, 4}, {3, 8}}, []point{{}, {1, 4}, {3, 8}}, false,
		},
		"inexact, with documents left to try": {
			curve{steps: []step{{point{1, 2}, 3}}, last: step{point{1, 4}, 9}, size: 3},
			[]point{{}, {1, 3}, {2, 9}}, []point{{}, {1, 4}}, true,
		},
		"inexact, with none left": {
			curve{steps: []step{{point{1, 2}, 12}}, last: step{point{2, 4}, 9}, size: 2},
			[]point{{}, {1, 9}}, []point{{}, {1, 2}, {2, 4}}, false,
		},
	} {
		optimistic, proven := c.curve.points()
		if !slices.Equal(optimistic, c.optimistic) || !slices.Equal(proven, c.proven) || c.curve.unfinished() != c.unfinished {
			t.Errorf("%s: optimistic %v, proven %v, unfinished %v", name, optimistic, proven, c.curve.unfinished())
		}
	}
}

func TestDiminishingCurveGoesStraightOn(t *testing.T) {
	c := curve{steps: []step{{point{1, 4}, 4}, {point{2, 7}, 7}}, last: step{point{6, 9}, 9}}
	_, proven := c.points()
	if got, want := c.extrapolated(proven), []point{{}, {1, 4}, {2, 7}, {6, 7 + 4*3}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	// One more document could gain the missing 2, though only all six are known to.
	if got := selectFromCurves([]curve{c}, 9, true); got.floor != 3 || got.cost != 6 {
		t.Errorf("got %+v", got)
	}
}

func TestLimitThatFoundACompletion(t *testing.T) {
	c := curve{steps: []step{{point: point{1, 2}}, {point: point{1, 3}}, {point: point{1, 3}}, {point: point{4, 5}}}, last: step{point: point{4, 5}}}
	if one, four := c.limitFor(1), c.limitFor(4); one != 2 || four != noLimit {
		t.Errorf("got %d and %d", one, four)
	}
}
