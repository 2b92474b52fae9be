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
	"github.com/rankspec/rankspec/spec/sample"
)

// BM25 is TF-IDF with a ceiling on what one term can add, and a correction for the document's length.
//
//	score(q, d) = Σ over the query's terms t   idf(t) · (k1 + 1) · tf / (tf + k1 · norm(d))
//	idf(t)      = ln(1 + (N − df + 0.5) / (df + 0.5))
//	norm(d)     = 1 − b + b · len(d) / avglen
//
// Here:
//   - tf counts t in d. df counts the documents that hold t, out of N.
//   - len(d) counts d's tokens, and avglen is its mean over all N documents.
//   - k1, 1.5 by default, sets how soon repeats stop counting. A document of mean length reaches half of
//     the ceiling at tf = k1.
//   - b, 0.75 by default, sets how much length counts: not at all at 0, and in full proportion at 1.
//
// The idf is the logarithm of the odds against a document holding t, so a rare term weighs most. Each 0.5
// keeps those odds finite and above 0, and the 1 keeps the weight positive when t is in most documents.
//
// The fraction rises from 0 towards 1. The first mention of a term is strong evidence and the twentieth
// adds little, so matching every term of a query tends to beat repeating one. The factor k1 + 1 changes
// no ranking: it makes one mention in a document of mean length score exactly the idf.
//
// A document may be long because it is wordy, so that its counts should be scaled down, or because it
// covers more, so that they should not. The norm is a blend of those two readings, and b is the mix.
var _ = Describe("BM25", Label("bm25"), func() {
	Describe(`Worked example: “cat dog” with k1 = 1.2, b = 0.75, on d1 = cat×4 dog, d2 = cat fish, d3 = dog×2 bird×4, d4 = fish×3 dog`, func() {
		It("weighs cat, in 2 of 4 documents, ln(1 + 2.5/2.5) = 0.693147, and dog, in 3, ln(1 + 1.5/3.5) = 0.356675", func() {
			Expect(bm25.IDF(4, 2)).To(About(0.693147))
			Expect(bm25.IDF(4, 3)).To(About(0.356675))
		})

		It("gives d1, of length 5 against a mean of 4.25, the norm 1 − 0.75 + 0.75·5/4.25 = 1.132353", func() {
			Expect(bm25.LengthNorm(5, 4.25, 0.75)).To(About(1.132353))
		})

		It("saturates its four cats to 4/(4 + 1.2·1.132353) = 0.746432, and its dog to 1/(1 + 1.2·1.132353) = 0.423940", func() {
			Expect(bm25.Saturation(4, 1.132353, 1.2)).To(About(0.746432))
			Expect(bm25.Saturation(1, 1.132353, 1.2)).To(About(0.423940))
		})

		It("scores it 2.2·(0.693147·0.746432 + 0.356675·0.423940) = 1.470912, ahead of d2's 0.884768, d3's 0.439527 and d4's 0.365470", func() {
			Expect(sample.Index(sample.Pets(), bm25.Params{K1: 1.2, B: 0.75}).Search("cat dog", 10)).To(HaveExactElements(
				Scoring("d1", 1.470912), Scoring("d2", 0.884768), Scoring("d3", 0.439527), Scoring("d4", 0.365470)))
		})
	})

	Describe("Laws", func() {
		itScoresLikeTheTextbook(bm25.BM25)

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
					docs, times, query := sample.DrawDocuments(t), rapid.IntRange(0, 4).Draw(t, "times"), sample.DrawWords(t, "query", 4)
					weighted := sample.Ranker(docs, "bm25", fmt.Sprint("weight.title=", times)).Search(query, 0)
					for i := range docs {
						docs[i].Title = strings.Repeat(docs[i].Title+" ", times)
					}
					g.Expect(weighted).To(Equal(sample.Ranker(docs, "bm25").Search(query, 0)))
				})
			})

			It("may be a fraction: half a cat in 1.5 tokens, against a mean of 1.25, is ln 2·0.5·2.5/(0.5 + 1.5·1.15)", func() {
				Expect(sample.Ranker(sample.Documents("cat | dog", "dog"), "bm25", "weight.title=0.5").Search("cat", 0)).
					To(HaveExactElements(Scoring("d1", 0.389409)))
			})

			It("is 0 for fields beyond title and text, until they are named", func() {
				docs := []rank.Document{{ID: "d1", Text: "dog", Fields: map[string]string{"summary": "cat"}}}
				Expect(sample.Ranker(docs, "bm25").Search("cat", 0)).To(BeEmpty())
				Expect(sample.Ranker(docs, "bm25", "weight.summary=1").Search("cat", 0)).To(HaveLen(1))
			})
		})
	})

	Describe("Edge cases", func() {
		It("has k1 = 1.5 and b = 0.75 by default: cat gives d2 0.693147·2.5/(1 + 1.5·0.602941) = 0.909923", func() {
			Expect(sample.Index(sample.Pets(), bm25.Defaults()).Search("cat", 0)[1]).To(Scoring("d2", 0.909923))
		})

		Describe("a query", func() {
			It("counts a repeated token again, unless query_terms=distinct", func() {
				Expect(sample.Ranker(sample.Pets(), "bm25", "k1=1.2").Search("cat cat", 0)[1]).To(Scoring("d2", 1.769536))
				Expect(sample.Ranker(sample.Pets(), "bm25", "k1=1.2", "query_terms=distinct").Search("cat cat", 0)[1]).To(Scoring("d2", 0.884768))
			})

			It("finds only documents that hold one of its tokens", func() {
				Expect(rank.IDs(sample.Ranker(sample.Pets(), "bm25").Search("bird unicorn", 10))).To(HaveExactElements("d3"))
				Expect(sample.Ranker(sample.Pets(), "bm25").Search("?", 10)).To(BeEmpty())
			})
		})

		Describe("ties", func() {
			It("go to the greater id, by bytes, also across the cutoff", func() {
				docs := sample.Documents(strings.Split(strings.Repeat("cat,", 11)+"cat", ",")...)
				Expect(rank.IDs(sample.Ranker(docs, "bm25").Search("cat", 3))).To(HaveExactElements("d9", "d8", "d7"))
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
					hits := sample.Ranker(sample.Documents(text("a", "b", "c", "d"), text("d", "c", "a", "b"), "e"), "bm25").Search("a b c d", 0)
					g.Expect(hits).To(Equal([]rank.Hit{{ID: "d2", Score: hits[0].Score}, {ID: "d1", Score: hits[0].Score}}))
				})
			})
		})

		Describe("empty documents", func() {
			It("count in N and in the mean length: beside one, a cat scores ln 2·2.5/(1 + 1.5·1.75)", func() {
				Expect(sample.Ranker(sample.Documents("cat", ""), "bm25").Search("cat", 0)).To(HaveExactElements(Scoring("d1", 0.478033)))
			})

			It("may be all there is, or there may be no documents", func() {
				Expect(bm25.LengthNorm(0, 0, 0.75)).To(Equal(1.0))
				Expect(sample.Ranker(sample.Documents("", ""), "bm25").Search("cat", 10)).To(BeEmpty())
				Expect(sample.Ranker(nil, "bm25").Search("cat", 10)).To(BeEmpty())
			})
		})

		It("caps no count: at k1 = 1,000, 70,000 cats beside an empty document score ln 2·1,001·70,000/(70,000 + 1,000·1.75)", func() {
			Expect(sample.Ranker(sample.Documents(strings.Repeat("cat ", 70_000), ""), "bm25", "k1=1000").Search("cat", 0)).
				To(HaveExactElements(Scoring("d1", 676.917393)))
		})

		It("caps no idf: a term in one of a billion documents weighs ln(1 + 999,999,999.5/1.5) = 20.317801", func() {
			Expect(bm25.IDF(1e9, 1)).To(About(20.317801))
		})
	})
})
