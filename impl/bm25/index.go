package bm25

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/rankspec/rankspec/impl/internal/maxscore"
	"github.com/rankspec/rankspec/impl/internal/postings"
	"github.com/rankspec/rankspec/impl/rank"
)

// Index ranks a corpus under one set of parameters. Any number of goroutines may search it, but
// not while documents are being added.
type Index struct {
	params Params
	corpus *postings.Index

	mutex    sync.Mutex
	scorer   *scorer
	searcher *maxscore.Searcher
}

// New indexes documents, whose ids must be distinct.
func New(docs []rank.Document, params Params) (*Index, error) {
	x, err := newIndex(postings.New(params.Fields(), params.Analyzer), new(maxscore.Searcher), params)
	if err != nil {
		return nil, err
	}
	if err := x.Add(docs...); err != nil {
		return nil, err
	}
	return x, nil
}

func newIndex(corpus *postings.Index, searcher *maxscore.Searcher, params Params) (*Index, error) {
	if err := params.Check(); err != nil {
		return nil, err
	}
	params.Formula = cmp.Or(params.Formula, BM25)
	params.Weights, params.FieldB = maps.Clone(params.Weights), maps.Clone(params.FieldB)
	return &Index{params: params, corpus: corpus, searcher: searcher}, nil
}

// Add indexes further documents, or none of them if an id is taken. Results then equal those of a
// fresh index of all the documents.
func (x *Index) Add(docs ...rank.Document) error { return x.corpus.Add(docs, nil) }

// AddWithProgress is [Index.Add] for long jobs. Several goroutines call progress, each time with a
// number of further documents that are done.
func (x *Index) AddWithProgress(docs []rank.Document, progress func(done int)) error {
	return x.corpus.Add(docs, progress)
}

// ErrNeedsIndexing says that parameters ask for another analyzer, or a field that was not indexed.
var ErrNeedsIndexing = errors.New("these parameters need a new index")

// With returns the same corpus under another formula, k1, b or field weights, without reading any
// text again. Documents that are added to either index are in both.
func (x *Index) With(params Params) (*Index, error) {
	notIndexed := func(field string) bool { return !slices.Contains(x.corpus.Fields(), field) }
	if !params.Analyzer.Equal(x.corpus.Analyzer()) || slices.ContainsFunc(params.Fields(), notIndexed) {
		return nil, ErrNeedsIndexing
	}
	return newIndex(x.corpus, x.current().searcher, params)
}

// Len returns the number of documents.
func (x *Index) Len() int { return len(x.corpus.IDs()) }

// current returns a scorer that knows of every added document.
func (x *Index) current() *scorer {
	x.mutex.Lock()
	defer x.mutex.Unlock()
	if known := x.searcher.Len(); known < x.Len() {
		x.searcher, x.scorer = x.searcher.Extend(x.corpus.IDs()[known:]), nil
	}
	if x.scorer == nil {
		x.scorer = newScorer(x.corpus, x.searcher, x.params)
	}
	return x.scorer
}

// Search returns the best k documents that hold a term of the query, or all of them when k is 0.
func (x *Index) Search(query string, k int) []rank.Hit {
	s := x.current()
	hits, _ := s.searcher.Top(s.lists(s.parse(query)), k)
	return hits
}

// Missing returns the query's terms that no document holds.
func (x *Index) Missing(query string) []string {
	s := x.current()
	var missing []string
	for _, term := range s.parse(query) {
		if s.list(term.text) == nil {
			missing = append(missing, term.text)
		}
	}
	return missing
}
