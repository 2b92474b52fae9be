package identify

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
)

// freeFit is the scores of some queries as sums of terms, each with the IDF of its df.
type freeFit struct {
	*evidence
	d       dialect.Dialect
	factors bool
	idf     map[int]*float64
	// hits parallels the printed scores, and ends holds where each query's stop.
	hits []freeHit
	ends []int
	// trust is 0 for a score that the fit passes over, and otherwise 1.
	trust []float64
	// weighed is the dialect that the terms' weights were last computed for.
	weighed dialect.Dialect
	// mixed holds the IDFs that share a query with another, and so are not hidden by its factor.
	mixed map[int]bool
	// norms, unless nil, has a length norm for each relative length.
	norms map[float64]*float64
	// within is a relative gap that is allowed beyond printing.
	within float64
}

type freeHit struct {
	relativeLength float64
	// norm is the one that the terms' weights were last computed for.
	norm  float64
	terms []freeTerm
}

type freeTerm struct {
	idf               *float64
	tf, times, weight float64
}

func newFreeFit(corpus *dialect.Corpus, sample []counted, shape dialect.Dialect, factors bool, precision agree.Precision) *freeFit {
	f := &freeFit{d: shape, factors: factors, idf: map[int]*float64{}, mixed: map[int]bool{}}
	var printed []float64
	for _, c := range sample {
		dfs := map[int]bool{}
		for _, hit := range c.Hits {
			e, _ := shape.Explain(corpus, c.Query.Text, hit.ID)
			h := freeHit{relativeLength: max(e.Length/e.MeanLength, shape.LengthFloor)}
			for _, t := range e.Terms {
				if t.DF == 0 || t.Part == 0 {
					continue
				}
				if dfs[t.DF] = true; f.idf[t.DF] == nil {
					f.idf[t.DF] = new(t.IDF)
				}
				h.terms = append(h.terms, freeTerm{idf: f.idf[t.DF], tf: t.TF, times: t.Times * e.Reward})
			}
			// A document that matches nothing says nothing of k1 and b.
			if h.terms != nil || hit.Score != 0 {
				f.hits, printed, f.trust = append(f.hits, h), append(printed, hit.Score), append(f.trust, 1)
			}
		}
		if f.ends = append(f.ends, len(f.hits)); len(dfs) > 1 {
			maps.Copy(f.mixed, dfs)
		}
	}
	f.evidence = newEvidence(printed, precision)
	return f
}

// gaps returns each printed score less its expected one, relative to its size.
func (f *freeFit) gaps() []float64 {
	gaps, stale := make([]float64, len(f.hits)), f.weighed != f.d
	for i, h := range f.hits {
		norm := 1 - f.d.B + f.d.B*h.relativeLength
		if f.norms != nil {
			norm = *f.norms[h.relativeLength]
		}
		f.hits[i].norm = norm
		for j := range h.terms {
			t := &h.terms[j]
			if stale || norm != h.norm {
				t.weight = t.times * f.d.TermWeight(t.tf, norm)
			}
			gaps[i] += *t.idf * t.weight / f.size(i)
		}
	}
	f.weighed = f.d
	start := 0
	for _, end := range f.ends {
		var along, norm float64
		for i := start; i < end; i++ {
			trusted := gaps[i] * f.trust[i]
			along, norm = along+trusted*f.printed[i]/f.size(i), norm+trusted*gaps[i]
		}
		factor := 1.0
		if f.factors && norm > 0 {
			factor = along / norm
		}
		for ; start < end; start++ {
			gaps[start] = f.printed[start]/f.size(start) - factor*gaps[start]
		}
	}
	return gaps
}

func (f *freeFit) size(i int) float64 { return math.Abs(f.printed[i]) + f.typical }

func (f *freeFit) residuals() []float64 {
	gaps := f.gaps()
	for i := range gaps {
		gaps[i] *= f.trust[i]
	}
	return gaps
}

// noise is the relative gap that printing and float32 can leave.
func (f *freeFit) noise(i int) float64 { return 1e-6 + f.within + 1.5*f.radii[i]/f.size(i) }

func (f *freeFit) explained() (n int) {
	for i, gap := range f.gaps() {
		if math.Abs(gap) <= f.noise(i) {
			n++
		}
	}
	return n
}

