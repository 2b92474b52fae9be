package locate

import (
	"math"

	"github.com/rankspec/rankspec/conformance/dialect"
)

// explainTogether tells tf from length where each bends the other's curve, as in BM25.
func (f *formula) explainTogether(all []weights) (tf, length explanation) {
	w := f.newWeightFit(all)
	lengths := w.lengthModels()
	if m, ok := w.search(lengths); ok {
		return w.describe(m)
	}
	_, length = f.lengthInvariants(all)
	// A length norm of 0 would flatten the curve of tf too, but then length would change nothing.
	flattened := all[0].row(f.declared, frequentDoc).flat() && !all[0].byLength(f.declared).flat()
	if !flattened && w.fitsRows(lengths[0]) {
		if length.summary == "" {
			length = says("changes the score otherwise than declared or by any known form, while each document's curve of tf has the declared shape")
		}
		return explanation{}, length
	}
	return describeCurve(all[0].row(f.declared, frequentDoc)), length
}

// nameCurve names the tf part of a formula that has no length norm.
func (f *formula) nameCurve(all []weights, row series) explanation {
	for _, d := range variants(f.fitted, "tf")[1:] {
		if !d.TF.Saturates() && all[0].row(d, frequentDoc).agrees() {
			return f.adopt(d)
		}
	}
	w := f.newWeightFit(all)
	for _, m := range f.curveModels(weightModel{dialect: f.declared})[1:] {
		if m.curve.of != nil && w.fitsRows(m) {
			return m.curve.explanation
		}
	}
	return describeCurve(row)
}

func describeCurve(row series) explanation {
	last := len(row) - 1
	switch {
	case last < 2:
	case row.flat():
		return says("does not change the score")
	case row[1].got < row[0].got:
		return says("lowers the score as a word repeats")
	case row[last].got > 2*row[last-1].got:
		return says("does not saturate")
	case row[last-1:].flat():
		return says("stops counting at some frequency")
	}
	return says("raises the score along a curve that is neither the declared one nor any known one")
}

// describe says what a fitting model changes in each part.
func (w *weightFit) describe(m weightModel) (tf, length explanation) {
	d, declared := m.dialect, w.declared
	if m.curve.of == nil && d.TF == declared.TF && d.K1 != declared.K1 && w.lengthAlone(m) {
		return explanation{}, m.norm.and(says("enters otherwise than declared: the scores are those of k1 = %s and b = %s, as when the mean length is scaled, or a constant is added beside the length norm", number(d.K1), number(d.B)))
	}
	tf, length = m.curve.explanation, m.norm.explanation
	next := w.fitted
	next.TF, next.Delta = d.TF, d.Delta
	if next != w.fitted {
		tf = tf.and(w.adopt(next))
	}
	if d.K1 != declared.K1 && d.TF.Saturates() {
		w.fitted.K1 = d.K1
		tf = tf.and(otherNumber("k1", d.K1, declared.K1))
	}
	next = w.fitted
	next.Length, next.MeanLength, next.LengthFloor = d.Length, d.MeanLength, d.LengthFloor
	if d.EmptyDocs != declared.EmptyDocs {
		next.EmptyDocs = d.EmptyDocs
	}
	w.fitted = next
	own := declared
	own.Length, own.MeanLength, own.LengthFloor, own.EmptyDocs = d.Length, d.MeanLength, d.LengthFloor, d.EmptyDocs
	if own != declared {
		length = length.and(declaring(own.Beyond(declared)))
	}
	if m.mean != 0 {
		length = length.and(explanation{
			summary: "is measured against a constant, " + number(m.mean) + ", whatever is indexed",
			fault:   "constant-mean-length", remedy: "Compute the mean length from the indexed documents.",
		})
	}
	switch {
	case !d.TF.Saturates() || m.curve.of != nil && m.weighAt(w.terms[0][0], 1) == m.weighAt(w.terms[0][0], 2):
		length = explanation{summary: "does not change the score", declare: tf.declare[:0]}
	case m.curve.of != nil && !round(d.B):
		// No one chose that b: it is what is left of a constant in the denominator of tf.
	case d.B != declared.B:
		w.fitted.B = d.B
		length = length.and(describeB(d.B, declared))
	}
	return tf, length
}

// lengthAlone tells a length norm that is wrong in its own way from a wrong k1 beside it. Both give the
// same ratios, but k1 is also in the numerator, and a k1 that somebody chose is a round number.
func (w *weightFit) lengthAlone(m weightModel) bool {
	d, declared := m.dialect, w.declared
	if d.B == declared.B {
		return false
	}
	if d.K() != declared.K() && !w.differs(IDF) && d.TF == dialect.Saturating {
		r := w.all[0].byWord[0][anchorDoc]
		e, _ := declared.Explain(r.corpus, r.query, id(r.doc))
		s := series{r.point}
		s[0].want = e.Score / e.Terms[0].Part * m.weigh(m.terms[0][anchorDoc])
		if own, kept := math.Abs(s.factor()-1), math.Abs(s.factor()*d.K()/declared.K()-1); min(own, kept) < 1e-3 {
			return kept < own
		}
	}
	return !round(d.K1) || !round(d.B)
}

func otherNumber(key string, found, declared float64) explanation {
	e := says("acts as %s = %s, not the declared %s", key, number(found), number(declared))
	e.declare = []string{dialect.Param(key, found)}
	if round(found) {
		e.fault, e.remedy = key+"-ignored", "Pass "+key+" through to the formula."
	}
	return e
}

func describeB(b float64, declared dialect.Dialect) explanation {
	e := otherNumber("b", b, declared.B)
	var also string
	switch {
	case b == 0:
		also = "length does not change the score"
	case near(b, declared.B/declared.K1, 1e-3):
		also = "that is b/k1, which is what tf + k1·1 − b + b·len/mean gives without its parentheses"
	case near(b, 1-declared.B, 1e-3):
		also = "that is 1 − b, which is what b + (1 − b)·len/mean gives"
	}
	if also != "" {
		e.summary, e.fault, e.remedy = e.summary+": "+also, "", ""
	}
	if b < 0 || b > 1 {
		e = says("%s", e.summary)
	}
	return e
}
