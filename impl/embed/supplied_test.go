package embed_test

import (
	"math"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

func TestContracts(t *testing.T) { RunContracts(t, "embed") }

var _ = Describe("Supplied embeddings", func() {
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
