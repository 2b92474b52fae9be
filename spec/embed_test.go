package spec_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/embed"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// An embedder turns a text into a vector, so that like texts point in like directions. This one needs no
// model. It starts from 96 zeros, and for each token:
//
//	h = 0, and then for each code point c:   h = (h · 1315423911 XOR c) mod 2³²
//	add 1    at h mod 96
//	add 0.5  at (h >> 7) mod 96
//	add 0.25 at (31·c1 + c2) mod 96, for each pair c1, c2 of adjacent code points
//
// Last, it scales the vector to length 1.
//
//   - h is a hash: it gives each token a place with no need for a vocabulary.
//   - The second place tells apart most of the tokens that collide in the first.
//   - The pairs give words that are spelt alike something in common, where their hashes differ.
//
// It knows spelling and not meaning. It is here because it gives the same bits on every machine, which
// makes dense search and fusion testable.
var _ = Describe("The hash embedder", Label("embed"), func() {
	likeness := func(a, b string) float64 { return dense.Cosine(embed.Hash(a), embed.Hash(b)) }
	texts := rapid.OneOf(rapid.String(), rapid.StringOf(rapid.RuneFrom([]rune("abcXY19 -éя中𐐨"))))

	Describe("Worked example: “bm25”", func() {
		It("adds 1 at 36 and 0.5 at 40 for its hash, and 0.25 for each pair: bm at (31·98 + 109) mod 96 = 75, m2 at 69 and 25 at 67", func() {
			want := make([]float64, 96)
			want[36], want[40], want[67], want[69], want[75] = 1, 0.5, 0.25, 0.25, 0.25
			Expect(dense.Cosine(embed.Hash("bm25"), want)).To(CloseTo(1.0))
		})

		It("divides by the length √(1 + 0.25 + 3·0.0625) = 1.198958, which gives 0.834058, 0.417029 and 0.208514", func() {
			vector := embed.Hash("bm25")
			Expect([]float64{vector[36], vector[40], vector[75]}).To(HaveExactElements(About(0.834058), About(0.417029), About(0.208514)))
		})
	})

	Describe("Laws", func() {
		It("equals the textbook formula in any script", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				text := texts.Draw(t, "text")
				g.Expect(embed.Hash(text)).To(Equal(textbook.HashEmbedding(textbook.Tokens(text))))
			})
		})

		It("does so for a text of 20,000 tokens, one of them 1,000 letters long", func() {
			text := strings.Join(sample.IDs(19_999), " ") + " " + strings.Repeat("ab", 500)
			Expect(embed.Hash(text)).To(Equal(textbook.HashEmbedding(textbook.Tokens(text))))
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
	})

	Describe("Edge cases", func() {
		It("knows spelling: “cancelled uploads” and “upload cancellation” share no token, yet have a cosine of 0.586207", func() {
			Expect(likeness("cancelled uploads", "upload cancellation")).To(About(0.586207))
		})

		It("does not know meaning: a car is more like a carpet than an automobile", func() {
			Expect(likeness("car", "carpet")).To(BeNumerically(">", likeness("car", "automobile")))
		})

		It("gives text without tokens the zero vector", func() {
			Expect(embed.Hash(" ?! ")).To(Equal(make([]float64, embed.Dimensions)))
		})
	})
})
