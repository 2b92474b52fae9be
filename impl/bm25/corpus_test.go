package bm25_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/analysis"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

var _ = Describe("A lexical index", func() {
	Describe("explains a score", func() {
		It("with every number of the formula", func() {
			explanation, err := sample.Index(sample.Pets(), bm25.Params{K1: 1.2, B: 0.75}).Explain("bird cat cat", "d1")
			Expect(err).NotTo(HaveOccurred())
			const norm, idf = 1 - 0.75 + 0.75*5/4.25, 0.6931471805599453
			const twice = 2 * idf * 4 * 2.2 / (4 + 1.2*norm)
			Expect(explanation).To(CloseTo(bm25.Explanation{
				Score: twice, Formula: bm25.BM25, K1: 1.2, B: 0.75, Documents: 4, Length: 5, MeanLength: 4.25, Norm: norm,
				Terms: []bm25.Term{{
					Term: "cat", Times: 2, DF: 2, IDF: idf, TF: 4, Contribution: twice,
					Fields: []bm25.FieldPart{{Field: "text", Count: 4, Weight: 1, Norm: 1, B: 0.75, Length: 5, MeanLength: 4.25}},
				}},
			}))
		})

		It("in parts that sum to it, and to the last bit as Search gives it", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				index, query := sample.Index(sample.DrawDocuments(t), sample.DrawAnyParams(t)), sample.DrawWords(t, "query", 5)
				for _, hit := range index.Search(query, 3) {
					explanation, err := index.Explain(query, hit.ID)
					g.Expect(err).NotTo(HaveOccurred())
					sum := 0.0
					for _, term := range explanation.Terms {
						tf := 0.0
						for _, field := range term.Fields {
							g.Expect(field.Weight).To(BeNumerically(">", 0))
							tf += field.Weight * float64(field.Count) / field.Norm
						}
						g.Expect(term.TF).To(CloseTo(tf))
						sum += term.Contribution
					}
					g.Expect(explanation.Score).To(And(Equal(hit.Score), CloseTo(sum)))
				}
			})
		})

		It("of 0 for a document that does not match, and refuses an unknown one", func() {
			index := sample.Index(sample.Pets(), bm25.Defaults())
			Expect(index.Explain("bird", "d1")).To(And(HaveField("Score", 0.0), HaveField("Terms", BeEmpty())))
			Expect(index.Explain("bird", "d5")).Error().To(MatchError(`no document has the id "d5"`))
		})

		It("and names the query's terms that no searched field has", func() {
			index := sample.Index(sample.Documents("newt | cat"), bm25.Params{Weights: map[string]float64{"title": 0}})
			Expect(index.Missing("Unicorn cat newt unicorn")).To(HaveExactElements("unicorn", "newt"))
		})
	})

	It("lends its weighted counts to other formulas", func() {
		counts := sample.Index(sample.Documents("dog", "cat | cat dog"), bm25.Params{Weights: map[string]float64{"title": 2.5}}).Statistics()
		docs, tf := counts.Frequencies("cat")
		number, _ := counts.Number("d2")
		Expect(counts.IDs()).To(HaveExactElements("d1", "d2"))
		Expect(docs).To(Equal([]uint32{1}))
		Expect([]float64{tf[0], counts.Length(number)}).To(Equal([]float64{3.5, 4.5}))
	})

	Describe("takes further documents", func() {
		It("with results equal to a fresh index's, whatever was asked in between", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs, params, query := sample.DrawDocuments(t), sample.DrawAnyParams(t), sample.DrawWords(t, "query", 4)
				index, shuffled := sample.Index(nil, params), rapid.Permutation(docs).Draw(t, "order")
				for added := 0; added < len(docs); {
					more := rapid.IntRange(1, len(docs)-added).Draw(t, "batch")
					index.Search(query, 2)
					g.Expect(index.Add(shuffled[added : added+more]...)).To(Succeed())
					added += more
				}
				g.Expect(index.Search(query, 0)).To(Equal(sample.Index(docs, params).Search(query, 0)))
			})
		})

		It("also in batches so large that the cores share them, and reports its progress", func() {
			var texts []string
			for i := range 700 {
				texts = append(texts, fmt.Sprint("w", i%7, " | ", strings.Repeat("elephant ", 1+i%300), "w", i%150))
			}
			docs, params := sample.Documents(texts...), bm25.Params{Formula: bm25.BM25, K1: 1.5, B: 0.75, Weights: map[string]float64{"title": 1, "text": 1}}
			index := sample.Index(docs[:1], params)
			var done atomic.Int64
			Expect(index.AddWithProgress(docs[1:699], func(n int) { done.Add(int64(n)) })).To(Succeed())
			Expect(index.Add(docs[699])).To(Succeed())
			Expect(done.Load()).To(BeEquivalentTo(698))
			Expect(index.Search("elephant w3 w99", 0)).To(CloseTo(sample.TextbookRanker(docs)(params, "elephant w3 w99")))
			Expect(index.Statistics().Terms()).To(HaveLen(151))
		})

		It("also in batches so large that it numbers them by length", func() {
			docs := sample.ZipfDocuments(rand.New(rand.NewPCG(1, 1)), 9000, 30)
			params := bm25.Params{Formula: bm25.BM25F, K1: 1.5, B: 0.75, Weights: map[string]float64{"title": 2, "text": 1, "summary": 1}}
			index := sample.Index(docs[:4500], params)
			Expect(index.Add(append(slices.Clone(docs[4500:]), docs[7])...)).To(MatchError(ContainSubstring(`document 9001 has the id "d7"`)))
			Expect(index.Add(docs[4500:]...)).To(Succeed())
			hits := index.Search("w1 w40 w499", 0)
			Expect(sample.Scores(hits)).To(CloseTo(sample.Scores(sample.TextbookRanker(docs)(params, "w1 w40 w499"))))
			Expect(index.Explain("w1 w40 w499", hits[0].ID)).To(HaveField("Score", hits[0].Score))
		})

		It("or none of them, when an id is taken or empty", func() {
			index, newt := sample.Index(sample.Pets(), bm25.Defaults()), rank.Document{ID: "d5", Text: "newt"}
			Expect(index.Add(newt, rank.Document{ID: "d2"})).To(MatchError(ContainSubstring(`document 6 has the id "d2"`)))
			Expect(index.Add(newt, newt)).NotTo(Succeed())
			Expect(index.Add(rank.Document{})).NotTo(Succeed())
			Expect(index.Search("newt cat", 0)).To(Equal(sample.Index(sample.Pets(), bm25.Defaults()).Search("newt cat", 0)))
			Expect(index.Add(newt)).To(Succeed())
			Expect(bm25.New([]rank.Document{newt, newt}, bm25.Defaults())).Error().To(HaveOccurred())
		})
	})

	Describe("changes its formula, k1, b and field weights without reading the text again", func() {
		It("with results equal to a fresh index's, and leaves the first index as it was", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs, query := sample.DrawDocuments(t), sample.DrawWords(t, "query", 4)
				first, params := sample.Index(docs, sample.DrawAnyParams(t)), sample.DrawAnyParams(t)
				before := first.Search(query, 0)
				second, err := first.With(params)
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(second.Search(query, 0)).To(Equal(sample.Index(docs, params).Search(query, 0)))
				g.Expect(first.Search(query, 0)).To(Equal(before))
			})
		})

		It("so that a document added to one index is in both", func() {
			first := sample.Index(sample.Pets()[:3], bm25.Defaults())
			second, err := first.With(bm25.Params{K1: 1.2, B: 0.75})
			Expect(err).NotTo(HaveOccurred())
			Expect(second.Search("dog", 0)).To(HaveLen(2))
			Expect(first.Add(sample.Pets()[3])).To(Succeed())
			Expect(second.Search("dog", 0)).To(ContainElement(Scoring("d4", 0.365470)))
		})

		DescribeTable("but cannot take on",
			func(params bm25.Params) {
				Expect(sample.Index(sample.Pets(), bm25.Defaults()).With(params)).Error().To(MatchError(bm25.ErrNeedsIndexing))
			},
			Entry("a stemmer", bm25.Params{Analyzer: analysis.Analyzer{Stemmer: "english"}}),
			Entry("a stop list", bm25.Params{Analyzer: analysis.Analyzer{Stop: []string{"cat"}}}),
			Entry("a further field", bm25.Params{Weights: map[string]float64{"summary": 1}}),
		)
	})
})
