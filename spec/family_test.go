package spec_test

import (
	"cmp"
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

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

// drawRelatedDocuments draws documents of which many share a family or a parent.
func drawRelatedDocuments(t *rapid.T) (docs []rank.Document, groups map[string]string) {
	docs, groups = drawDocuments(t), map[string]string{}
	for i := range docs {
		group := rapid.SampledFrom([]string{"a", "a", "a", "z", ""}).Draw(t, "group")
		docs[i].Family, docs[i].Parent, groups[docs[i].ID] = group, group, group
	}
	return docs, groups
}

var _ = Describe("Duplicate-family suppression", Label("family"), func() {
	families := lookUp(map[string]string{"vpn": "v", "vpn-copy": "v", "vpn-old": "v", "wifi": "w"})
	hits := []rank.Hit{{ID: "vpn", Score: 9}, {ID: "vpn-copy", Score: 8}, {ID: "vpn-old", Score: 7}, {ID: "wifi", Score: 2.5}}
	suppressed := func(hits []rank.Hit) []rank.Hit { return rank.Unmarked(rank.Suppress(hits, families)) }
	precisionAt2 := measure.Measure{Kind: measure.Precision, Cutoff: 2}

	It("keeps the best of each family in place, and moves the others, in order and marked, behind all kept ones", func() {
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

	It("loses most when an obsolete version scores best: the current one drops out of the top 2", func() {
		Expect(rank.IDs(suppressed(rank.InOrder("vpn-old", "vpn", "wifi")))).To(HaveExactElements("vpn-old", "wifi", "vpn"))
	})

	It("equals the textbook's, with scores that read back in the same order", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			hits, groups := drawRelatedHits(t)
			got := rank.Unmarked(rank.Suppress(hits, lookUp(groups)))
			rank.Sort(got)
			g.Expect(rank.IDs(got)).To(CloseTo(textbook.Suppress(rank.IDs(hits), groups)))
		})
	})

	It("applies to a ranker's whole list before the cutoff, however deep the next family lies", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			docs, groups := drawRelatedDocuments(t)
			name, query := rapid.SampledFrom([]string{"bm25", "dense", "hybrid"}).Draw(t, "ranker"), drawWords(t, "query", 3)
			want, k := textbook.Suppress(rank.IDs(rankerOf(docs, name).Search(query, 0)), groups), rapid.IntRange(0, 3).Draw(t, "k")
			got := rankerOf(docs, name, "suppress=true").Search(query, k)
			g.Expect(rank.IDs(got)).To(CloseTo(want[:min(cmp.Or(k, len(want)), len(want))]))
		})
	})
})

var _ = Describe("Collapsing chunks", Label("family"), func() {
	It("ranks each parent by its best chunk, and leaves a document with no parent as it is", func() {
		parents, best := rank.Collapse(rank.InOrder("guide#2", "faq", "guide#1"), lookUp(map[string]string{"guide#1": "guide", "guide#2": "guide"}))
		Expect(parents).To(Equal([]rank.Hit{{ID: "guide", Score: 3}, {ID: "faq", Score: 2}}))
		Expect(best).To(Equal(map[string]string{"guide": "guide#2", "faq": "faq"}))
	})

	It("equals the textbook's", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			hits, groups := drawRelatedHits(t)
			parents, _ := rank.Collapse(hits, lookUp(groups))
			g.Expect(parents).To(CloseTo(textbook.Collapse(hits, groups)))
		})
	})

	It("gives a ranker k parents, however many chunks that takes", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			docs, groups := drawRelatedDocuments(t)
			name, query := rapid.SampledFrom([]string{"tfidf", "dense"}).Draw(t, "ranker"), drawWords(t, "query", 3)
			want, k := textbook.Collapse(rankerOf(docs, name).Search(query, 0), groups), rapid.IntRange(0, 3).Draw(t, "k")
			g.Expect(rankerOf(docs, name, "collapse=true").Search(query, k)).To(CloseTo(rank.Top(want, k)))
		})
	})

	It("looks past tied chunks, since a tie between parents goes by the parents' ids", func() {
		docs := documentsOf(slices.Repeat([]string{"cat"}, 9)...)
		docs[0].Parent = "z"
		Expect(rank.IDs(rankerOf(docs, "bm25", "collapse=true").Search("cat", 1))).To(HaveExactElements("z"))
	})

	It("comes before fusion, so that votes for different chunks of one parent add up: 1/61 + 1/61", func() {
		docs := documentsOf("cat | dog", "dog | cat")
		docs[0].Parent, docs[1].Parent = "guide", "guide"
		Expect(rankerOf(docs, "hybrid", "lists=bm25:title,bm25:text", "collapse=true").Search("cat", 0)).
			To(HaveExactElements(scoring("guide", 0.032787)))
	})

	It("passes the chunks' family on to their parent", func() {
		docs := documentsOf("cat cat", "cat", "cat dog dog")
		docs[0].Parent, docs[0].Family, docs[1].Parent, docs[1].Family = "new", "guide", "old", "guide"
		Expect(rank.IDs(rankerOf(docs, "bm25", "collapse=true", "suppress=true").Search("cat", 0))).To(HaveExactElements("new", "d3", "old"))
	})
})
