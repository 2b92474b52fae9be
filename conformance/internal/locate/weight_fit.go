package locate

import (
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/leastsquares"
)

// weightModel is a tf part and a length part, with their numbers.
type weightModel struct {
	dialect dialect.Dialect
	curve   curve
	norm    norm
	// mean, unless 0, is a constant that stands for the mean length.
	mean float64
	// terms are parallel to the measured series, and counted as dialect counts them.
	terms [][]term
}

func (m *weightModel) weigh(t term) float64 {
	d := &m.dialect
	if m.mean != 0 {
		t.mean = m.mean
	}
	t.length = max(t.length, d.LengthFloor*t.mean)
	norm := 1 - d.B + d.B*t.length/t.mean
	if m.norm.of != nil {
		norm = m.norm.of(d.B, t)
	}
	return m.weighAt(t, norm)
}

func (m *weightModel) weighAt(t term, norm float64) float64 {
	if m.curve.of != nil {
		return m.curve.of(&m.dialect, t, norm)
	}
	return m.dialect.TermWeight(t.tf, norm)
}

// weightFit tries models on the probes of tf and length.
type weightFit struct {
	*formula
	all      []weights
	measured []series
	// terms are as the declared dialect counts them.
	terms [][]term
}

func (f *formula) newWeightFit(all []weights) *weightFit {
	w := &weightFit{formula: f, all: all}
	for _, probe := range all {
		counts, n := make([]*wordCounts, len(probe.corpus)), float64(len(probe.corpus))
		corpus := &corpusCounts{documents: n}
		for doc, words := range probe.corpus {
			counts[doc] = countWords(words)
			corpus.meanCharacters += counts[doc].characters / n
			corpus.meanDistinct += counts[doc].distinct / n
			corpus.longest = max(corpus.longest, float64(len(words)))
		}
		for _, readings := range probe.byWord {
			terms := make([]term, len(readings))
			for i, r := range readings {
				terms[i] = term{words: counts[r.doc], corpus: corpus}
			}
			w.measured, w.terms = append(w.measured, readings.under(f.declared)), append(w.terms, terms)
		}
	}
	w.terms = w.countedBy(f.declared)
	return w
}

func (w *weightFit) countedBy(d dialect.Dialect) (all [][]term) {
	for _, probe := range w.all {
		for _, readings := range probe.byWord {
			terms := slices.Clone(w.terms[len(all)])
			for i, r := range readings {
				e, _ := d.Explain(r.corpus, r.query, id(r.doc))
				terms[i].tf, terms[i].length, terms[i].mean = e.Terms[0].TF, e.Length, e.MeanLength
			}
			all = append(all, terms)
		}
	}
	return all
}

// knobs are those of the model that the names ask for.
func (m *weightModel) knobs(names ...string) (knobs leastsquares.Knobs) {
	for _, k := range (leastsquares.Knobs{
		{Name: "k1", Value: &m.dialect.K1, High: dialect.MaxK1},
		{Name: "b", Value: &m.dialect.B, Low: -10, High: 10},
		{Name: "delta", Value: &m.dialect.Delta, High: dialect.MaxDelta},
		{Name: "floor", Value: &m.dialect.LengthFloor, High: 1},
		{Name: "mean", Value: &m.mean, Low: 1e-3, High: 1e6},
	}) {
		if slices.Contains(names, k.Name) && (k.Name != "delta" || m.dialect.TF.UsesDelta()) {
			knobs = append(knobs, k)
		}
	}
	return knobs
}

// fits turns the named numbers of a model until it explains every measurement, if it can.
func (w *weightFit) fits(m *weightModel, free ...string) bool {
	return fit(m.knobs(free...), func() []series {
		for j, s := range w.measured {
			for i := range s {
				s[i].want = m.weigh(m.terms[j][i])
			}
		}
		return w.measured
	}) && !w.idleDelta(m.dialect)
}

// idleDelta reports whether a form of tf fits only by turning itself into plain BM25.
func (w *weightFit) idleDelta(d dialect.Dialect) bool {
	return d.TF != w.declared.TF && d.TF.UsesDelta() && d.Delta < 0.01
}

