package spec_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/testenv"
)

// The formula, the tokens and the measure together must reproduce figures that were found without this code.
var _ = Describe("BM25 on public collections", Label("data"), func() {
	// mean is the provisional mean of a measure over the judged queries of the test split.
	mean := func(name, measureName string, pairs ...string) float64 {
		collection, err := format.ReadCollection(testenv.Data(GinkgoT(), name), format.Options{})
		Expect(err).NotTo(HaveOccurred())
		m, err := measure.Parse(measureName)
		Expect(err).NotTo(HaveOccurred())
		ranker, sum, count := sample.Ranker(collection.Documents, "bm25", pairs...), 0.0, 0.0
		for _, query := range collection.Queries {
			if slices.Contains(query.Splits, "test") {
				sum, count = sum+m.Score(ranker.Search(query.Text, m.Cutoff), collection.Qrels[query.ID]), count+1
			}
		}
		return sum / count
	}

	DescribeTable("gives, with k1 = 0.9 and b = 0.4, the nDCG@10 that was computed independently",
		func(name string, want float64) {
			Expect(mean(name, "nDCG@10", "k1=0.9", "b=0.4")).To(BeNumerically("~", want, 0.00005))
		},
		Entry("0.6618 on SciFact", "scifact", 0.6618),
		Entry("0.3276 on Cranfield", "cranfield", 0.3276),
		Entry("0.3697 on Vaswani", "vaswani", 0.3697),
	)

	Describe("with a stop list and stemming, comes within 0.01", func() {
		It("of Anserini's nDCG@10 of 0.6789 on SciFact", func() {
			Expect(mean("scifact", "nDCG@10", "k1=0.9", "b=0.4", "stop=english", "stem=english")).To(BeNumerically("~", 0.6789, 0.01))
		})

		It("of PyTerrier's MAP of 0.2965 on Vaswani, at Terrier's k1 = 1.2 and b = 0.75", func() {
			Expect(mean("vaswani", "AP@1000", "k1=1.2", "stop=english", "stem=english")).To(BeNumerically("~", 0.2965, 0.01))
		})
	})
})
