package cases

import (
	"cmp"
	"context"

	"github.com/rankspec/rankspec/conformance/protocol"
)

// Setup lists the requests that bring a ranker to the state in which the case is asked. It searches
// before each change, so that a ranker has filled any cache that the change must clear.
func (c Case) Setup() (requests []protocol.Request) {
	add := func(needed bool, r protocol.Request) {
		if needed && requests != nil {
			requests = append(requests, c.Question())
		}
		if needed {
			requests = append(requests, r)
		}
	}
	if c.Form() == VectorForm {
		add(true, protocol.Request{Op: protocol.OpIndexVectors, Vectors: c.Vectors})
		add(len(c.Deleted) > 0, protocol.Request{Op: protocol.OpDeleteVectors, IDs: c.Deleted})
		add(len(c.AddedVectors) > 0, protocol.Request{Op: protocol.OpAddVectors, Vectors: c.AddedVectors})
		return requests
	}
	add(len(c.Earlier) > 0, protocol.Request{Op: protocol.OpIndex, Docs: c.Earlier})
	add(len(c.Docs) > 0, protocol.Request{Op: protocol.OpIndex, Docs: c.Docs})
	add(len(c.Deleted) > 0, protocol.Request{Op: protocol.OpDelete, IDs: c.Deleted})
	add(len(c.Added) > 0, protocol.Request{Op: protocol.OpAdd, Docs: c.Added})
	add(len(c.Upserted) > 0, protocol.Request{Op: protocol.OpUpsert, Docs: c.Upserted})
	add(c.Reload, protocol.Request{Op: protocol.OpReload})
	return requests
}

// Question is the request whose answer the case is about.
func (c Case) Question() protocol.Request {
	switch {
	case c.Form() == VectorForm:
		return protocol.Request{Op: protocol.OpSearchVector, Vector: c.Vector, K: c.K}
	case c.Form() == FusionForm:
		return protocol.Request{Op: protocol.OpFuse, Rankings: c.Rankings}
	case c.Form() == MeasureForm:
		return protocol.Request{Op: protocol.OpMeasure, Measure: cmp.Or(c.Measure, protocol.NDCG), K: c.K, Run: c.Run, Qrels: c.Qrels}
	case c.Offset > 0:
		return protocol.Request{Op: protocol.OpSearchPage, Query: c.Query, K: c.K, Offset: new(c.Offset)}
	case len(c.Filter) > 0:
		return protocol.Request{Op: protocol.OpSearchFiltered, Query: c.Query, K: c.K, IDs: c.Filter}
	}
	return protocol.Request{Op: protocol.OpSearch, Query: c.Query, K: c.K}
}

// Play sends the whole case to a subject, and returns its last answer.
func (c Case) Play(ctx context.Context, s protocol.Subject) (result protocol.Result, err error) {
	for _, r := range append(c.Setup(), c.Question()) {
		if result, err = r.Call(ctx, s); err != nil {
			break
		}
	}
	return result, err
}
