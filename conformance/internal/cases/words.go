package cases

import (
	"strings"

	"github.com/rankspec/rankspec/impl/rank"
)

// realWords are changed by lower-casing, by stemmers or by folding accents, and are on no stop list.
// No two share a stem.
var realWords = strings.Fields("rankings Italy running NASA studies Zürich indexed café generously engines happiness iPhone")

// RealWords has a document for each of some real words, and a case that asks for each.
func RealWords() (list []Case) {
	docs := make([]rank.Document, len(realWords))
	for i, word := range realWords {
		docs[i] = rank.Document{ID: docID(i), Text: word}
	}
	for _, word := range realWords {
		list = append(list, Case{Docs: docs, Query: word, K: len(docs)})
	}
	return list
}

// InNonsense returns a case of one-word documents with each word replaced by one that no analyzer changes.
func (c Case) InNonsense() Case {
	docs, query := make([]rank.Document, len(c.Docs)), c.Query
	for i, d := range c.Docs {
		docs[i] = rank.Document{ID: d.ID, Text: vocabulary[i/len(vocabulary)%len(vocabulary)] + vocabulary[i%len(vocabulary)]}
		if d.Text == query {
			c.Query = docs[i].Text
		}
	}
	c.Docs = docs
	return c
}
