package identify

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
)

// line is the model slope·x + offset at x = −1, 0 and 1. It counts its evaluations.
type line struct {
	*model
	slope, offset float64
	evaluations   int
}

func newLine(step float64, printed ...float64) *line {
	l := &line{slope: 1}
	l.model = &model{
		evidence: newEvidence(printed, agree.Precision{Step: step}),
		knobs:    leastsquares.Knobs{{Name: "slope", Value: &l.slope, High: 1000}, {Name: "offset", Value: &l.offset, Low: -1000, High: 1000}},
		expect: func(buf []agree.Score) []agree.Score {
			l.evaluations++
			for x := -1.0; x <= 1; x++ {
				buf = append(buf, agree.Within("", l.slope*x+l.offset, 0))
			}
			return buf
		},
	}
	return l
}

func expectNear[T any](t *testing.T, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(1e-3, 1e-6)); diff != "" {
		t.Error(diff)
	}
}

func TestDescendSolvesALinearFitInOneStep(t *testing.T) {
	// Least squares gives the slope (7 − 1)/2 and the offset 9/3, and leaves 1, −2 and 1.
	l := newLine(2, 1, 1, 7)
	expectNear(t, []float64{l.descend(l.exacting), l.slope, l.offset}, []float64{6, 3, 3})
	if l.evaluations > 6 {
		t.Errorf("%d evaluations for a start, a trial and two derivatives twice", l.evaluations)
	}
	exact := newLine(2, -1, 0, 1)
	if exact.descend(exact.exacting) != 0 || exact.evaluations != 1 {
		t.Errorf("%d evaluations of a fit that was exact already", exact.evaluations)
	}
}

func TestDescendKeepsToTheRanges(t *testing.T) {
	l := newLine(2, 7, 4, 1)
	l.descend(l.exacting)
	expectNear(t, l.knobs.Values(), []float64{0, 4})
}

func TestSpreadIsTwiceTheStandardError(t *testing.T) {
	// With a tolerance of 0.008 the variances are 0.008²/Σx² and 0.008²/3.
	l := newLine(0.016, -1, 0, 1)
	expectNear(t, l.spread(), []float64{0.016 / math.Sqrt(2), 0.016 / math.Sqrt(3)})
	expectNear(t, l.undetermined(), []string{"slope"})
	if l.slope = 12; l.undetermined() != nil {
		t.Error("a slope of 12 need only be within 0.012")
	}
}

func TestSettleFindsAFitThatLeastSquaresMisses(t *testing.T) {
	// Least squares leaves the middle score 1.27 off; the offset 0.95 leaves all three 0.95 off.
	if l := newLine(2, 0, 1.9, 0); !l.settle() || !l.fits() {
		t.Errorf("no fit at %v", l.knobs.Values())
	}
	if l := newLine(2, 0, 2.1, 0); l.settle() {
		t.Errorf("a fit at %v", l.knobs.Values())
	}
}

func TestLosses(t *testing.T) {
	e, want := newEvidence([]float64{-6, 0, 2, 1}, agree.Precision{Step: 1}), agree.Within("", -2, 1.5)
	expectNear(t, []float64{e.typical, e.relative(0, want), e.robust(0, want), e.exacting(0, want), e.excess(0, want)},
		[]float64{2, -4.0 / 8, -math.Sqrt(0.5), -4.0 / 2, -(4 - 0.5 - 0.75) / 2})
}

func TestTwelveScoresClearOfTheirRoundingSuffice(t *testing.T) {
	scores := []float64{10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20, 21, 21}
	if whole := (agree.Precision{Step: 1}); newEvidence(scores, whole).suffices() || !newEvidence(append(scores, -22), whole).suffices() {
		t.Error("it takes twelve different scores of over ten steps")
	}
}

func TestEvenly(t *testing.T) {
	expectNear(t, evenly([]int{0, 1, 2, 3, 4, 5, 6}, 3), []int{0, 2, 4})
}

func TestOnlyCutsThatLeaveEveryHitAVoteAreTried(t *testing.T) {
	f := fusionFit{places: [][]agree.Place{{{Rank: 3}, {Rank: 9}}, {{}, {Rank: 2}}, {{Rank: 4}, {Rank: 1}}}}
	expectNear(t, f.depths(), []int{3, 8})
}

func TestAlternativesAreOnePerOpenQuestion(t *testing.T) {
	first := dialect.Reference()
	idf, repeats := first, first
	idf.IDF, repeats.QueryTerms = dialect.ATIRE, dialect.DistinctTerms
	both := idf
	both.QueryTerms = repeats.QueryTerms
	if got := distinctive([]dialect.Dialect{first, both, idf, repeats}); !slices.Equal(got, []dialect.Dialect{first, idf, repeats}) {
		t.Errorf("kept %v", got)
	}
}

func TestVariantsOfTheFloorAndTheirCombinations(t *testing.T) {
	floored := variants(dialect.Reference(), floorTrait)[0]
	expectNear(t, []float64{floored.LengthFloor, variants(floored, floorTrait)[0].LengthFloor}, []float64{0.5, 0})
	expectNear(t, len(combinations(floored, queryTraits)), 3*3*2)
}
