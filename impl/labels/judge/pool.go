package judge

import (
	"bytes"
	"crypto/sha256"
	"slices"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/rank"
)

// Pool returns the pairs of an experiment that neither a person nor a model has graded, with their texts.
// It adds as many as overlap of those that only people have graded, so that agreement can be measured.
func Pool(x *experiment.Experiment, overlap int) (pairs []Pair) {
	queries := map[string]rank.Query{}
	add := func(to []Pair, query, id string) []Pair {
		if _, labelled := x.Labels().Model[query][id]; labelled {
			return to
		}
		doc := x.Document(id)
		doc.ID = id
		return append(to, Pair{queries[query], doc})
	}
	var judged []Pair
	for _, query := range x.Queries() {
		if queries[query.ID] = query; overlap > 0 {
			for id := range x.Labels().People[query.ID] {
				judged = add(judged, query.ID, id)
			}
		}
	}
	for _, question := range x.Unjudged() {
		pairs = add(pairs, question.Query, question.Doc)
	}
	// An order by digest is as good as random, and a second job finds the same sample.
	slices.SortFunc(judged, func(a, b Pair) int {
		first, second := sha256.Sum256([]byte(a.String())), sha256.Sum256([]byte(b.String()))
		return bytes.Compare(first[:], second[:])
	})
	return append(pairs, judged[:min(overlap, len(judged))]...)
}
