package locate

import (
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/rankspec/rankspec/conformance/dialect"
)

// queryTerms is the longest query that is tried.
const queryTerms = 80

// readQueries varies only the query. The first series asks for words that the document has, and the
// second adds words that it lacks. Both start with one word alone.
func (f *formula) readQueries() (matched, partial readings) {
	var words []string
	for i := range queryTerms {
		words = append(words, word(i))
	}
	common, lacked, unknown := word(queryTerms), []string{word(90), word(91), word(92)}, word(99)
	corpus := texts{padded(queryTerms+1, append(words, common)...), padded(queryTerms+1, lacked...)}
	counted := f.load(append(corpus, slices.Repeat(texts{padded(queryTerms+1, common)}, 5)...).with(17, queryTerms+1))
	ask := func(all *readings, label string, query ...string) {
		*all = append(*all, f.read(counted, label, query, 0)...)
	}
	ask(&matched, "one word", words[0])
	partial = slices.Clone(matched)
	ask(&matched, "the word twice", times(2, words[0])...)
	ask(&matched, "the word three times", times(3, words[0])...)
	for _, n := range []int{2, 3, 5, 12, queryTerms} {
		ask(&matched, fmt.Sprintf("%d words as rare", n), words[:n]...)
	}
	ask(&matched, "the word, another, the word", words[0], words[1], words[0])
	ask(&matched, "the word, then a common one", words[0], common)
	ask(&matched, "a common word, then the word", common, words[0])
	ask(&matched, "the word, then one in no document", words[0], unknown)
	ask(&matched, "one in no document, then the word", unknown, words[0])
	ask(&partial, "and 1 that the document lacks", words[0], lacked[0])
	ask(&partial, "and 3 that the document lacks", lacked[0], lacked[1], words[0], lacked[2])
	f.paysAbsent = len(partial) == 3 && paysAbsent(partial.under(f.declared))
	return matched, partial
}

// whateverIDF keeps the readings whose ratio to the first is the same under another IDF.
func whateverIDF(d dialect.Dialect, all readings) (kept readings) {
	other := d
	other.IDF = dialect.ATIRE
	if d.IDF == dialect.ATIRE {
		other.IDF = dialect.PlusOne
	}
	a, b := all.under(d), all.under(other)
	for i, r := range all {
		if near(a[i].want/a[0].want, b[i].want/b[0].want, 1e-9) {
			kept = append(kept, r)
		}
	}
	return kept
}

func (f *formula) locateQuery(matched, partial readings) {
	if len(partial) != 3 {
		return
	}
	if f.unexplained(IDF) {
		matched = whateverIDF(f.fitted, matched)
	}
	all := slices.Concat(matched, partial[1:])
	// What an absent term earns is the tf part's business, and comes on top whatever the query part does.
	paid, declaredPaid := f.paysAbsent, f.fitted.TermWeight(0, 1) > 0
	switch {
	case all.under(f.fitted).agrees():
		return
	case f.unexplained(TF, Length, IDF) && (paid || declaredPaid):
		all = matched
	case matched.under(f.fitted).agrees() && (paid || declaredPaid && partial.under(f.fitted).flat()):
		f.reportAbsent(partial)
		return
	}
	s := all.under(f.fitted)
	if s.agrees() {
		return
	}
	f.report(Query, f.explainQuery(all), s.relative("query", "score of one document"))
}

// paysAbsent reports whether each word that the document lacks adds the same amount.
func paysAbsent(s series) bool {
	one, three := (s[1].got-s[0].got)/s[0].got, (s[2].got-s[0].got)/s[0].got
	return !s.flat() && one > 0 && near(three, 3*one, 0.02)
}

func (f *formula) reportAbsent(partial readings) {
	table := partial.under(f.fitted).relative("query", "score of one document")
	for _, d := range variants(f.fitted, "tf")[1:] {
		// Only the twin that treats matched terms alike is borne out by the probes of tf.
		d.Delta = f.fitted.Delta
		if near(d.TermWeight(3, 2), f.fitted.TermWeight(3, 2), 1e-12) && partial.under(d).agrees() {
			f.report(TF, f.adopt(d), table)
			return
		}
	}
	f.report(TF, says("pays otherwise than declared for a term that the document lacks"), table)
}

func (f *formula) explainQuery(all readings) explanation {
	for _, d := range variants(f.fitted, "query_terms", "coordination", "query_norm", "match")[1:] {
		if !all.under(d).agrees() {
			continue
		}
		required := d.Match != f.fitted.Match && d.Match == dialect.AllTerms
		e := f.adopt(d)
		if required {
			e.fault, e.remedy = "all-terms-required", "Join the terms with OR."
		}
		return e
	}
	s := all.under(f.fitted)
	if s.flat() {
		return says("gives the same score whatever else the query holds: scores are rescaled for each query, or only the best term counts")
	}
	for _, model := range queryModels {
		if f.fitted.Coordination == dialect.NoCoordination && s.matches(func(i int) float64 { return model.score(f.fitted, all[i]) }) {
			return model.explanation
		}
	}
	first := slices.IndexFunc(s, func(p point) bool { return !series{s[0], p}.agrees() })
	return says("does not add up its terms as declared, first with %s", s[max(first, 0)].label)
}

// queryModel is a way to make one score of the terms' own scores, in the query's order.
type queryModel struct {
	explanation
	of func(terms []float64) float64
}

func (m queryModel) score(d dialect.Dialect, r reading) float64 {
	var alone readings
	for term := range strings.FieldsSeq(r.query) {
		alone = append(alone, reading{corpus: r.corpus, query: term, doc: r.doc})
	}
	var terms []float64
	for _, p := range alone.under(d) {
		terms = append(terms, p.want)
	}
	return m.of(terms)
}

func matchedTerms(terms []float64) []float64 {
	return slices.DeleteFunc(terms, func(score float64) bool { return score == 0 })
}

func overwritten(summary string) explanation {
	return explanation{summary: summary, fault: "score-overwritten", remedy: "Add each term's score to the sum."}
}

var queryModels = []queryModel{
	{overwritten("counts only the last term that the document has"), func(terms []float64) float64 {
		terms = matchedTerms(terms)
		return terms[len(terms)-1]
	}},
	{overwritten("counts only the last term"), func(terms []float64) float64 { return terms[len(terms)-1] }},
	{says("counts only the first term"), func(terms []float64) float64 { return terms[0] }},
	{says("takes the mean of the terms' scores, not their sum"), func(terms []float64) float64 { return stat.Mean(terms, nil) }},
	{says("takes the mean of the matched terms' scores, not their sum"), func(terms []float64) float64 { return stat.Mean(matchedTerms(terms), nil) }},
}
