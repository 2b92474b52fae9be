package cases

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/rank"
)

// vocabulary is words of the probe fixture, which no stop list or stemmer touches.
var vocabulary = []string{"gurdep", "nilpap", "momvub", "damtev", "zantiz", "bombeb", "kulpip", Filler}

// Filler is the word that pads the documents of a pair, and that their queries lack.
const Filler = "fortab"

// longest is well past the 40 tokens that Lucene's one-byte lengths keep exactly.
const longest = 120

func words(t *rapid.T, from []string, n int) []string {
	return rapid.SliceOfN(rapid.SampledFrom(from), n, n).Draw(t, "")
}

func phrase(t *rapid.T, from []string, n int) string { return strings.Join(words(t, from, n), " ") }

func repeat(word string, n int) []string { return slices.Repeat([]string{word}, n) }

func drawDocs(t *rapid.T, n int) []rank.Document {
	known := vocabulary[:between(t, 2, len(vocabulary))]
	docs := make([]rank.Document, n)
	for i := range docs {
		// The first is never empty, so that the corpus has a mean length.
		text := words(t, known, between(t, 1-min(i, 1), 8))
		if oneIn(t, 12) {
			text = append(text, repeat(pick(t, known...), between(t, 30, longest))...)
		}
		docs[i] = rank.Document{ID: docID(i), Text: strings.Join(text, " ")}
	}
	return docs
}

// drawQuery has a word of the first document, and may have repeated and unknown words.
func drawQuery(t *rapid.T, docs []rank.Document) string {
	query := append(words(t, vocabulary, between(t, 0, 3)), pick(t, Words(docs[0])...))
	return strings.Join(shuffled(t, query), " ")
}

func corpus(t *rapid.T, n int) Case {
	docs := drawDocs(t, n)
	return Case{Docs: docs, Query: drawQuery(t, docs), K: n + 1 - between(t, 0, n)}
}

// Text draws untitled documents, some empty and some long, and a query.
func Text(t *rapid.T, size int) Case { return corpus(t, size-between(t, 0, size-1)) }

// Titled draws documents with titles.
func Titled(t *rapid.T, size int) Case {
	c := Text(t, size)
	drawTitles(t, c.Docs, c.Query)
	return c
}

func drawTitles(t *rapid.T, docs []rank.Document, query string) {
	for i := range docs {
		docs[i].Title = phrase(t, append(strings.Fields(query), vocabulary...), 3-between(t, 0, 3))
	}
}

// Twins draws documents of which at least two, which match the query, have the same text.
func Twins(t *rapid.T, size int) Case {
	c := Text(t, size-1)
	for range between(t, 1, size-len(c.Docs)) {
		c.Docs = append(c.Docs, rank.Document{ID: docID(len(c.Docs)), Text: c.Docs[0].Text})
	}
	return c.Whole()
}

// pair puts two documents beside others.
func pair(t *rapid.T, size int, query string, a, b []string) Case {
	c := Case{Docs: drawDocs(t, size-2-between(t, 0, size-3)), Query: query}
	for _, text := range [][]string{a, b} {
		c.Docs = append(c.Docs, rank.Document{ID: docID(len(c.Docs)), Text: strings.Join(text, " ")})
	}
	return c.Whole()
}

// holding is a text of some length with a word in it tf times.
func holding(word string, tf, length int) []string {
	return append(repeat(word, tf), repeat(Filler, length-tf)...)
}

func queryWord(t *rapid.T) string { return pick(t, vocabulary[:len(vocabulary)-1]...) }

// FrequencyPair draws two documents of one length, one of which has the query's word more often.
func FrequencyPair(t *rapid.T, size int) Case {
	word, fewer := queryWord(t), between(t, 1, 20)
	more := fewer + between(t, 1, 20)
	length := more + between(t, 0, 20)
	return pair(t, size, word, holding(word, fewer, length), holding(word, more, length))
}

// LengthPair draws two documents that have the query's word equally often, one of them longer.
func LengthPair(t *rapid.T, size int) Case {
	word, tf := queryWord(t), between(t, 1, 5)
	shorter := tf + between(t, 0, 20)
	return pair(t, size, word, holding(word, tf, shorter), holding(word, tf, shorter+between(t, 1, longest)))
}

// RarityPair draws two documents that are alike but for which of the query's two words they have.
func RarityPair(t *rapid.T, size int) Case {
	two, tf := shuffled(t, vocabulary[:len(vocabulary)-1])[:2], between(t, 1, 5)
	length := tf + between(t, 0, 8)
	c := pair(t, size, strings.Join(two, " "), holding(two[0], tf, length), holding(two[1], tf, length))
	c.Docs[0].Text = two[0]
	return c
}

// Texts makes a case from words written as letters: "a" is the first word of the vocabulary, "b" the
// second. A colon ends a title.
func Texts(query string, texts ...string) Case {
	spell := func(letters string) string {
		var text []string
		for _, letter := range letters {
			text = append(text, vocabulary[letter-'a'])
		}
		return strings.Join(text, " ")
	}
	c := Case{Query: spell(query)}
	for i, text := range texts {
		title, body, titled := strings.Cut(text, ":")
		if !titled {
			title, body = "", title
		}
		c.Docs = append(c.Docs, rank.Document{ID: docID(i), Title: spell(title), Text: spell(body)})
	}
	return c.Whole()
}

// Twins returns the ids of each two documents with the same text.
func (c Case) Twins() (twins [][2]string) {
	for i, a := range c.Docs {
		for _, b := range c.Docs[i+1:] {
			if a.Title == b.Title && a.Text == b.Text {
				twins = append(twins, [2]string{a.ID, b.ID})
			}
		}
	}
	return twins
}
