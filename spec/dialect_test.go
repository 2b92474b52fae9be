package spec_test

import (
	"fmt"
	"math"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/impl/bm25"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// Engines compute a dozen formulas under the name BM25. Each is
//
//	score = factor · coordination · Σ over query terms  repeats · idf · tf part
//
// Here:
//   - idf: some function of x = (N − df + 0.5)/(df + 0.5). The forms differ most for common terms, where ln x is negative.
//   - tf part: how repeats of a term saturate, and how a document's length is measured and stored.
//   - repeats, coordination: what a repeated query term earns, and what matching more terms does.
//   - factor: a constant, which changes no order.
//
// Two engines can both be right and still rank differently, so a ranker is held to the dialect that it declares.
var _ = Describe("The dialects of BM25", Label("dialect"), func() {
	Describe("Worked example: on d1 = cat×4 dog, d2 = cat fish, d3 = dog×2 bird×4, d4 = fish×3 dog", func() {
		DescribeTable("score", func(words, query, id string, want float64) {
			Expect(sample.Explained(sample.Pets(), words, query, id).Score).To(About(want))
		},
			Entry(`d1 1.470912 for "cat dog" as the reference does, at k1 = 1.2`, "bm25 k1=1.2", "cat dog", "d1", 1.470912),
			Entry("it 1.470912/2.2 in Lucene, which leaves out k1 + 1", "lucene", "cat dog", "d1", 0.668596),
			Entry(`it ln(1.5/3.5)·2.2·0.423940, below 0, for "dog" with the IDF of 1976`, "bm25 k1=1.2 idf=rsj", "dog", "d1", -0.790248),
			Entry(`d2 ln 2·2.2·0.580205/2 for "cat cat" where a term counts once, at half the scale`, "bm25 k1=1.2 query_terms=distinct factor=0.5", "cat cat", "d2", 0.442384),
			Entry("d2 ln 1.5·2/(1 + 0.75) in Xapian, where 2/4.25 of the mean length counts as half", "xapian", "cat", "d2", 0.463389),
			Entry("d2 ln 2.5·(2.5·0.525097 + 1) + ln(5/3) in BM25+, which pays δ for the dog that it lacks", "bm25-plus", "cat dog", "d2", 2.629969),
			Entry("d2 ln 2·2.5·2.158537/3.658537 + 0.356675·2.5·0.5/2 in BM25L", "bm25 tf=bm25l", "cat dog", "d2", 1.245314),
			Entry("d1 2·(ln 2·(2.2·4/5.2 + 0.5) + 0.356675·1.5) in MiniSearch, for two terms matched", "minisearch", "cat dog", "d1", 4.109209),
			Entry("d1 ln 2·1.2·√4/(√4 + 1.2·4) in Bleve, whose mean length is ⌈4 words/4 documents⌉", "bleve", "cat", "d1", 0.244640),
			Entry("d2, with one cat, higher there", "bleve", "cat", "d2", 0.268315),
			Entry("d1 ln 2·(1 + ln 4) in TF-IDF", "tfidf", "cat", "d1", 1.654053),
			Entry("d1 4·(1 + ln(4/3)) with raw frequencies and Lucene's classic IDF", "tfidf tf=raw idf=lucene-classic", "cat", "d1", 5.150728),
			Entry("d1 4·1.510826/√((4·1.510826)² + 1.223144²) as a cosine, with scikit-learn's IDF", "tfidf tf=raw idf=sklearn norm=cosine", "cat", "d1", 0.980126),
		)

		DescribeTable("weigh dog, in 3 of 4 documents, where x = 1.5/3.5,", func(form string, want float64) {
			Expect(sample.Explained(sample.Pets(), "bm25 idf="+form, "dog", "d1").Terms[0].IDF).To(CloseTo(want))
		},
			Entry("ln(1 + x)", "rsj-plus-one", math.Log(5/3.5)),
			Entry("ln x", "rsj", math.Log(1.5/3.5)),
			Entry("0", "rsj-floor-zero", 0.0),
			Entry("a millionth", "rsj-floor-tiny", 1e-6),
			Entry("ln(4/3)", "atire", math.Log(4.0/3)),
			Entry("ln(5/3)", "bm25-plus", math.Log(5.0/3)),
			Entry("ln(x/2 + 1)", "xapian", math.Log(1.5/7+1)),
		)
	})

	Describe("Laws", func() {
		It("equal their textbook formulas", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs := sample.DrawDocuments(t)
				corpus, book := sample.Corpus(docs), textbook.NewDialects(docs)
				for range 5 {
					d, query := sample.DrawDialect(t), sample.DrawWords(t, "query", 5)
					g.Expect(sample.ScoresByID(d.Search(corpus, query))).To(CloseTo(sample.ScoresByID(book.Search(d, query))))
				}
			})
		})

		It("include the reference, with its field weights", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs, params, query := sample.DrawDocuments(t), sample.DrawParams(t, bm25.BM25), sample.DrawWords(t, "query", 4)
				corpus, err := dialect.NewCorpus(docs, params)
				g.Expect(err).NotTo(HaveOccurred())
				d := dialect.Reference()
				if d.K1, d.B = params.K1, params.B; params.Distinct {
					d.QueryTerms = dialect.DistinctTerms
				}
				g.Expect(sample.ScoresByID(d.Search(corpus, query))).To(CloseTo(sample.ScoresByID(sample.Index(docs, params).Search(query, 0))))
			})
		})
	})

	Describe("Edge cases", func() {
		DescribeTable("Lucene's one byte holds a length", func(length int, stored float64) {
			Expect(sample.Explained(sample.Documents(strings.Repeat("cat ", length)), "lucene", "cat", "d1").Length).To(Equal(stored))
		}, func(length int, stored float64) string { return fmt.Sprint("of ", length, " as ", stored) },
			Entry(nil, 23, 23.0), Entry(nil, 40, 40.0), Entry(nil, 41, 40.0), Entry(nil, 55, 54.0), Entry(nil, 59, 56.0), Entry(nil, 1000, 984.0))

		It("give rank_bm25 a floor that is itself negative where most words are common: 0.25·ln(0.5/2.5)", func() {
			Expect(sample.Explained(sample.Documents("cat", "cat"), "rank-bm25", "cat", "d1").Terms[0].IDF).To(About(-0.402359))
			Expect(sample.Explained(sample.Documents("cat", "", "cat"), "bm25 idf=rsj-floor-epsilon empty_docs=skip", "cat", "d1").Terms[0].IDF).To(About(-0.402359))
		})

		It("cannot tell a wrong mean length from another k1, b and factor", func() {
			// Doubling the mean halves k1·b and keeps k1·(1 − b): k1 = 0.3 + 0.45, b = 0.45/0.75, factor 2.2/1.75.
			corpus, twin := sample.Corpus(sample.Pets()), sample.Dialect("bm25 k1=0.75 b=0.6")
			twin.Factor = 2.2 / 1.75
			doubled := corpus.WithMeanLength(2 * corpus.TotalLength() / 4)
			Expect(sample.Dialect("bm25 k1=1.2").Search(doubled, "cat dog")).To(CloseTo(twin.Search(corpus, "cat dog")))
		})

		It("cannot tell BM25L from BM25+ with k1 + δ for k1, but for a factor", func() {
			// 2.5·(c + 0.5)/(2 + c) = 0.625·(3·c/(2 + c) + 1).
			corpus := sample.Corpus(sample.Pets())
			Expect(sample.ScoresByID(sample.Dialect("bm25 tf=bm25l").Search(corpus, "cat dog"))).To(
				CloseTo(sample.ScoresByID(sample.Dialect("bm25 tf=bm25-plus k1=2 factor=0.625").Search(corpus, "cat dog"))))
		})
	})
})
