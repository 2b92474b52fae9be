package spec_test

import (
	"math"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/analysis"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

var _ = Describe("The hash embedder", Label("embed"), func() {
	likeness := func(a, b string) float64 { return dense.Cosine(embed.Hash(a), embed.Hash(b)) }
	texts := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("abcXY19 -éя中𐐨"))))

	It(`gives "bm25" 1 and 0.5 for its hash and 0.25 for each of bm, m2 and 25, over the length √1.4375`, func() {
		// The pairs fall at (31·98 + 109) mod 96 = 75, (31·109 + 50) mod 96 = 69 and (31·50 + 53) mod 96 = 67.
		want, length := make([]float64, 96), math.Sqrt(1+0.25+3*0.0625)
		want[36], want[40], want[67], want[69], want[75] = 1/length, 0.5/length, 0.25/length, 0.25/length, 0.25/length
		Expect(embed.Hash("bm25")).To(CloseTo(want))
		Expect(want[36]).To(About(0.834058))
	})

	It("equals the textbook formula in any script", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			text := texts.Draw(t, "text")
			g.Expect(embed.Hash(text)).To(Equal(textbook.HashEmbedding(analysis.Tokens(text))))
		})
	})

	It("is deterministic, and of unit length", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			text := "word " + texts.Draw(t, "text")
			var squares float64
			for _, x := range embed.Hash(text) {
				squares += x * x
			}
			g.Expect(squares).To(CloseTo(1.0))
			g.Expect(embed.Hasher{}.Documents(nil, []string{"", text})).To(HaveExactElements(HaveEach(0.0), embed.Hasher{}.Query(text)))
		})
	})

	It("ignores case, punctuation and the order of words", func() {
		Expect(embed.Hash("Reset, password!")).To(Equal(embed.Hash("password reset")))
	})

	It("knows spelling: forms of the same words are close, though they share no token", func() {
		Expect(likeness("cancelled uploads", "upload cancellation")).To(About(0.586207))
	})

	It("does not know meaning: a car is more like a carpet than an automobile", func() {
		Expect(likeness("car", "carpet")).To(BeNumerically(">", likeness("car", "automobile")))
	})

	It("gives text without tokens the zero vector", func() {
		Expect(embed.Hash(" ?! ")).To(Equal(make([]float64, embed.Dimensions)))
	})
})

var _ = Describe("Supplied embeddings", Label("embed"), func() {
	giving := func(vectors ...[]float64) embed.Source {
		return func(_, _ []string) ([][]float64, error) { return vectors, nil }
	}
	asked := []rank.Query{{ID: "q1", Text: "up"}, {ID: "q2", Text: "down"}}
	twice := []rank.Query{{ID: "q1", Text: "up"}, {ID: "q2", Text: "up"}}

	It("answer the queries that they were made with, and no others", func() {
		supplied, err := embed.Supply(giving([]float64{3, 4}), giving([]float64{0, 1}, []float64{0, -1}), asked)
		Expect(err).NotTo(HaveOccurred())
		Expect(supplied.Query("down")).To(Equal([]float64{0, -1}))
		Expect(supplied.Query("sideways")).To(BeNil())
		Expect(supplied.Documents([]string{"d"}, []string{""})).To(Equal([][]float64{{3, 4}}))
	})

	It("allow one text two vectors that differ only by rounding", func() {
		Expect(embed.Supply(nil, giving([]float64{0, 1}, []float64{0.001, 1}), twice)).NotTo(BeNil())
		Expect(embed.Supply(nil, giving([]float64{0, 0}, []float64{0, 0}), twice)).NotTo(BeNil())
	})

	It("need no documents, and no queries", func() {
		supplied, err := embed.Supply(giving(), giving([]float64{0, 1}), asked[:1])
		Expect(err).NotTo(HaveOccurred())
		Expect(supplied.Documents(nil, nil)).To(BeEmpty())
		supplied, err = embed.Supply(giving([]float64{3, 4}), giving(), nil)
		Expect(err).NotTo(HaveOccurred())
		Expect(supplied.Documents([]string{"d"}, []string{""})).To(HaveLen(1))
	})

	It("refuse documents of another dimension than the queries", func() {
		supplied, err := embed.Supply(giving([]float64{1, 2, 3}), giving([]float64{0, 1}), asked[:1])
		Expect(err).NotTo(HaveOccurred())
		Expect(supplied.Documents([]string{"d"}, []string{""})).Error().To(MatchError(ContainSubstring("have 3 dimensions and the queries' have 2")))
	})

	DescribeTable("refuse", func(source embed.Source, queries []rank.Query, message string) {
		Expect(embed.Supply(nil, source, queries)).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry("a wrong count", giving([]float64{1}), asked, "1 vectors for 2 queries"),
		Entry("NaN", giving([]float64{1}, []float64{math.NaN()}), asked, `query "q2": value 1 of the vector is NaN`),
		Entry("two vectors for one text", giving([]float64{0, 1}, []float64{0.1, 1}), twice, `"q2" has the text of an earlier query`),
		Entry("a zero vector and another for one text", giving([]float64{0, 0}, []float64{0, 1}), twice, "another vector"),
	)
})
