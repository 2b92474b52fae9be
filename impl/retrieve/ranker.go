package retrieve

import (
	"slices"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// Ranker is a reference ranker over a corpus. Any number of goroutines may use it.
// Throughout, a k of 0 asks for every hit, and a short result is the start of a longer one.
type Ranker struct {
	config    Config
	docs      []rank.Document
	relatives relatives
	sources   []source
}

// Config returns the ranker's configuration.
func (r *Ranker) Config() Config { return r.config }

// Index returns the index of the first lexical list, or nil when there is none.
func (r *Ranker) Index() *bm25.Index {
	for _, s := range r.sources {
		if !s.Dense {
			return s.lexical
		}
	}
	return nil
}

func (r *Ranker) isHybrid() bool { return len(r.sources) > 1 }

func (r *Ranker) retriever() fusion.Retriever {
	retriever := fusion.Retriever{RRF: fusion.RRF{K: r.config.K}}
	for _, s := range r.sources {
		retriever.Sources = append(retriever.Sources, fusion.Source{Searcher: s, Depth: s.Depth})
		retriever.RRF.Weights = append(retriever.RRF.Weights, s.Weight)
	}
	return retriever
}

// Search returns the best k hits.
func (r *Ranker) Search(query string, k int) []rank.Hit {
	k = min(k, len(r.docs))
	if r.isHybrid() {
		return r.Fuse(r.retriever().Lists(query), k)
	}
	return r.finish(query, k, r.sources[0].Search(query, r.firstDepth(k)))
}

func (r *Ranker) firstDepth(k int) int {
	if r.config.Suppress {
		return k * deepening
	}
	return k
}

// finish turns a single list's hits at firstDepth into the result.
func (r *Ranker) finish(query string, k int, hits []rank.Hit) []rank.Hit {
	if !r.config.Suppress {
		return hits
	}
	return rank.Top(rank.Unmarked(r.mark(r.deepen(query, k, hits))), k)
}

// deepen extends a single list's hits at firstDepth until suppression keeps k of them, or the list ends.
func (r *Ranker) deepen(query string, k int, hits []rank.Hit) []rank.Hit {
	for depth := r.firstDepth(k); k > 0 && len(hits) == depth && r.mark(hits)[k-1].SuppressedBy != ""; {
		depth *= deepening
		hits = r.sources[0].Search(query, depth)
	}
	return hits
}

// mark applies suppression if it is on.
func (r *Ranker) mark(hits []rank.Hit) []rank.MarkedHit {
	if r.config.Suppress {
		return rank.Suppress(hits, r.relatives.familyOf)
	}
	return rank.Suppress(hits, func(string) string { return "" })
}

// Lists returns, for each query, a hybrid's lists before fusion. They stay the same when only K,
// the lists' weights or Suppress change, so a sweep of those needs only [Ranker.Fuse].
func (r *Ranker) Lists(queries []rank.Query) [][][]rank.Hit {
	lists := make([][][]rank.Hit, len(queries))
	for _, s := range r.sources {
		for i, hits := range s.searchAll(queries, s.Depth) {
			lists[i] = append(lists[i], hits)
		}
	}
	return lists
}

// Fuse returns a hybrid's best k hits from one query's lists.
func (r *Ranker) Fuse(lists [][]rank.Hit, k int) []rank.Hit {
	fused := r.retriever().RRF.Fuse(lists)
	if r.config.Suppress {
		fused = rank.Unmarked(r.mark(fused))
	}
	return rank.Top(fused, k)
}

// batchSize bounds the memory that lists take before fusion, and sets the pace of the progress display.
const batchSize = 256

// Run answers every query, on all cores. A query that matches nothing is left out, as in a run file.
func (r *Ranker) Run(queries []rank.Query, k int) *rank.Run {
	run := &rank.Run{Name: r.config.Ranker}
	advance := r.config.Progress.start("searching", len(queries))
	for batch := range slices.Chunk(queries, batchSize) {
		results, rankings := r.searchAll(batch, min(k, len(r.docs))), make([]rank.Ranking, len(batch))
		parallel.For(len(batch), func(i int) { rankings[i] = rank.NewRanking(results[i]) })
		for i, query := range batch {
			if len(results[i]) > 0 {
				run.Put(query.ID, rankings[i])
			}
		}
		advance(len(batch))
	}
	return run
}

func (r *Ranker) searchAll(queries []rank.Query, k int) [][]rank.Hit {
	if r.isHybrid() {
		lists, results := r.Lists(queries), make([][]rank.Hit, len(queries))
		parallel.For(len(queries), func(i int) { results[i] = r.Fuse(lists[i], k) })
		return results
	}
	results := r.sources[0].searchAll(queries, r.firstDepth(k))
	parallel.For(len(queries), func(i int) { results[i] = r.finish(queries[i].Text, k, results[i]) })
	return results
}
