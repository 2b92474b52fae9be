package protocol

import (
	"context"

	"github.com/rankspec/rankspec/impl/rank"
)

// Func is a [Subject], with every optional interface, made of one function that answers requests.
// It is the inverse of [Request.Call].
type Func func(context.Context, Request) (Result, error)

func (f Func) tell(ctx context.Context, r Request) error {
	_, err := f(ctx, r)
	return err
}

func (f Func) hits(ctx context.Context, r Request) ([]rank.Hit, error) {
	result, err := f(ctx, r)
	return result.Hits, err
}

// Index implements [Searcher].
func (f Func) Index(ctx context.Context, docs []rank.Document) error {
	return f.tell(ctx, Request{Op: OpIndex, Docs: docs})
}

// Search implements [Searcher].
func (f Func) Search(ctx context.Context, query string, k int) ([]rank.Hit, error) {
	return f.hits(ctx, Request{Op: OpSearch, Query: query, K: k})
}

// Add implements [Updater].
func (f Func) Add(ctx context.Context, docs []rank.Document) error {
	return f.tell(ctx, Request{Op: OpAdd, Docs: docs})
}

// Delete implements [Updater].
func (f Func) Delete(ctx context.Context, ids []string) error {
	return f.tell(ctx, Request{Op: OpDelete, IDs: ids})
}

// Upsert implements [Upserter].
func (f Func) Upsert(ctx context.Context, docs []rank.Document) error {
	return f.tell(ctx, Request{Op: OpUpsert, Docs: docs})
}

// SearchPage implements [Pager].
func (f Func) SearchPage(ctx context.Context, query string, k, offset int) ([]rank.Hit, error) {
	return f.hits(ctx, Request{Op: OpSearchPage, Query: query, K: k, Offset: &offset})
}

// SearchFiltered implements [Filterer].
func (f Func) SearchFiltered(ctx context.Context, query string, k int, ids []string) ([]rank.Hit, error) {
	return f.hits(ctx, Request{Op: OpSearchFiltered, Query: query, K: k, IDs: ids})
}

// Reload implements [Reloader].
func (f Func) Reload(ctx context.Context) error { return f.tell(ctx, Request{Op: OpReload}) }

// Fuse implements [Fuser].
func (f Func) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	return f.hits(ctx, Request{Op: OpFuse, Rankings: rankings})
}

// IndexVectors implements [VectorSearcher].
func (f Func) IndexVectors(ctx context.Context, vectors []Vector) error {
	return f.tell(ctx, Request{Op: OpIndexVectors, Vectors: vectors})
}

// SearchVector implements [VectorSearcher].
func (f Func) SearchVector(ctx context.Context, query []float64, k int) ([]rank.Hit, error) {
	return f.hits(ctx, Request{Op: OpSearchVector, Vector: query, K: k})
}

// AddVectors implements [VectorUpdater].
func (f Func) AddVectors(ctx context.Context, vectors []Vector) error {
	return f.tell(ctx, Request{Op: OpAddVectors, Vectors: vectors})
}

// DeleteVectors implements [VectorUpdater].
func (f Func) DeleteVectors(ctx context.Context, ids []string) error {
	return f.tell(ctx, Request{Op: OpDeleteVectors, IDs: ids})
}

// Measure implements [Measurer].
func (f Func) Measure(ctx context.Context, e Evaluation) (float64, error) {
	result, err := f(ctx, Request{Op: OpMeasure, Measure: e.Measure, K: e.K, Run: e.Run, Qrels: e.Qrels})
	return result.Value, err
}
