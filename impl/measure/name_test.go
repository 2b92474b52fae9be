package measure_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/measure"
	. "github.com/rankspec/rankspec/spec/property"
)

func TestContracts(t *testing.T) { RunContracts(t, "measure") }

var _ = Describe("The name of a measure", Label("measure"), func() {
	It("is its identity: what is printed parses back", func() {
		for _, name := range strings.Fields(`nDCG(dcg='exp-log2')@3 DCG P(rel=0.5)@9 R AP@1 RR(rel=2) Success@2 Rprec Bpref RBP(p=0.5,rel=2)@4
			RBPResidual(p=0.95) Judged@3 Unjudged@5 GradedRBP(p=0.5) GradedRBP(p=0.9)@3 GradedRBPResidual(p=0.95) ERR(max=3)@10`) {
			m := measureNamed(name)
			Expect(m.String()).To(Equal(name))
			Expect(measure.Parse(m.TRECName(1))).To(Equal(m))
		}
	})

	DescribeTable("may be written as ir_measures or trec_eval writes it",
		func(name, printed, trec string) {
			Expect(measureNamed(name).String()).To(Equal(printed))
			Expect(measureNamed(name).TRECName(1)).To(Equal(trec))
		},
		EntryDescription("%s is %s, or %s to trec_eval"),
		Entry(nil, "ndcg_cut.10", "nDCG@10", "ndcg_cut_10"),
		Entry(nil, "NDCG(dcg=log2)", "nDCG", "ndcg"),
		Entry(nil, "map", "AP", "map"),
		Entry(nil, "MAP@100", "AP@100", "map_cut_100"),
		Entry(nil, "recip_rank", "RR", "recip_rank"),
		Entry(nil, "MRR@10", "RR@10", "RR@10"),
		Entry(nil, "recall.1000", "R@1000", "recall_1000"),
		Entry(nil, "Recall@1", "R@1", "recall_1"),
		Entry(nil, "P(rel=1)@5", "P@5", "P_5"),
		Entry(nil, "P(rel=2)@10000000", "P(rel=2)@10000000", "P(rel=2)@10000000"),
		Entry(nil, "hit_rate@5", "Success@5", "success_5"),
		Entry(nil, "RBP", "RBP(p=0.8)", "RBP(p=0.8)"),
		Entry(nil, "rbp@10", "RBP(p=0.8)@10", "RBP(p=0.8)@10"),
		Entry(nil, "rbp", "GradedRBP(p=0.9)", "rbp"),
		Entry(nil, "rbp.p=0.95", "GradedRBP(p=0.95)", "rbp_p=0.95"),
		Entry(nil, "rbp_resid", "GradedRBPResidual(p=0.9)", "rbp_resid"),
		Entry(nil, "unj.10", "Unjudged@10", "unj_10"),
		Entry(nil, "ERR(max=4)@20", "ERR@20", "ERR@20"),
		Entry(nil, "RBP(rel=2)", "RBP(p=0.8,rel=2)", "RBP(p=0.8,rel=2)"),
	)

	It("may stand for several, which take a relevance level unless they state one or use grades", func() {
		all := func(name string) string {
			measures, err := measure.ParseAll(name, 2)
			Expect(err).NotTo(HaveOccurred())
			return fmt.Sprint(measures)
		}
		Expect(all("success")).To(Equal("[Success(rel=2)@1 Success(rel=2)@5 Success(rel=2)@10]"))
		Expect(all("ndcg_cut.5,10")).To(Equal("[nDCG@5 nDCG@10]"))
		Expect(all("AP(rel=3)")).To(Equal("[AP(rel=3)]"))
		Expect(all("Judged@3")).To(Equal("[Judged@3]"))
		Expect(measureNamed("P(rel=2)@5").TRECName(2)).To(Equal("P_5"))
	})

	It("sorts as trec_eval prints, with the measures that it lacks last", func() {
		measures := []measure.Measure{measureNamed("RR@3"), measureNamed("P@10"), measureNamed("P@5"), measureNamed("AP")}
		measure.SortAsTREC(measures, 1)
		Expect(fmt.Sprint(measures)).To(Equal("[AP P@5 P@10 RR@3]"))
	})

	DescribeTable("is refused with the reason",
		func(name, reason string) {
			Expect(measure.Parse(name)).Error().To(MatchError(ContainSubstring(reason)))
		},
		EntryDescription("%q: %s"),
		Entry(nil, "", "unknown"),
		Entry(nil, "map.10", "unknown"),
		Entry(nil, "P.5,10", "stands for 2 measures"),
		Entry(nil, "P(rel=2)", "needs a cutoff"),
		Entry(nil, "nDCG@0", "whole number from 1"),
		Entry(nil, "nDCG@10000001", "whole number from 1"),
		Entry(nil, "ndcg_cut.", "whole number from 1"),
		Entry(nil, "nDCG(rel=2)@10", `no parameter "rel"`),
		Entry(nil, "AP(p=0.5)", `no parameter "p"`),
		Entry(nil, "AP(dcg=log2)", `no parameter "dcg"`),
		Entry(nil, "nDCG(dcg=exp)", "log2 or exp-log2"),
		Entry(nil, "AP(rel=0)", "above 0"),
		Entry(nil, "AP(rel=nan)", "above 0"),
		Entry(nil, "AP(rel=inf)", "above 0"),
		Entry(nil, "AP(rel=1,rel=2)", "twice"),
		Entry(nil, "AP(rel=2", "bracket"),
		Entry(nil, "ERR(max=0)", "above 0"),
		Entry(nil, "Unjudged", "needs a cutoff"),
		Entry(nil, "RBP(p=0)", "above 0 and below 1"),
		Entry(nil, "RBP(p=1)", "above 0 and below 1"),
	)
})

var _ = It("gives the envelope the weight of each rank", func() {
	weightOfThird := func(name string) float64 { return measureNamed(name).Weight(3) }
	Expect([]float64{weightOfThird("nDCG"), weightOfThird("P@5"), weightOfThird("RBP(p=0.5)"), weightOfThird("R@5")}).
		To(CloseTo([]float64{1.0 / 2, 1.0 / 5, 1.0 / 8, 1}))
})

func measureNamed(name string) measure.Measure {
	GinkgoHelper()
	m, err := measure.Parse(name)
	Expect(err).NotTo(HaveOccurred())
	return m
}
