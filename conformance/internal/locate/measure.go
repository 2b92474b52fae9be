package locate

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// measurer holds a measure against its oracle. Every measure is read as nDCG is: the gain is what a
// grade earns, the discount what a rank does, and the ideal what the total is divided by.
type measurer struct {
	prober
	subject protocol.Measurer
	name    string
	oracle  func(protocol.Evaluation) float64
	// zeroEarns is set when a document of grade 0 adds to the value.
	zeroEarns bool
	// offset is a constant that the subject adds to every value.
	offset float64
}

// Measure returns the parts of a measure that differ from an oracle, which gives the declared mean.
func Measure(ctx context.Context, subject protocol.Measurer, name string, oracle func(protocol.Evaluation) float64, options Options) ([]Difference, error) {
	m := &measurer{prober: prober{Options: options, ctx: ctx}, subject: subject, name: name, oracle: oracle}
	if s := m.value("a perfect ranking", 1, placed(1, 1)); s != nil && s.blank() && m.moved(8, 8, []int{2}, []int{8}).blank() {
		m.report(Factor, says("the value is %s wherever the relevant document is, so no part can be measured", number(s[0].got)), s.absolute("query", "value"))
		return m.result()
	}
	m.locateOffset()
	m.locateGain()
	m.locateDiscount()
	m.locateIdeal()
	m.locateMean()
	return m.result()
}

const (
	// top is a grade that is relevant at any threshold.
	top      = 4.0
	maxGrade = 10.0
	// unjudged and again stand for grades in a ranking. again repeats its first document.
	unjudged, again = -1.0, -2.0
)

// ranking is one query: the grades of its hits, and those of judged documents that it misses.
type ranking struct{ hits, missed []float64 }

// placed has relevant documents at some ranks, and documents of grade 0 at the others.
func placed(length int, ranks ...int) ranking {
	r := ranking{hits: make([]float64, length)}
	for _, rank := range ranks {
		r.hits[rank-1] = top
	}
	return r
}

func (r ranking) missing(n int) ranking {
	return ranking{r.hits, slices.Concat(r.missed, slices.Repeat([]float64{top}, n))}
}

func (m *measurer) evaluation(k int, queries ...ranking) protocol.Evaluation {
	e := protocol.Evaluation{Measure: m.name, K: k, Run: map[string][]string{}, Qrels: rank.Qrels{}}
	for q, r := range queries {
		query := fmt.Sprint("q", q+1)
		// The same grades make the same judgments, wherever they are ranked.
		met := map[float64]int{}
		for i, grade := range slices.Concat(r.hits, r.missed) {
			met[grade]++
			doc := fmt.Sprintf("d%02.0f%04d", 2*(maxGrade-grade), met[grade])
			if grade == again {
				doc = e.Run[query][0]
			} else if grade != unjudged {
				e.Qrels.Set(query, doc, grade)
			}
			if i < len(r.hits) {
				e.Run[query] = append(e.Run[query], doc)
			}
		}
	}
	return e
}

// ask returns one point, or none if the evaluation is refused.
func (m *measurer) ask(label string, e protocol.Evaluation) series {
	var value float64
	if !m.served(func() (err error) { value, err = m.subject.Measure(m.ctx, e); return err }) {
		return nil
	}
	p := m.point(label, value, m.oracle(e))
	if p.got -= m.offset; math.Abs(p.got) < p.radius && m.offset != 0 {
		p.got = 0
	}
	return series{p}
}

// locateOffset asks for rankings that find nothing. Gains for nothing would differ with the ideal.
func (m *measurer) locateOffset() {
	s := slices.Concat(m.value("3 hits, none relevant", 5, placed(3).missing(1)), m.value("1 unjudged hit", 5, ranking{hits: []float64{unjudged}}.missing(4)))
	if len(s) == 2 && !s.blank() && s.flat() && !s.exact() {
		m.offset = s[0].got
		m.report(Factor, says("a ranking that finds nothing relevant has the value %s", number(m.offset)), s.absolute("ranking", "value"))
	}
}

func (m *measurer) value(label string, k int, r ranking) series {
	return m.ask(label, m.evaluation(k, r))
}

// unlike returns the first ranking's value beside the second's, if they differ though the oracle's do not.
func (m *measurer) unlike(label string, k int, a, b ranking) series {
	s := slices.Concat(m.value(label, k, a), m.value("", k, b))
	if len(s) < 2 || s.varies() || s[0].beside(s[1]).exact() {
		return nil
	}
	return series{s[0].beside(s[1])}
}

var grades = []float64{1, 2, 3, 4, 0, 0.5, 1.5, maxGrade}

