package spec_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/bm25"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

// BM25F is BM25 for documents with fields, such as a title and a text.
//
//	score(q, d) = Σ over the query's terms t   idf(t) · (k1 + 1) · tf / (tf + k1)
//	tf          = Σ over the fields f   weight(f) · count(t, f) / (1 − b(f) + b(f) · len(f) / avglen(f))
//
// Here:
//   - weight(f) says how many mentions in a field of weight 1 a mention in f is worth.
//   - len(f), avglen(f) and b(f) are BM25's, for that field alone.
//
// Adding one BM25 score for each field would let a term reach its ceiling once in every field, and so
// outweigh the query's other terms. BM25F adds the counts first and saturates once.
var _ = Describe("BM25F", Label("bm25"), func() {
	// Titles have a mean length of 1.5 and texts of 4; cat is in one document of two, so its idf is ln 2.
	docs := sample.Documents("cat | cat cat dog dog dog dog", "dog fish | dog fish")

	Describe("Worked example: a cat in a title of 1 token, weighted 2, and two in a text of 6, where the means are 1.5 and 4", func() {
		It("normalises each field by its own length: tf = 2·1/0.75 + 2/1.375 = 4.121212", func() {
			explanation, err := sample.Ranker(docs, "bm25f", "weight.title=2").Explain("cat", 1)
			Expect(err).NotTo(HaveOccurred())
			Expect(explanation.Hits[0].Votes[0].Lexical.Terms[0].TF).To(About(4.121212))
		})

		It("saturates that sum once: ln 2·4.121212·2.5/(4.121212 + 1.5) = 1.270458", func() {
			Expect(sample.Ranker(docs, "bm25f", "weight.title=2").Search("cat", 0)).To(HaveExactElements(Scoring("d1", 1.270458)))
		})

		It("lets a field have its own b: with b.title=0, tf = 2 + 2/1.375", func() {
			Expect(sample.Ranker(docs, "bm25f", "weight.title=2", "b.title=0").Search("cat", 0)).To(HaveExactElements(Scoring("d1", 1.208238)))
		})
	})

	Describe("Laws", func() {
		itScoresLikeTheTextbook(bm25.BM25F)

		It("does not punish a match in the title for a long text, as BM25 does", func() {
			docs := sample.Documents("cat | dog", "cat | dog dog dog dog dog dog")
			fielded, flat := sample.Ranker(docs, "bm25f").Search("cat", 0), sample.Ranker(docs, "bm25").Search("cat", 0)
			Expect(fielded[0].Score).To(Equal(fielded[1].Score))
			Expect(flat[0].Score).To(BeNumerically(">", flat[1].Score))
		})
	})

	Describe("Edge cases", func() {
		It("is BM25 when only one field has text, with no NaN from the field that is empty everywhere", func() {
			Expect(sample.Ranker(sample.Pets(), "bm25f", "k1=1.2").Search("cat dog", 2)).To(HaveExactElements(Scoring("d1", 1.470912), Scoring("d2", 0.884768)))
		})
	})
})
