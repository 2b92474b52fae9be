package protocol

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// The operations, as requests name them.
const (
	OpIndex          = "index"
	OpSearch         = "search"
	OpAdd            = "add"
	OpDelete         = "delete"
	OpUpsert         = "upsert"
	OpSearchPage     = "search_page"
	OpSearchFiltered = "search_filtered"
	OpReload         = "reload"
	OpFuse           = "fuse"
	OpIndexVectors   = "index_vectors"
	OpSearchVector   = "search_vector"
	OpAddVectors     = "add_vectors"
	OpDeleteVectors  = "delete_vectors"
	OpMeasure        = "measure"
)

// Request is an operation with its arguments, as it goes over the wire.
type Request struct {
	Op       string              `json:"op"`
	Docs     []rank.Document     `json:"docs,omitzero"`
	IDs      []string            `json:"ids,omitzero"`
	Query    string              `json:"query,omitzero"`
	Rankings [][]string          `json:"rankings,omitzero"`
	Vectors  []Vector            `json:"vectors,omitzero"`
	Vector   []float64           `json:"vector,omitzero"`
	Measure  string              `json:"measure,omitzero"`
	K        int                 `json:"k,omitzero"`
	Offset   *int                `json:"offset,omitzero"`
	Run      map[string][]string `json:"run,omitzero"`
	Qrels    rank.Qrels          `json:"qrels,omitzero"`
}

// Result is what a request gets: hits, a measure's value, or neither.
type Result struct {
	Hits  []rank.Hit
	Value float64
}

// WantsHits reports whether the request is answered with a list.
func (r Request) WantsHits() bool {
	return slices.Contains([]string{OpSearch, OpSearchPage, OpSearchFiltered, OpSearchVector, OpFuse}, r.Op)
}

// IsExtension reports whether an operation is beyond those of [Subject], so that a ranker may never have heard of it.
func IsExtension(op string) bool {
	return slices.Contains([]string{OpUpsert, OpSearchPage, OpSearchFiltered, OpReload, OpAddVectors, OpDeleteVectors}, op)
}

// Call puts the request to a subject. It is [errors.ErrUnsupported] where the subject lacks the method.
func (r Request) Call(ctx context.Context, subject Subject) (result Result, err error) {
	switch r.Op {
	case OpIndex:
		err = subject.Index(ctx, r.Docs)
	case OpAdd:
		err = subject.Add(ctx, r.Docs)
	case OpDelete:
		err = subject.Delete(ctx, r.IDs)
	case OpIndexVectors:
		err = subject.IndexVectors(ctx, r.Vectors)
	case OpSearch:
		result.Hits, err = subject.Search(ctx, r.Query, r.K)
	case OpSearchVector:
		result.Hits, err = subject.SearchVector(ctx, r.Vector, r.K)
	case OpFuse:
		result.Hits, err = subject.Fuse(ctx, r.Rankings)
	case OpMeasure:
		result.Value, err = subject.Measure(ctx, Evaluation{Measure: r.Measure, K: r.K, Run: r.Run, Qrels: r.Qrels})
	default:
		result.Hits, err = r.callExtension(ctx, subject)
	}
	return result, err
}

func (r Request) callExtension(ctx context.Context, subject Subject) ([]rank.Hit, error) {
	if s, ok := subject.(Upserter); ok && r.Op == OpUpsert {
		return nil, s.Upsert(ctx, r.Docs)
	}
	if s, ok := subject.(Pager); ok && r.Op == OpSearchPage {
		return s.SearchPage(ctx, r.Query, r.K, *cmp.Or(r.Offset, new(0)))
	}
	if s, ok := subject.(Filterer); ok && r.Op == OpSearchFiltered {
		return s.SearchFiltered(ctx, r.Query, r.K, r.IDs)
	}
	if s, ok := subject.(Reloader); ok && r.Op == OpReload {
		return nil, s.Reload(ctx)
	}
	if s, ok := subject.(VectorUpdater); ok && r.Op == OpAddVectors {
		return nil, s.AddVectors(ctx, r.Vectors)
	}
	if s, ok := subject.(VectorUpdater); ok && r.Op == OpDeleteVectors {
		return nil, s.DeleteVectors(ctx, r.IDs)
	}
	return nil, errors.ErrUnsupported
}
