// Package leastsquares fits a few bounded settings to measurements.
package leastsquares

import (
	"math"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	maxSteps = 40
	// enough is the share of the cost that a step must promise to remove.
	enough = 0.05
)

// Knob is a setting that a fit may turn.
type Knob struct {
	Name      string
	Value     *float64
	Low, High float64
	// Scales marks a factor or a weight: its size is arbitrary, so only its significant digits count.
	Scales bool
}

// Knobs are the settings of one fit.
type Knobs []Knob

// Residuals returns the numbers whose squares are to be small, at the knobs' present values.
type Residuals func() []float64

// Values returns the present values.
func (knobs Knobs) Values() []float64 {
	values := make([]float64, len(knobs))
	for i, k := range knobs {
		values[i] = *k.Value
	}
	return values
}

// Set turns each knob as near to its value as its range allows.
func (knobs Knobs) Set(values []float64) {
	for i, k := range knobs {
		*k.Value = min(max(values[i], k.Low), k.High)
	}
}

// SetRounded is Set with that many digits after the point.
func (knobs Knobs) SetRounded(values []float64, digits int) {
	rounded := make([]float64, len(values))
	for i, k := range knobs {
		notation := byte('f')
		if k.Scales {
			notation = 'e'
		}
		rounded[i], _ = strconv.ParseFloat(strconv.FormatFloat(values[i], notation, digits, 64), 64)
	}
	knobs.Set(rounded)
}

// Round tries ever more digits of the knobs until they fit. If none do, it leaves them as they were.
func (knobs Knobs) Round(fits func() bool) bool {
	exact := knobs.Values()
	for digits := range 12 {
		knobs.SetRounded(exact, digits)
		if fits() {
			return true
		}
	}
	knobs.Set(exact)
	return false
}

// Minimise lowers the sum of squared residuals by Levenberg and Marquardt's method, within the
// knobs' ranges, and returns it.
func (knobs Knobs) Minimise(of Residuals) float64 {
	residuals := of()
	cost, damping := floats.Dot(residuals, residuals), 1e-5
	for step := 0; step < maxSteps && cost > 0 && len(knobs) > 0; step++ {
		from, before := knobs.Values(), cost
		curvature, slope := knobs.linearise(of, residuals)
		knobs.holdAtBounds(curvature, slope)
		if promised := floats.Dot(slope, solve(curvature, slope, 1e-9)); promised < enough*cost {
			break
		}
		for ; damping < 1e4; damping *= 10 {
			knobs.Set(floats.SubTo(make([]float64, len(from)), from, solve(curvature, slope, damping)))
			trial := of()
			if trialCost := floats.Dot(trial, trial); trialCost < cost {
				residuals, cost, damping = trial, trialCost, max(damping/30, 1e-12)
				break
			}
			knobs.Set(from)
		}
		if !(before-cost > 1e-3*before) {
			break
		}
	}
	if math.IsNaN(cost) {
		return math.Inf(1)
	}
	return cost
}

// linearise returns JᵀJ and Jᵀr, where J holds the residuals' derivatives by the knobs.
func (knobs Knobs) linearise(of Residuals, residuals []float64) (*mat.SymDense, []float64) {
	n := len(knobs)
	curvature, slope, derivatives := mat.NewSymDense(n, nil), make([]float64, n), make([][]float64, n)
	for i, k := range knobs {
		at := *k.Value
		nudge := 1e-8 * max(math.Abs(at), 1)
		if k.Scales && at != 0 {
			nudge = 1e-8 * math.Abs(at)
		}
		if at+nudge > k.High {
			nudge = -nudge
		}
		*k.Value = at + nudge
		derivatives[i] = of()
		*k.Value = at
		floats.Sub(derivatives[i], residuals)
		floats.Scale(1/nudge, derivatives[i])
		slope[i] = floats.Dot(derivatives[i], residuals)
		for j := range i + 1 {
			curvature.SetSym(i, j, floats.Dot(derivatives[i], derivatives[j]))
		}
	}
	return curvature, slope
}

// holdAtBounds takes out of the step each knob that is at an end of its range and would leave it.
func (knobs Knobs) holdAtBounds(curvature *mat.SymDense, slope []float64) {
	for i, k := range knobs {
		if *k.Value == k.Low && slope[i] > 0 || *k.Value == k.High && slope[i] < 0 {
			slope[i] = 0
			for j := range knobs {
				curvature.SetSym(i, j, 0)
			}
		}
	}
}

// solve returns x with (A + damping·diag A)·x = b. A knob that changes nothing gets a huge x per unit of b.
func solve(a *mat.SymDense, b []float64, damping float64) []float64 {
	// Scaling to a unit diagonal makes the knobs' sizes irrelevant.
	n := len(b)
	unit, scales, x := mat.NewSymDense(n, nil), make([]float64, n), make([]float64, n)
	for i := range n {
		scales[i] = 1 / math.Sqrt(a.At(i, i)+1e-100)
		for j := range i {
			unit.SetSym(i, j, a.At(i, j)*scales[i]*scales[j])
		}
		unit.SetSym(i, i, 1+damping)
	}
	var factors mat.Cholesky
	if !factors.Factorize(unit) || factors.SolveVecTo(mat.NewVecDense(n, x), mat.NewVecDense(n, floats.MulTo(make([]float64, n), b, scales))) != nil {
		floats.AddConst(math.NaN(), x)
	}
	return floats.MulTo(x, x, scales)
}

// Spread returns twice each knob's standard error, were the residuals in standard deviations.
func (knobs Knobs) Spread(of Residuals) []float64 {
	curvature, _ := knobs.linearise(of, of())
	spread := make([]float64, len(knobs))
	for i := range spread {
		axis := make([]float64, len(spread))
		axis[i] = 1
		spread[i] = 2 * math.Sqrt(solve(curvature, axis, 1e-14)[i])
	}
	return spread
}
