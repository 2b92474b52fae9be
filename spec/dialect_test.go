package spec_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// dialectOf reads a dialect's name and settings, as in "bm25 k1=1.2".
func dialectOf(words string) dialect.Dialect {
	GinkgoHelper()
	fields := strings.Fields(words)
	given, err := settings.Parse(fields[1:])
	Expect(err).NotTo(HaveOccurred())
	declared, err := dialect.Declare(fields[0], given)
	Expect(errors.Join(err, given.Err())).To(Succeed())
	return declared
}

func countedCorpus(docs []rank.Document) *dialect.Corpus {
	corpus, err := dialect.NewCorpus(docs, bm25.Defaults())
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return corpus
}

func explainedOn(docs []rank.Document, words, query, id string) dialect.Explanation {
	explanation, ok := dialectOf(words).Explain(countedCorpus(docs), query, id)
	ExpectWithOffset(1, ok).To(BeTrue())
	return explanation
}

func drawAnyDialect(t *rapid.T) dialect.Dialect {
	d := dialect.Dialect{
		K1: rapid.SampledFrom([]float64{1.2, 0.5, 0, 30}).Draw(t, "k1"), B: rapid.SampledFrom([]float64{0.75, 0, 1}).Draw(t, "b"),
		Delta: rapid.SampledFrom([]float64{0.5, 0, 2}).Draw(t, "delta"), Epsilon: 0.25,
		Factor:      rapid.SampledFrom([]float64{1, -1, 0.3, 4}).Draw(t, "factor"),
		LengthFloor: rapid.SampledFrom([]float64{0, 0.5}).Draw(t, "length_floor"),
	}
	for _, trait := range dialect.Traits() {
		d = trait.With(d, rapid.SampledFrom(slices.Concat(trait.Values, dialect.Variants()[trait.Key])).Draw(t, trait.Key))
	}
	if !d.TF.Saturates() && rapid.Bool().Draw(t, "cosine") {
		d.Norm, d.QueryNorm = dialect.Cosine, dialect.NoQueryNorm
	}
	return d
}

func scoresByID(hits []rank.Hit) map[string]float64 {
	scores := map[string]float64{}
	for _, hit := range hits {
		scores[hit.ID] = hit.Score
	}
	return scores
}

