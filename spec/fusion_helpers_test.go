package spec_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

// itFusesLike states what holds for every method.
func itFusesLike(oracle func([][]rank.Hit, []float64) map[string]float64, method func(weights []float64) fusion.Method) {
	GinkgoHelper()
	check := func(g Gomega, lists [][]rank.Hit, weights []float64) {
		fused, want := method(weights).Fuse(lists), oracle(lists, weights)
		g.Expect(sample.Scores(fused)).To(CloseTo(want))
		g.Expect(fused).To(HaveLen(len(want)))
		g.Expect(slices.IsSortedFunc(fused, rank.Compare)).To(BeTrue())
	}

	It("equals the textbook formula, with each document once and the best first", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			lists, weights := sample.DrawLists(t)
			check(g, lists, weights)
		})
	})

	It("equals the textbook formula for up to twelve lists of over 1,000 hits", func() {
		ForFew(func(t *rapid.T, g Gomega) {
			lists, weights := sample.DrawLongLists(t)
			check(g, lists, weights)
		})
	})

	It("does not depend on the order of the lists, even in the last bit", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			lists, weights := sample.DrawLists(t)
			want := method(weights).Fuse(lists)
			for i := range lists {
				j := rapid.IntRange(0, i).Draw(t, "swap with")
				lists[i], lists[j], weights[i], weights[j] = lists[j], lists[i], weights[j], weights[i]
			}
			g.Expect(method(weights).Fuse(lists)).To(Equal(want))
		})
	})
}
