package dialect

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/settings"
)

// Limits on settings, far beyond real use.
const (
	MaxK1    = 1000
	MaxDelta = 100
)

const usualEpsilon = 0.25

// Declare returns the dialect that a contract names, with settings on top. It reads only its own
// keys: the caller reads any others and then checks set.Err, which also reports bad values.
func Declare(contract string, set *settings.Settings) (Dialect, error) {
	at := slices.Index(Names(), contract)
	if at < 0 {
		return Dialect{}, fmt.Errorf("unknown contract %q: use one of %s", contract, strings.Join(Names(), ", "))
	}
	preset := Presets()[at].Dialect
	d := preset
	for _, t := range Traits() {
		if d.uses(t.Key) {
			d = t.With(d, set.Choice(t.Key, t.Of(d), slices.Concat(t.Values, Variants()[t.Key])...))
		}
	}
	if !d.TF.Saturates() && set.Choice("norm", "none", "none", string(Cosine)) == string(Cosine) {
		d.Norm = Cosine
	}
	if d.Norm == Cosine && d.QueryNorm != NoQueryNorm {
		set.Reject("query_norm", "norm=cosine normalises the query already")
	}
	d = d.WithUsualNumbers(preset)
	number := func(key string, value *float64, low, high float64) {
		if d.uses(key) {
			*value = set.Float(key, *value, low, high)
		}
	}
	number("k1", &d.K1, 0, MaxK1)
	number("b", &d.B, 0, 1)
	number("delta", &d.Delta, 0, MaxDelta)
	number("epsilon", &d.Epsilon, 0, MaxDelta)
	number("length_floor", &d.LengthFloor, 0, 1)
	number("factor", &d.Factor, math.Inf(-1), math.Inf(1))
	d.TermDecimals = set.Int("term_decimals", d.TermDecimals, 0, 15)
	if d.Factor == 0 {
		set.Reject("factor", "it would make every score 0")
	}
	return d, nil
}

// WithUsualNumbers gives δ and ε their usual values where a change of form since before has brought
// them in, and clears them where they no longer enter.
func (d Dialect) WithUsualNumbers(before Dialect) Dialect {
	if d.TF != before.TF {
		d.Delta = map[TF]float64{BM25L: 0.5, BM25LMatched: 0.5, BM25LTimesTF: 0.5, Plus: 1, PlusMatched: 1}[d.TF]
	}
	if d.IDF != before.IDF {
		d.Epsilon = map[IDF]float64{FloorEpsilon: usualEpsilon}[d.IDF]
	}
	return d
}
