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

// termBuffer is the working memory for one term.
type termBuffer struct {
	postings []postings.Posting
	docs     []uint32
	tf       []float64
}

var termBuffers = sync.Pool{New: func() any { return new(termBuffer) }}

// frequencies returns, in the buffer, the documents that have a term in a searched field, and its frequency in each.
func (s *scorer) frequencies(term string, b *termBuffer) (docs []uint32, tf []float64) {
	b.postings = s.corpus.AppendPostings(b.postings[:0], term)
	b.docs, b.tf = slices.Grow(b.docs[:0], len(b.postings)), slices.Grow(b.tf[:0], len(b.postings))
	docs, tf = b.docs[:len(b.postings)], b.tf[:len(b.postings)]
	count, fielded := 0, s.Formula == BM25F
	for _, p := range b.postings {
		part := s.fields[p.Field].weight * float64(p.Count)
		if fielded {
			part /= s.fieldNorm(p)
		}
		if count > 0 && docs[count-1] == p.Doc {
			tf[count-1] += part
		} else if part > 0 {
			docs[count], tf[count] = p.Doc, part
			count++
		}
	}
	return docs[:count], tf[:count]
}

// score returns a term's impacts, or nil when no searched field has the term.
func (s *scorer) score(term string) *maxscore.List {
	buffer := termBuffers.Get().(*termBuffer)
	defer termBuffers.Put(buffer)
	docs, tf := s.frequencies(term, buffer)
	if len(docs) == 0 {
		return nil
	}
	// The norms are fetched in a loop of their own, where the cache misses overlap.
	impacts := make([]float64, len(docs))
	for i, doc := range docs {
		impacts[i] = s.norms[doc]
	}
	s.toImpacts(impacts, tf, IDF(s.searcher.Len(), len(docs)))
	return maxscore.NewList(docs, impacts, s.searcher.Len())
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
