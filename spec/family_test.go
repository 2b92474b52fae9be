package spec_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// Copies of one page score alike, so they fill the top ranks together. Suppression shows one of each:
//
//	result = the best hit of each family, in order; then all the other hits, in order
//
// Here:
//   - A family is a set of documents that say the same thing. A document with none is a family of one.
//
// The copies are moved and not dropped, so recall over the whole list stays the same. They get new, lower
// scores, because a run is read back by score. Whether this helps depends on the judgments.
var _ = Describe("Duplicate families", Label("family", "rank"), func() {
	families := lookUp(map[string]string{"vpn": "v", "vpn-copy": "v", "vpn-old": "v", "wifi": "w"})
	hits := []rank.Hit{{ID: "vpn", Score: 9}, {ID: "vpn-copy", Score: 8}, {ID: "vpn-old", Score: 7}, {ID: "wifi", Score: 2.5}}
	suppressed := func(hits []rank.Hit) []rank.Hit { return rank.Unmarked(rank.Suppress(hits, families)) }
	precisionAt2 := measure.Measure{Kind: measure.Precision, Cutoff: 2}

	Describe("Worked example: vpn 9, vpn-copy 8 and vpn-old 7 are one family, and wifi scores 2.5", func() {
		It("gives vpn 9, wifi 2.5, and then, marked as suppressed, vpn-copy 1 and vpn-old 0", func() {
			Expect(rank.Suppress(hits, families)).To(Equal([]rank.MarkedHit{
				{Hit: hits[0]}, {Hit: hits[3]},
				{Hit: rank.Hit{ID: "vpn-copy", Score: 1}, SuppressedBy: "vpn"},
				{Hit: rank.Hit{ID: "vpn-old", Score: 0}, SuppressedBy: "vpn"},
			}))
		})

		It("gains when copies crowd out another answer: P@2 rises from 1/2 to 1", func() {
			judgments := rank.Judgments{"vpn": 1, "vpn-copy": 0, "wifi": 1}
			Expect([]float64{precisionAt2.Score(hits, judgments), precisionAt2.Score(suppressed(hits), judgments)}).To(Equal([]float64{0.5, 1}))
		})

		It("loses when judges credit each copy: P@2 falls from 1 to 1/2", func() {
			judgments := rank.Judgments{"vpn": 1, "vpn-copy": 1, "wifi": 0}
			Expect([]float64{precisionAt2.Score(hits, judgments), precisionAt2.Score(suppressed(hits), judgments)}).To(Equal([]float64{1, 0.5}))
		})
	})

	Describe("Laws", func() {
		It("equals the textbook's, with scores that read back in the same order", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				hits, groups := drawRelatedHits(t)
				got := rank.Unmarked(rank.Suppress(hits, lookUp(groups)))
				rank.Sort(got)
				g.Expect(rank.IDs(got)).To(CloseTo(textbook.Suppress(rank.IDs(hits), groups)))
			})
		})

		It("does so for 2,000 hits in 500 families", func() {
			hits, groups := longRelatedHits()
			Expect(rank.IDs(rank.Unmarked(rank.Suppress(hits, lookUp(groups))))).To(Equal(textbook.Suppress(rank.IDs(hits), groups)))
		})

		It("applies to a ranker's whole list before the cutoff, however deep the next family lies", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs, groups := sample.DrawRelatedDocuments(t)
				name, query := rapid.SampledFrom([]string{"bm25", "dense", "hybrid"}).Draw(t, "ranker"), sample.DrawWords(t, "query", 3)
				want, k := textbook.Suppress(rank.IDs(sample.Ranker(docs, name).Search(query, 0)), groups), rapid.IntRange(0, 3).Draw(t, "k")
				got := sample.Ranker(docs, name, "suppress=true").Search(query, k)
				g.Expect(rank.IDs(got)).To(CloseTo(want[:min(cmp.Or(k, len(want)), len(want))]))
			})
		})
	})

	Describe("Edge cases", func() {
		It("loses most when an obsolete version scores best: the current one drops out of the top 2", func() {
			Expect(rank.IDs(suppressed(rank.InOrder("vpn-old", "vpn", "wifi")))).To(HaveExactElements("vpn-old", "wifi", "vpn"))
		})

		It("finds the second family behind 1,500 copies of the first", func() {
			docs := sample.Documents(append(slices.Repeat([]string{"cat"}, 1500), "cat dog")...)
			for i := range 1500 {
				docs[i].Family = "copies"
			}
			Expect(rank.IDs(sample.Ranker(docs, "bm25", "suppress=true").Search("cat", 2))).To(HaveExactElements("d999", "d1501"))
		})
	})
})

