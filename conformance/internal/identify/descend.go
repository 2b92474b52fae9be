package identify

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

const (
	maxSteps = 40
	// enough is the share of the cost that a step must promise to remove.
	enough = 0.05
)

// descend minimises the sum of squared losses by Levenberg and Marquardt's method, within the
// knobs' ranges, and returns it.
func (m *model) descend(of loss) float64 {
	residuals := m.residuals(of)
	cost, damping := floats.Dot(residuals, residuals), 1e-5
	for step := 0; step < maxSteps && cost > 0 && len(m.knobs) > 0; step++ {
		from, before := m.values(), cost
		curvature, slope := m.linearise(of, residuals)
		m.holdAtBounds(curvature, slope)
		if promised := floats.Dot(slope, solve(curvature, slope, 1e-9)); promised < enough*cost {
			break
		}
		for ; damping < 1e4; damping *= 10 {
			m.set(floats.SubTo(make([]float64, len(from)), from, solve(curvature, slope, damping)))
			trial := m.residuals(of)
			if trialCost := floats.Dot(trial, trial); trialCost < cost {
				residuals, cost, damping = trial, trialCost, max(damping/30, 1e-12)
				break
			}
			m.set(from)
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

func (m *model) residuals(of loss) []float64 {
	residuals := make([]float64, len(m.printed))
	for i, want := range m.expected() {
		residuals[i] = of(i, want)
	}
	return residuals
}

// linearise returns JᵀJ and Jᵀr, where J holds the residuals' derivatives by the knobs.
func (m *model) linearise(of loss, residuals []float64) (*mat.SymDense, []float64) {
	n := len(m.knobs)
	curvature, slope, derivatives := mat.NewSymDense(n, nil), make([]float64, n), make([][]float64, n)
	for i, k := range m.knobs {
		at := *k.value
		nudge := 1e-8 * max(math.Abs(at), 1)
		if k.scales && at != 0 {
			nudge = 1e-8 * math.Abs(at)
		}
		if at+nudge > k.high {
			nudge = -nudge
		}
		*k.value = at + nudge
		derivatives[i] = m.residuals(of)
		*k.value = at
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
func (m *model) holdAtBounds(curvature *mat.SymDense, slope []float64) {
	for i, k := range m.knobs {
		if *k.value == k.low && slope[i] > 0 || *k.value == k.high && slope[i] < 0 {
			slope[i] = 0
			for j := range m.knobs {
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

// spread returns, for each knob, about how far it could be from its value with all scores still
// fitting: twice its standard error, were each tolerance a standard deviation.
func (m *model) spread() []float64 {
	curvature, _ := m.linearise(m.exacting, m.residuals(m.exacting))
	spread := make([]float64, len(m.knobs))
	for i := range spread {
		axis := make([]float64, len(spread))
		axis[i] = 1
		spread[i] = 2 * math.Sqrt(solve(curvature, axis, 1e-14)[i])
	}
	return spread
}

func (m *model) cost(of loss) float64 { return floats.Norm(m.residuals(of), 2) }
