package agree_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
)

func Example() {
	expected := agree.Scores([]rank.Hit{{ID: "a", Score: 3}, {ID: "b", Score: 2}, {ID: "c", Score: 1}}, 1, 0)
	list := agree.NewList("q1", []rank.Hit{{ID: "a", Score: 6}, {ID: "c", Score: 2}}, expected)
	agreement := agree.Compare([]agree.List{list}, 2, agree.Precision{})
	fmt.Println(agreement.Level.Meaning())
	fmt.Println(agreement.Fault(agree.Scaled))
	// Output:
	// same scores up to one positive factor
	// query q1, document b: not listed, though its expected score 2 beats 1 of c, which is
}

// listOf pairs printed scores with exact expected ones, for documents a, b, c and so on. Further
// expected scores are those of omitted documents.
func listOf(query string, printed []float64, expected ...float64) agree.List {
	var hits []rank.Hit
	var want []agree.Score
	for i, value := range expected {
		want = append(want, agree.Within(string(rune('a'+i)), value, 0))
	}
	for i, score := range printed {
		hits = append(hits, rank.Hit{ID: string(rune('a' + i)), Score: score})
	}
	return agree.NewList(query, hits, want)
}

func TestInferPrecision(t *testing.T) {
	tenth := 0.1
	for _, c := range []struct {
		scores []float64
		want   agree.Precision
		text   string
	}{
		{[]float64{12.5, 1.2345, 3}, agree.Precision{Step: 1e-4, Digits: 5}, "printed to 4 decimals"},
		{[]float64{tenth + 0.2, -0.25}, agree.Precision{Step: 0.01, Digits: 2}, "printed to 2 decimals"},
		{[]float64{1.23e-7, 4.56e3}, agree.Precision{Step: 1e-9, Digits: 3}, "printed to 3 significant digits"},
		{[]float64{0.0123}, agree.Precision{Step: 1e-4, Digits: 3}, "printed to 4 decimals"},
		{[]float64{0.00123}, agree.Precision{Step: 1e-5, Digits: 3}, "printed to 3 significant digits"},
		{[]float64{0, 10, 16777218, math.NaN(), math.Inf(1)}, agree.Precision{Step: 1, Digits: 8}, "printed as whole numbers"},
		{[]float64{float64(float32(1.2345))}, agree.Precision{Step: 1e-4, Digits: 5}, "printed to 4 decimals"},
		{[]float64{0.01, 300, 2100}, agree.Precision{Step: 0.01, Digits: 2}, "printed to 2 decimals"},
		{[]float64{0.5}, agree.Precision{Step: 0.1, Digits: 1}, "printed to 1 decimal"},
		{[]float64{2, 10 * math.Pi}, agree.Precision{}, "printed in full"},
	} {
		if got := agree.InferPrecision(slices.Values(c.scores)); got != c.want || got.String() != c.text {
			t.Errorf("%v: got %#v, %s; want %#v, %s", c.scores, got, got, c.want, c.text)
		}
	}
}

func TestRadiusIsHalfOfTheLastPlace(t *testing.T) {
	digits := agree.Precision{Step: 1e-4, Digits: 3}
	for score, want := range map[float64]float64{0: 5e-5, 0.001: 5e-5, 0.0999: 5e-5, 0.1: 5e-4, -12.3: 0.05, 1000: 5} {
		if got := digits.Radius(score); got != want {
			t.Errorf("the radius of %v is %v, want %v", score, got, want)
		}
	}
	if cut := digits.Within(2); cut.Radius(0) != 0.01 || cut.String() != "trusted to 2 decimals" {
		t.Errorf("cut off at 2 decimals: radius %v, %s", cut.Radius(0), cut)
	}
}

