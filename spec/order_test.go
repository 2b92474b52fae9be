package spec_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/rank"
)

// A ranker gives scores, and a measure reads ranks. One rule turns the first into the second:
//
//	higher score first; among equal scores, the greater id first
//
// Ties are common: short documents with the same counts get the same score. Without a rule for them, one run
// could get two values of a measure. This rule is trec_eval's, so a run scores the same there and here.
var _ = Describe("The order of results", Label("rank"), func() {
	sorted := func(hits ...rank.Hit) []string {
		rank.Sort(hits)
		return rank.IDs(hits)
	}

	It("puts the higher score first", func() {
		Expect(sorted(rank.Hit{ID: "z", Score: -1}, rank.Hit{ID: "a", Score: 2})).To(Equal([]string{"a", "z"}))
	})

	It("breaks a tie by id, descending by bytes as trec_eval does, so d9 precedes d10", func() {
		Expect(sorted(rank.Hit{ID: "d10"}, rank.Hit{ID: "D99"}, rank.Hit{ID: "d9"})).To(Equal([]string{"d9", "d10", "D99"}))
	})

	It("tells apart scores that float32 would tie", func() {
		Expect(sorted(rank.Hit{ID: "z", Score: 20.000001}, rank.Hit{ID: "a", Score: 20.000002})).To(Equal([]string{"a", "z"}))
	})
})
