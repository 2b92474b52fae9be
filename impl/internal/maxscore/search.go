package maxscore

import (
	"slices"
	"strings"
	"sync"

	"github.com/rankspec/rankspec/impl/rank"
)

// Searcher ranks a fixed set of documents. Any number of goroutines may use it.
type Searcher struct{ ids []string }

// Extend returns a searcher of s's documents and further ones, numbered on from them. The zero
// Searcher has none.
func (s *Searcher) Extend(added []string) *Searcher {
	ids := slices.Concat(s.ids, added)
	// Side by side the ids fit the cache, for the sorting of ties and for whoever reads the hits.
	joined := strings.Join(added, "")
	for i, id := range added {
		ids[len(s.ids)+i], joined = joined[:len(id)], joined[len(id):]
	}
	return &Searcher{ids: ids}
}

// Len returns the number of documents.
func (s *Searcher) Len() int { return len(s.ids) }

// Work counts what a search did. Postings that it counts nowhere were never read.
type Work struct {
	// Summed counts the postings of sparse lists that were read to find candidates, and Walked
	// those that were read only to complete other lists' candidates.
	Summed, Walked int
	// Scanned counts the blocks of dense lists that were read whole for candidates, and Probed the
	// look-ups of a candidate's level.
	Scanned, Probed int
	// SkippedWindows counts the windows in which no document could reach the top.
	SkippedWindows int
	// Finalists counts the documents that were scored exactly and sorted.
	Finalists int
}

var windows = sync.Pool{New: func() any { return new(window) }}

// Top returns the k documents with the highest sums in the order of [rank.Compare], or when k is 0
// all that are on any list.
func (s *Searcher) Top(terms []Term, k int) ([]rank.Hit, Work) {
	if k <= 0 {
		k = len(s.ids)
	}
	q := newQuery(terms)
	w := windows.Get().(*window)
	w.work = Work{}
	w.best.reset(k, q.excess)
	for _, c := range q.cursors {
		w.best.raise(c.fixed(c.reachedBy(k)))
	}
	for number := range uint32(windowsFor(len(s.ids))) {
		w.search(q.cursors, number)
	}
	finalists := w.best.finalists()
	q.correct(finalists)
	w.hits = w.hits[:0]
	for _, f := range finalists {
		w.hits = append(w.hits, rank.Hit{ID: s.ids[f.doc], Score: float64(f.sum) / q.scale})
	}
	hits, work := w.sorter.Best(w.hits, k), w.work
	work.Finalists = len(finalists)
	windows.Put(w)
	return hits, work
}
