package locate

import (
	"fmt"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
)

// rarity is one corpus in which the first document has, once each, words of different df.
type rarity struct {
	corpus  texts
	counted *dialect.Corpus
	words   []string
	df      []int
	// repeats is how often the other documents hold each word.
	repeats int
	// alone has a query for each word.
	alone readings
}

func (f *formula) readRarity(n, empty, repeats int, dfs ...int) rarity {
	r := rarity{df: dfs, repeats: repeats, corpus: make(texts, n)}
	for j, df := range dfs {
		r.words = append(r.words, word(j))
		r.corpus[0] = append(r.corpus[0], word(j))
		for i := 1; i < df; i++ {
			r.corpus[i] = append(r.corpus[i], times(repeats, word(j))...)
		}
	}
	for i := range r.corpus {
		r.corpus[i] = padded(len(dfs)*repeats, r.corpus[i]...)
	}
	r.corpus = r.corpus.with(empty, 0)
	r.counted = f.load(r.corpus)
	for j, df := range dfs {
		r.alone = append(r.alone, f.read(r.counted, fmt.Sprintf("%d of %d", df, n+empty), r.words[j:j+1], 0)...)
	}
	return r
}

// together compares two words within one query, which cancels any factor of the query as well.
func (f *formula) together() (pairs []readings) {
	for _, df := range []int{3, 9} {
		corpus := append(texts{padded(4, word(0))}, slices.Repeat(texts{padded(4, word(1))}, df)...)
		pairs = append(pairs, f.read(f.load(corpus.with(23-df, 4)), "", []string{word(0), word(1)}, 0, 1))
	}
	return pairs
}

func (f *formula) locateIDF() {
	plain := []rarity{
		f.readRarity(64, 0, 1, 1, 2, 3, 5, 8, 16, 24, 31, 32, 33, 48, 63, 64),
		f.readRarity(5, 0, 1, 1, 2, 3, 4, 5),
	}
	if f.mostHits == 0 {
		plain = append(plain, f.readRarity(300, 0, 1, 1, 100, 270))
	}
	repeated, empty := f.readRarity(40, 0, 3, 1, 2, 4), f.readRarity(20, 10, 1, 1, 2, 4, 8)
	all := append(slices.Clone(plain), repeated, empty)
	if slices.ContainsFunc(all, func(r rarity) bool { return len(r.alone) != len(r.df) }) {
		return
	}
	measured := make([]series, len(all))
	for i, r := range all {
		measured[i] = r.alone.under(f.declared)
	}
	if allAgree(measured) && !measured[0].blank() {
		return
	}
	// Where single words differ but words of one query do not, each query has a factor of its own.
	if pairs := allUnder(f.declared, f.together()); !measured[0].pick(0, 2, 4).agrees() && !pairs[0].blank() && allAgree(pairs) {
		return
	}
	e, named := f.nameIDF(all)
	switch s := measured[0]; {
	case named:
	case s.blank():
		e = says("is 0 or not a number whatever the df")
	case allAgree(measured[:len(plain)]) && !measured[len(plain)].agrees():
		e = says("changes when another document repeats the word")
	case allAgree(measured[:len(plain)]):
		e = says("treats empty documents otherwise than declared")
	case s[0].got < s[len(s)-1].got && s[0].got > 0:
		e = says("rises as a word gets more common")
	default:
		e = says("depends on df, but not as declared or by any known form")
	}
	f.report(IDF, e, firstDiffering(measured).relative("df", "score of one document"))
}

// idfModel is a weight for a word of a rarity probe.
type idfModel func(r rarity, df int) float64

func explains(model idfModel, all []rarity) bool {
	return !slices.ContainsFunc(all, func(r rarity) bool {
		s := make(series, len(r.alone))
		for i, reading := range r.alone {
			s[i] = reading.point
		}
		return !s.matches(func(i int) float64 { return model(r, r.df[i]) })
	})
}

// size is N as a dialect counts it.
func (r rarity) size(d dialect.Dialect) int {
	e, _ := d.Explain(r.counted, r.words[0], id(0))
	return e.Documents
}

func (f *formula) nameIDF(all []rarity) (explanation, bool) {
	for _, d := range variants(f.fitted, "idf", "empty_docs")[1:] {
		fits := !slices.ContainsFunc(all, func(r rarity) bool { s := r.alone.under(d); return s.blank() || !s.agrees() })
		if fits {
			changed := d.IDF != f.fitted.IDF
			e := f.adopt(d)
			if known, ok := idfFaults[d.IDF]; ok && changed {
				e.fault, e.remedy = known.fault, known.remedy
			}
			return e, true
		}
	}
	forms := slices.Concat([]idfForm{{of: func(r rarity, n, df int) float64 { return f.declared.TermIDF(r.counted, n, df) }}}, f.idfForms())
	for _, counts := range idfCounts {
		for _, form := range forms {
			model := func(r rarity, df int) float64 {
				n, df := counts.of(r, r.size(f.declared), df)
				return form.of(r, n, df)
			}
			if e := counts.and(form.explanation); e.summary != "" && explains(model, all) {
				return e, true
			}
		}
	}
	return explanation{}, false
}

var idfFaults = map[dialect.IDF]explanation{
	dialect.RSJ:          {fault: "negative-idf", remedy: "Use ln(1 + x)."},
	dialect.FloorZero:    {fault: "zero-idf", remedy: "Use ln(1 + x)."},
	dialect.FloorTiny:    {fault: "zero-idf", remedy: "Use ln(1 + x)."},
	dialect.FloorEpsilon: {fault: "negative-idf-floor", remedy: "Use ln(1 + x), which needs no floor."},
}