func TestLevels(t *testing.T) {
	half := agree.Precision{Step: 1}
	for name, c := range map[string]struct {
		list      agree.List
		precision agree.Precision
		want      agree.Level
	}{
		"at both edges of the rounding": {listOf("q", []float64{4, 2}, 3.5, 2.5), half, agree.SameScores},
		"just past an edge":             {listOf("q", []float64{4, 2}, 3.5, 2.501), half, agree.SameOrder},
		"negative scores, scaled":       {listOf("q", []float64{2, 0, -4}, 1, 0, -2), agree.Precision{}, agree.Scaled},
		"a score where 0 is expected":   {listOf("q", []float64{2, 1}, 1, 0), agree.Precision{}, agree.SameOrder},
		"zeros":                         {listOf("q", []float64{0, 0}, 2, 1), agree.Precision{}, agree.SameOrder},
		"a swap hidden by rounding":     {listOf("q", []float64{9000, 1000, 1000}, 3, 1, 1.0009), half, agree.SameOrder},
		"a fine swap, just hidden":      {listOf("q", []float64{90000, 10000, 10000}, 9, 4, 4.00039), half, agree.SameOrder},
		"a fine swap, just shown":       {listOf("q", []float64{90000, 10000, 10000}, 9, 4, 4.00041), half, agree.None},
		"a swap too wide for that":      {listOf("q", []float64{9000, 1000, 1000}, 3, 1, 1.0011), half, agree.None},
		"a swap across a better hit":    {listOf("q", []float64{9, 2, 1}, 3, 1, 2), agree.Precision{}, agree.None},
	} {
		if got := agree.Compare([]agree.List{c.list}, 0, c.precision).Level; got != c.want {
			t.Errorf("%s: level %s, want %s", name, got, c.want)
		}
	}
	if agree.None.Meets(agree.SameOrder) || agree.None.Valid() || !agree.Scaled.Meets(agree.Scaled) || agree.Scaled.Meets(agree.SameScores) {
		t.Error("the levels are out of order")
	}
}

func TestKeepsTheWorstFaultOfThreeQueries(t *testing.T) {
	a := agree.Compare([]agree.List{
		listOf("q1", []float64{101, 99.5}, 100, 100), listOf("q2", []float64{103, 95, 98}, 100, 100, 100),
		listOf("q3", []float64{102}, 100), listOf("q4", []float64{100.1}, 100), listOf("q5", []float64{100.0000001}, 100),
		listOf("q6", []float64{104}, 100),
	}, 0, agree.Precision{})
	var got []string
	for _, fault := range a.Unscaled.Worst {
		got = append(got, fault.String())
	}
	want := []string{
		"query q2, document b: score 95, expected 100", "query q6, document a: score 104, expected 100", "query q3, document a: score 102, expected 100",
	}
	if diff := cmp.Diff(want, got); diff != "" || a.Unscaled.Count != 9 || a.Factor != 1 {
		t.Errorf("%d faults at factor %v: %s", a.Unscaled.Count, a.Factor, diff)
	}
}

func TestPrintsEnoughDigitsToDiffer(t *testing.T) {
	fault := agree.Compare([]agree.List{listOf("q", []float64{1.0000002}, 1)}, 0, agree.Precision{}).Fault(agree.SameScores)
	if want := "query q, document a: score 1.0000002, expected 1"; fault.String() != want {
		t.Errorf("got %q, want %q", fault, want)
	}
}

func TestFaultsAreReportedAgainstAFactorOnlyWhereScoresShareOne(t *testing.T) {
	for _, printed := range [][]float64{{2, 2, 2.25, 2.5, 2.5}, {1.2, 1.22, 1.25, 1.3, 1.35}, {1, 1.1, 1.1, 1.1, 1.2}} {
		if got := agree.Compare([]agree.List{listOf("q", printed, 1, 1, 1, 1, 1)}, 0, agree.Precision{}).Factor; got != 1 {
			t.Errorf("%v: factor %v, though it says little more than 1", printed, got)
		}
	}
	for want, printed := range map[float64][]float64{
		2: {2.1, 2, 1.9, 1.8, 9}, 0.5: {0.51, 0.5, 0.49, 0, 0}, 1: {8, 4, 2, 1, 0.5}, 1.125: {1.125, 1.125, 1.125, 1.125, 9},
	} {
		if got := agree.Compare([]agree.List{listOf("q", printed, 1, 1, 1, 1, 1)}, 0, agree.Precision{}).Factor; got != want {
			t.Errorf("%v: factor %v, want %v", printed, got, want)
		}
	}
}

