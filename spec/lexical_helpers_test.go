package spec_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

// itScoresLikeTheTextbook demands the textbook's documents and scores, in the one order.
func itScoresLikeTheTextbook(formula bm25.Formula) {
	GinkgoHelper()
	check := func(t *rapid.T, g Gomega, docs []rank.Document, query string) {
		params := sample.DrawParams(t, formula)
		got, want := sample.Index(docs, params).Search(query, 0), sample.TextbookRanker(docs)(params, query)
		g.Expect(got).To(HaveLen(len(want)))
		g.Expect(sample.Scores(got)).To(CloseTo(sample.Scores(want)))
		g.Expect(slices.IsSortedFunc(got, rank.Compare)).To(BeTrue())
	}

	It("equals the textbook formula", func() {
		ForAll(func(t *rapid.T, g Gomega) { check(t, g, sample.DrawDocuments(t), sample.DrawWords(t, "query", 5)) })
	})

	It("equals the textbook formula for texts of up to 3,000 tokens and queries of 300", func() {
		ForFew(func(t *rapid.T, g Gomega) {
			random, words := sample.DrawRandom(t), make([]string, 300)
			for i := range words {
				words[i] = fmt.Sprint("w", 1+random.IntN(1+i))
			}
			check(t, g, sample.ZipfDocuments(random, 5, 3000), strings.Join(words, " "))
		})
	})
}
