package retrieve

import (
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
)

// source is a list with its index.
type source struct {
	List
	lexical *bm25.Index
	vectors *vectorIndex
	// parentOf is nil unless chunks are collapsed.
	parentOf func(id string) string
}

type vectorIndex struct {
	index    *dense.Index
	embedder embed.Embedder
}

// deepening is the factor by which a search goes deeper when relatives have used up its hits.
const deepening = 4

// Search returns the list's first k documents.
func (s source) Search(query string, k int) []rank.Hit {
	hits, _ := s.searchWithChunks(query, k)
	return hits
}

// searchWithChunks also returns the chunk that stands for each parent, where chunks are collapsed.
func (s source) searchWithChunks(query string, k int) ([]rank.Hit, map[string]string) {
	return s.collapse(query, k, s.chunks(query, s.firstDepth(k)))
}

// searchAll is Search for many queries. Dense search is several times faster in a batch.
func (s source) searchAll(queries []rank.Query, k int) [][]rank.Hit {
	lists := make([][]rank.Hit, len(queries))
	if !s.Dense {
		parallel.For(len(queries), func(i int) { lists[i] = s.Search(queries[i].Text, k) })
		return lists
	}
	vectors := make([][]float64, len(queries))
	parallel.For(len(queries), func(i int) { vectors[i] = s.vectors.embedder.Query(queries[i].Text) })
	chunks := s.vectors.index.SearchBatch(vectors, s.firstDepth(k))
	parallel.For(len(queries), func(i int) { lists[i], _ = s.collapse(queries[i].Text, k, chunks[i]) })
	return lists
}

func (s source) chunks(query string, k int) []rank.Hit {
	if s.Dense {
		return s.vectors.index.Search(s.vectors.embedder.Query(query), k)
	}
	return s.lexical.Search(query, k)
}

func (s source) firstDepth(k int) int {
	if s.parentOf == nil {
		return k
	}
	return k * deepening
}

// collapse turns the chunks at firstDepth into k parents, and searches deeper until no unseen
// chunk can beat or tie the last of them.
func (s source) collapse(query string, k int, chunks []rank.Hit) ([]rank.Hit, map[string]string) {
	if s.parentOf == nil {
		return chunks, nil
	}
	for depth := s.firstDepth(k); ; {
		parents, best := rank.Collapse(chunks, s.parentOf)
		if k == 0 || len(chunks) < depth || len(parents) >= k && parents[k-1].Score > chunks[depth-1].Score {
			return rank.Top(parents, k), best
		}
		depth *= deepening
		chunks = s.chunks(query, depth)
	}
}