func TestResolvesNeedsTwiceTheRoundingToSpare(t *testing.T) {
	// Bent moves 100 by 2 and 50 by 0.5. The best factor leaves both 1/3 off.
	lists := []agree.List{listOf("q", []float64{100, 50}, 100, 50)}
	for _, c := range []struct {
		level agree.Level
		step  float64
		want  bool
	}{{agree.SameScores, 1.9, true}, {agree.SameScores, 2.1, false}, {agree.Scaled, 0.3, true}, {agree.Scaled, 0.4, false}} {
		if got := agree.Resolves(lists, agree.Bent(lists), c.level, 1, agree.Precision{Step: c.step}); got != c.want {
			t.Errorf("%s at a step of %v: got %v", c.level, c.step, got)
		}
	}
}

func TestResolvesAllowsForTheRivalsOwnSlack(t *testing.T) {
	lists := []agree.List{listOf("q", []float64{100}, 100)}
	for rival, want := range map[agree.Score]bool{
		agree.Within("a", 102, 1.9): true, agree.Within("a", 102, 2.1): false,
		agree.Within("a", 100.011, 1): false, agree.Within("a", 100.009, 1): true, // the same formula here
	} {
		if got := agree.Resolves(lists, func(int) []agree.Score { return []agree.Score{rival} }, agree.SameScores, 1, agree.Precision{}); got != want {
			t.Errorf("%+v: got %v", rival, got)
		}
	}
	if got := agree.Bent(lists)(0)[0]; got != agree.Within("a", 102, 0) {
		t.Errorf("100 is bent to %+v", got)
	}
}

