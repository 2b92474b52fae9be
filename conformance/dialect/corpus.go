package dialect

import (
	"slices"
	"sync"

	"github.com/rankspec/rankspec/impl/analysis"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
)

// Corpus holds the counts that every dialect is computed from. Any number of goroutines may use it.
type Corpus struct {
	*statistics
	// forcedMean, unless 0, stands in for the mean length.
	forcedMean float64
}

type statistics struct {
	index    bm25.Statistics
	analyzer analysis.Analyzer
	lengths  []float64 // by document, weighted
	total    float64
	empty    int

	terms      sync.Map // text → *term
	vocabulary func() vocabulary
	norms      sync.Map // Dialect → []float64
}

// term lists the documents that hold a term, ascending, with its weighted frequency in each.
type term struct {
	docs  []uint32
	tf    []float64
	maxTF float64
}

// vocabulary is what only a few dialects need, and what takes a walk over every term to learn.
type vocabulary struct {
	size int
	// distinct is the number of distinct terms, by document.
	distinct []float64
	total    float64
	// meanRSJ is the mean of ln x over all terms: with empty documents in N, and without.
	meanRSJ, meanRSJSkipping float64
}

// NewCorpus counts documents. Of params it uses the analyzer and the field weights.
func NewCorpus(docs []rank.Document, params bm25.Params) (*Corpus, error) {
	index, err := bm25.New(docs, params)
	if err != nil {
		return nil, err
	}
	return Over(index, params.Analyzer), nil
}

// Over is [NewCorpus] for documents that are indexed already, with that analyzer and not as BM25F.
// The index must not grow afterwards.
func Over(index *bm25.Index, analyzer analysis.Analyzer) *Corpus {
	s := &statistics{index: index.Statistics(), analyzer: analyzer, lengths: make([]float64, index.Len())}
	for doc := range s.lengths {
		s.lengths[doc] = s.index.Length(doc)
		s.total += s.lengths[doc]
		if s.lengths[doc] == 0 {
			s.empty++
		}
	}
	s.vocabulary = sync.OnceValue(s.walkVocabulary)
	return &Corpus{statistics: s}
}

// WithMeanLength returns the corpus as a ranker sees it that has the mean length wrong.
func (c *Corpus) WithMeanLength(mean float64) *Corpus {
	return &Corpus{statistics: c.statistics, forcedMean: mean}
}

// TotalLength returns the sum of the documents' weighted lengths.
func (c *Corpus) TotalLength() float64 { return c.total }

// Has reports whether a document has the id.
func (c *Corpus) Has(id string) bool {
	_, ok := c.index.Number(id)
	return ok
}

func (s *statistics) term(text string) *term {
	if known, ok := s.terms.Load(text); ok {
		return known.(*term)
	}
	t := new(term)
	if t.docs, t.tf = s.index.Frequencies(text); len(t.tf) > 0 {
		t.maxTF = slices.Max(t.tf)
	}
	s.terms.Store(text, t)
	return t
}

// frequency returns the term's frequency in a document.
func (t *term) frequency(doc int) float64 {
	if at, found := slices.BinarySearch(t.docs, uint32(doc)); found {
		return t.tf[at]
	}
	return 0
}

// lookupCost is about how many postings can be read in the time that one is looked up.
const lookupCost = 64

// visit calls use for each of docs that holds the term. Those documents, and no others, have a slot above 0.
func (t *term) visit(docs []uint32, slots []float64, use func(doc uint32, tf float64)) {
	if len(t.docs) <= lookupCost*len(docs) {
		for at, doc := range t.docs {
			if slots[doc] > 0 {
				use(doc, t.tf[at])
			}
		}
		return
	}
	for _, doc := range docs {
		if tf := t.frequency(int(doc)); tf > 0 {
			use(doc, tf)
		}
	}
}

func (s *statistics) walkVocabulary() vocabulary {
	n := len(s.lengths)
	v := vocabulary{distinct: make([]float64, n)}
	termsByDF := make([]float64, n+1)
	for _, text := range s.index.Terms() {
		docs, _ := s.index.Frequencies(text)
		termsByDF[len(docs)]++
		v.size += min(len(docs), 1)
		v.total += float64(len(docs))
		for _, doc := range docs {
			v.distinct[doc]++
		}
	}
	for df := 1; df <= n-s.empty; df++ {
		if share := termsByDF[df] / float64(v.size); share > 0 {
			v.meanRSJ += share * rsj(n, df)
			v.meanRSJSkipping += share * rsj(n-s.empty, df)
		}
	}
	return v
}
