package fusion_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

func TestContracts(t *testing.T) { RunContracts(t, "fusion") }

var _ = Describe("Fusing runs", func() {
	runOf := func(name string, lists map[string][]rank.Hit, queries ...string) *rank.Run {
		run := &rank.Run{Name: name}
		for _, query := range queries {
			run.Set(query, lists[query])
		}
		return run
	}
	configure := func(pairs string) (fusion.Config, error) {
		s, err := settings.Parse(strings.Fields(pairs))
		Expect(err).NotTo(HaveOccurred())
		return fusion.Configure(s, 2)
	}

	It("fuses each query's lists, cut at the depth, and keeps the best k", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			config := fusion.Config{Method: fusion.Borda{}, Depth: rapid.IntRange(0, 4).Draw(t, "depth")}
			runs, k, want := []*rank.Run{{}, {}}, rapid.IntRange(0, 6).Draw(t, "k"), map[string][]rank.Hit{}
			for q := range 6 {
				lists, _ := sample.DrawLists(t)
				first, last, query := lists[0], lists[len(lists)-1], fmt.Sprint(q)
				runs[0].Set(query, first)
				runs[1].Set(query, last)
				want[query] = rank.Top(config.Method.Fuse([][]rank.Hit{rank.Top(first, config.Depth), rank.Top(last, config.Depth)}), k)
			}
			fused, err := config.Runs(runs, fusion.Queries(runs), k)
			g.Expect(err).NotTo(HaveOccurred())
			for query, hits := range want {
				g.Expect(fused.Top(query, 0)).To(CloseTo(hits))
			}
		})
	})

	It("keeps a query that only one run answers", func() {
		lists := map[string][]rank.Hit{"q1": rank.InOrder("a"), "q2": rank.InOrder("b"), "q3": rank.InOrder("c")}
		runs := []*rank.Run{runOf("x", lists, "q2", "q1"), runOf("y", lists, "q3", "q1")}
		fused, err := fusion.Config{Method: fusion.RRF{K: 1}}.Runs(runs, fusion.Queries(runs), 0)
		Expect(err).NotTo(HaveOccurred())
		Expect(fusion.Queries(runs)).To(Equal([]string{"q2", "q1", "q3"}))
		Expect(fused.Top("q3", 0)).To(Equal([]rank.Hit{{ID: "c", Score: 0.5}}))
	})

	It("refuses to add scores that a run does not have, or that overflow", func() {
		run := runOf("huge", map[string][]rank.Hit{"q": {{ID: "a", Score: math.MaxFloat64}}}, "q")
		runs, adding := []*rank.Run{run, run}, fusion.Config{Method: fusion.CombSUM{}}
		Expect(adding.Runs(runs, run.Queries(), 0)).Error().To(MatchError(ContainSubstring(`query "q": the scores are too large`)))
		run.Source.RankOnly = true
		Expect(adding.Runs(runs, run.Queries(), 0)).Error().To(MatchError(ContainSubstring("huge has ranks but no scores")))
		Expect(fusion.Config{Method: fusion.Borda{}}.Runs(runs, run.Queries(), 0)).NotTo(BeNil())
	})

	DescribeTable("reads its settings", func(pairs string, want fusion.Config) { Expect(configure(pairs)).To(Equal(want)) },
		Entry(nil, "", fusion.Config{Method: fusion.RRF{K: 60, Weights: []float64{1, 1}}}),
		Entry(nil, "k=0 weights=0,1e6 depth=5", fusion.Config{Method: fusion.RRF{Weights: []float64{0, 1e6}}, Depth: 5}),
		Entry(nil, "method=borda weight.2=3", fusion.Config{Method: fusion.Borda{Weights: []float64{1, 3}}}),
		Entry(nil, "method=combsum", fusion.Config{Method: fusion.CombSUM{Norm: fusion.MinMax, Weights: []float64{1, 1}}}),
		Entry(nil, "method=combmnz norm=z-score", fusion.Config{Method: fusion.CombMNZ{Norm: fusion.ZScore, Weights: []float64{1, 1}}}),
		Entry(nil, "method=interpolation norm=none", fusion.Config{Method: fusion.Interpolation{Norm: fusion.Raw, Weights: []float64{1, 1}}}),
	)

	DescribeTable("refuses", func(pairs, message string) {
		Expect(configure(pairs)).Error().To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, "k=-1", "from 0 to"),
		Entry(nil, "norm=z-score", "unknown setting norm"),
		Entry(nil, "method=borda k=60", "unknown setting k"),
		Entry(nil, "weights=1", "one weight for each of the 2 lists"),
		Entry(nil, "weights=1,-1", "numbers from 0"),
		Entry(nil, "weights=1,NaN", "numbers from 0"),
		Entry(nil, "weights=0,0", "above 0"),
		Entry(nil, "weight.1=0 weight.2=0", "above 0"),
		Entry(nil, "weights=1,2 weight.1=3", "already sets it"),
		Entry(nil, "weight.3=1", "unknown setting weight.3"),
	)
})
