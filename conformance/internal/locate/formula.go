package locate

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
)

// formula holds a text ranker against a dialect.
type formula struct {
	*searcher
	declared dialect.Dialect
	params   bm25.Params
	// fitted is the declared dialect with the settings that have been found to differ.
	fitted dialect.Dialect
	// step is how coarsely the probes' own scores show the ranker to round.
	step float64
	// paysAbsent is set when a term that a document lacks adds to its score.
	paysAbsent bool
}

// locate measures the parts in an order in which each probe can allow for what was found before.
func (f *formula) locate() {
	if f.sharded() || !f.separable() {
		return
	}
	f.locateCosine()
	f.locateIDF()
	matched, partial := f.readQueries()
	f.locateWeight()
	f.locateQuery(matched, partial)
	f.locateFields()
	f.locateSubstrings()
	f.locateFactor()
}

// unexplained reports whether one of the parts differs in a way that fitted does not hold.
func (f *formula) unexplained(parts ...Part) bool {
	return slices.ContainsFunc(f.found, func(d Difference) bool { return slices.Contains(parts, d.Part) && d.Declare == nil })
}

// adopt takes a dialect as the one that fits, and says what its new settings mean.
func (f *formula) adopt(d dialect.Dialect) explanation {
	e := declaring(d.Beyond(f.fitted))
	f.fitted = d
	return e
}

func declaring(settings []string) explanation {
	var meanings []string
	for _, setting := range settings {
		if meaning := dialect.Meaning(setting); meaning != "" {
			meanings = append(meanings, meaning)
		}
	}
	return explanation{summary: "fits " + strings.Join(settings, ", ") + " (" + strings.Join(meanings, "; ") + ")", declare: settings}
}

// variants returns a dialect with each combination of the values of some traits, the fewest changes first.
func variants(d dialect.Dialect, keys ...string) []dialect.Dialect {
	all := []dialect.Dialect{d}
	traits := slices.DeleteFunc(dialect.Traits(), func(t dialect.Trait) bool { return !slices.Contains(keys, t.Key) })
	for _, trait := range traits {
		for _, base := range all {
			for _, value := range slices.Concat(trait.Values, dialect.Variants()[trait.Key]) {
				if value != trait.Of(base) {
					all = append(all, trait.With(base, value).WithUsualNumbers(base))
				}
			}
		}
	}
	changes := func(other dialect.Dialect) (n int) {
		for _, trait := range traits {
			if trait.Of(other) != trait.Of(d) {
				n++
			}
		}
		return n
	}
	slices.SortStableFunc(all, func(a, b dialect.Dialect) int { return changes(a) - changes(b) })
	return all
}

// load indexes a corpus in the ranker, and counts it for the dialects.
func (f *formula) load(corpus texts) *dialect.Corpus {
	docs := corpus.documents()
	if f.params.Weight("text") == 0 {
		for i := range docs {
			docs[i].Title, docs[i].Text = docs[i].Text, ""
		}
	}
	f.index(docs)
	return f.count(docs, f.params)
}

func (f *formula) count(docs []rank.Document, params bm25.Params) *dialect.Corpus {
	counted, err := dialect.NewCorpus(docs, params)
	if err != nil {
		f.served(func() error { return err })
		counted, _ = dialect.NewCorpus(docs, bm25.Defaults()) // The defaults are valid, and the error ends the probing.
	}
	return counted
}

// reading is the ranker's score of one document for one query.
type reading struct {
	point
	corpus *dialect.Corpus
	query  string
	doc    int
}

// readings share one constant.
type readings []reading

// read searches once, and returns the scores of some documents. One that is not listed scores 0.
func (f *formula) read(corpus *dialect.Corpus, label string, query []string, docs ...int) (all readings) {
	scores := f.scores(query...)
	if scores == nil {
		return nil
	}
	step := f.step
	if f.declared.TermDecimals > 0 {
		step = max(step, math.Pow10(-f.declared.TermDecimals))
	}
	rounding := float64(len(query)) * step / 2
	for _, doc := range docs {
		p := f.point(label, scores[id(doc)], 0)
		p.radius += rounding
		all = append(all, reading{p, corpus, strings.Join(query, " "), doc})
	}
	return all
}

// under puts the readings beside a dialect's scores.
func (all readings) under(d dialect.Dialect) series {
	s := make(series, len(all))
	for i, r := range all {
		s[i] = r.point
		if want := d.AppendScores(nil, r.corpus.Count(r.query, []string{id(r.doc)}))[0]; !want.Stray {
			s[i].want = want.Value
		}
	}
	return s
}

