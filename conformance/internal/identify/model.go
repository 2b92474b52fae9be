package identify

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
)

// evidence is the printed scores that a formula must explain.
type evidence struct {
	printed   []float64
	precision agree.Precision
	// radii is how far printing can have moved each score, and typical their median magnitude.
	radii   []float64
	typical float64
}

func newEvidence(printed []float64, precision agree.Precision) *evidence {
	e := &evidence{printed: printed, precision: precision, typical: 1}
	var sizes []float64
	for _, score := range printed {
		e.radii = append(e.radii, precision.Radius(score))
		if score != 0 {
			sizes = append(sizes, math.Abs(score))
		}
	}
	if len(sizes) > 0 {
		slices.Sort(sizes)
		e.typical = sizes[len(sizes)/2]
	}
	return e
}

// fewestScores is how many different scores it takes before a formula with free settings fits by more than chance.
const fewestScores = 12

// suffices reports whether enough different scores stand well clear of their rounding.
func (e *evidence) suffices() bool {
	different := map[float64]bool{}
	for i, score := range e.printed {
		if math.Abs(score) > 20*e.radii[i] {
			different[score] = true
		}
	}
	return len(different) >= fewestScores
}

// model is a formula with free settings beside the scores that it should explain.
type model struct {
	*evidence
	knobs leastsquares.Knobs
	// expect appends the scores at the knobs' present values.
	expect func(buf []agree.Score) []agree.Score
	buf    []agree.Score
}

func (m *model) expected() []agree.Score {
	m.buf = m.expect(m.buf[:0])
	return m.buf
}

// fits reports whether every score is as expected, by the same rule as a declared contract.
func (m *model) fits() bool {
	for i, want := range m.expected() {
		if !m.precision.Allows(m.printed[i], want) {
			return false
		}
	}
	return true
}

// A loss turns the gap between a printed and an expected score into the number whose square is minimised.
type loss func(i int, want agree.Score) float64

// relative finds the way from afar: large scores do not drown the small ones.
func (e *evidence) relative(i int, want agree.Score) float64 {
	return (e.printed[i] - want.Value) / (math.Abs(e.printed[i]) + e.typical)
}

// robust is relative with little regard for a few scores that are far off.
func (e *evidence) robust(i int, want agree.Score) float64 {
	gap := e.relative(i, want)
	return gap / math.Sqrt(math.Abs(gap)+1e-5)
}

// tolerance is how far a score may be from its expected value, but never nothing.
func (e *evidence) tolerance(i int, want agree.Score) float64 {
	return e.radii[i] + (want.High-want.Low)/2 + 1e-7*e.typical
}

// exacting measures the gap in tolerances.
func (e *evidence) exacting(i int, want agree.Score) float64 {
	return (e.printed[i] - want.Value) / e.tolerance(i, want)
}

// excess counts only what lies beyond the tolerance, aiming a little inside it.
func (e *evidence) excess(i int, want agree.Score) float64 {
	gap := e.printed[i] - want.Value
	return math.Copysign(max(math.Abs(gap)-e.radii[i]-(want.High-want.Low)/4, 0), gap) / e.tolerance(i, want)
}

// nearly is how many tolerances a least-squares fit may leave, where an exact one may still exist.
const nearly = 3

// settle turns the knobs from a rough fit to the roundest values that fit, if any do.
func (m *model) settle() bool {
	m.descend(m.exacting)
	for i, want := range m.expected() {
		if !(math.Abs(m.exacting(i, want)) <= nearly) {
			return false
		}
	}
	if m.round() {
		return true
	}
	m.descend(m.excess)
	return m.round()
}

func (m *model) round() bool { return m.knobs.Round(m.fits) }

func (m *model) residuals(of loss) leastsquares.Residuals {
	return func() []float64 {
		expected := m.expected()
		residuals := make([]float64, len(expected))
		for i, want := range expected {
			residuals[i] = of(i, want)
		}
		return residuals
	}
}

// descend minimises the sum of squared losses, and returns it.
func (m *model) descend(of loss) float64 { return m.knobs.Minimise(m.residuals(of)) }

func (m *model) cost(of loss) float64 { return floats.Norm(m.residuals(of)(), 2) }

// spread returns, for each knob, about how far it could be from its value with all scores still fitting.
func (m *model) spread() []float64 { return m.knobs.Spread(m.residuals(m.exacting)) }

// approach turns the knobs to what explains most of the scores, for a formula that cannot explain all.
func (m *model) approach() {
	for range 3 {
		m.descend(m.robust)
	}
	m.knobs.SetRounded(m.knobs.Values(), 3)
}