func TestEqualFaultsKeepTheirOrder(t *testing.T) {
	zero := math.Copysign(0, -1)
	a := agree.Compare([]agree.List{listOf("q1", []float64{zero}, 1), listOf("q2", []float64{zero}, 1)}, 0, agree.Precision{})
	if got, want := a.Unequal.Worst[0].String(), "query q1, document a: score 0, expected 1"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestFusionAllowsEveryRankOfATie(t *testing.T) {
	ballots := agree.BallotsOf([][]rank.Hit{{{ID: "a", Score: 2}, {ID: "b", Score: 1}, {ID: "c", Score: 1}, {ID: "a"}, {ID: "d", Score: -1}}})
	want := map[string][]agree.Place{
		"a": {{Rank: 1, First: 1, Last: 1}}, "b": {{Rank: 2, First: 2, Last: 3}},
		"c": {{Rank: 3, First: 2, Last: 3}}, "d": {{Rank: 5, First: 5, Last: 5}},
	}
	if diff := cmp.Diff(want, ballots.Places); diff != "" {
		t.Fatal(diff)
	}
	rrf := agree.Fusion{RRF: fusion.RRF{K: 0}, Depths: []int{2}}
	for id, right := range map[string]bool{"b": true, "c": true, "d": false} {
		list := rrf.List("q", []rank.Hit{{ID: "a", Score: 1}, {ID: id, Score: 0.5}}, ballots)
		if fault := agree.Compare([]agree.List{list}, 10, agree.Precision{}).Fault(agree.SameScores); (fault == nil) != right {
			t.Errorf("%s in second place: fault %v", id, fault)
		}
	}
}

func TestPlaces(t *testing.T) {
	ascending := listOf("q", []float64{-3, -1}, -3, -1, -2)
	ascending.LowerIsBetter = true
	for name, c := range map[string]struct {
		list                agree.List
		misordered, missing string
		gap                 float64
	}{
		"below the first hit":   {listOf("q", []float64{2, 1}, 2, 8), "b over a", "", 0.75},
		"below an earlier hit":  {listOf("q", []float64{3, 2, 1}, 1, 2, 4), "c over a", "", 0.75},
		"omitted for one hit":   {listOf("q", []float64{1}, 2, 3, 8, 4), "", "c over a", 0.75},
		"omitted for a tie":     {listOf("q", []float64{1, 1}, 1, 1, 2, 2), "", "c over a", 0.5},
		"omitted from a tie":    {listOf("q", []float64{1, 1}, 1, 1, 1), "", "", 0},
		"where lower is better": {ascending, "", "c over b", 0.5},
	} {
		a, gap := agree.Compare([]agree.List{c.list}, 0, agree.Precision{}), 0.0
		describe := func(faults agree.Faults) string {
			if faults.Count == 0 {
				return ""
			}
			gap = faults.Worst[0].Gap
			return faults.Worst[0].Doc + " over " + faults.Worst[0].Other
		}
		if misordered, missing := describe(a.Misordered), describe(a.Missing); misordered != c.misordered || missing != c.missing || gap != c.gap {
			t.Errorf("%s: misordered %q, missing %q, gap %v", name, misordered, missing, gap)
		}
	}
}

func TestTheShortestListComesFirst(t *testing.T) {
	short := agree.Compare([]agree.List{listOf("q1", []float64{3, 2}, 3, 2, 1), listOf("q2", []float64{3}, 3, 2)}, 3, agree.Precision{}).Short
	if got, want := short.Worst[0].String(), "query q2, document b: expected with score 2, but the list stops after 1"; got != want || short.Count != 2 {
		t.Errorf("%d short lists, first %q", short.Count, got)
	}
}

func TestFactors(t *testing.T) {
	f := agree.AnyFactor()
	if f.Narrow(6, 1, agree.Within("a", 1.5, 0.5)); f != (agree.Factors{Low: 2.5, High: 7}) || f.Best() != 4.75 {
		t.Errorf("6 ± 1 over 1.5 ± 0.5: %+v", f)
	}
	if !f.Has(2.5) || !f.Has(7) || f.Has(2.4) || f.Has(7.1) {
		t.Error("the range does not end at its ends")
	}
	f = agree.AnyFactor()
	if f.Narrow(6, 0, agree.Within("a", 1, 1)); f.Best() != 3 {
		t.Errorf("6 over 1 ± 1: %+v", f)
	}
}

func TestAllowsUpToTheEdges(t *testing.T) {
	whole, want := agree.Precision{Step: 1}, agree.Within("a", 3, 0.5)
	for printed, allowed := range map[float64]bool{1.9: false, 2: true, 4: true, 4.1: false} {
		if whole.Allows(printed, want) != allowed {
			t.Errorf("%v: allowed is not %v", printed, allowed)
		}
	}
}

func TestFloat32Slack(t *testing.T) {
	scores := agree.Scores([]rank.Hit{{ID: "a", Score: -4}, {ID: "b"}}, 8, 1)
	want := []agree.Score{agree.Within("a", -4, 0x1p-18), {ID: "b", Low: -0x1p-20, High: 0x1p-20}}
	if diff := cmp.Diff(want, scores); diff != "" {
		t.Error(diff)
	}
}

func TestALaterScoreCanShowMoreDecimalsOrDigits(t *testing.T) {
	for _, c := range []struct {
		scores []float64
		want   agree.Precision
	}{
		{[]float64{1.25, 0.00001}, agree.Precision{Step: 1e-5, Digits: 3}},
		{[]float64{1.25, 300}, agree.Precision{Step: 0.01, Digits: 3}},
		{[]float64{1.25, 1000.25}, agree.Precision{Step: 0.01, Digits: 6}},
		{[]float64{1000, 1e-17}, agree.Precision{Step: 1e-17, Digits: 1}},
	} {
		if got := agree.InferPrecision(slices.Values(c.scores)); got != c.want {
			t.Errorf("%v: got %+v, want %+v", c.scores, got, c.want)
		}
	}
}