// Long documents are often indexed in chunks, but judged whole. Collapsing ranks the wholes:
//
//	score(parent) = max over its chunks c of score(c)
//
// One good passage is enough to answer a query. A sum would favour whichever document has the most chunks.
var _ = Describe("Collapsing chunks", Label("family", "rank"), func() {
	Describe("Worked example: guide#2 scores 3, faq 2 and guide#1 1", func() {
		It("gives guide max(3, 1) = 3, and leaves faq, which has no parent, at 2", func() {
			parents, best := rank.Collapse(rank.InOrder("guide#2", "faq", "guide#1"), lookUp(map[string]string{"guide#1": "guide", "guide#2": "guide"}))
			Expect(parents).To(Equal([]rank.Hit{{ID: "guide", Score: 3}, {ID: "faq", Score: 2}}))
			Expect(best).To(Equal(map[string]string{"guide": "guide#2", "faq": "faq"}))
		})
	})

	Describe("Laws", func() {
		It("equals the textbook's", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				hits, groups := drawRelatedHits(t)
				parents, _ := rank.Collapse(hits, lookUp(groups))
				g.Expect(parents).To(CloseTo(textbook.Collapse(hits, groups)))
			})
		})

		It("does so for 2,000 chunks of 500 parents", func() {
			hits, groups := longRelatedHits()
			parents, _ := rank.Collapse(hits, lookUp(groups))
			Expect(parents).To(Equal(textbook.Collapse(hits, groups)))
		})

		It("gives a ranker k parents, however many chunks that takes", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs, groups := sample.DrawRelatedDocuments(t)
				name, query := rapid.SampledFrom([]string{"tfidf", "dense"}).Draw(t, "ranker"), sample.DrawWords(t, "query", 3)
				want, k := textbook.Collapse(sample.Ranker(docs, name).Search(query, 0), groups), rapid.IntRange(0, 3).Draw(t, "k")
				g.Expect(sample.Ranker(docs, name, "collapse=true").Search(query, k)).To(CloseTo(rank.Top(want, k)))
			})
		})
	})

	Describe("Edge cases", func() {
		It("looks past tied chunks, since a tie between parents goes by the parents' ids", func() {
			docs := sample.Documents(slices.Repeat([]string{"cat"}, 9)...)
			docs[0].Parent = "z"
			Expect(rank.IDs(sample.Ranker(docs, "bm25", "collapse=true").Search("cat", 1))).To(HaveExactElements("z"))
		})

		It("comes before fusion, so that votes for different chunks of one parent add up: 1/61 + 1/61", func() {
			docs := sample.Documents("cat | dog", "dog | cat")
			docs[0].Parent, docs[1].Parent = "guide", "guide"
			Expect(sample.Ranker(docs, "hybrid", "lists=bm25:title,bm25:text", "collapse=true").Search("cat", 0)).
				To(HaveExactElements(Scoring("guide", 0.032787)))
		})

		It("passes the chunks' family on to their parent", func() {
			docs := sample.Documents("cat cat", "cat", "cat dog dog")
			docs[0].Parent, docs[0].Family, docs[1].Parent, docs[1].Family = "new", "guide", "old", "guide"
			Expect(rank.IDs(sample.Ranker(docs, "bm25", "collapse=true", "suppress=true").Search("cat", 0))).To(HaveExactElements("new", "d3", "old"))
		})
	})
})

func lookUp(values map[string]string) func(string) string {
	return func(id string) string { return values[id] }
}

// drawRelatedHits draws ordered hits, with ties and extreme scores, and a group or none for each.
func drawRelatedHits(t *rapid.T) (hits []rank.Hit, groups map[string]string) {
	groups = map[string]string{}
	for i := range rapid.IntRange(0, 10).Draw(t, "hits") {
		id := fmt.Sprint("d", i)
		hits = append(hits, rank.Hit{ID: id, Score: rapid.SampledFrom([]float64{1, 2, 0.5, 0, -3.5, 1e20, -1e20}).Draw(t, "score")})
		groups[id] = rapid.SampledFrom([]string{"", "a", "b", "z"}).Draw(t, "group")
	}
	rank.Sort(hits)
	return hits, groups
}

func longRelatedHits() (hits []rank.Hit, groups map[string]string) {
	random, groups := rand.New(rand.NewPCG(1, 1)), map[string]string{}
	hits = rank.InOrder(sample.IDs(2000)...)
	for _, hit := range hits {
		groups[hit.ID] = fmt.Sprint("g", random.IntN(500))
	}
	return hits, groups
}
