package bm25

import (
	"slices"
	"sync"

	"github.com/rankspec/rankspec/impl/internal/maxscore"
	"github.com/rankspec/rankspec/impl/internal/postings"
)

// scorer applies the formula to a corpus as it stood at one moment. It works out a term's impacts
// when a query first asks for that term, and keeps them.
type scorer struct {
	Params
	corpus   *postings.Index
	searcher *maxscore.Searcher
	fields   []fieldStats
	// meanLength is the mean of the documents' weighted lengths.
	meanLength float64
	// norms holds the length norm of each whole document. BM25F has used it up field by field.
	norms   []float64
	impacts sync.Map // term → *maxscore.List
}

type fieldStats struct{ weight, b, meanLength float64 }

func newScorer(corpus *postings.Index, searcher *maxscore.Searcher, params Params) *scorer {
	s := &scorer{Params: params, corpus: corpus, searcher: searcher}
	size, weighted := float64(max(1, searcher.Len())), 0.0
	for field, name := range corpus.Fields() {
		total := 0
		for doc := range searcher.Len() {
			total += corpus.Length(doc, field)
		}
		s.fields = append(s.fields, fieldStats{weight: s.Weight(name), b: s.fieldB(name), meanLength: float64(total) / size})
		weighted += s.Weight(name) * float64(total)
	}
	s.meanLength, s.norms = weighted/size, slices.Repeat([]float64{1}, searcher.Len())
	if s.Formula == BM25 {
		for doc := range s.norms {
			s.norms[doc] = LengthNorm(s.length(doc), s.meanLength, s.B)
		}
	}
	return s
}

// length is a document's weighted length.
func (s *scorer) length(doc int) float64 {
	length := 0.0
	for field, stats := range s.fields {
		length += stats.weight * float64(s.corpus.Length(doc, field))
	}
	return length
}

// fieldNorm is the length norm that applies to one field, which is BM25F's difference from BM25.
func (s *scorer) fieldNorm(p postings.Posting) float64 {
	if s.Formula != BM25F {
		return 1
	}
	stats := s.fields[p.Field]
	return LengthNorm(float64(s.corpus.Length(int(p.Doc), int(p.Field))), stats.meanLength, stats.b)
}

// frequency is what one field adds to a term's frequency in a document.
func (s *scorer) frequency(p postings.Posting) float64 {
	tf := s.fields[p.Field].weight * float64(p.Count)
	if s.Formula == BM25F {
		tf /= s.fieldNorm(p)
	}
	return tf
}

var postingBuffers = sync.Pool{New: func() any { return new([]postings.Posting) }}

// frequencies returns the documents that have a term in a searched field, and its frequency in each.
func (s *scorer) frequencies(term string) (docs []uint32, values []float64) {
	buffer := postingBuffers.Get().(*[]postings.Posting)
	defer postingBuffers.Put(buffer)
	all := s.corpus.AppendPostings((*buffer)[:0], term)
	*buffer = all
	docs, values = make([]uint32, 0, len(all)), make([]float64, 0, len(all))
	for _, p := range all {
		tf := s.frequency(p)
		if last := len(docs) - 1; last >= 0 && docs[last] == p.Doc {
			values[last] += tf
		} else if tf > 0 {
			docs, values = append(docs, p.Doc), append(values, tf)
		}
	}
	return docs, values
}

// score returns a term's impacts, or nil when no searched field has the term.
func (s *scorer) score(term string) *maxscore.List {
	docs, values := s.frequencies(term)
	if len(docs) == 0 {
		return nil
	}
	idf := IDF(s.searcher.Len(), len(docs))
	for i, doc := range docs {
		values[i] = s.impact(idf, values[i], s.norms[doc])
	}
	return maxscore.NewList(docs, values, s.searcher.Len())
}

// list is score, remembered. Terms that the corpus lacks are not, so queries cannot grow the memory without end.
func (s *scorer) list(term string) *maxscore.List {
	if known, ok := s.impacts.Load(term); ok {
		return known.(*maxscore.List)
	}
	list := s.score(term)
	if list != nil {
		s.impacts.Store(term, list)
	}
	return list
}

// queryTerm is a distinct term of a query, with the number of times that it counts.
type queryTerm struct {
	text  string
	times int
}

func (s *scorer) parse(query string) []queryTerm {
	var terms []queryTerm
	positions := map[string]int{}
	for _, text := range s.Analyzer.Terms(query) {
		if at, repeated := positions[text]; !repeated {
			positions[text], terms = len(terms), append(terms, queryTerm{text, 1})
		} else if !s.Distinct {
			terms[at].times++
		}
	}
	return terms
}

func (s *scorer) lists(terms []queryTerm) []maxscore.Term {
	lists := make([]maxscore.Term, 0, len(terms))
	for _, term := range terms {
		if list := s.list(term.text); list != nil {
			lists = append(lists, maxscore.Term{List: list, Times: term.times})
		}
	}
	return lists
}
