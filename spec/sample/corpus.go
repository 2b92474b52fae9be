// Package sample makes the inputs of the contracts: worked examples, generators, and rankers over them.
package sample

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/rank"
)

// Documents numbers texts from d1. A text may have a title, as "title | text".
func Documents(texts ...string) []rank.Document {
	docs := make([]rank.Document, len(texts))
	for i, text := range texts {
		docs[i] = rank.Document{ID: fmt.Sprint("d", i+1), Text: text}
		if title, rest, ok := strings.Cut(text, "|"); ok {
			docs[i].Title, docs[i].Text = title, rest
		}
	}
	return docs
}

// Pets is the worked example: lengths 5, 2, 6 and 4, whose mean is 4.25.
func Pets() []rank.Document {
	return Documents("cat cat cat cat dog", "cat fish", "dog dog bird bird bird bird", "fish fish fish dog")
}

// DrawWords draws from so few words that terms repeat and documents tie.
func DrawWords(t *rapid.T, label string, most int) string {
	word := rapid.SampledFrom([]string{"cat", "dog", "fish", "bird", "newt", "Ёж"})
	return strings.Join(rapid.SliceOfN(word, 0, most).Draw(t, label), " ")
}

// DrawDocuments draws a few short documents, each with a title, a text and a summary.
func DrawDocuments(t *rapid.T) []rank.Document {
	docs := make([]rank.Document, rapid.IntRange(1, 14).Draw(t, "documents"))
	for i := range docs {
		docs[i] = rank.Document{
			ID: fmt.Sprint("d", i+1), Title: DrawWords(t, "title", 2), Text: DrawWords(t, "text", 8),
			Fields: map[string]string{"summary": DrawWords(t, "summary", 3)},
		}
	}
	return docs
}

// DrawRelatedDocuments draws documents of which many share a family or a parent.
func DrawRelatedDocuments(t *rapid.T) (docs []rank.Document, groups map[string]string) {
	docs, groups = DrawDocuments(t), map[string]string{}
	for i := range docs {
		group := rapid.SampledFrom([]string{"a", "a", "a", "z", ""}).Draw(t, "group")
		docs[i].Family, docs[i].Parent, groups[docs[i].ID] = group, group, group
	}
	return docs, groups
}

// ZipfWords draws words whose frequency falls with their number, as in a language.
func ZipfWords(random *rand.Rand, most int) string {
	words := make([]string, random.IntN(most+1))
	for i := range words {
		words[i] = fmt.Sprint("w", int(math.Pow(500, random.Float64())))
	}
	return strings.Join(words, " ")
}

// ZipfDocuments draws documents whose texts have up to so many words.
func ZipfDocuments(random *rand.Rand, count, words int) []rank.Document {
	docs := make([]rank.Document, count)
	for i := range docs {
		docs[i] = rank.Document{
			ID: fmt.Sprint("d", i), Title: ZipfWords(random, 2), Text: ZipfWords(random, words),
			Fields: map[string]string{"summary": ZipfWords(random, 2)},
		}
	}
	return docs
}

// DrawRandom draws the source of an input that is too large to draw value by value.
func DrawRandom(t *rapid.T) *rand.Rand {
	return rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
}

// LongOrShort has two documents for each word: the word twice among twelve tokens, and the word alone.
// So b = 0 ranks the long one first, and the default b = 0.75 the short one. Each query is one word,
// and the document that it wants is relevant; a query that wants "" has no judgments.
func LongOrShort(wants ...string) *rank.Collection {
	c := &rank.Collection{Qrels: rank.Qrels{}}
	for i, want := range wants {
		word := fmt.Sprint("w", i)
		c.Documents = append(c.Documents, rank.Document{ID: word + "long", Text: word + " " + word + strings.Repeat(" pad", 10)}, rank.Document{ID: word + "short", Text: word})
		c.Queries = append(c.Queries, rank.Query{ID: word, Text: word})
		if want != "" {
			c.Qrels[word] = rank.Judgments{word + "long": 0, word + "short": 0}
			c.Qrels[word][word+want] = 1
		}
	}
	return c
}
