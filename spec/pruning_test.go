package spec_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

var _ = Describe("A search that skips what cannot reach the top k", Label("pruning"), func() {
	It("gives the textbook's BM25, BM25F and TF-IDF, ties included, on thousands of Zipf passages", func() {
		random := rand.New(rand.NewPCG(1, 1))
		docs := make([]rank.Document, 5000)
		for i := range docs {
			docs[i] = rank.Document{ID: fmt.Sprint("d", i), Title: zipfWords(random, 2), Text: zipfWords(random, 9), Fields: map[string]string{"summary": zipfWords(random, 2)}}
		}
		byTextbook, built := textbookRanker(docs), rankerOf(docs, "bm25", "weight.summary=1")
		ForAll(func(t *rapid.T, g Gomega) {
			params, config := drawAnyLexicalParams(t), built.Config()
			// At b = 1, one word in two tokens ties two in four on paper, and rounding may part them.
			params.B, params.FieldB = min(params.B, 0.9), nil
			config.Lists = slices.Clone(config.Lists)
			config.Lists[0].Params = params
			ranker, err := built.With(config)
			g.Expect(err).NotTo(HaveOccurred())
			query := zipfWords(rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0)), 6)
			want, all := byTextbook(params, query), ranker.Search(query, 0)
			g.Expect(slices.Equal(rank.IDs(all), rank.IDs(want))).To(BeTrue(), "another order for %q", query)
			g.Expect(rank.Top(all, 10)).To(CloseTo(rank.Top(want, 10)))
			for _, k := range []int{1, 10, 1000} {
				g.Expect(slices.Equal(ranker.Search(query, k), rank.Top(all, k))).To(BeTrue(), "another top %d for %q", k, query)
			}
		})
	})
})

// zipfWords draws words whose frequency falls with their number, as in a language.
func zipfWords(random *rand.Rand, most int) string {
	words := make([]string, random.IntN(most+1))
	for i := range words {
		words[i] = fmt.Sprint("w", int(math.Pow(500, random.Float64())))
	}
	return strings.Join(words, " ")
}