func (m *measurer) locateGain() {
	// Whole grades are asked apart from fractions, which some refuse.
	whole, all := m.gains(grades[:5]), m.gains(grades)
	if len(whole) == 5 {
		m.zeroEarns = whole[4].got != 0 && finite(whole[4].got) && whole[4].want == 0
	}
	if s := firstDiffering([]series{whole, all}); !s.agrees() && !m.swapsAgree() {
		e := explainGain(s)
		e.declare = m.ofNDCG(e.declare...)
		m.report(Gain, e, s.relative("grade", "value with that document alone"))
	}
	if s := m.unlike("unjudged", 5, ranking{[]float64{unjudged}, []float64{top, 0}}, ranking{[]float64{0}, []float64{top}}); s != nil && !m.zeroEarns {
		m.report(Gain, says("an unjudged document earns something"), s.absolute("document", "value, and that with grade 0"))
	}
	// Dropping the repeat shortens the ranking, which must not pass for a second gain.
	twice := ranking{placed(12, 1).hits, []float64{top, 0}}
	twice.hits[1] = again
	if s := m.unlike("twice", 10, twice, placed(12, 1).missing(1)); s != nil && !m.zeroEarns && s[0].got > 1.3*s[0].want {
		e := says("a document that is twice in a ranking earns its gain twice")
		m.report(Gain, e.named("duplicate-credited-twice", "Credit its first place only, or refuse the ranking."), s.absolute("listed", "value, and that when listed once"))
	}
}

// gains retrieves each of the judged documents alone, so that all values have one ideal.
func (m *measurer) gains(grades []float64) (s series) {
	for i, grade := range grades {
		s = append(s, m.value(number(grade), 10, ranking{[]float64{grade}, slices.Delete(slices.Clone(grades), i, i+1)})...)
	}
	if len(s) < len(grades) {
		return nil
	}
	return s
}

// swapsAgree measures nDCG's gains again with every judged document retrieved, in case the ideal
// depends on which are. Two documents change places, and the subject's own discount gives their ratio.
func (m *measurer) swapsAgree() bool {
	const far = 8
	ranks := slices.Concat(m.value("", 10, placed(far, 1)), m.value("", 10, placed(far, far)))
	if m.name != protocol.NDCG || m.zeroEarns || len(ranks) < 2 || ranks.flat() {
		return false
	}
	discount := ratio("", ranks[1], ranks[0])
	return !slices.ContainsFunc(grades, func(grade float64) bool {
		a, b := placed(far, 1), placed(far, far)
		a.hits[far-1], b.hits[0] = grade, grade
		s := slices.Concat(m.value("", 10, a), m.value("", 10, b))
		if len(s) < 2 {
			return false
		}
		// The ratio is (g + d)/(1 + g·d), where g is the gain over that of the top grade.
		p := ratio("", s[1], s[0])
		g := (p.want - discount.want) / (1 - p.want*discount.want)
		p.want, p.radius = (g+discount.got)/(1+g*discount.got), p.radius+2*discount.radius
		return !p.exact()
	})
}

func explainGain(s series) explanation {
	for _, form := range []struct {
		explanation
		of func(grade float64) float64
	}{
		{explanation{summary: "is the grade itself", declare: []string{"gain=linear"}}, func(g float64) float64 { return g }},
		{explanation{"is 2^grade − 1", "exponential-gain", "Use the grade.", []string{"gain=exponential"}}, func(g float64) float64 { return math.Exp2(g) - 1 }},
		{explanation{summary: "is the same for every relevant grade", declare: []string{"gain=binary"}}, func(g float64) float64 { return min(math.Floor(g), 1) }},
		{says("is the same for every grade above 0"), func(g float64) float64 { return min(math.Ceil(g), 1) }},
		{says("is 2^grade, without the − 1"), math.Exp2},
		{says("is 2^(grade − 1), with the − 1 in the exponent"), func(g float64) float64 { return math.Exp2(g-1) * min(math.Ceil(g), 1) }},
		{says("is the grade squared"), func(g float64) float64 { return g * g }},
	} {
		if s.matches(func(i int) float64 { return form.of(grades[i]) }) {
			return form.explanation
		}
	}
	switch {
	case len(s) == len(grades) && s[5].got == 0 && s.pick(0, 6).flat():
		return says("grades are cut to whole numbers, so 0.5 is read as 0").named("grades-truncated", "Keep grades as floats.")
	case s[4].got != 0:
		return says("a document of grade 0 earns something")
	case s[0].got == 0 && s[0].want != 0:
		return says("a document of grade 1 earns nothing")
	}
	return says("depends on the grade, but not as declared")
}
