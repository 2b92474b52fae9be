package sample

import (
	"errors"
	"slices"
	"strings"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

// Dialect reads a dialect's name and settings, as in "bm25 k1=1.2".
func Dialect(words string) dialect.Dialect {
	ginkgo.GinkgoHelper()
	fields := strings.Fields(words)
	given, err := settings.Parse(fields[1:])
	gomega.Expect(err).NotTo(gomega.HaveOccurred())
	declared, err := dialect.Declare(fields[0], given)
	gomega.Expect(errors.Join(err, given.Err())).To(gomega.Succeed())
	return declared
}

// Corpus counts the titles and texts of documents.
func Corpus(docs []rank.Document) *dialect.Corpus {
	corpus, err := dialect.NewCorpus(docs, bm25.Defaults())
	gomega.ExpectWithOffset(1, err).NotTo(gomega.HaveOccurred())
	return corpus
}

// Explained returns the arithmetic of a document's score under a [Dialect].
func Explained(docs []rank.Document, words, query, id string) dialect.Explanation {
	explanation, ok := Dialect(words).Explain(Corpus(docs), query, id)
	gomega.ExpectWithOffset(1, ok).To(gomega.BeTrue())
	return explanation
}

// DrawDialect draws any combination of settings.
func DrawDialect(t *rapid.T) dialect.Dialect {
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

// ScoresByID returns the scores of hits.
func ScoresByID(hits []rank.Hit) map[string]float64 {
	scores := map[string]float64{}
	for _, hit := range hits {
		scores[hit.ID] = hit.Score
	}
	return scores
}