func allUnder(d dialect.Dialect, all []readings) []series {
	under := make([]series, len(all))
	for i, r := range all {
		under[i] = r.under(d)
	}
	return under
}

// separable reports whether a score is a weight of df times a weight of tf, as the other probes assume.
func (f *formula) separable() bool {
	rare, common := word(0), word(1)
	corpus := texts{padded(12, rare, common), padded(12, slices.Concat(times(3, rare), times(3, common))...), padded(30, rare, common)}
	counted := f.load(append(corpus, slices.Repeat(texts{padded(12, common)}, 6)...).with(31, 12))
	a, b := f.read(counted, "", []string{rare}, 0, 1, 2).under(f.declared), f.read(counted, "", []string{common}, 0, 1, 2).under(f.declared)
	both := f.read(counted, "", []string{rare, common}, 0, 1, 2).under(f.declared)
	if a.blank() || b.blank() || len(both) == 0 {
		return true
	}
	// A ranker that rounds each term's score may fail for that, but in no one part.
	var seen []float64
	for _, p := range slices.Concat(a, b) {
		seen = append(seen, p.got)
	}
	if step := agree.InferPrecision(slices.Values(seen)).Step; step >= 1e-6 && step <= 1e-2 {
		f.step = step
	}
	ratios := series{}
	for i, label := range []string{"tf 1", "tf 3", "a long document"} {
		ratio := b[i].got / a[i].got
		spread := math.Abs(ratio) * ((a[i].radius+f.step)/math.Abs(a[i].got) + (b[i].radius+f.step)/math.Abs(b[i].got))
		ratios = append(ratios, point{label, ratio, spread, b[i].want / a[i].want})
	}
	if ratios.flat() {
		return true
	}
	table := ratios.absolute("document", "score of a word of df 9 over that of one of df 3")
	sum := both.against(func(i int) float64 { return a[i].got + b[i].got })
	if !sum.agreesWithin(3) {
		f.report(Query, says("a score is neither the sum of its terms' scores nor idf times a weight of tf, as when it is transformed at the end, so no other part can be measured"), sum.absolute("document", "score for two words, and the sum of its scores for each"))
		return false
	}
	e := says("a term's score is not its idf times a weight of tf and length, so the other parts cannot be measured")
	if sameGap(a, b) {
		e = says("is added to the idf, not multiplied by it, as when the denominator lacks its parentheses, so the other parts cannot be measured")
	}
	f.report(TF, e, table)
	return false
}

// sameGap reports whether two series are a constant apart.
func sameGap(a, b series) bool {
	gaps := slices.Clone(a)
	for i := range gaps {
		gaps[i].got, gaps[i].radius = a[i].got-b[i].got, a[i].radius+b[i].radius
	}
	return gaps.flat()
}

// locateFactor looks at the constant that the other probes cancel, once they have explained the rest.
func (f *formula) locateFactor() {
	if f.unexplained(IDF, TF, Length, Query) {
		return
	}
	counted := f.load(texts{padded(10, word(0))}.with(19, 10))
	one := f.read(counted, "a word in 1 of 20", []string{word(0)}, 0)
	s := one.under(f.fitted)
	if s.blank() || s.agreesAt(1) || s.factor() > 0 && !f.SameScores {
		return
	}
	table := one.under(f.declared).absolute("query", "score")
	if s.factor() < 0 {
		f.report(Factor, explanation{
			"the scores have the opposite sign, so sorting by score puts the worst match first", "sign-reversed", "Negate them.",
			[]string{dialect.Param("factor", -f.fitted.Factor)},
		}, table)
		return
	}
	for _, d := range variants(f.fitted, "numerator") {
		if one.under(d).agreesAt(1) {
			f.report(TF, f.adopt(d), table)
			return
		}
	}
	bases := map[int]float64{2: math.Log2E, 10: math.Log10E}
	for _, base := range slices.Sorted(maps.Keys(bases)) {
		if s.agreesAt(bases[base]) {
			e := says("takes logarithms to base %d, which changes no order", base)
			e.declare = []string{dialect.Param("factor", bases[base]*f.fitted.Factor)}
			f.report(IDF, e, table)
			return
		}
	}
	f.report(Factor, says("every score is %s times the expected one, which changes no order", number(s.factor())), table)
}
