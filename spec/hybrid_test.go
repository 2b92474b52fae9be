package spec_test

import (
	"fmt"
	"runtime"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// searchFunc is a ranker made of a function.
type searchFunc func(query string, k int) []rank.Hit

func (f searchFunc) Search(query string, k int) []rank.Hit { return f(query, k) }

func alwaysRanks(ids ...string) searchFunc {
	return func(_ string, k int) []rank.Hit { return rank.Top(rank.InOrder(ids...), k) }
}

var _ = Describe("The hybrid retriever", Label("hybrid"), func() {
	retriever := func(firstDepth int, weights ...float64) fusion.Retriever {
		return fusion.Retriever{
			Sources: []fusion.Source{{Searcher: alwaysRanks("a", "b"), Depth: firstDepth}, {Searcher: alwaysRanks("c", "b", "d")}},
			RRF:     fusion.RRF{K: 60, Weights: weights},
		}
	}

	It("fuses its rankers' lists by rank: second in both, 1/62 + 1/62, beats first in one, 1/61", func() {
		Expect(retriever(0).Search("q", 3)).To(HaveExactElements(scoring("b", 0.032258), scoring("c", 0.016393), scoring("a", 0.016393)))
	})

	It("keeps each hit's rank in each list, with 0 where a list lacks it", func() {
		Expect(retriever(0).Explain("q", 2)).To(HaveExactElements(HaveField("Ranks", []int{2, 2}), HaveField("Ranks", []int{0, 1})))
		Expect(retriever(0).Explain("q", 0)).To(HaveLen(4))
	})

	It("gives each list a weight and a depth: at depth 1 the first has one vote, 3/61 at weight 3", func() {
		Expect(retriever(1, 3, 1).Search("q", 3)).To(HaveExactElements(scoring("a", 0.049180), scoring("c", 0.016393), scoring("b", 0.016129)))
	})

	It("runs its rankers at the same time", func() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
		meeting := make(chan bool)
		waitsForTheOther := fusion.Source{Searcher: searchFunc(func(string, int) []rank.Hit {
			select {
			case meeting <- true:
			case <-meeting:
			case <-time.After(10 * time.Second):
				return nil
			}
			return rank.InOrder("met")
		})}
		Expect(fusion.Retriever{Sources: []fusion.Source{waitsForTheOther, waitsForTheOther}}.Lists("q")).To(HaveEach(HaveLen(1)))
	})

	It("equals the textbook's RRF of its rankers run one by one, with a summary field as a third list", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			docs, query := drawDocuments(t), drawWords(t, "query", 3)
			depth, ownDepth := rapid.IntRange(0, 5).Draw(t, "depth"), rapid.IntRange(0, 5).Draw(t, "dense.depth")
			lists := [][]rank.Hit{
				rankerOf(docs, "bm25", "k1=0.5", "b=0.2", "weight.title=2").Search(query, depth),
				rankerOf(docs, "dense").Search(query, ownDepth),
				rankerOf(docs, "bm25f", "k1=0.5", "fields=summary").Search(query, depth),
			}
			got := map[string]float64{}
			for _, hit := range rankerOf(docs, "hybrid", "lists=bm25,dense,bm25f:summary", "k=10", "k1=0.5", "bm25.b=0.2", "weight.title=2",
				"bm25f:summary.weight=0.5", fmt.Sprint("depth=", depth), fmt.Sprint("dense.depth=", ownDepth)).Search(query, 0) {
				got[hit.ID] = hit.Score
			}
			g.Expect(got).To(CloseTo(textbook.RRF(lists, 10, []float64{1, 1, 0.5})))
		})
	})
})
