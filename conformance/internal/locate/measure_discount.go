package locate

import (
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/protocol"
)

// moved returns the values of rankings of one length and one set of grades. The other hits are judged 0,
// since some measures skip unjudged ones, unless that hides the relevant hits.
func (m *measurer) moved(k, length int, places ...[]int) series {
	s := m.movedAmong(0, k, length, places)
	switch {
	case !m.zeroEarns && !s.blank():
		return s
	case m.value("", k, ranking{[]float64{unjudged}, []float64{top}}).blank():
		return m.movedAmong(unjudged, k, length, places)
	case m.name != protocol.NDCG:
		return nil
	}
	// Every hit earns something, and nDCG is a sum.
	for _, nothing := range m.value("", k, placed(length).missing(len(places[0]))) {
		for i := range s {
			s[i] = s[i].plus(-1, nothing)
		}
	}
	return s
}

func (m *measurer) movedAmong(filler float64, k, length int, places [][]int) (s series) {
	for _, ranks := range places {
		r, label := ranking{hits: slices.Repeat([]float64{filler}, length)}, fmt.Sprint(ranks)
		for _, rank := range ranks {
			r.hits[rank-1] = top
		}
		s = append(s, m.value(label[1:len(label)-1], k, r)...)
	}
	if len(s) < len(places) {
		return nil
	}
	return s
}

func (m *measurer) locateDiscount() {
	const k = 12
	ranks := []int{1, 2, 3, 4, 7, k - 1, k, k + 1, k + 4}
	var places [][]int
	for _, rank := range ranks {
		places = append(places, []int{rank})
	}
	if s := m.moved(k, k+4, places...); !s.agrees() {
		m.report(Discount, explainDiscount(s, ranks), s.relative("rank", "value with one relevant document"))
	} else if s := m.moved(k, k, []int{1, 2, 3}, []int{1, 4, 9}, []int{2, 3, 7}, []int{5, 6, 8}); !s.agrees() {
		m.report(Discount, says("is right for one relevant document, and not for several"), s.relative("ranks", "value"))
	} else if s := m.moved(1100, 1100, []int{1}, []int{30}, []int{101}, []int{1050}); !s.agrees() {
		m.report(Discount, says("is right for the first ranks, and not far down the ranking"), s.relative("rank", "value with one relevant document"))
	}
	if s := m.unlike("unjudged", 2, ranking{[]float64{unjudged, unjudged, top}, []float64{0, 0}}, placed(3, 3)); s != nil && !m.differs(Gain) {
		m.report(Discount, says("unjudged documents take up no rank"), s.absolute("documents above", "value, and that with grade 0"))
	}
}

// explainDiscount reads a series whose last two ranks lie beyond the cutoff.
func explainDiscount(s series, ranks []int) explanation {
	cutoff := len(s) - 3
	if s[:cutoff].agrees() {
		switch {
		case s[cutoff].got == 0:
			return says("the ranking is cut one rank before k")
		case s[cutoff+2].got != 0:
			return says("the ranking is not cut at k").named("cutoff-ignored", "Count only the first k hits.")
		case s[cutoff+1].got != 0:
			return says("the ranking is cut one rank after k")
		}
	}
	const fault, remedy = "discount-off-by-one", "Divide by log2(rank + 1), with ranks from 1."
	for _, form := range []struct {
		explanation
		of func(rank float64) float64
	}{
		{says("does not depend on the rank"), func(float64) float64 { return 1 }},
		{says("is 1/log2(rank), with 1 for rank 1").named(fault, remedy), func(r float64) float64 { return 1 / max(1, math.Log2(r)) }},
		{says("is 1/log2(rank + 2)").named(fault, remedy), func(r float64) float64 { return 1 / math.Log2(r+2) }},
		{says("is 1/log2(rank + 1)"), func(r float64) float64 { return 1 / math.Log2(r+1) }},
		{says("is 1/(1 + log2 rank)"), func(r float64) float64 { return 1 / (1 + math.Log2(r)) }},
		{says("is 1/rank"), func(r float64) float64 { return 1 / r }},
		{says("is 1/(rank + 1)"), func(r float64) float64 { return 1 / (r + 1) }},
	} {
		if s[:cutoff].matches(func(i int) float64 { return form.of(float64(ranks[i])) }) {
			return form.explanation
		}
	}
	if s[0].got > 0 && s[cutoff-1].got > s[0].got {
		return says("rises with the rank, so lower hits count for more")
	}
	return says("depends on the rank, but not as declared")
}
