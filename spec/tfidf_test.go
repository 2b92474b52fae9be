package spec_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/bm25"
	. "github.com/rankspec/rankspec/spec/property"
)

var _ = Describe("TF-IDF, the baseline", Label("bm25"), func() {
	It("scores four cats and a dog (1 + ln 4)·0.693147 + (1 + ln 1)·0.356675, with BM25's idf", func() {
		Expect(rankerOf(pets(), "tfidf").Search("cat dog", 0)).To(HaveExactElements(
			scoring("d1", 2.010728), scoring("d2", 0.693147), scoring("d3", 0.603903), scoring("d4", 0.356675)))
	})

	It("equals the textbook formula", func() {
		ForAll(func(t *rapid.T, g Gomega) { expectTextbookScores(t, g, bm25.TFIDF) })
	})

	It("ignores length", func() {
		hits := rankerOf(documentsOf("cat", "cat dog dog dog dog"), "tfidf").Search("cat", 0)
		Expect(hits[0].Score).To(Equal(hits[1].Score))
	})

	It("has no ceiling: a million occurrences count 1 + ln 10⁶", func() {
		Expect(bm25.LogFrequency(1e6)).To(About(14.815511))
	})

	It("refuses a field weight up to 1/e, under which a match would lower a score", func() {
		Expect(rankerConfig("tfidf", "weight.title=0.36")).Error().To(MatchError(ContainSubstring("negative")))
		Expect(rankerConfig("tfidf", "weight.title=0.37")).Error().NotTo(HaveOccurred())
	})
})
