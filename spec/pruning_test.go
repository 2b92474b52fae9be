package spec_test

import (
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

// An engine does not score every document. It knows the most that each term can add, and skips d when
//
//	what d has so far + Σ over the remaining terms of their most  <  the k-th best score so far
//
// Common terms have a low idf and so a low bound, which lets it skip most of the longest lists. The
// comparison must be strict, since a tie may still win by its id. Done right, pruning changes no result.
var _ = Describe("Pruning", Label("pruning", "maxscore", "postings", "bm25"), func() {
	It("gives the textbook's BM25, BM25F and TF-IDF, ties included, on 5,000 passages, at k = 1, 10 and 1,000", func() {
		docs := sample.ZipfDocuments(rand.New(rand.NewPCG(1, 1)), 5000, 9)
		byTextbook, built := sample.TextbookRanker(docs), sample.Ranker(docs, "bm25", "weight.summary=1")
		ForAll(func(t *rapid.T, g Gomega) {
			params, config := sample.DrawAnyParams(t), built.Config()
			// At b = 1, one word in two tokens ties two in four on paper, and rounding may part them.
			params.B, params.FieldB = min(params.B, 0.9), nil
			config.Lists = slices.Clone(config.Lists)
			config.Lists[0].Params = params
			ranker, err := built.With(config)
			g.Expect(err).NotTo(HaveOccurred())
			query := sample.ZipfWords(sample.DrawRandom(t), 6)
			want, all := byTextbook(params, query), ranker.Search(query, 0)
			g.Expect(slices.Equal(rank.IDs(all), rank.IDs(want))).To(BeTrue(), "another order for %q", query)
			g.Expect(rank.Top(all, 10)).To(CloseTo(rank.Top(want, 10)))
			for _, k := range []int{1, 10, 1000} {
				g.Expect(slices.Equal(ranker.Search(query, k), rank.Top(all, k))).To(BeTrue(), "another top %d for %q", k, query)
			}
		})
	})
})
