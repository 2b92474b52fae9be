// Package postings is an inverted index of raw counts: how often each term occurs in each field of
// each document. It knows no scoring formula, so one index serves every choice of parameters.
package postings

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/rankspec/rankspec/impl/analysis"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// Index numbers documents from 0 in the order of their addition. Any number of goroutines may read
// it, but not during [Index.Add].
type Index struct {
	analyzer analysis.Analyzer
	fields   []string
	ids      []string
	numbers  map[string]int
	lengths  []uint32 // by slot
	segments []*segment
}

// Posting says that a term occurs Count times in one field of one document.
type Posting struct{ Doc, Field, Count uint32 }

// New returns an empty index of the named fields.
func New(fields []string, analyzer analysis.Analyzer) *Index {
	return &Index{analyzer: analyzer, fields: slices.Clone(fields), segments: []*segment{newSegment(analyzer)}}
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
func (x *Index) slot(doc, field int) int { return doc*len(x.fields) + field }

// AppendPostings appends a term's postings, by document and then by field.
func (x *Index) AppendPostings(postings []Posting, term string) []Posting {
	for _, s := range x.segments {
		if number, ok := s.terms.find([]byte(term)); ok {
			postings = s.lists[number].appendTo(postings, uint32(len(x.fields)))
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

// minSegmentBytes is the least text that is worth a dictionary and a core of its own.
const minSegmentBytes = 256 << 10

// Add indexes documents, or none of them if an id is empty or taken. Unless it is nil, progress is
// called, from several goroutines, with the number of documents done since the last call.
func (x *Index) Add(docs []rank.Document, progress func(done int)) error {
	first := len(x.ids)
	if err := x.register(docs); err != nil {
		return err
	}
	x.lengths = append(x.lengths, make([]uint32, len(docs)*len(x.fields))...)
	parts := max(1, min(runtime.GOMAXPROCS(0), len(docs), x.textBytes(docs)/minSegmentBytes))
	last := len(x.segments) - 1
	for range parts - 1 {
		x.segments = append(x.segments, newSegment(x.analyzer))
	}
	parallel.For(parts, func(part int) {
		from, to := part*len(docs)/parts, (part+1)*len(docs)/parts
		x.fill(x.segments[last+part], docs[from:to], first+from, progress)
	})
	return nil
}

func (x *Index) register(docs []rank.Document) error {
	if x.numbers == nil {
		x.numbers = make(map[string]int, len(docs))
	}
	ids := slices.Grow(x.ids, len(docs))
	for i, doc := range docs {
		if _, taken := x.numbers[doc.ID]; taken || doc.ID == "" {
			for _, added := range docs[:i] {
				delete(x.numbers, added.ID)
			}
			return fmt.Errorf("document %d has the id %q: every document needs an id of its own", len(ids)+1, doc.ID)
		}
		x.numbers[doc.ID] = len(ids)
		ids = append(ids, doc.ID)
	}
	x.ids = ids
	return nil
}

func (x *Index) textBytes(docs []rank.Document) int {
	size := 0
	for _, doc := range docs {
		for _, field := range x.fields {
			size += len(doc.Field(field))
		}
	}
	return size
}

const progressStep = 256

// fill adds documents, numbered from first, to one segment.
func (x *Index) fill(s *segment, docs []rank.Document, first int, progress func(int)) {
	number := first
	for batch := range slices.Chunk(docs, progressStep) {
		for _, doc := range batch {
			for field, name := range x.fields {
				s.add(doc.Field(name), uint32(x.slot(number, field)), x.lengths)
			}
			number++
		}
		s.flush(x.lengths)
		if progress != nil {
			progress(len(batch))
		}
	}
}
