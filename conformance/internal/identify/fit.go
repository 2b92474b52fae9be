package identify

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
)

// model offers the numbers of d to a fit, which changes d.
func (s *search) model(d *dialect.Dialect, freeFactor bool) *model {
	m := &model{evidence: s.evidence, expect: func(buf []agree.Score) []agree.Score {
		for _, c := range s.sample {
			buf = d.AppendScores(buf, c.counts)
		}
		return buf
	}}
	m.buf = make([]agree.Score, 0, len(s.printed))
	offer := func(used bool, k leastsquares.Knob) {
		if used {
			m.knobs = append(m.knobs, k)
		}
	}
	offer(d.TF.Saturates(), leastsquares.Knob{Name: "k1", Value: &d.K1, High: dialect.MaxK1})
	offer(d.TF.Saturates(), leastsquares.Knob{Name: "b", Value: &d.B, High: 1})
	offer(d.TF.UsesDelta(), leastsquares.Knob{Name: "delta", Value: &d.Delta, High: dialect.MaxDelta})
	offer(d.IDF == dialect.FloorEpsilon, leastsquares.Knob{Name: "epsilon", Value: &d.Epsilon, High: dialect.MaxDelta})
	offer(d.LengthFloor > 0, leastsquares.Knob{Name: "length_floor", Value: &d.LengthFloor, High: 1})
	offer(freeFactor, leastsquares.Knob{Name: "factor", Value: &d.Factor, Low: math.Inf(-1), High: math.Inf(1), Scales: true})
	return m
}

// fitRoughly brings the numbers of d as close to the scores as its shape allows, and returns the cost.
func (s *search) fitRoughly(d *dialect.Dialect) float64 {
	m := s.model(d, true)
	d.Factor = 1
	d.Factor = m.scale()
	return m.descend(m.relative)
}

// scale is the factor that brings the expected scores closest to the printed ones, or 1 if there is none.
func (m *model) scale() float64 {
	var along, norm float64
	for i, want := range m.expected() {
		size := math.Abs(m.printed[i]) + m.typical
		along += (m.printed[i] / size) * (want.Value / size)
		norm += (want.Value / size) * (want.Value / size)
	}
	if scale := along / norm; finite(scale) && scale != 0 {
		return scale
	}
	return 1
}

// fitExactly returns the plainest way to write a dialect of rough's shape that fits every score, or nil.
func (s *search) fitExactly(rough dialect.Dialect, cost float64) *dialect.Dialect {
	if !s.promising(cost) {
		return nil
	}
	fits := s.model(&rough, true).settle()
	// Rounding each term widens the tolerance, so it is believed only of finely printed scores.
	if decimals := int(math.Round(-math.Log10(s.precision.Step + 1e-99))); !fits && decimals >= 3 && decimals <= 8 {
		rough.TermDecimals = decimals
		fits = s.model(&rough, true).settle()
	}
	if !fits || s.hasIdleTrait(rough) {
		return nil
	}
	exact := s.withoutFactor(rough)
	if exact.K1 == 0 || exact.B == 0 {
		exact = withoutLength(exact)
	}
	return &exact
}

// hasIdleTrait reports whether the dialect fits only by turning one of its traits off, as BM25+ does
// with δ = 0. It is then no formula of its own.
func (s *search) hasIdleTrait(d dialect.Dialect) bool {
	plain := []dialect.Dialect{d, d, d}
	plain[0].LengthFloor = 0
	if d.Delta < accuracy && d.TF.UsesDelta() {
		plain[1].TF = dialect.Saturating
	}
	if d.Epsilon < accuracy && d.IDF == dialect.FloorEpsilon {
		plain[2].IDF = dialect.FloorZero
	}
	return slices.ContainsFunc(plain, func(p dialect.Dialect) bool { return p != d && s.model(&p, true).settle() })
}

// promising reports whether a rough fit is close enough that an exact one may exist.
func (s *search) promising(cost float64) bool {
	allowed := 0.0
	for i, score := range s.printed {
		allowed += math.Pow(10*s.radii[i]/(math.Abs(score)+s.typical)+1e-3, 2)
	}
	return cost <= allowed
}

// plainFactors are those that need no explaining: a sign, or another base of logarithm.
var plainFactors = []float64{1, -1, math.Log10E, -math.Log10E, math.Log2E, -math.Log2E}

// withoutFactor rewrites a fitting dialect so that its factor is a plain one, if another numerator or a
// known way to take the mean length allows it. That leaves one free number fewer, which is evidence.
func (s *search) withoutFactor(d dialect.Dialect) dialect.Dialect {
	means := []dialect.Dialect{d, d, d}
	means[1].MeanLength = dialect.VocabularyMean
	if means[2].EmptyDocs = dialect.OneTokenEmpty; d.EmptyDocs != dialect.CountEmpty {
		means = means[:2]
	}
	for i, free := range means {
		if i > 0 {
			s.fitRoughly(&free)
		}
		for _, numerator := range []dialect.Numerator{dialect.K1PlusOne, dialect.One, dialect.K1Alone} {
			for _, factor := range plainFactors {
				pinned := free
				pinned.Numerator, pinned.Factor = numerator, factor
				if near := math.Abs(constant(pinned)/constant(free)-1) < 0.02; near && s.pin(&pinned) {
					return pinned
				}
			}
		}
	}
	return d
}

func (s *search) pin(d *dialect.Dialect) bool {
	m := s.model(d, false)
	m.descend(m.relative)
	return m.settle()
}

// constant is the factor between a dialect's scores and those with the usual numerator and no factor.
func constant(d dialect.Dialect) float64 {
	usual := d
	usual.Numerator = dialect.K1PlusOne
	return d.Factor * d.K() / usual.K()
}
