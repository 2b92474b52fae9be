package spec_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/analysis"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

var _ = Describe("Tokens", Label("analysis", "postings"), func() {
	DescribeTable("are the runs of letters, numbers and marks, after NFKC and lower case",
		func(text string, want ...string) { Expect(analysis.Tokens(text)).To(CloseTo(want)) },
		Entry("so punctuation splits", "Wi-Fi can't ERR_0x80, 3.5!", "wi", "fi", "can", "t", "err", "0x80", "3", "5"),
		Entry("so ligatures and full-width forms equal plain ones", "ﬁle ＶＰＮ x²", "file", "vpn", "x2"),
		Entry("so an accent may be typed either way", "Zoe\u0308 Zo\u00eb", "zoë", "zoë"),
		Entry("so Hindi and Thai words keep their vowel signs", "हिन्दी น้ำ", "हिन्दी", "น้\u0e4dา"),
		Entry("so text without spaces is one token", "検索エンジン。ПОИСК", "検索エンジン", "поиск"),
		Entry("so letters beyond the first plane count", "𐐀𠀀 🙂", "𐐨𠀀"),
		Entry("so bytes that are no UTF-8 split", "a\xffb\x00c", "a", "b", "c"),
		Entry("so a text may have none", " — "),
	)

	It("equal the textbook's", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			pieces := rapid.OneOf(rapid.String(), rapid.StringMatching(`[a-cA-C09 ._éÉßİΣﬁ\x{301}\x{323}\x{1100}\x{1161}\x{11a8}가か\x{3099}\x{9c7}\x{9be}\x{7f}\x{80}\x{ff}\x{100}]{0,20}`))
			text := pieces.Draw(t, "first") + pieces.Draw(t, "second")
			g.Expect(analysis.Tokens(text)).To(CloseTo(textbook.Tokens(text)))
		})
	})

	Describe("become terms", func() {
		const text = "The printers are not printing"

		It("unchanged, unless asked otherwise", func() {
			Expect(analysis.Analyzer{}.Terms(text)).To(HaveExactElements("the", "printers", "are", "not", "printing"))
		})

		It("less the stop words, of which Lucene's English list has 33", func() {
			Expect(analysis.EnglishStop()).To(HaveLen(33))
			Expect(analysis.Analyzer{Stop: analysis.EnglishStop()}.Terms(text)).To(HaveExactElements("printers", "printing"))
		})

		DescribeTable("cut to their Snowball stems",
			func(stemmer, word, stem string) {
				Expect(analysis.Analyzer{Stemmer: stemmer}.Terms(word)).To(HaveExactElements(stem))
			},
			Entry(nil, "english", "generously", "generous"),
			Entry(nil, "porter", "generously", "gener"),
			Entry(nil, "german", "Häuser", "haus"),
			Entry(nil, "russian", "книгами", "книг"),
			Entry("up to 255 bytes", "english", strings.Repeat("a", 251)+"cats", strings.Repeat("a", 251)+"cat"),
			Entry("but not beyond", "english", strings.Repeat("a", 252)+"cats", strings.Repeat("a", 252)+"cats"),
			Entry("and never to nothing", "porter", "s", "s"),
		)

		It("in every stemmer, whatever the script", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				text := rapid.StringMatching(`([a-zäéığñа-яا-يக-ஹ検𠀀]{1,9} ){1,5}`).Draw(t, "text")
				for _, stemmer := range analysis.Stemmers() {
					g.Expect(analysis.Analyzer{Stemmer: stemmer}.Terms(text)).To(HaveLen(len(analysis.Tokens(text))))
				}
			})
		})

		It("in documents and queries alike, and stop words do not count in a length", func() {
			ranker := rankerOf(documentsOf("the printers of the campus", "printer help"), "bm25",
				"stem=english", "stop=english", "stop_words=Campus,help")
			// Both are now the one word "printer": idf = ln(1 + 0.5/2.5), and the rest of the formula is 1.
			Expect(ranker.Search("the Printer", 0)).To(HaveExactElements(scoring("d2", 0.182322), scoring("d1", 0.182322)))
		})

		It("alike under two analyzers only if both the stemmer and the stop list agree", func() {
			english := analysis.Analyzer{Stop: []string{"a"}, Stemmer: "english"}
			Expect(english.Equal(analysis.Analyzer{Stop: []string{"a"}, Stemmer: "english"})).To(BeTrue())
			Expect(english.Equal(analysis.Analyzer{Stop: []string{"a"}})).To(BeFalse())
			Expect(english.Equal(analysis.Analyzer{Stemmer: "english"})).To(BeFalse())
		})

		It("only by a known stemmer and a sorted stop list", func() {
			Expect(analysis.Analyzer{Stemmer: "klingon"}.Check()).To(MatchError(ContainSubstring("use one of arabic,")))
			Expect(analysis.Analyzer{Stop: []string{"b", "a"}}.Check()).To(MatchError(ContainSubstring("not sorted")))
		})
	})
})