// fitsRows reports whether a model's curve of tf fits each of two documents, whatever their length norms.
func (w *weightFit) fitsRows(m weightModel, free ...string) bool {
	norms := []float64{1, 1}
	knobs := append(m.knobs(free...), leastsquares.Knob{Value: &norms[0], Low: -1e6, High: 1e6}, leastsquares.Knob{Value: &norms[1], Low: -1e6, High: 1e6})
	rows := []series{w.all[0].row(w.declared, plainDoc), w.all[0].row(w.declared, frequentDoc)}
	first := w.terms[0][plainDoc]
	model := func() []series {
		for r, row := range rows {
			for j := range row {
				t := first
				t.tf *= float64(frequencies[j])
				row[j].want = m.weighAt(t, norms[r])
			}
		}
		return rows
	}
	for _, start := range [][]float64{{1, 8}, {0.1, 0.1}, {30, 200}} {
		copy(norms, start)
		if fit(knobs, model) {
			return true
		}
	}
	// A norm below 0 puts a pole between the frequencies, which no descent crosses, so solve for it.
	for r, row := range rows {
		if len(row) > 1 {
			gain := row[1].got / row[0].got
			norms[r] = 2 * first.tf * (gain - 1) / (2 - gain) / m.dialect.K1
		}
	}
	return fit(knobs, model)
}

// lengthModels are the model with each known length part, the declared one first.
func (w *weightFit) lengthModels() []weightModel {
	models := []weightModel{{dialect: w.declared, terms: w.terms}}
	for _, d := range variants(w.declared, "length", "mean_length", "empty_docs")[1:] {
		models = append(models, weightModel{dialect: d, terms: w.countedBy(d)})
	}
	for _, n := range norms {
		models = append(models, weightModel{dialect: w.declared, terms: w.terms, norm: n})
	}
	return models
}

// curveModels are the model with each known tf part, the declared one first.
func (f *formula) curveModels(m weightModel) (models []weightModel) {
	models = append(models, m)
	for _, c := range curves {
		other := m
		other.curve = c
		models = append(models, other)
	}
	for _, d := range variants(m.dialect, "tf")[1:] {
		// Twins that differ only in what an absent term earns fit these probes alike.
		if paid := d.TermWeight(0, 1) > 0; paid == f.paysAbsent {
			other := m
			other.dialect = d
			models = append(models, other)
		}
	}
	return models
}

// fitLength tries a model with the numbers of its length part free, a few at a time.
func (w *weightFit) fitLength(m weightModel, free ...string) (weightModel, bool) {
	for _, extra := range []string{"b", "mean", "floor"} {
		trial := m
		switch extra {
		case "mean":
			trial.mean = m.terms[0][0].mean
		case "floor":
			trial.dialect.LengthFloor = 0.5
		}
		if w.fits(&trial, append([]string{extra}, free...)...) {
			return trial, true
		}
	}
	return m, false
}

// search returns a model that explains every measurement: of those that do, one that changes the least.
func (w *weightFit) search(lengths []weightModel) (weightModel, bool) {
	curves := w.curveModels(lengths[0])
	for _, m := range slices.Concat(lengths, curves) {
		if w.fits(&m) {
			return m, true
		}
	}
	if m := lengths[0]; w.fits(&m, "k1", "delta") {
		return m, true
	}
	if m, ok := w.fitLength(lengths[0]); ok {
		return m, true
	}
	curves = slices.DeleteFunc(curves, func(c weightModel) bool { return !w.fitsRows(c) && !w.fitsRows(c, "delta", "k1") })
	// BM25L is BM25+ at another k1, so every curve is tried before more numbers are freed.
	for _, free := range [][]string{{"delta"}, {"delta", "k1"}} {
		if m, ok := w.fitPairs(curves, lengths, free); ok {
			return m, true
		}
		for _, c := range curves {
			if m, ok := w.fitLength(c, free...); ok {
				return m, true
			}
		}
		if m, ok := w.fitPairs(curves, lengths, append(free, "b")); ok {
			return m, true
		}
	}
	return weightModel{}, false
}

// fitPairs tries each tf part with each length part.
func (w *weightFit) fitPairs(curves, lengths []weightModel, free []string) (weightModel, bool) {
	for _, c := range curves {
		for _, m := range lengths {
			m.curve, m.dialect.TF, m.dialect.Delta = c.curve, c.dialect.TF, c.dialect.Delta
			if w.fits(&m, free...) {
				return m, true
			}
		}
	}
	return weightModel{}, false
}
