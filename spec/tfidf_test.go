package spec_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/bm25"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

// The oldest idea in ranking: a document matches well when it uses the query's terms often, and when few
// other documents use them.
//
//	score(q, d) = Σ over the query's terms t in d   idf(t) · (1 + ln tf)
//	idf(t)      = ln(1 + (N − df + 0.5) / (df + 0.5))
//
// Here:
//   - tf, the term frequency, counts t in d.
//   - df, the document frequency, counts the documents that hold t, out of N.
//
// The logarithm of tf makes a tenth occurrence worth less than a second. Two faults remain, which BM25
// mends: repeating one term raises a score without limit, and a long document gains just by holding more words.
var _ = Describe("TF-IDF", Label("bm25"), func() {
	Describe("Worked example: “cat dog” on d1 = cat×4 dog, d2 = cat fish, d3 = dog×2 bird×4, d4 = fish×3 dog", func() {
		It("with idf(cat) = 0.693147 and idf(dog) = 0.356675, d1 scores 0.693147·(1 + ln 4) + 0.356675·(1 + ln 1) = 2.010728", func() {
			Expect(sample.Ranker(sample.Pets(), "tfidf").Search("cat dog", 0)).To(HaveExactElements(
				Scoring("d1", 2.010728), Scoring("d2", 0.693147), Scoring("d3", 0.603903), Scoring("d4", 0.356675)))
		})
	})

	Describe("Laws", func() {
		itScoresLikeTheTextbook(bm25.TFIDF)

		It("ignores length", func() {
			hits := sample.Ranker(sample.Documents("cat", "cat dog dog dog dog"), "tfidf").Search("cat", 0)
			Expect(hits[0].Score).To(Equal(hits[1].Score))
		})

		It("has no ceiling: a million occurrences count 1 + ln 10⁶", func() {
			Expect(bm25.LogFrequency(1e6)).To(About(14.815511))
		})
	})

	Describe("Edge cases", func() {
		It("refuses a field weight up to 1/e, under which a match would lower a score", func() {
			Expect(sample.Config("tfidf", "weight.title=0.36")).Error().To(MatchError(ContainSubstring("negative")))
			Expect(sample.Config("tfidf", "weight.title=0.37")).Error().NotTo(HaveOccurred())
		})
	})
})