// weights are the IDFs that the scores show.
func (f *freeFit) weights() (knobs leastsquares.Knobs) {
	for _, df := range slices.Sorted(maps.Keys(f.idf)) {
		if !f.factors || f.mixed[df] {
			knobs = append(knobs, leastsquares.Knob{Value: f.idf[df], Low: math.Inf(-1), High: math.Inf(1)})
		}
	}
	return knobs
}

// fits turns the knobs, and reports whether nearly all scores are then explained, which so many knobs could not buy.
func (f *freeFit) fits(knobs leastsquares.Knobs) bool {
	freedom := len(knobs)
	if f.factors {
		freedom += len(f.ends)
	}
	if len(f.hits) < 2*freedom || !f.suffices() {
		return false
	}
	f.weights().Minimise(f.residuals)
	knobs.Minimise(f.residuals)
	return 20*f.explained() >= 19*len(f.hits)
}

func (f *freeFit) shape() leastsquares.Knobs {
	knobs := leastsquares.Knobs{{Value: &f.d.K1, High: dialect.MaxK1}, {Value: &f.d.B, High: 1}}
	if f.d.TF.UsesDelta() {
		knobs = append(knobs, leastsquares.Knob{Value: &f.d.Delta, High: dialect.MaxDelta})
	}
	return knobs
}

func (f *freeFit) run() *Free {
	if !f.fits(slices.Concat(f.shape(), f.weights())) {
		return nil
	}
	return f.conclude()
}

func (f *freeFit) runLoosely() *Free {
	f.within = 1e-3
	return f.run()
}

// runWithFreeLengths gives each length a norm of its own. Those of the lengths that the engine does
// not round lie on one line, which gives k1 and b.
func (f *freeFit) runWithFreeLengths() *Free {
	knobs := f.weights()
	f.norms = map[float64]*float64{}
	for _, h := range f.hits {
		if f.norms[h.relativeLength] == nil {
			f.norms[h.relativeLength] = new(1 - f.d.B + f.d.B*h.relativeLength)
			knobs = append(knobs, leastsquares.Knob{Value: f.norms[h.relativeLength], Low: 1e-9, High: math.Inf(1)})
		}
	}
	if len(knobs) > 2*freeTerms || !f.fits(knobs) {
		return nil
	}
	lengths, on := slices.Sorted(maps.Keys(f.norms)), []float64{}
	var offset, slope float64
	for i, x := range lengths {
		for _, y := range lengths[:i] {
			s := (*f.norms[x] - *f.norms[y]) / (x - y)
			o := *f.norms[x] - s*x
			near := slices.DeleteFunc(slices.Clone(lengths), func(z float64) bool { return math.Abs(o+s*z-*f.norms[z]) > 1e-4**f.norms[z] })
			if len(near) > len(on) && o >= 0 && s > 0 {
				on, offset, slope = near, o, s
			}
		}
	}
	if len(on) < max(6, len(lengths)/4) {
		return nil
	}
	for i, h := range f.hits {
		if !slices.Contains(on, h.relativeLength) {
			f.trust[i] = 0
		}
	}
	// The IDFs take up the change in k1 + 1.
	k := f.d.K()
	f.d.K1, f.d.B, f.norms = f.d.K1*(offset+slope), slope/(offset+slope), nil
	for _, idf := range f.idf {
		*idf *= k / f.d.K()
	}
	slices.Concat(f.shape(), f.weights()).Minimise(f.residuals)
	free := f.conclude()
	free.RoundedLengths = true
	return free
}

// conclude takes the roundest k1 and b that explain as much.
func (f *freeFit) conclude() *Free {
	exact, most := f.shape().Values(), f.explained()
	free := &Free{QueryFactors: f.factors, Within: f.within, Examined: len(f.hits)}
	for free.digits = 1; free.digits < 7; free.digits++ {
		f.shape().SetRounded(exact, free.digits)
		f.weights().Minimise(f.residuals)
		if free.Explained = f.explained(); free.Explained >= most-most/50 {
			break
		}
	}
	free.dialect, free.Params = f.d, slices.DeleteFunc(f.d.Brief(), func(pair string) bool { return strings.HasPrefix(pair, "idf=") })
	for _, df := range slices.Sorted(maps.Keys(f.idf)) {
		if !f.factors {
			free.IDF = append(free.IDF, Weight{df, *f.idf[df]})
		}
	}
	return free
}
