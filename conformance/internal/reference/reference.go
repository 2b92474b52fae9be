// Package reference is a ranker made of replaceable steps. A kind of contract fills in its formula,
// and a mutant then replaces one step.
package reference

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// Ranker answers every operation for which it has the step.
type Ranker struct {
	// Text returns every match, in any order.
	Text       func(docs []rank.Document, query string) ([]rank.Hit, error)
	Similarity func(query, doc []float64) float64
	Fuse       func(rankings [][]string) []rank.Hit
	Measure    func(protocol.Evaluation) float64
	// Top orders hits and keeps k of them, or all when k is 0.
	Top func(hits []rank.Hit, k int) []rank.Hit
	// Before, unless nil, sees each request first, and may change or refuse it.
	Before func(*protocol.Request) error

	Docs    []rank.Document
	vectors []protocol.Vector
}

// New returns a ranker that has no formula yet.
func New(lowerIsBetter bool) *Ranker {
	return &Ranker{Top: func(hits []rank.Hit, k int) []rank.Hit {
		rank.Sort(hits)
		if lowerIsBetter {
			slices.Reverse(hits)
		}
		return rank.Top(hits, k)
	}}
}

// Subject returns the ranker as a subject.
func (r *Ranker) Subject() protocol.Func {
	return func(_ context.Context, request protocol.Request) (protocol.Result, error) {
		if r.Before != nil {
			if err := r.Before(&request); err != nil {
				return protocol.Result{}, err
			}
		}
		return r.answer(request)
	}
}

func (r *Ranker) answer(q protocol.Request) (result protocol.Result, err error) {
	switch q.Op {
	case protocol.OpIndex:
		r.Docs = q.Docs
	case protocol.OpAdd:
		r.Docs = slices.Concat(r.Docs, q.Docs)
	case protocol.OpUpsert:
		r.Docs = cases.Case{Docs: r.Docs, Upserted: q.Docs}.Fresh().Docs
	case protocol.OpDelete:
		r.Docs = cases.Case{Docs: r.Docs, Deleted: q.IDs}.Fresh().Docs
	case protocol.OpReload:
	case protocol.OpSearch, protocol.OpSearchPage, protocol.OpSearchFiltered:
		result.Hits, err = r.search(q)
	case protocol.OpIndexVectors:
		r.vectors = q.Vectors
	case protocol.OpAddVectors:
		r.vectors = slices.Concat(r.vectors, q.Vectors)
	case protocol.OpDeleteVectors:
		r.vectors = cases.Case{Vectors: r.vectors, Deleted: q.IDs}.Fresh().Vectors
	case protocol.OpSearchVector:
		result.Hits = r.Top(r.Near(r.vectors, q.Vector), q.K)
	case protocol.OpFuse:
		result.Hits = r.Top(r.Fuse(q.Rankings), 0)
	case protocol.OpMeasure:
		result.Value = r.Measure(protocol.Evaluation{Measure: q.Measure, K: q.K, Run: q.Run, Qrels: q.Qrels})
	default:
		err = errors.ErrUnsupported
	}
	return result, err
}

func (r *Ranker) search(q protocol.Request) ([]rank.Hit, error) {
	hits, err := r.Text(r.Docs, q.Query)
	if q.Op == protocol.OpSearchFiltered {
		hits = Among(hits, q.IDs)
	}
	offset := *cmp.Or(q.Offset, new(0))
	hits = r.Top(hits, offset+q.K)
	return hits[min(offset, len(hits)):], err
}

// Near scores every vector.
func (r *Ranker) Near(vectors []protocol.Vector, query []float64) []rank.Hit {
	hits := make([]rank.Hit, len(vectors))
	for i, v := range vectors {
		hits[i] = rank.Hit{ID: v.ID, Score: r.Similarity(query, v.Values)}
	}
	return hits
}

// AfterText passes every list of matches through change.
func (r *Ranker) AfterText(change func(hits []rank.Hit, docs []rank.Document) []rank.Hit) {
	search := r.Text
	r.Text = func(docs []rank.Document, query string) ([]rank.Hit, error) {
		hits, err := search(docs, query)
		return change(hits, docs), err
	}
}

// AfterTop passes every final list through change.
func (r *Ranker) AfterTop(change func(hits []rank.Hit) []rank.Hit) {
	top := r.Top
	r.Top = func(hits []rank.Hit, k int) []rank.Hit { return change(top(hits, k)) }
}

// On lets change alter each request for an operation.
func (r *Ranker) On(op string, change func(*protocol.Request)) {
	r.Before = func(q *protocol.Request) error {
		if q.Op == op {
			change(q)
		}
		return nil
	}
}

// Among returns the hits of the documents with the ids.
func Among(hits []rank.Hit, ids []string) []rank.Hit {
	ids = slices.Sorted(slices.Values(ids))
	return slices.DeleteFunc(slices.Clone(hits), func(hit rank.Hit) bool {
		_, found := slices.BinarySearch(ids, hit.ID)
		return !found
	})
}

// Rescored gives each hit a new score, in place.
func Rescored(hits []rank.Hit, score func(rank.Hit) float64) []rank.Hit {
	for i := range hits {
		hits[i].Score = score(hits[i])
	}
	return hits
}

// Rewritten returns documents whose titles and texts have passed through change.
func Rewritten(docs []rank.Document, change func(string) string) []rank.Document {
	docs = slices.Clone(docs)
	for i, d := range docs {
		docs[i].Title, docs[i].Text = change(d.Title), change(d.Text)
	}
	return docs
}

// ShardOf puts a document in shard 0 or 1.
func ShardOf(id string) int { return int(id[len(id)-1]) % 2 }
