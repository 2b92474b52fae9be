package spec_test

import (
	"fmt"
	"math"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

var _ = Describe("BM25", Label("bm25"), func() {
	Describe(`for "cat dog" with k1 = 1.2, b = 0.75, on d1 = cat×4 dog, d2 = cat fish, d3 = dog×2 bird×4, d4 = fish×3 dog`, func() {
		It("weighs cat, in 2 of 4 documents, ln(1 + 2.5/2.5), and dog, in 3, ln(1 + 1.5/3.5)", func() {
			Expect(bm25.IDF(4, 2)).To(About(0.693147))
			Expect(bm25.IDF(4, 3)).To(About(0.356675))
		})

		It("gives d1, of length 5 against a mean of 4.25, the norm 1 − 0.75 + 0.75·5/4.25", func() {
			Expect(bm25.LengthNorm(5, 4.25, 0.75)).To(About(1.132353))
		})

		It("saturates its four cats to 4/(4 + 1.2·1.132353), and its dog to 1/(1 + 1.2·1.132353)", func() {
			Expect(bm25.Saturation(4, 1.132353, 1.2)).To(About(0.746432))
			Expect(bm25.Saturation(1, 1.132353, 1.2)).To(About(0.423940))
		})

		It("scores it 2.2·(0.693147·0.746432 + 0.356675·0.423940), ahead of the others", func() {
			Expect(indexOf(pets(), bm25.Params{K1: 1.2, B: 0.75}).Search("cat dog", 10)).To(HaveExactElements(
				scoring("d1", 1.470912), scoring("d2", 0.884768), scoring("d3", 0.439527), scoring("d4", 0.365470)))
		})
	})

	It("has k1 = 1.5 and b = 0.75 by default: cat gives d2 0.693147·2.5/(1 + 1.5·0.602941)", func() {
		Expect(indexOf(pets(), bm25.Defaults()).Search("cat", 0)[1]).To(scoring("d2", 0.909923))
	})

	It("equals the textbook formula", func() {
		ForAll(func(t *rapid.T, g Gomega) { expectTextbookScores(t, g, bm25.BM25) })
	})

	Describe("inverse document frequency", func() {
		It("is ln 2 for a term in half of the documents", func() {
			Expect(bm25.IDF(1000, 500)).To(CloseTo(math.Ln2))
		})

		It("stays positive for a term in every document, where the 1976 form, ln(0.5/4.5), goes negative", func() {
			Expect(bm25.IDF(4, 4)).To(About(0.105361))
		})

		It("is never negative, and falls as a term becomes more common", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				n := rapid.IntRange(1, 1<<30).Draw(t, "n")
				df := n - rapid.IntRange(0, n-1).Draw(t, "documents without the term")
				g.Expect(bm25.IDF(n, df)).To(And(BeNumerically(">", 0), BeNumerically("<", bm25.IDF(n, df-1))))
			})
		})
	})

	Describe("one term's contribution, with the other statistics held fixed", func() {
		// curve draws those statistics, and returns the share of the ceiling idf·(k1 + 1) that is reached.
		curve := func(t *rapid.T) (share func(tf, length float64) float64, tf, length float64) {
			k1, b := rapid.Float64Range(0, 10).Draw(t, "k1"), rapid.Float64Range(0, 1).Draw(t, "b")
			mean := rapid.Float64Range(1, 1000).Draw(t, "mean")
			return func(tf, length float64) float64 { return bm25.Saturation(tf, bm25.LengthNorm(length, mean, b), k1) },
				float64(rapid.IntRange(1, 1000).Draw(t, "tf")), float64(rapid.IntRange(1, 5000).Draw(t, "length"))
		}
		const rounding = 1e-15

		It("never falls with its frequency", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				share, tf, length := curve(t)
				g.Expect(share(tf, length)).To(BeNumerically(">=", share(tf-1, length)-rounding))
			})
		})

		It("saturates: each occurrence adds no more than the last, towards a ceiling of idf·(k1 + 1)", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				share, tf, length := curve(t)
				g.Expect(share(tf+1, length) - share(tf, length)).To(BeNumerically("<=", share(tf, length)-share(tf-1, length)+rounding))
				g.Expect(share(1e15, length)).To(And(BeNumerically("<=", 1), About(1)))
			})
		})

		It("never rises with the document's length", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				share, tf, length := curve(t)
				g.Expect(share(tf, length+1)).To(BeNumerically("<=", share(tf, length)))
			})
		})

		It("ignores frequency when k1 = 0, and length when b = 0", func() {
			Expect([]float64{bm25.Saturation(0, 2, 0), bm25.Saturation(1, 2, 0), bm25.Saturation(9, 2, 0)}).To(Equal([]float64{0, 1, 1}))
			Expect(bm25.LengthNorm(900, 3, 0)).To(Equal(1.0))
		})
	})

	Describe("a field's weight", func() {
		It("equals repeating the field, when it is a whole number", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				docs, times, query := drawDocuments(t), rapid.IntRange(0, 4).Draw(t, "times"), drawWords(t, "query", 4)
				weighted := rankerOf(docs, "bm25", fmt.Sprint("weight.title=", times)).Search(query, 0)
				for i := range docs {
					docs[i].Title = strings.Repeat(docs[i].Title+" ", times)
				}
				g.Expect(weighted).To(Equal(rankerOf(docs, "bm25").Search(query, 0)))
			})
		})

		It("may be a fraction: half a cat in 1.5 tokens, against a mean of 1.25, is ln 2·0.5·2.5/(0.5 + 1.5·1.15)", func() {
			Expect(rankerOf(documentsOf("cat | dog", "dog"), "bm25", "weight.title=0.5").Search("cat", 0)).
				To(HaveExactElements(scoring("d1", 0.389409)))
		})

		It("is 0 for fields beyond title and text, until they are named", func() {
			docs := []rank.Document{{ID: "d1", Text: "dog", Fields: map[string]string{"summary": "cat"}}}
			Expect(rankerOf(docs, "bm25").Search("cat", 0)).To(BeEmpty())
			Expect(rankerOf(docs, "bm25", "weight.summary=1").Search("cat", 0)).To(HaveLen(1))
		})
	})

	Describe("a query", func() {
		It("counts a repeated token again, unless query_terms=distinct", func() {
			Expect(rankerOf(pets(), "bm25", "k1=1.2").Search("cat cat", 0)[1]).To(scoring("d2", 1.769536))
			Expect(rankerOf(pets(), "bm25", "k1=1.2", "query_terms=distinct").Search("cat cat", 0)[1]).To(scoring("d2", 0.884768))
		})

		It("finds only documents that hold one of its tokens", func() {
			Expect(rank.IDs(rankerOf(pets(), "bm25").Search("bird unicorn", 10))).To(HaveExactElements("d3"))
			Expect(rankerOf(pets(), "bm25").Search("?", 10)).To(BeEmpty())
		})
	})

	Describe("ties", func() {
		It("go to the greater id, by bytes, also across the cutoff", func() {
			docs := documentsOf(strings.Split(strings.Repeat("cat,", 11)+"cat", ",")...)
			Expect(rank.IDs(rankerOf(docs, "bm25").Search("cat", 3))).To(HaveExactElements("d9", "d8", "d7"))
		})

		It("are exact when the same contributions come from different terms, in whatever order they are added", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				counts := rapid.SliceOfN(rapid.IntRange(1, 9), 4, 4).Draw(t, "counts")
				text := func(words ...string) (text string) {
					for i, word := range words {
						text += strings.Repeat(word+" ", counts[i])
					}
					return text
				}
				hits := rankerOf(documentsOf(text("a", "b", "c", "d"), text("d", "c", "a", "b"), "e"), "bm25").Search("a b c d", 0)
				g.Expect(hits).To(Equal([]rank.Hit{{ID: "d2", Score: hits[0].Score}, {ID: "d1", Score: hits[0].Score}}))
			})
		})
	})

	Describe("empty documents", func() {
		It("count in N and in the mean length: beside one, a cat scores ln 2·2.5/(1 + 1.5·1.75)", func() {
			Expect(rankerOf(documentsOf("cat", ""), "bm25").Search("cat", 0)).To(HaveExactElements(scoring("d1", 0.478033)))
		})

		It("may be all there is, or there may be no documents", func() {
			Expect(bm25.LengthNorm(0, 0, 0.75)).To(Equal(1.0))
			Expect(rankerOf(documentsOf("", ""), "bm25").Search("cat", 10)).To(BeEmpty())
			Expect(rankerOf(nil, "bm25").Search("cat", 10)).To(BeEmpty())
		})
	})

	DescribeTable("refuses parameters",
		func(params bm25.Params, message string) {
			Expect(bm25.New(pets(), params)).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("with a negative k1", bm25.Params{K1: -1}, "k1=-1"),
		Entry("with a k1 that is not a number", bm25.Params{K1: math.NaN()}, "k1=NaN"),
		Entry("with b above 1", bm25.Params{B: 1.01}, "b=1.01"),
		Entry("with a negative weight", bm25.Params{Weights: map[string]float64{"text": -1}}, "weight.text=-1"),
		Entry("with no field to search", bm25.Params{Weights: map[string]float64{"title": 0, "text": 0}}, "every field has weight 0"),
		Entry("with BM25F's b for one field", bm25.Params{FieldB: map[string]float64{"title": 0}}, "b.title has no effect"),
		Entry("with one field's b above 1", bm25.Params{Formula: bm25.BM25F, FieldB: map[string]float64{"title": 2}}, "b.title=2"),
		Entry("with an unknown formula", bm25.Params{Formula: "bm11"}, `unknown formula "bm11"`),
	)

	It("stays finite and positive at the ends of its parameters' ranges", func() {
		params := bm25.Params{K1: bm25.MaxK1, B: 1, Weights: map[string]float64{"title": bm25.MinWeight, "text": bm25.MaxWeight}}
		Expect(indexOf(documentsOf("cat | dog", "| cat cat"), params).Search("cat", 0)).
			To(And(HaveLen(2), HaveEach(HaveField("Score", And(BeNumerically(">", 0), BeNumerically("<", 1e6))))))
	})
})
