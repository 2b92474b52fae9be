package locate

import (
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/impl/rank"
)

// locateFields moves words between title and text.
func (f *formula) locateFields() {
	w, title, text := word(0), f.params.Weight("title"), f.params.Weight("text")
	docs := texts{}.with(20, 8).documents()
	const inText, inTitle, twiceInText, inBoth, untitled = 0, 1, 2, 3, 4
	fill := func(i int, title, text []string) {
		docs[i].Title, docs[i].Text = strings.Join(title, " "), strings.Join(text, " ")
	}
	others := []string{word(1), word(2), word(3)}
	fill(inText, others, padded(5, w))
	fill(inTitle, []string{w, word(2), word(3)}, padded(5, word(1)))
	fill(twiceInText, others, padded(5, w, w))
	fill(inBoth, []string{w, word(2), word(3)}, padded(5, w, word(1)))
	fill(untitled, nil, padded(8, w))
	f.index(docs)
	all := f.read(f.count(docs, f.params), "", []string{w}, inText, inTitle, twiceInText, inBoth, untitled)
	if all == nil {
		return
	}
	for i, label := range []string{"in the text", "in the title", "twice in the text", "in both", "in the text, with no title"} {
		all[i].label = label
	}
	s := all.under(f.fitted)
	fields, length := []series{s[:untitled]}, s.pick(untitled, inText)
	if f.unexplained(IDF, TF, Length) {
		// Only what must be equal whatever the formula can still be told.
		if title != text {
			return
		}
		fields = []series{s.pick(inText, inTitle), s.pick(twiceInText, inBoth)}
	}
	switch {
	case !allAgree(fields):
		f.report(Analysis, f.explainFields(docs, all), s[:untitled].relative("the word is", "score"))
	case !length.agrees() && !f.differs(Length):
		f.report(Length, says("changes when other words move from the text to the title"), length.relative("the word is", "score"))
	}
}

func (f *formula) explainFields(docs []rank.Document, all readings) explanation {
	title, text := f.params.Weight("title"), f.params.Weight("text")
	fits := func(title, text float64) bool {
		params := f.params
		params.Weights = map[string]float64{"title": title, "text": text}
		if params.Check() != nil {
			return false
		}
		other, counted := slices.Clone(all), f.count(docs, params)
		for i := range other {
			other[i].corpus = counted
		}
		return other.under(f.fitted).agrees()
	}
	if math.Trunc(title) != title && fits(math.Trunc(title), math.Trunc(text)) {
		return explanation{
			summary: "weighs the title as " + number(math.Trunc(title)) + ", which is the declared weight cut to a whole number",
			fault:   "fractional-weight-truncated", remedy: "Multiply the field's term counts by the weight; do not repeat its text.",
		}
	}
	for _, weight := range []float64{0, 1, 2, 3, 5, 10} {
		if fits(weight, text) {
			e := says("weighs the title as %s, not %s", number(weight), number(title))
			e.declare = []string{dialect.Param("weight.title", weight)}
			if weight == 0 {
				e.summary, e.fault, e.remedy = "does not search titles", "title-ignored", "Index the title with the text."
			}
			return e
		}
	}
	if all[1].got == 0 {
		return says("does not find a word in a title")
	}
	return says("counts a word in the title otherwise than declared")
}

// locateSubstrings belongs to a formula: without one, a ranker is free to match a part of a word.
func (f *formula) locateSubstrings() {
	w := word(0)
	f.load(texts{padded(4), padded(4, w), padded(4, w+word(1)), padded(4, word(1)+w)}.with(8, 4))
	scores := f.scores(w)
	rows := series{found(w, standsOut(scores, 1)), found(w+word(1), standsOut(scores, 2)), found(word(1)+w, standsOut(scores, 3))}
	rows[1].want, rows[2].want = 0, 0
	e := says("a word also matches longer words that start with it")
	if rows[2].got > 0 {
		e = says("a word also matches inside longer words")
	}
	if !rows[1:].exact() {
		f.report(Analysis, e.named("part-of-word-matched", "Compare whole tokens."), rows.absolute("document", "whether "+w+" finds it"))
	}
}
