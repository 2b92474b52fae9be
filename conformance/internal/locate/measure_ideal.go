package locate

import (
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/rankspec/rankspec/conformance/protocol"
)

// locateIdeal keeps the relevant hits where they are, and varies the rest.
func (m *measurer) locateIdeal() {
	const k = 6
	// A discount of 0 hides what the ideal holds at that rank.
	if m.zeroEarns || m.differs(Discount) && m.value("", k, placed(k, 3)).blank() || m.unsorted() {
		return
	}
	whole, cut := "Build it from every judged document of the query.", "Cut it at k."
	switch m.name {
	case protocol.Precision:
		cut = "Divide by k."
	case protocol.AP, protocol.Recall:
		whole = "Divide by the number of documents that are judged relevant."
		cut = whole
	}
	// Whether two values are equal does not depend on the gain or the discount.
	for _, pair := range []struct {
		a, b   ranking
		labels [2]string
		// moves is said when the value changes and should not, and stays the reverse.
		moves, stays explanation
	}{
		{
			placed(k, 1), placed(k, 1).missing(2), [2]string{"no relevant document missed", "2 missed"},
			says("changes when relevant documents are missed"),
			says("holds only retrieved documents, so missing a relevant one costs nothing").named("ideal-from-retrieved", whole),
		},
		{
			placed(k, 1).missing(2), placed(1, 1).missing(2), [2]string{"k hits", "1 hit"},
			says("depends on the number of hits, so returning fewer documents changes the value").named("ideal-cut-at-hits", cut),
			says("does not depend on the number of hits"),
		},
		{
			placed(k, 1).missing(2 * k), placed(2*k, 1).missing(2 * k), [2]string{"k hits", "2k hits"},
			says("depends on hits beyond the cutoff"), says("does not depend on the number of hits"),
		},
		{
			placed(k, 1).missing(k + 2), placed(k, 1).missing(k + 6), [2]string{"9 relevant documents, k = 6", "13 relevant"},
			explanation{summary: "is not cut at k, so it grows with relevant documents that no ranking has room for", declare: m.ofNDCG("ideal=uncut")},
			explanation{summary: "is cut at k, so further relevant documents cost nothing", declare: m.ofNDCG("ideal=cut")},
		},
	} {
		s := slices.Concat(m.value(pair.labels[0], k, pair.a), m.value(pair.labels[1], k, pair.b))
		if len(s) < 2 || s.blank() || s.varies() != s.flat() {
			continue
		}
		if s.varies() {
			pair.moves = pair.stays
		}
		m.report(Ideal, pair.moves, s.absolute("query", "value"))
		return
	}
	if s := m.value("none relevant", k, placed(2)); !s.exact() {
		m.report(Ideal, says("is 0 for a query with no relevant document, whose value is then %s", number(s[0].got)), s.absolute("query", "value"))
	}
	if m.differs(Gain, Discount, Ideal) {
		return
	}
	s := slices.Concat(
		m.value("one relevant document, first", k, placed(k, 1)),
		m.value("a perfect ranking of 4 grades", k, ranking{hits: []float64{4, 3, 2, 1, 0, 0}}),
		m.value("those grades in reverse", k, ranking{hits: []float64{0, 0, 1, 2, 3, 4}}),
		m.value("the best grade missed", k, ranking{[]float64{1, 2, 0, 0, 0, 0}, []float64{4}}),
		m.value("1 of 3 relevant", k, placed(k, 1).missing(2)),
		m.value("1 of k relevant", k, placed(k, 1).missing(k-1)),
		m.value("1 of 3k relevant", k, placed(k, 1).missing(3*k-1)),
		m.value("1 of 1,100 relevant, k = 1,100", 1100, placed(k, 1).missing(1099)),
	)
	if !s.exact() {
		m.report(Ideal, says("the gains and discounts are as declared, and their total is divided by something else"), s.absolute("query", "value"))
	}
}

// unsorted gives the documents ids that sort the other way.
func (m *measurer) unsorted() bool {
	e := m.evaluation(3, ranking{hits: []float64{top, 2, 1}})
	s := m.ask("by falling grade", e)
	slices.Reverse(e.Run["q1"])
	for i, grade := range []float64{top, 2, 1} {
		e.Qrels.Set("q1", e.Run["q1"][i], grade)
	}
	s = append(s, m.ask("by rising grade", e)...)
	why := says("changes with the documents' ids, so it is not sorted by grade")
	if s.flat() {
		worst := m.value("", 3, ranking{hits: []float64{1, 2, top}})
		if len(s) == 0 || len(worst) == 0 || s[0].got < 1.01 || !m.same(worst[0].got, 1) {
			return false
		}
		why = says("is sorted worst first, so the worst order scores 1 and a perfect one more")
	}
	m.report(Ideal, why.named("ideal-unsorted", "Sort the grades, highest first."), s.absolute("ids sort", "value of a perfect ranking"))
	return true
}

// locateMean holds the mean of several queries to the subject's own value for each.
func (m *measurer) locateMean() {
	const k = 10
	queries := []ranking{placed(4, 1, 2), placed(9, 5).missing(6), placed(6, 2, 3, 6).missing(1), placed(3).missing(1)}
	var own []float64
	var radius float64
	for _, r := range queries {
		for _, p := range m.value("", k, r) {
			own, radius = append(own, p.got), max(radius, p.radius)
		}
	}
	if len(own) < len(queries) || !finite(stat.Mean(own, nil)) {
		return
	}
	declared := m.oracle(m.evaluation(k, queries...))
	differs := func(e explanation, label string, evaluation protocol.Evaluation) bool {
		s := m.ask(label, evaluation)
		for i := range s {
			s[i].want, s[i].radius = s[i].want/declared*stat.Mean(own, nil), s[i].radius+radius
		}
		if !s.exact() {
			m.report(Mean, e, s.absolute("queries", "value, and the mean of each query's own"))
		}
		return !s.exact()
	}
	if differs(says("is not the arithmetic mean of every query's value"), "4", m.evaluation(k, queries...)) {
		return
	}
	with := func(r ranking) protocol.Evaluation { return m.evaluation(k, append(slices.Clone(queries), r)...) }
	lacking := says("leaves out a judged query that the run lacks, so failing to answer raises it").named("missing-queries-dropped", "Score such a query 0.")
	// The name holds only if the further query changes nothing.
	if s := m.ask("", with(ranking{}.missing(1))); len(s) > 0 && !m.same(s[0].got, stat.Mean(own, nil)) {
		lacking = says("does not count a judged query that the run lacks as 0")
	}
	differs(lacking, "4, and 1 that the run lacks", with(ranking{}.missing(1)))
	differs(says("counts a query that has no judgments"), "4, and 1 unjudged", with(ranking{hits: []float64{unjudged}}))
	if !m.differs(Ideal) && !m.zeroEarns {
		differs(says("leaves out a query with no relevant document"), "4, and 1 with nothing relevant", with(placed(2)))
	}
	if len(m.found) == 0 {
		many := slices.Concat(slices.Repeat(queries[:2], 150), slices.Repeat(queries[2:], 150))
		differs(says("is right for a few queries, and not for many"), "600", m.evaluation(k, many...))
	}
}

// ofNDCG keeps settings for the one measure that has them.
func (m *measurer) ofNDCG(settings ...string) []string {
	if m.name != protocol.NDCG {
		return nil
	}
	return settings
}
