package bm25_test

import (
	"math"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/bm25"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

func TestContracts(t *testing.T) { RunContracts(t, "bm25") }

var _ = Describe("An index", func() {
	DescribeTable("refuses parameters",
		func(params bm25.Params, message string) {
			Expect(bm25.New(sample.Pets(), params)).Error().To(MatchError(ContainSubstring(message)))
		},
		Entry("with a negative k1", bm25.Params{K1: -1}, "k1=-1"),
		Entry("with a k1 that is not a number", bm25.Params{K1: math.NaN()}, "k1=NaN"),
		Entry("with b above 1", bm25.Params{B: 1.01}, "b=1.01"),
		Entry("with a negative weight", bm25.Params{Weights: map[string]float64{"text": -1}}, "weight.text=-1"),
		Entry("with no field to search", bm25.Params{Weights: map[string]float64{"title": 0, "text": 0}}, "every field has weight 0"),
		Entry("with BM25F's b for one field", bm25.Params{FieldB: map[string]float64{"title": 0}}, "b.title has no effect"),
		Entry("with one field's b above 1", bm25.Params{Formula: bm25.BM25F, FieldB: map[string]float64{"title": 2}}, "b.title=2"),
		Entry("with an unknown formula", bm25.Params{Formula: "bm11"}, `unknown formula "bm11"`),
	)

	It("stays finite and positive at the ends of its parameters' ranges", func() {
		params := bm25.Params{K1: bm25.MaxK1, B: 1, Weights: map[string]float64{"title": bm25.MinWeight, "text": bm25.MaxWeight}}
		Expect(sample.Index(sample.Documents("cat | dog", "| cat cat"), params).Search("cat", 0)).
			To(And(HaveLen(2), HaveEach(HaveField("Score", And(BeNumerically(">", 0), BeNumerically("<", 1e6))))))
	})

	It("refuses a b for a field of BM25F that it does not search", func() {
		Expect(sample.Config("bm25f", "b.summary=0.5")).Error().To(MatchError(ContainSubstring("b.summary has no effect")))
	})
})
