package identify

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/rankspec/rankspec/conformance/internal/agree"
)

// oneKnob is a model of the single score f(x), with a tolerance of 1. It records each x that it is asked about.
func oneKnob(k knob, printed float64, f func(x float64) float64) (*model, *[]float64) {
	var asked []float64
	return &model{
		evidence: &evidence{printed: []float64{printed}, radii: []float64{1}},
		knobs:    []knob{k},
		expect: func(buf []agree.Score) []agree.Score {
			asked = append(asked, *k.value)
			return append(buf, agree.Within("", f(*k.value), 0))
		},
	}, &asked
}

func TestDerivativesNudgeInProportionAndWithinTheRange(t *testing.T) {
	for _, c := range []struct {
		at, high, nudge float64
		scales          bool
	}{
		{at: 0.01, high: 1, nudge: 1e-8}, {at: 100, high: 1000, nudge: 1e-6}, {at: 1, high: 1, nudge: -1e-8},
		{at: 0.01, high: 1, nudge: 1e-10, scales: true}, {at: 0, high: 1, nudge: 1e-8, scales: true}, {at: 0, high: 1e-8, nudge: 1e-8},
	} {
		x := c.at
		m, asked := oneKnob(knob{value: &x, high: c.high, scales: c.scales}, 0, func(x float64) float64 { return 3 * x })
		curvature, _ := m.linearise(m.exacting, m.residuals(m.exacting))
		expectNear(t, []float64{((*asked)[1] - c.at) / c.nudge, curvature.At(0, 0), x}, []float64{1, 9, c.at})
	}
}

func TestOnlyAKnobThatWouldLeaveItsRangeIsHeld(t *testing.T) {
	for _, c := range []struct{ at, slope, curvature float64 }{
		{0, 1, 0}, {0, -1, 5}, {0, 0, 5}, {1, -1, 0}, {1, 1, 5}, {1, 0, 5}, {0.5, 1, 5}, {0.5, -1, 5},
	} {
		m, curvature := &model{knobs: []knob{{value: &c.at, high: 1}}}, mat.NewSymDense(1, []float64{5})
		m.holdAtBounds(curvature, []float64{c.slope})
		expectNear(t, curvature.At(0, 0), c.curvature)
	}
}

func TestDescendStopsAfterItsStepsOrWhenTheyStopPaying(t *testing.T) {
	// Each step towards e^x = 0 moves x by -1 and could go on for ever.
	x := 0.0
	m, _ := oneKnob(knob{value: &x, low: -1000}, 0, math.Exp)
	m.descend(m.exacting)
	expectNear(t, x, -maxSteps)

	// The first step promises everything, but a wall leaves it a gain of 1 in 10,000.
	x = 0
	m, asked := oneKnob(knob{value: &x, high: 1000}, 1, func(x float64) float64 { return min(x, 5e-5) })
	m.descend(m.exacting)
	expectNear(t, len(*asked), 3)
}

func TestDescendRefusesAStepThatGainsNothing(t *testing.T) {
	x := 0.0
	m, asked := oneKnob(knob{value: &x, high: 1000}, 1, func(x float64) float64 {
		if x < 1e-7 {
			return x
		}
		return 0
	})
	// A start, a derivative, and trials with dampings from 1e-5 to 1e3.
	expectNear(t, []float64{m.descend(m.exacting), x, float64(len(*asked))}, []float64{1, 0, 11})
}

func TestScaleWeighsEachScoreByItsSize(t *testing.T) {
	// The sizes are 2 + 4 and 4 + 4, so the factor is (2/36 + 4/64) / (1/36 + 1/64).
	expectNear(t, newLine(0, -2, 0, 4).scale(), 2.72)
	expectNear(t, newLine(0, 1, 0, 1).scale(), 1)
}

func TestAFitIsPromisingWithinTenRadiiAndAThousandth(t *testing.T) {
	// The one score has size 2 + 2 and radius 0.0001: (10·0.0001/4 + 0.001)².
	s := search{evidence: newEvidence([]float64{2}, agree.Precision{Step: 0.0002})}
	if limit := 0.00125 * 0.00125; !s.promising(0.999*limit) || s.promising(1.001*limit) {
		t.Error("the limit is elsewhere")
	}
}

func TestSettleGivesUpBeyondThreeTolerances(t *testing.T) {
	// Least squares leaves the middle score two thirds of its height off.
	near, far := newLine(2, 0, 4.4, 0), newLine(2, 0, 4.6, 0)
	if near.settle() || far.settle() || far.evaluations > 8 || near.evaluations < 24 {
		t.Errorf("%d evaluations when near and %d when far", near.evaluations, far.evaluations)
	}
}

func TestAToleranceIsNeverNothing(t *testing.T) {
	expectNear(t, 1e7*newEvidence([]float64{4}, agree.Precision{}).tolerance(0, agree.Within("", 4, 0)), 4)
}
