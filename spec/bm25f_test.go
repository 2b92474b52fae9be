package spec_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/bm25"
	. "github.com/rankspec/rankspec/spec/property"
)

var _ = Describe("BM25F", Label("bm25"), func() {
	// Titles have a mean length of 1.5 and texts of 4; cat is in one document of two, so its idf is ln 2.
	docs := documentsOf("cat | cat cat dog dog dog dog", "dog fish | dog fish")

	Describe("for a cat in a title of 1 token, weighted 2, and two in a text of 6", func() {
		It("normalises each field by its own length: tf = 2·1/0.75 + 2/1.375 = 4.121212", func() {
			explanation, err := rankerOf(docs, "bm25f", "weight.title=2").Explain("cat", 1)
			Expect(err).NotTo(HaveOccurred())
			Expect(explanation.Hits[0].Votes[0].Lexical.Terms[0].TF).To(About(4.121212))
		})

		It("saturates that sum once: ln 2·4.121212·2.5/(4.121212 + 1.5)", func() {
			Expect(rankerOf(docs, "bm25f", "weight.title=2").Search("cat", 0)).To(HaveExactElements(scoring("d1", 1.270458)))
		})

		It("lets a field have its own b: with b.title=0, tf = 2 + 2/1.375", func() {
			Expect(rankerOf(docs, "bm25f", "weight.title=2", "b.title=0").Search("cat", 0)).To(HaveExactElements(scoring("d1", 1.208238)))
		})
	})

	It("equals the textbook formula", func() {
		ForAll(func(t *rapid.T, g Gomega) { expectTextbookScores(t, g, bm25.BM25F) })
	})

	It("does not punish a match in the title for a long text, as BM25 does", func() {
		docs := documentsOf("cat | dog", "cat | dog dog dog dog dog dog")
		fielded, flat := rankerOf(docs, "bm25f").Search("cat", 0), rankerOf(docs, "bm25").Search("cat", 0)
		Expect(fielded[0].Score).To(Equal(fielded[1].Score))
		Expect(flat[0].Score).To(BeNumerically(">", flat[1].Score))
	})

	It("is BM25 when only one field has text, with no NaN from the field that is empty everywhere", func() {
		Expect(rankerOf(pets(), "bm25f", "k1=1.2").Search("cat dog", 2)).To(HaveExactElements(scoring("d1", 1.470912), scoring("d2", 0.884768)))
	})

	It("refuses a b for a field that it does not search", func() {
		Expect(rankerConfig("bm25f", "b.summary=0.5")).Error().To(MatchError(ContainSubstring("b.summary has no effect")))
	})
})