var _ = Describe("The dialects of BM25", Label("dialect"), func() {
	Describe("on d1 = cat×4 dog, d2 = cat fish, d3 = dog×2 bird×4, d4 = fish×3 dog", func() {
		DescribeTable("score", func(words, query, id string, want float64) {
			Expect(explainedOn(sample.Pets(), words, query, id).Score).To(About(want))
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
			Expect(explainedOn(sample.Pets(), "bm25 idf="+form, "dog", "d1").Terms[0].IDF).To(CloseTo(want))
		},
			Entry("ln(1 + x)", "rsj-plus-one", math.Log(5/3.5)),
			Entry("ln x", "rsj", math.Log(1.5/3.5)),
			Entry("0", "rsj-floor-zero", 0.0),
			Entry("a millionth", "rsj-floor-tiny", 1e-6),
			Entry("ln(4/3)", "atire", math.Log(4.0/3)),
			Entry("ln(5/3)", "bm25-plus", math.Log(5.0/3)),
			Entry("ln(x/2 + 1)", "xapian", math.Log(1.5/7+1)),
		)

		It("show their arithmetic term by term", func() {
			Expect(explainedOn(sample.Pets(), "bm25 k1=1.2", "cat dog newt", "d1").Lines()).To(Equal([]string{
				"4 documents; length 5, mean length 4.25, length norm 1.13235",
				"cat (tf 4, df 2): idf 0.693147 × tf part 1.64215 = 1.13825",
				"dog (tf 1, df 3): idf 0.356675 × tf part 0.932668 = 0.332659",
				"sum 1.47091",
			}))
			Expect(explainedOn(sample.Pets(), "tfidf factor=-1", "cat cat bird", "d2").Lines()).To(Equal([]string{
				"4 documents", "cat (tf 1, df 2): idf 0.693147 × tf part 1 × repeats 2 = 1.38629", "sum 1.38629 × factor -1 = -1.38629",
			}))
			Expect(explainedOn(sample.Documents("cat"), "tfidf", "cat", "d1").Lines()).To(HaveExactElements("1 document", HavePrefix("cat")))
			Expect(explainedOn(sample.Pets(), "bm25", "cat", "d3").Lines()).To(Equal([]string{"the document holds no term of the query"}))
		})
	})

	It("equal their textbook formulas", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			docs := sample.DrawDocuments(t)
			corpus, book := countedCorpus(docs), textbook.NewDialects(docs)
			for range 5 {
				d, query := drawAnyDialect(t), sample.DrawWords(t, "query", 5)
				g.Expect(scoresByID(d.Search(corpus, query))).To(CloseTo(scoresByID(book.Search(d, query))))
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
			g.Expect(scoresByID(d.Search(corpus, query))).To(CloseTo(scoresByID(sample.Index(docs, params).Search(query, 0))))
		})
	})

	It("find the best document that a list omits, without scoring every match", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			docs := sample.DrawDocuments(t)
			corpus, book := countedCorpus(docs), textbook.NewDialects(docs)
			for range 5 {
				d, query := drawAnyDialect(t), sample.DrawWords(t, "query", 5)
				all := book.Search(d, query)
				if d.Factor < 0 {
					slices.Reverse(all)
				}
				if len(all) < 2 {
					continue
				}
				last := rapid.IntRange(1, len(all)-1).Draw(t, "last")
				left := rapid.IntRange(0, last-1).Draw(t, "left out")
				listed := slices.Delete(slices.Clone(all[:last+1]), left, left+1)
				omitted := d.List(corpus, rank.Query{Text: query}, listed, len(listed)).Omitted
				if math.Abs(all[left].Score-all[last].Score) > 1e-9 {
					g.Expect(omitted).To(HaveField("Value", CloseTo(all[left].Score)))
				}
				g.Expect(d.List(corpus, rank.Query{Text: query}, all[:last], last+1).Omitted).To(HaveField("Value", CloseTo(all[last].Score)))
				g.Expect(d.List(corpus, rank.Query{Text: query}, all, len(all)+1).Omitted).To(BeNil())
			}
		})
	})

	It("allow a term 8 + n float32 roundings of (|idf| + 0.25)·K, and half a unit where terms are rounded", func() {
		slack := func(words, query string) float64 {
			want := dialectOf(words).List(countedCorpus(sample.Pets()), rank.Query{Text: query}, rank.InOrder("d1"), 1).Want[0]
			return (want.High - want.Low) / 2
		}
		Expect(slack("bm25 factor=-2", "cat cat") / 0x1p-24).To(BeNumerically("~", 2*10*2*(math.Ln2+0.25)*2.5, 1e-6))
		Expect(slack("minisearch term_decimals=2 factor=3", "cat dog dog newt")).To(BeNumerically("~", 2*3*0.005, 1e-4))
		Expect(slack("bm25 idf=rsj-floor-zero", "cat dog")).To(BeZero())
		Expect(slack("bm25 query_norm=idf", "cat fish") / slack("bm25", "cat fish")).To(About(1 / math.Sqrt2))
	})

	It("score a few documents of a large corpus as they score them all", func() {
		texts := slices.Repeat([]string{"cat dog", "cat cat", "cat"}, 100)
		docs := sample.Documents(append(texts, "newt cat cat", "newt cat", "newt")...)
		corpus, d := countedCorpus(docs), dialect.Reference()
		want := scoresByID(textbook.NewDialects(docs).Search(d, "newt cat"))
		list := d.List(corpus, rank.Query{Text: "newt cat"}, rank.InOrder("d301", "d301", "d303"), 1)
		Expect([]float64{list.Want[0].Value, list.Want[1].Value, list.Want[2].Value}).To(CloseTo([]float64{want["d301"], want["d301"], want["d303"]}))
		Expect(list.Omitted).To(And(HaveField("ID", "d302"), HaveField("Value", CloseTo(want["d302"]))))
	})

	DescribeTable("Lucene's one byte holds a length", func(length int, stored float64) {
		Expect(explainedOn(sample.Documents(strings.Repeat("cat ", length)), "lucene", "cat", "d1").Length).To(Equal(stored))
	}, func(length int, stored float64) string { return fmt.Sprint("of ", length, " as ", stored) },
		Entry(nil, 23, 23.0), Entry(nil, 40, 40.0), Entry(nil, 41, 40.0), Entry(nil, 55, 54.0), Entry(nil, 59, 56.0), Entry(nil, 1000, 984.0))

	It("give rank_bm25 a floor that is itself negative where most words are common: 0.25·ln(0.5/2.5)", func() {
		Expect(explainedOn(sample.Documents("cat", "cat"), "rank-bm25", "cat", "d1").Terms[0].IDF).To(About(-0.402359))
		Expect(explainedOn(sample.Documents("cat", "", "cat"), "bm25 idf=rsj-floor-epsilon empty_docs=skip", "cat", "d1").Terms[0].IDF).To(About(-0.402359))
	})

	It("know which queries match, and where an IDF is negative", func() {
		corpus, original := countedCorpus(sample.Pets()), dialectOf("bm25 idf=rsj")
		Expect([]bool{corpus.Matches("newt dog"), original.HasNegativeIDF(corpus, "cat dog"), corpus.Count("cat", nil).OneToken()}).To(HaveEach(true))
		Expect([]bool{corpus.Matches("newt"), original.HasNegativeIDF(corpus, "cat bird"), corpus.Count("cat cat", nil).OneToken()}).To(HaveEach(false))
	})

	It("cannot tell a wrong mean length from another k1, b and factor", func() {
		// Doubling the mean halves k1·b and keeps k1·(1 − b): k1 = 0.3 + 0.45, b = 0.45/0.75, factor 2.2/1.75.
		corpus, twin := countedCorpus(sample.Pets()), dialectOf("bm25 k1=0.75 b=0.6")
		twin.Factor = 2.2 / 1.75
		doubled := corpus.WithMeanLength(2 * corpus.TotalLength() / 4)
		Expect(dialectOf("bm25 k1=1.2").Search(doubled, "cat dog")).To(CloseTo(twin.Search(corpus, "cat dog")))
	})

	It("cannot tell BM25L from BM25+ with k1 + δ for k1, but for a factor", func() {
		// 2.5·(c + 0.5)/(2 + c) = 0.625·(3·c/(2 + c) + 1).
		corpus := countedCorpus(sample.Pets())
		Expect(scoresByID(dialectOf("bm25 tf=bm25l").Search(corpus, "cat dog"))).To(
			CloseTo(scoresByID(dialectOf("bm25 tf=bm25-plus k1=2 factor=0.625").Search(corpus, "cat dog"))))
	})

	It("show in brief k1, b, the IDF and whatever is unusual", func() {
		Expect(dialectOf("rank-bm25 b=1").Brief()).To(HaveExactElements("k1=1.5", "b=1", "idf=rsj-floor-epsilon", "epsilon=0.25"))
		Expect(dialectOf("tfidf").Brief()).To(HaveExactElements("idf=rsj-plus-one"))
		Expect(dialectOf("bm25 tf=log").Contract()).To(Equal("tfidf"))
		Expect(json.Marshal(dialect.Params{"k=60", "weights=2,0.5", "idf=rsj", "stop="})).To(MatchJSON(`{"k": 60, "weights": [2, 0.5], "idf": "rsj", "stop": ""}`))
	})

	It("are declared again by their own settings, each of which has a meaning", func() {
		for _, preset := range dialect.Presets() {
			Expect(dialectOf("bm25 " + strings.Join(preset.Dialect.Settings(), " "))).To(Equal(preset.Dialect))
		}
		for _, trait := range dialect.Traits() {
			for _, value := range trait.Values {
				Expect(dialect.Meaning(trait.Key+"="+value)).NotTo(BeEmpty(), value)
			}
		}
		Expect(dialect.Meaning("idf=rsj")).To(HaveSuffix("x = (N − df + 0.5)/(df + 0.5)"))
		Expect(dialect.Meaning("factor=-1")).To(ContainSubstring("backwards"))
		Expect(dialect.Meaning("factor=2")).To(ContainSubstring("changes no order"))
		Expect([]string{dialect.Meaning("length_floor=0.5"), dialect.Meaning("term_decimals=4")}).NotTo(ContainElement(""))
		Expect([]string{dialect.Meaning("k1=2"), dialect.Meaning("length_floor=0"), dialect.Meaning("term_decimals=0")}).To(HaveEach(""))
	})
})
