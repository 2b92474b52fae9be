package spec_test

import (
	"fmt"
	"math"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// keywordAndVector are two lists on very different scales. Min-max makes them 1, 0.75, 0 and 1, 0.5, 0.
var keywordAndVector = [][]rank.Hit{
	{{ID: "a", Score: 12}, {ID: "b", Score: 10}, {ID: "c", Score: 4}},
	{{ID: "b", Score: 0.9}, {ID: "d", Score: 0.7}, {ID: "a", Score: 0.5}},
}

// normalisedFirst has a textbook method normalise its lists before it fuses them.
func normalisedFirst(norm func([]rank.Hit) []rank.Hit, fuse func([][]rank.Hit, []float64) map[string]float64) func([][]rank.Hit, []float64) map[string]float64 {
	return func(lists [][]rank.Hit, weights []float64) map[string]float64 {
		var normalised [][]rank.Hit
		for _, hits := range lists {
			normalised = append(normalised, norm(hits))
		}
		return fuse(normalised, weights)
	}
}

var _ = Describe("Normalising scores", Label("fusion"), func() {
	scored := func(scores ...float64) (hits []rank.Hit) {
		for _, score := range scores {
			hits = append(hits, rank.Hit{Score: score})
		}
		return hits
	}

	It("by min-max maps 12, 10, 4 to (12 − 4)/8, (10 − 4)/8, 0", func() {
		Expect(fusion.MinMax.Scores(scored(12, 10, 4))).To(Equal([]float64{1, 0.75, 0}))
	})

	It("by z-score takes the mean 5 from 9, 7, 5, 5, 4, 4, 4, 2 and divides by the deviation √(32/8)", func() {
		Expect(fusion.ZScore.Scores(scored(9, 7, 5, 5, 4, 4, 4, 2))).To(CloseTo([]float64{2, 1, 0, 0, -0.5, -0.5, -0.5, -1.5}))
	})

	It("undoes any change of unit and origin", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			lists, factors := drawBallots(t)
			moved := withScores(lists[0], func(score float64) float64 { return factors[0]*score - 3 })
			for _, norm := range []fusion.Norm{fusion.MinMax, fusion.ZScore} {
				g.Expect(norm.Scores(moved)).To(CloseTo(norm.Scores(lists[0])))
			}
		})
	})

	It("gives equal scores 1 by min-max, so that a lone hit still counts, and 0 by z-score", func() {
		Expect(fusion.MinMax.Scores(scored(0.1, 0.1, 0.1))).To(Equal([]float64{1, 1, 1}))
		Expect(fusion.ZScore.Scores(scored(0.1, 0.1, 0.1))).To(Equal([]float64{0, 0, 0}))
	})

	It("works at both ends of float64", func() {
		for _, size := range []float64{math.MaxFloat64, math.SmallestNonzeroFloat64} {
			Expect(fusion.MinMax.Scores(scored(size, 0, -size))).To(Equal([]float64{1, 0.5, 0}))
			Expect(fusion.ZScore.Scores(scored(size, -size))).To(Equal([]float64{1, -1}))
		}
	})
})

var _ = Describe("CombSUM", Label("fusion"), func() {
	It("adds the normalised scores, and nothing for absence: b has 0.75 + 1", func() {
		Expect(fusedScores(fusion.CombSUM{Norm: fusion.MinMax}.Fuse(keywordAndVector))).To(CloseTo(map[string]float64{"b": 1.75, "a": 1, "d": 0.5, "c": 0}))
	})

	itFusesLike(normalisedFirst(textbook.ZScore, textbook.CombSUM),
		func(weights []float64) fusion.Method { return fusion.CombSUM{Norm: fusion.ZScore, Weights: weights} })
})

var _ = Describe("CombMNZ", Label("fusion"), func() {
	It("multiplies CombSUM by the number of lists that hold the document, even at a score of 0: a has (1 + 0) · 2", func() {
		Expect(fusedScores(fusion.CombMNZ{Norm: fusion.MinMax}.Fuse(keywordAndVector))).To(CloseTo(map[string]float64{"b": 3.5, "a": 2, "d": 0.5, "c": 0}))
	})

	itFusesLike(normalisedFirst(textbook.MinMax, textbook.CombMNZ),
		func(weights []float64) fusion.Method { return fusion.CombMNZ{Norm: fusion.MinMax, Weights: weights} })
})

var _ = Describe("Score interpolation", Label("fusion"), func() {
	It("is a weighted mean: with weights 4 and 1, b has 0.8 · 0.75 + 0.2 · 1", func() {
		fused := fusion.Interpolation{Norm: fusion.MinMax, Weights: []float64{4, 1}}.Fuse(keywordAndVector)
		Expect(fusedScores(fused)).To(CloseTo(map[string]float64{"a": 0.8, "b": 0.8, "d": 0.1, "c": 0}))
	})

	itFusesLike(textbook.Interpolation, func(weights []float64) fusion.Method { return fusion.Interpolation{Norm: fusion.Raw, Weights: weights} })

	It("on raw scores changes when one list is rescaled, where RRF does not: that is why ranks are safer", func() {
		inPercent := [][]rank.Hit{keywordAndVector[0], withScores(keywordAndVector[1], func(score float64) float64 { return 100 * score })}
		raw, rrf := fusion.Interpolation{Norm: fusion.Raw}, fusion.RRF{K: fusion.DefaultK}
		Expect(rank.IDs(raw.Fuse(keywordAndVector))).To(Equal([]string{"a", "b", "c", "d"})) // 6.25, 5.45, 2, 0.35
		Expect(rank.IDs(raw.Fuse(inPercent))).To(Equal([]string{"b", "d", "a", "c"}))        // 50, 35, 31, 2
		Expect(rrf.Fuse(inPercent)).To(Equal(rrf.Fuse(keywordAndVector)))
	})
})

var _ = Describe("The Borda count", Label("fusion"), func() {
	It("has each list give 4, 3, 2, 1 points to four documents; those that it lacks share what is left", func() {
		Expect(fusedScores(fusion.Borda{}.Fuse(ballots("a b c", "d a")))).To(Equal(map[string]float64{"a": 4 + 3, "b": 3 + 1.5, "c": 2 + 1.5, "d": 1 + 4}))
	})

	itFusesLike(textbook.Borda, func(weights []float64) fusion.Method { return fusion.Borda{Weights: weights} })
})

var _ = Describe("Fusing runs", Label("fusion"), func() {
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
				lists, _ := drawBallots(t)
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
