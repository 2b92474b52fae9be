package spec_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// BM25 misses other wordings, and an embedder misses exact names and codes. A hybrid runs both and fuses:
//
//	hybrid(q) = RRF(the top depth hits of each ranker for q)
//
// Here:
//   - depth, 1,000 by default, is how many of a ranker's hits vote.
//
// The depth does not follow the number of hits asked for. If it did, the top 10 would not be the start of the top 20.
var _ = Describe("Hybrid search", Label("fusion", "retrieve"), func() {
	retriever := func(firstDepth int, weights ...float64) fusion.Retriever {
		return fusion.Retriever{
			Sources: []fusion.Source{{Searcher: fixedRanker{"a", "b"}, Depth: firstDepth}, {Searcher: fixedRanker{"c", "b", "d"}}},
			RRF:     fusion.RRF{K: 60, Weights: weights},
		}
	}

	Describe("Worked example: rankers that return a b and c b d", func() {
		It("fuses its rankers' lists by rank: second in both, 1/62 + 1/62, beats first in one, 1/61", func() {
			Expect(retriever(0).Search("q", 3)).To(HaveExactElements(Scoring("b", 0.032258), Scoring("c", 0.016393), Scoring("a", 0.016393)))
		})

		It("gives each list a weight and a depth: at depth 1 the first has one vote, 3/61 at weight 3", func() {
			Expect(retriever(1, 3, 1).Search("q", 3)).To(HaveExactElements(Scoring("a", 0.049180), Scoring("c", 0.016393), Scoring("b", 0.016129)))
		})

		It("keeps each hit's rank in each list, with 0 where a list lacks it", func() {
			Expect(retriever(0).Explain("q", 2)).To(HaveExactElements(HaveField("Ranks", []int{2, 2}), HaveField("Ranks", []int{0, 1})))
			Expect(retriever(0).Explain("q", 0)).To(HaveLen(4))
		})
	})

	Describe("Laws", func() {
		It("equals the textbook's RRF of its rankers run one by one, with a summary field as a third list", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs, query := sample.DrawDocuments(t), sample.DrawWords(t, "query", 3)
				depth, ownDepth := rapid.IntRange(0, 5).Draw(t, "depth"), rapid.IntRange(0, 5).Draw(t, "dense.depth")
				lists := [][]rank.Hit{
					sample.Ranker(docs, "bm25", "k1=0.5", "b=0.2", "weight.title=2").Search(query, depth),
					sample.Ranker(docs, "dense").Search(query, ownDepth),
					sample.Ranker(docs, "bm25f", "k1=0.5", "fields=summary").Search(query, depth),
				}
				got := map[string]float64{}
				for _, hit := range sample.Ranker(docs, "hybrid", "lists=bm25,dense,bm25f:summary", "k=10", "k1=0.5", "bm25.b=0.2", "weight.title=2",
					"bm25f:summary.weight=0.5", fmt.Sprint("depth=", depth), fmt.Sprint("dense.depth=", ownDepth)).Search(query, 0) {
					got[hit.ID] = hit.Score
				}
				g.Expect(got).To(CloseTo(textbook.RRF(lists, 10, []float64{1, 1, 0.5})))
			})
		})
	})
})

// fixedRanker returns the same ids for every query.
type fixedRanker []string

func (ids fixedRanker) Search(_ string, k int) []rank.Hit { return rank.Top(rank.InOrder(ids...), k) }
