package dialect_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

func TestSpecs(t *testing.T) { RunContracts(t, "scoring under a dialect") }

var _ = Describe("Dialects", func() {
	It("show their arithmetic term by term", func() {
		Expect(sample.Explained(sample.Pets(), "bm25 k1=1.2", "cat dog newt", "d1").Lines()).To(Equal([]string{
			"4 documents; length 5, mean length 4.25, length norm 1.13235",
			"cat (tf 4, df 2): idf 0.693147 × tf part 1.64215 = 1.13825",
			"dog (tf 1, df 3): idf 0.356675 × tf part 0.932668 = 0.332659",
			"sum 1.47091",
		}))
		Expect(sample.Explained(sample.Pets(), "tfidf factor=-1", "cat cat bird", "d2").Lines()).To(Equal([]string{
			"4 documents", "cat (tf 1, df 2): idf 0.693147 × tf part 1 × repeats 2 = 1.38629", "sum 1.38629 × factor -1 = -1.38629",
		}))
		Expect(sample.Explained(sample.Documents("cat"), "tfidf", "cat", "d1").Lines()).To(HaveExactElements("1 document", HavePrefix("cat")))
		Expect(sample.Explained(sample.Pets(), "bm25", "cat", "d3").Lines()).To(Equal([]string{"the document holds no term of the query"}))
	})

	It("find the best document that a list omits, without scoring every match", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			docs := sample.DrawDocuments(t)
			corpus, book := sample.Corpus(docs), textbook.NewDialects(docs)
			for range 5 {
				d, query := sample.DrawDialect(t), sample.DrawWords(t, "query", 5)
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
			want := sample.Dialect(words).List(sample.Corpus(sample.Pets()), rank.Query{Text: query}, rank.InOrder("d1"), 1).Want[0]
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
		corpus, d := sample.Corpus(docs), dialect.Reference()
		want := sample.ScoresByID(textbook.NewDialects(docs).Search(d, "newt cat"))
		list := d.List(corpus, rank.Query{Text: "newt cat"}, rank.InOrder("d301", "d301", "d303"), 1)
		Expect([]float64{list.Want[0].Value, list.Want[1].Value, list.Want[2].Value}).To(CloseTo([]float64{want["d301"], want["d301"], want["d303"]}))
		Expect(list.Omitted).To(And(HaveField("ID", "d302"), HaveField("Value", CloseTo(want["d302"]))))
	})

	It("know which queries match, and where an IDF is negative", func() {
		corpus, original := sample.Corpus(sample.Pets()), sample.Dialect("bm25 idf=rsj")
		Expect([]bool{corpus.Matches("newt dog"), original.HasNegativeIDF(corpus, "cat dog"), corpus.Count("cat", nil).OneToken()}).To(HaveEach(true))
		Expect([]bool{corpus.Matches("newt"), original.HasNegativeIDF(corpus, "cat bird"), corpus.Count("cat cat", nil).OneToken()}).To(HaveEach(false))
	})

	It("show in brief k1, b, the IDF and whatever is unusual", func() {
		Expect(sample.Dialect("rank-bm25 b=1").Brief()).To(HaveExactElements("k1=1.5", "b=1", "idf=rsj-floor-epsilon", "epsilon=0.25"))
		Expect(sample.Dialect("tfidf").Brief()).To(HaveExactElements("idf=rsj-plus-one"))
		Expect(sample.Dialect("bm25 tf=log").Contract()).To(Equal("tfidf"))
		Expect(json.Marshal(dialect.Params{"k=60", "weights=2,0.5", "idf=rsj", "stop="})).To(MatchJSON(`{"k": 60, "weights": [2, 0.5], "idf": "rsj", "stop": ""}`))
	})

	It("are declared again by their own settings, each of which has a meaning", func() {
		for _, preset := range dialect.Presets() {
			Expect(sample.Dialect("bm25 " + strings.Join(preset.Dialect.Settings(), " "))).To(Equal(preset.Dialect))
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
