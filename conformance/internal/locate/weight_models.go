package locate

import (
	"math"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
)

// term is what the weight of one word in one document may depend on.
type term struct {
	// tf, length and mean are as a dialect counts them.
	tf, length, mean float64
	words            *wordCounts
	corpus           *corpusCounts
}

type wordCounts struct{ characters, distinct, mostFrequent float64 }

type corpusCounts struct{ documents, meanCharacters, meanDistinct, longest float64 }

func countWords(words []string) *wordCounts {
	seen, most := map[string]int{}, 0
	for _, w := range words {
		seen[w]++
		most = max(most, seen[w])
	}
	return &wordCounts{float64(len(strings.Join(words, " "))), float64(len(seen)), float64(most)}
}

// curve is a form of the tf part. of is nil for a dialect's own.
type curve struct {
	explanation
	of func(d *dialect.Dialect, t term, norm float64) float64
}

// counting is the declared curve at another frequency.
func counting(e explanation, frequency func(t term) float64) curve {
	return curve{e, func(d *dialect.Dialect, t term, norm float64) float64 { return d.TermWeight(frequency(t), norm) }}
}

var curves = []curve{
	{
		explanation{
			summary: "is multiplied by tf a second time, so repeating a word never stops paying",
			fault:   "stray-tf", remedy: "Add a term's score once per document, not once per occurrence.",
		},
		func(d *dialect.Dialect, t term, norm float64) float64 { return t.tf * d.TermWeight(t.tf, norm) },
	},
	counting(explanation{summary: "counts a word once however often the document has it", fault: "tf-ignored", remedy: "Count each occurrence."},
		func(term) float64 { return 1 }),
	counting(explanation{summary: "is the count divided by the document's length, which then counts twice", fault: "tf-relative", remedy: "Use the plain count."},
		func(t term) float64 { return t.tf / t.length }),
	counting(says("is the count divided by that of the document's most frequent word"), func(t term) float64 { return t.tf / t.words.mostFrequent }),
	counting(says("takes 1 + ln tf for tf"), func(t term) float64 { return 1 + math.Log(t.tf) }),
	counting(says("takes ln(1 + tf) for tf"), func(t term) float64 { return math.Log1p(t.tf) }),
	counting(says("takes tf + 1 for tf"), func(t term) float64 { return t.tf + 1 }),
	{says("lacks tf in its numerator, so repeating a word lowers the score"), func(d *dialect.Dialect, t term, norm float64) float64 {
		return d.TermWeight(t.tf, norm) / t.tf
	}},
	{says("lacks tf in its denominator, so it never saturates"), func(_ *dialect.Dialect, t term, norm float64) float64 { return t.tf / norm }},
	{says("is the plain count, which never saturates"), func(_ *dialect.Dialect, t term, _ float64) float64 { return t.tf }},
	{says("is √tf, which never saturates"), func(_ *dialect.Dialect, t term, _ float64) float64 { return math.Sqrt(t.tf) }},
}

// norm is a form of the length part. of is nil for a dialect's own.
type norm struct {
	explanation
	of func(b float64, t term) float64
}

// pivoting is the declared norm of another relative length.
func pivoting(e explanation, relative func(t term) float64) norm {
	return norm{e, func(b float64, t term) float64 { return 1 - b + b*relative(t) }}
}

const countTokens = "Count tokens, in each document and in the mean."

var norms = []norm{
	pivoting(explanation{summary: "is measured against the total length divided by N + 1", fault: "mean-length-off-by-one", remedy: "Divide by N, the number of documents."},
		func(t term) float64 { return t.length / t.mean * (t.corpus.documents + 1) / t.corpus.documents }),
	pivoting(explanation{summary: "is measured against the total length divided by N − 1", fault: "mean-length-off-by-one", remedy: "Divide by N, the number of documents."},
		func(t term) float64 { return t.length / t.mean * (t.corpus.documents - 1) / t.corpus.documents }),
	pivoting(explanation{summary: "counts tokens, but its mean counts distinct words", fault: "mean-length-from-postings", remedy: countTokens},
		func(t term) float64 { return t.length / t.corpus.meanDistinct }),
	pivoting(explanation{summary: "counts distinct words, but its mean counts tokens", fault: "length-counts-distinct", remedy: countTokens},
		func(t term) float64 { return t.words.distinct / t.mean }),
	pivoting(explanation{summary: "counts characters, and so does its mean", fault: "length-counts-characters", remedy: countTokens},
		func(t term) float64 { return t.words.characters / t.corpus.meanCharacters }),
	pivoting(explanation{summary: "counts characters, but its mean counts tokens", fault: "length-counts-characters", remedy: countTokens},
		func(t term) float64 { return t.words.characters / t.mean }),
	pivoting(explanation{summary: "counts tokens, but its mean counts characters", fault: "length-counts-characters", remedy: countTokens},
		func(t term) float64 { return t.length / t.corpus.meanCharacters }),
	pivoting(explanation{summary: "is measured against the mean cut to a whole number", fault: "mean-length-truncated", remedy: "Divide as floats."},
		func(t term) float64 { return t.length / math.Floor(t.mean) }),
	pivoting(explanation{summary: "over the mean length is cut to a whole number", fault: "length-ratio-truncated", remedy: "Divide as floats."},
		func(t term) float64 { return math.Floor(t.length / t.mean) }),
	pivoting(explanation{summary: "divides the mean, so long documents gain", fault: "length-inverted", remedy: "Divide the length by the mean."},
		func(t term) float64 { return t.mean / t.length }),
	pivoting(says("is measured against the total length, not the mean"), func(t term) float64 { return t.length / t.mean / t.corpus.documents }),
	pivoting(says("is measured against the longest document, not the mean"), func(t term) float64 { return t.length / t.corpus.longest }),
	pivoting(says("is not divided by the mean length"), func(t term) float64 { return t.length }),
	{says("enters as 1 + b·len/mean, without the − b"), func(b float64, t term) float64 { return 1 + b*t.length/t.mean }},
	{says("enters as 1 + b + b·len/mean, with + b for − b"), func(b float64, t term) float64 { return 1 + b + b*t.length/t.mean }},
	{says("enters as 1 − b − b·len/mean, with − for +"), func(b float64, t term) float64 { return 1 - b - b*t.length/t.mean }},
	{says("enters as (1 − b + b·len)/mean"), func(b float64, t term) float64 { return (1 - b + b*t.length) / t.mean }},
}
