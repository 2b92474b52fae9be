package rank_test

import (
	"cmp"
	"math"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

var _ = Describe("A run", Label("rank"), func() {
	var run *rank.Run
	BeforeEach(func() {
		run = &rank.Run{}
		run.Set("q2", rank.InOrder("replaced"))
		run.Set("q1", nil)
		run.Set("q2", []rank.Hit{{ID: "c", Score: 1}, {ID: "a", Score: 2}, {ID: "b", Score: 2}})
	})

	It("gives a query's first k hits, and all of them for k = 0", func() {
		for k, want := range map[int]string{0: "bac", 1: "b", 2: "ba", 3: "bac", 4: "bac"} {
			Expect(strings.Join(rank.IDs(run.Top("q2", k)), "")).To(Equal(want))
		}
		Expect(rank.IDs(run.AppendTop(rank.InOrder("x"), "q2", 1))).To(Equal([]string{"x", "b"}))
	})

	It("lists its queries once each, in order of first appearance", func() {
		Expect(run.Queries()).To(Equal([]string{"q2", "q1"}))
		Expect([]int{run.Len("q2"), run.Len("q1"), run.Len("q3")}).To(Equal([]int{3, 0, 0}))
		Expect([]bool{run.Has("q1"), run.Has("q3")}).To(Equal([]bool{true, false}))
	})

	It("can also give the order of its file's rank column", func() {
		run.Source.Stated = map[string]rank.StatedOrder{"q2": {From: 1, Positions: []int32{2, 1}}}
		Expect(rank.IDs(run.AppendStated(rank.InOrder("x"), "q2"))).To(Equal([]string{"x", "b", "c", "a"}))
	})

	It("gives that order whatever the permutation", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			ids := []string{"a", "b", "c", "d", "e", "f", "g"}
			positions, want := rapid.Permutation([]int32{1, 2, 3, 4, 5}).Draw(t, "positions"), []string{"a"}
			for _, position := range positions {
				want = append(want, ids[position])
			}
			run.Set("q", rank.InOrder(ids...))
			run.Source.Stated = map[string]rank.StatedOrder{"q": {From: 1, Positions: positions}}
			g.Expect(rank.IDs(run.AppendStated(nil, "q"))).To(Equal(append(want, "g")))
		})
	})

	It("orders scores that crowd ever closer together", func() {
		var hits []rank.Hit
		for exponent := range 200 {
			hits = append(hits, rank.Hit{Score: math.Ldexp(1, exponent)})
		}
		best := new(rank.Sorter).Best(hits, 0)
		slices.Reverse(hits)
		Expect(best).To(Equal(hits))
	})

	It("keeps ids of any length", func() {
		hits := rank.InOrder("", strings.Repeat("a", 127), strings.Repeat("b", 128), strings.Repeat("c", 70_000), "d")
		run.Set("q", hits)
		Expect(run.Top("q", 0)).To(Equal(hits))
	})

	It("holds any hits in the order of the ordering rule, however close or far apart their scores", func() {
		kinds := []*rapid.Generator[float64]{
			rapid.Float64Range(0, 10), rapid.Float64(), rapid.SampledFrom([]float64{0, math.SmallestNonzeroFloat64}),
			rapid.SampledFrom([]float64{0, 1, 2, math.MaxFloat64, -math.MaxFloat64, math.Inf(1)}),
		}
		ForAll(func(t *rapid.T, g Gomega) {
			scores := rapid.OneOf(rapid.SliceOfN(rapid.SampledFrom(kinds), 1, 3).Draw(t, "kinds")...)
			hit := rapid.Custom(func(t *rapid.T) rank.Hit {
				return rank.Hit{ID: rapid.StringMatching(`[a-f]{1,4}`).Draw(t, "id"), Score: scores.Draw(t, "score")}
			})
			size := rapid.SampledFrom([]int{40, 13, 3, 1}).Draw(t, "size")
			lists := rapid.SliceOfN(rapid.SliceOfNDistinct(hit, size, size, func(h rank.Hit) string { return h.ID }), 3, 3).Draw(t, "lists")
			slices.SortStableFunc(lists[0], func(a, b rank.Hit) int { return cmp.Compare(b.Score, a.Score) })
			queries := []string{"falling", "any", "other"}
			built := rank.BuildRun(queries, func(_ *struct{}, i int) []rank.Hit { return lists[i] })
			for i, query := range queries {
				rank.Sort(lists[i])
				g.Expect(built.Top(query, 0)).To(Equal(lists[i]))
			}
		})
	})
})
