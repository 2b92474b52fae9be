package bm25

// Statistics are a corpus's counts under an index's field weights, for formulas other than this
// package's. Documents are numbered from 0, not always in the order of their addition.
type Statistics struct{ scorer *scorer }

// Statistics returns the counts as they stand. They are out of date once a document is added.
func (x *Index) Statistics() Statistics { return Statistics{x.current()} }

// IDs returns the ids of the documents by number. Callers must not change the slice.
func (s Statistics) IDs() []string { return s.scorer.corpus.IDs() }

// Number returns the number of the document with an id.
func (s Statistics) Number(id string) (int, bool) { return s.scorer.corpus.Number(id) }

// Length returns a document's weighted number of terms.
func (s Statistics) Length(doc int) float64 { return s.scorer.length(doc) }

// Terms returns, sorted, the terms of every indexed field, also of those that weigh 0.
func (s Statistics) Terms() []string { return s.scorer.corpus.Terms() }

// Frequencies returns the documents that hold a term, ascending, and its weighted count in each.
// Under BM25F that count is already divided by the fields' length norms.
func (s Statistics) Frequencies(term string) (docs []uint32, tf []float64) {
	return s.scorer.frequencies(term, new(termBuffer))
}
