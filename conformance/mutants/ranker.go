package mutants

import (
	"context"
	"maps"
	"slices"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// ranker is correct until a mutant changes its claim or replaces one of its steps.
type ranker struct {
	claim.Claim
	docs, deleted []rank.Document
	vectors       []protocol.Vector

	index func(docs []rank.Document) error
	// search returns every match, in any order.
	search     func(docs []rank.Document, query string) ([]rank.Hit, error)
	lexical    func(corpus *dialect.Corpus, docs int, query string) []rank.Hit
	similarity func(query, doc []float64) float64
	fuse       func(f agree.Fusion, lists [][]rank.Hit) []rank.Hit
	// top orders hits and keeps k of them, or all when k is 0.
	top     func(hits []rank.Hit, k int) []rank.Hit
	queries func(e protocol.Evaluation) []string
	ndcg    func(m measure.Measure, ids []string, judgments rank.Judgments) float64
}

func newRanker(c claim.Claim) *ranker {
	r := &ranker{Claim: c, similarity: dense.Cosine, fuse: fuse}
	r.index = func(docs []rank.Document) error { r.docs, r.deleted = docs, nil; return nil }
	r.search = r.matches
	r.lexical = func(corpus *dialect.Corpus, _ int, query string) []rank.Hit { return r.Dialect.Search(corpus, query) }
	r.top = func(hits []rank.Hit, k int) []rank.Hit {
		if rank.Sort(hits); c.Sign() < 0 {
			slices.Reverse(hits)
		}
		return rank.Top(hits, k)
	}
	r.queries = func(e protocol.Evaluation) []string { return slices.Sorted(maps.Keys(e.Qrels)) }
	r.ndcg = func(m measure.Measure, ids []string, judgments rank.Judgments) float64 {
		return m.Score(rank.InOrder(claim.Blanked(ids)...), judgments)
	}
	return r
}

func fuse(f agree.Fusion, lists [][]rank.Hit) []rank.Hit {
	cut := make([][]rank.Hit, len(lists))
	for i, list := range lists {
		cut[i] = rank.Top(list, f.Depths[i])
	}
	return f.Fuse(cut)
}

func (r *ranker) matches(docs []rank.Document, query string) ([]rank.Hit, error) {
	switch r.Family {
	case contract.Dense:
		return r.near(r.Embed(docs), embed.Hash(query)), nil
	case contract.Hybrid:
		lists, err := r.HybridLists(docs, query)
		return r.fuse(r.Fusion, lists), err
	default:
		corpus, err := r.Corpus(docs)
		if err != nil {
			return nil, err
		}
		return r.lexical(corpus, len(docs), query), nil
	}
}

func (r *ranker) near(vectors []protocol.Vector, query []float64) []rank.Hit {
	hits := make([]rank.Hit, len(vectors))
	for i, v := range vectors {
		hits[i] = rank.Hit{ID: v.ID, Score: r.similarity(query, v.Values)}
	}
	return hits
}

func (r *ranker) Index(_ context.Context, docs []rank.Document) error { return r.index(docs) }

func (r *ranker) Add(_ context.Context, docs []rank.Document) error {
	r.docs = slices.Concat(r.docs, docs)
	return nil
}

func (r *ranker) Delete(_ context.Context, ids []string) error {
	for _, d := range r.docs {
		if slices.Contains(ids, d.ID) {
			r.deleted = append(r.deleted, d)
		}
	}
	r.docs = cases.Case{Docs: r.docs, Deleted: ids}.Fresh().Docs
	return nil
}

func (r *ranker) Search(_ context.Context, query string, k int) ([]rank.Hit, error) {
	hits, err := r.search(r.docs, query)
	return r.top(hits, k), err
}

func (r *ranker) Fuse(_ context.Context, rankings [][]string) ([]rank.Hit, error) {
	return r.top(r.fuse(r.FusionOf(len(rankings)), claim.Ranked(rankings)), 0), nil
}

func (r *ranker) IndexVectors(_ context.Context, vectors []protocol.Vector) error {
	r.vectors = vectors
	return nil
}

func (r *ranker) SearchVector(_ context.Context, query []float64, k int) ([]rank.Hit, error) {
	return r.top(r.near(r.vectors, query), k), nil
}

func (r *ranker) Measure(_ context.Context, e protocol.Evaluation) (float64, error) {
	m, sum, queries := r.Claim.Measure, 0.0, r.queries(e)
	m.Cutoff = e.K
	for _, query := range queries {
		sum += r.ndcg(m, e.Run[query], e.Qrels[query])
	}
	return sum / float64(len(queries)), nil
}

// afterSearch passes every match through change.
func (r *ranker) afterSearch(change func(hits []rank.Hit, docs []rank.Document) []rank.Hit) {
	search := r.search
	r.search = func(docs []rank.Document, query string) ([]rank.Hit, error) {
		hits, err := search(docs, query)
		return change(hits, docs), err
	}
}

// afterTop passes every final list through change.
func (r *ranker) afterTop(change func(hits []rank.Hit) []rank.Hit) {
	top := r.top
	r.top = func(hits []rank.Hit, k int) []rank.Hit { return change(top(hits, k)) }
}

func rescored(hits []rank.Hit, score func(rank.Hit) float64) []rank.Hit {
	for i := range hits {
		hits[i].Score = score(hits[i])
	}
	return hits
}

const shards = 2

func shardOf(id string) int { return int(id[len(id)-1]) % shards }

// inShard returns the items that one shard holds.
func inShard[T any](items []T, shard int, id func(T) string) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return shardOf(id(item)) != shard })
}