// idfCounts are the ways in which N and df are miscounted. The first is right.
var idfCounts = []struct {
	explanation
	of func(r rarity, n, df int) (int, int)
}{
	{of: func(_ rarity, n, df int) (int, int) { return n, df }},
	{
		explanation{summary: "changes when another document repeats the word, so it counts occurrences", fault: "df-counts-occurrences", remedy: "Count each document once."},
		func(r rarity, n, df int) (int, int) { return n, 1 + (df-1)*r.repeats },
	},
	{says("takes N + 1 for N"), func(_ rarity, n, df int) (int, int) { return n + 1, df }},
	{says("takes N − 1 for N"), func(_ rarity, n, df int) (int, int) { return n - 1, df }},
	{says("takes df + 1 for df"), func(_ rarity, n, df int) (int, int) { return n, df + 1 }},
	{says("takes df − 1 for df"), func(_ rarity, n, df int) (int, int) { return n, df - 1 }},
	{says("takes the number of tokens for N"), func(r rarity, _, df int) (int, int) { return r.corpus.tokens(), df }},
	{says("takes the number of distinct words for N"), func(r rarity, _, df int) (int, int) { return distinct(slices.Concat(r.corpus...)), df }},
}

type idfForm struct {
	explanation
	of func(r rarity, n, df int) float64
}

// idfForms are those that the declared one is not: the dialects' own, and slips in writing them.
func (f *formula) idfForms() (forms []idfForm) {
	for _, d := range variants(f.declared, "idf")[1:] {
		forms = append(forms, idfForm{says("has the form %s", d.IDF), func(r rarity, n, df int) float64 { return d.TermIDF(r.counted, n, df) }})
	}
	forms = append(forms, idfForm{says("is the declared one squared"), func(r rarity, n, df int) float64 {
		return math.Pow(f.declared.TermIDF(r.counted, n, df), 2)
	}})
	add := func(e explanation, of func(n, df float64) float64) {
		forms = append(forms, idfForm{e, func(_ rarity, n, df int) float64 { return of(float64(n), float64(df)) }})
	}
	add(explanation{summary: "does not depend on df", fault: "idf-ignored", remedy: "Multiply each term's score by its IDF."},
		func(_, _ float64) float64 { return 1 })
	parentheses := func(formula string) explanation {
		return explanation{summary: "is " + formula, fault: "idf-parentheses", remedy: "Divide all of N − df + 0.5 by all of df + 0.5."}
	}
	add(parentheses("ln(1 + N − df + 0.5/(df + 0.5))"), func(n, df float64) float64 { return math.Log(1 + n - df + 0.5/(df+0.5)) })
	add(parentheses("ln(1 + (N − df + 0.5)/df + 0.5)"), func(n, df float64) float64 { return math.Log(1 + (n-df+0.5)/df + 0.5) })
	add(parentheses("ln(1 + N − df + 0.5/df + 0.5)"), func(n, df float64) float64 { return math.Log(1 + n - df + 0.5/df + 0.5) })
	for _, form := range []struct {
		formula string
		of      func(n, df float64) float64
	}{
		{"1 + ln((N − df + 0.5)/(df + 0.5)), with the 1 outside the logarithm", func(n, df float64) float64 { return 1 + math.Log((n-df+0.5)/(df+0.5)) }},
		{"ln(1 + (df + 0.5)/(N − df + 0.5)), with the fraction upside down", func(n, df float64) float64 { return math.Log1p((df + 0.5) / (n - df + 0.5)) }},
		{"1 + (N − df + 0.5)/(df + 0.5), with no logarithm", func(n, df float64) float64 { return 1 + (n-df+0.5)/(df+0.5) }},
		{"(N − df + 0.5)/(df + 0.5), with no logarithm", func(n, df float64) float64 { return (n - df + 0.5) / (df + 0.5) }},
		{"N/df, with no logarithm", func(n, df float64) float64 { return n / df }},
		{"ln(1 + N/df)", func(n, df float64) float64 { return math.Log1p(n / df) }},
		{"1 + ln(N/df)", func(n, df float64) float64 { return 1 + math.Log(n/df) }},
		{"ln(N/(df + 1))", func(n, df float64) float64 { return math.Log(n / (df + 1)) }},
	} {
		add(says("is %s", form.formula), form.of)
	}
	return forms
}

// sharded reports whether a word's df counts only some of the documents. The first document shares one
// word with each other one, and has one more to itself.
func (f *formula) sharded() bool {
	const others = 24
	corpus := texts{{word(0)}}
	for i := 1; i <= others; i++ {
		corpus[0] = append(corpus[0], word(i))
		corpus = append(corpus, padded(others+1, word(i)))
	}
	counted := f.load(corpus.with(others, others+1))
	all := f.read(counted, "no other document", []string{word(0)}, 0)
	for i := 1; i <= others; i++ {
		all = append(all, f.read(counted, id(i), []string{word(i)}, 0)...)
	}
	s := all.under(f.declared)
	if len(s) != others+1 {
		return false
	}
	var unseen, seen series
	for i := 1; i <= others; i++ {
		if s.pick(0, i).flat() {
			unseen = append(unseen, s[i])
		} else {
			seen = append(seen, s[i])
		}
	}
	if len(unseen) == 0 || len(seen) == 0 || !seen.flat() {
		return false
	}
	f.report(IDF, explanation{
		summary: "changes when some documents gain the word and not when others do, so each shard has its own statistics, and no other part can be measured",
		fault:   "idf-per-shard", remedy: "Use one shard, or gather the statistics of all shards before scoring.",
	}, series{s[0], seen[0], unseen[0]}.relative("the word is also in", "score of d1"))
	return true
}
