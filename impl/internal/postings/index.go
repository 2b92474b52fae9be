// Package postings is an inverted index of raw counts: how often each term occurs in each field of
// each document. It knows no scoring formula, so one index serves every choice of parameters.
package postings

import (
	"math/bits"
	"slices"

	"github.com/rankspec/rankspec/impl/analysis"
)

// Index numbers documents from 0, batch by batch, in an order of its own within each. Any number of
// goroutines may read it, but not during [Index.Add].
type Index struct {
	analyzer analysis.Analyzer
	fields   []string
	// fieldBits is how many low bits of a slot hold its field.
	fieldBits uint
	ids       []string
	numbers   map[string]int
	lengths   []uint32 // by slot
	segments  []*segment
}

// Posting says that a term occurs Count times in one field of one document.
type Posting struct{ Doc, Field, Count uint32 }

// New returns an empty index of the named fields.
func New(fields []string, analyzer analysis.Analyzer) *Index {
	return &Index{
		analyzer: analyzer, fields: slices.Clone(fields),
		fieldBits: uint(bits.Len(uint(max(1, len(fields)) - 1))), segments: []*segment{newSegment(analyzer)},
	}
}

// Analyzer returns what makes the index's terms.
func (x *Index) Analyzer() analysis.Analyzer { return x.analyzer }

// Fields returns the names of the fields by number. Callers must not change the slice.
func (x *Index) Fields() []string { return x.fields }

// IDs returns the ids of the documents by number. Callers must not change the slice.
func (x *Index) IDs() []string { return x.ids }

// Number returns the number of the document with an id.
func (x *Index) Number(id string) (int, bool) {
	doc, ok := x.numbers[id]
	return doc, ok
}

// Length returns the number of terms in one field of a document.
func (x *Index) Length(doc, field int) int { return int(x.lengths[x.slot(doc, field)]) }

// slot numbers every field of every document.
func (x *Index) slot(doc, field int) int { return doc<<x.fieldBits | field }

// AppendPostings appends a term's postings, by document and then by field.
func (x *Index) AppendPostings(postings []Posting, term string) []Posting {
	for _, s := range x.segments {
		if number, ok := s.terms.find([]byte(term)); ok {
			postings = s.lists[number].appendTo(postings, x.fieldBits)
		}
	}
	return postings
}

// Terms returns the vocabulary, sorted.
func (x *Index) Terms() []string {
	var terms []string
	for _, s := range x.segments {
		terms = s.terms.appendWords(terms)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
