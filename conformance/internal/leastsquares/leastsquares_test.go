package leastsquares

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// oneKnob fits f(x) to one measurement. It records each x that it is asked about.
func oneKnob(k Knob, measured float64, f func(x float64) float64) (Knobs, Residuals, *[]float64) {
	var asked []float64
	return Knobs{k}, func() []float64 {
		asked = append(asked, *k.Value)
		return []float64{measured - f(*k.Value)}
	}, &asked
}

func expectNear(t *testing.T, got, want []float64) {
	t.Helper()
	if !floats.EqualApprox(got, want, 1e-4) {
		t.Errorf("got %v, want %v", got, want)
	}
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
		m, residuals, asked := oneKnob(Knob{Value: &x, High: c.high, Scales: c.scales}, 0, func(x float64) float64 { return 3 * x })
		curvature, _ := m.linearise(residuals, residuals())
		expectNear(t, []float64{((*asked)[1] - c.at) / c.nudge, curvature.At(0, 0), x}, []float64{1, 9, c.at})
	}
}

func TestOnlyAKnobThatWouldLeaveItsRangeIsHeld(t *testing.T) {
	for _, c := range []struct{ at, slope, curvature float64 }{
		{0, 1, 0}, {0, -1, 5}, {0, 0, 5}, {1, -1, 0}, {1, 1, 5}, {1, 0, 5}, {0.5, 1, 5}, {0.5, -1, 5},
	} {
		m, curvature := Knobs{{Value: &c.at, High: 1}}, mat.NewSymDense(1, []float64{5})
		m.holdAtBounds(curvature, []float64{c.slope})
		expectNear(t, []float64{curvature.At(0, 0)}, []float64{c.curvature})
	}
}

func TestMinimiseStopsAfterItsStepsOrWhenTheyStopPaying(t *testing.T) {
	// Each step towards e^x = 0 moves x by -1 and could go on for ever.
	x := 0.0
	m, residuals, _ := oneKnob(Knob{Value: &x, Low: -1000}, 0, math.Exp)
	m.Minimise(residuals)
	expectNear(t, []float64{x}, []float64{-maxSteps})

	// The first step promises everything, but a wall leaves it a gain of 1 in 10,000.
	x = 0
	m, residuals, asked := oneKnob(Knob{Value: &x, High: 1000}, 1, func(x float64) float64 { return min(x, 5e-5) })
	m.Minimise(residuals)
	expectNear(t, []float64{float64(len(*asked))}, []float64{3})
}

func TestMinimiseRefusesAStepThatGainsNothing(t *testing.T) {
	x := 0.0
	m, residuals, asked := oneKnob(Knob{Value: &x, High: 1000}, 1, func(x float64) float64 {
		if x < 1e-7 {
			return x
		}
		return 0
	})
	// A start, a derivative, and trials with dampings from 1e-5 to 1e3.
	expectNear(t, []float64{m.Minimise(residuals), x, float64(len(*asked))}, []float64{1, 0, 11})
}
