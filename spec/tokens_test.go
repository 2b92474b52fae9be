package spec_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/analysis"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// A lexical ranker matches terms, so it must first say when two pieces of text are the same term:
//
//	tokens = the longest runs of letters, numbers and marks in lower(NFKC(text))
//	terms  = stem(token) for each token that is not a stop word
//
// Here:
//   - NFKC is the Unicode form that gives one spelling to what can be typed in several ways, such as é or ﬁ.
//   - Marks are accents and vowel signs. Without them, Hindi and Thai words fall apart.
//   - Stop words, such as "the", are in nearly every document and say little about any.
//   - A stem is what the forms of a word share, so that "printers" finds "printer".
//
// Stop lists and stemmers belong to one language and can lose meaning ("not printing"), so both are off
// unless asked for. Documents and queries must go through the same steps, or they no longer match.
var _ = Describe("Tokens and terms", Label("analysis"), func() {
	Describe("Worked example: “The printers are not printing”", func() {
		const text = "The printers are not printing"

		It("has five tokens, which by default are its terms", func() {
			Expect(analysis.Analyzer{}.Terms(text)).To(HaveExactElements("the", "printers", "are", "not", "printing"))
		})

		It("keeps printers and printing under Lucene's 33 English stop words", func() {
			Expect(analysis.EnglishStop()).To(HaveLen(33))
			Expect(analysis.Analyzer{Stop: analysis.EnglishStop()}.Terms(text)).To(HaveExactElements("printers", "printing"))
		})

		It("becomes printer and print with the English stemmer too", func() {
			Expect(analysis.Analyzer{Stop: analysis.EnglishStop(), Stemmer: "english"}.Terms(text)).To(HaveExactElements("printer", "print"))
		})
	})

	Describe("Laws", func() {
		It("tokens equal the textbook's", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				pieces := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-cA-C09 ._éÉßİΣﬁ\x{301}\x{323}\x{1100}\x{1161}\x{11a8}가か\x{3099}\x{9c7}\x{9be}\x{7f}\x{80}\x{ff}\x{100}]{0,20}`))
				text := pieces.Draw(t, "first") + pieces.Draw(t, "second")
				g.Expect(analysis.Tokens(text)).To(CloseTo(textbook.Tokens(text)))
			})
		})

		It("they do so in a text of 100,000 tokens, and for a token of 100,000 letters", func() {
			text := strings.Repeat("Zoë's ﬁle, no. ", 25_000) + strings.Repeat("Ab", 50_000)
			Expect(analysis.Tokens(text)).To(And(HaveLen(100_001), Equal(textbook.Tokens(text))))
		})

		It("every stemmer gives one term for each token, whatever the script", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				text := rapid.StringMatching(`([a-zäéığñа-яا-يக-ஹ検𠀀]{1,9} ){1,5}`).Draw(t, "text")
				for _, stemmer := range analysis.Stemmers() {
					g.Expect(analysis.Analyzer{Stemmer: stemmer}.Terms(text)).To(HaveLen(len(analysis.Tokens(text))))
				}
			})
		})

		It("documents and queries are analysed alike, and stop words do not count in a length", func() {
			ranker := sample.Ranker(sample.Documents("the printers of the campus", "printer help"), "bm25",
				"stem=english", "stop=english", "stop_words=Campus,help")
			// Both are now the one word "printer": idf = ln(1 + 0.5/2.5), and the rest of the formula is 1.
			Expect(ranker.Search("the Printer", 0)).To(HaveExactElements(Scoring("d2", 0.182322), Scoring("d1", 0.182322)))
		})
	})

	Describe("Edge cases", func() {
		DescribeTable("of tokens",
			func(text string, want ...string) { Expect(analysis.Tokens(text)).To(CloseTo(want)) },
			Entry("punctuation splits", "Wi-Fi can't ERR_0x80, 3.5!", "wi", "fi", "can", "t", "err", "0x80", "3", "5"),
			Entry("ligatures and full-width forms equal plain ones", "ﬁle ＶＰＮ x²", "file", "vpn", "x2"),
			Entry("an accent may be typed either way", "Zoe\u0308 Zo\u00eb", "zoë", "zoë"),
			Entry("Hindi and Thai words keep their vowel signs", "हिन्दी น้ำ", "हिन्दी", "น้\u0e4dา"),
			Entry("text without spaces is one token", "検索エンジン。ПОИСК", "検索エンジン", "поиск"),
			Entry("letters beyond the first plane count", "𐐀𠀀 🙂", "𐐨𠀀"),
			Entry("bytes that are no UTF-8 split", "a\xffb\x00c", "a", "b", "c"),
			Entry("a text may have none", " — "),
		)

		DescribeTable("of Snowball stems",
			func(stemmer, word, stem string) {
				Expect(analysis.Analyzer{Stemmer: stemmer}.Terms(word)).To(HaveExactElements(stem))
			},
			Entry("the English stemmer cuts generously to generous", "english", "generously", "generous"),
			Entry("Porter's older one cuts it to gener", "porter", "generously", "gener"),
			Entry("Häuser becomes haus in German", "german", "Häuser", "haus"),
			Entry("книгами becomes книг in Russian", "russian", "книгами", "книг"),
			Entry("a token of 255 bytes is stemmed", "english", strings.Repeat("a", 251)+"cats", strings.Repeat("a", 251)+"cat"),
			Entry("a longer one is not", "english", strings.Repeat("a", 252)+"cats", strings.Repeat("a", 252)+"cats"),
			Entry("no stem is empty", "porter", "s", "s"),
		)
	})
})
