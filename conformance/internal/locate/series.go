package locate

import (
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
)

// point is one measurement beside what the declared formula gives.
type point struct {
	label string
	// got may be off by radius through printing and float32.
	got, radius, want float64
}

// series is measurements that share every factor but the one that is varied.
type series []point

// float32Error bounds the relative error of a score that was computed in float32.
const float32Error = 2e-6

func (o Options) point(label string, got, want float64) point {
	p := point{label: label, got: got, want: want}
	if finite(got) {
		p.radius = float32Error * math.Abs(got)
		if o.Radius != nil {
			p.radius += o.Radius(got)
		}
	}
	return p
}

func finite(x float64) bool { return !math.IsNaN(x - x) }

func near(a, b, share float64) bool { return math.Abs(a-b) <= share*math.Abs(b) }

// blank reports whether nothing was measured, as when another part makes every score 0 or NaN.
func (s series) blank() bool {
	return !slices.ContainsFunc(s, func(p point) bool { return math.Abs(p.got) > 2*p.radius && finite(p.got) })
}

func (s series) largest() (size float64) {
	for _, p := range s {
		if finite(p.got) {
			size = max(size, math.Abs(p.got))
		}
	}
	return size
}

// factors is the range of constants, of either sign, that turn expected values into measured ones.
// It is empty when low is above high.
func (s series) factors(slack float64) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	largest := s.largest()
	for _, p := range s {
		// A small score that comes of a subtraction has the error of a large one, but an exact 0 has none.
		radius := slack * (p.radius + 1e-12*largest)
		if p.got != 0 && p.want != 0 {
			radius += slack * float32Error / 4 * largest
		}
		switch {
		case !finite(p.got) || !finite(p.want) || p.want == 0 && math.Abs(p.got) > radius:
			return 1, 0
		case p.want != 0:
			a, b := (p.got-radius)/p.want, (p.got+radius)/p.want
			low, high = max(low, min(a, b)), min(high, max(a, b))
		}
	}
	return low, high
}

// agrees reports whether one constant turns the expected values into the measured ones. A blank
// series shows no difference.
func (s series) agrees() bool { return s.agreesWithin(1) }

func (s series) agreesWithin(slack float64) bool {
	low, high := s.factors(slack)
	return low <= high || s.blank()
}

// agreesAt is agrees for a given constant.
func (s series) agreesAt(factor float64) bool {
	low, high := s.factors(1)
	return low <= factor && factor <= high
}

// factor is the constant that brings the expected values closest to the measured ones.
func (s series) factor() float64 {
	var along, norm float64
	for _, p := range s {
		along, norm = along+p.got*p.want, norm+p.want*p.want
	}
	return along / norm
}

// flat reports whether all measurements are the same.
func (s series) flat() bool { return s.against(func(int) float64 { return 1 }).agrees() }

// varies reports whether the expected values are not all the same.
func (s series) varies() bool {
	return slices.ContainsFunc(s, func(p point) bool { return !near(p.want, s[0].want, 1e-9) })
}

// against returns the measurements beside another model's values.
func (s series) against(model func(i int) float64) series {
	other := slices.Clone(s)
	for i := range other {
		other[i].want = model(i)
	}
	return other
}

// matches reports whether the measurements show something, and it is the model up to a constant.
func (s series) matches(model func(i int) float64) bool {
	return !s.blank() && s.against(model).agrees()
}

func (s series) pick(places ...int) (some series) {
	for _, i := range places {
		some = append(some, s[i])
	}
	return some
}

func allAgree(all []series) bool {
	return !slices.ContainsFunc(all, func(s series) bool { return !s.agrees() })
}

// firstDiffering returns the first series that does not agree, or else the first.
func firstDiffering(all []series) series {
	return all[max(0, slices.IndexFunc(all, func(s series) bool { return !s.agrees() }))]
}

// fit turns the knobs to the roundest values at which every series of the model agrees, if any do.
func fit(knobs leastsquares.Knobs, model func() []series) bool {
	if len(knobs) == 0 {
		return allAgree(model())
	}
	residuals := func() (gaps []float64) {
		for _, s := range model() {
			if s.blank() {
				continue
			}
			factor, size := s.factor(), s.largest()
			for _, p := range s {
				gaps = append(gaps, (p.got-factor*p.want)/size)
			}
		}
		return gaps
	}
	knobs.Minimise(residuals)
	// Least squares can leave a value a little outside its radius.
	fits := func() bool {
		return !slices.ContainsFunc(model(), func(s series) bool { return !s.agreesWithin(2) })
	}
	return fits() && knobs.Round(fits)
}

// round reports whether a fitted number looks like one that somebody chose.
func round(x float64) bool { return math.Abs(x*100-math.Round(x*100)) < 1e-9 }

// mostRows keeps a table small.
const mostRows = 5

// relative tabulates a series as multiples of its first value, where that is not 0.
func (s series) relative(varied, quantity string) Table {
	if len(s) == 0 || s[:1].blank() || s[0].want == 0 {
		return s.absolute(varied, quantity)
	}
	scaled := slices.Clone(s)
	for i := range scaled {
		p := &scaled[i]
		p.got, p.radius, p.want = p.got/s[0].got, p.radius/math.Abs(s[0].got), p.want/s[0].want
	}
	return scaled.absolute(varied, quantity+", relative to the first")
}

// absolute tabulates the first value and, as far as there is room, those that differ.
func (s series) absolute(varied, quantity string) Table {
	var wrong, shown []int
	for i, p := range s {
		if i > 0 && !p.exact() {
			wrong = append(wrong, i)
		}
	}
	room := min(len(wrong), mostRows-1)
	for i := range room {
		shown = append(shown, wrong[i*(len(wrong)-1)/max(room-1, 1)])
	}
	for i := 0; i < len(s) && len(shown) < mostRows; i++ {
		if !slices.Contains(shown, i) {
			shown = append(shown, i)
		}
	}
	slices.Sort(shown)
	table := Table{Varied: varied, Quantity: quantity}
	for _, p := range s.pick(shown...) {
		if !finite(p.got) {
			p.label, p.got = p.label+" (measured "+number(p.got)+")", 0
		}
		table.Rows = append(table.Rows, Row{Label: p.label, Measured: p.got, Expected: p.want})
	}
	return table
}

// ratio is one measurement over another, with the error of both.
func ratio(label string, a, b point) point {
	got := a.got / b.got
	return point{label, got, (a.radius + math.Abs(got)*b.radius) / math.Abs(b.got), a.want / b.want}
}

// pair is a point whose expected value was measured too.
func (o Options) pair(label string, got, want float64) point {
	p := o.point(label, got, want)
	p.radius += o.point(label, want, 0).radius
	return p
}

// same reports whether two measurements are one value.
func (o Options) same(a, b float64) bool { return o.pair("", a, b).exact() }

// exact reports whether the measurement is as expected, with no constant between them.
func (p point) exact() bool {
	return math.Abs(p.got-p.want) <= p.radius || !finite(p.got) && !finite(p.want)
}

func (s series) exact() bool {
	return !slices.ContainsFunc(s, func(p point) bool { return !p.exact() })
}

// plus adds a multiple of another measurement.
func (p point) plus(times float64, other point) point {
	return point{p.label, p.got + times*other.got, p.radius + math.Abs(times)*other.radius, p.want + times*other.want}
}

// beside holds one measurement to another.
func (p point) beside(other point) point {
	return point{p.label, p.got, p.radius + other.radius, other.got}
}

func (p point) labelled(format string, args ...any) point {
	p.label = fmt.Sprintf(format, args...)
	return p
}
