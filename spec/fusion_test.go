package spec_test

import (
	"math"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// Ranks forget how far ahead a document was. To fuse by score, first put each list on one scale:
//
//	min-max:   (score − min) / (max − min)
//	z-score:   (score − mean) / standard deviation
//
// Here:
//   - Each statistic is over one list for one query. The deviation divides by n, not n − 1.
//
// Min-max maps a list onto 0 to 1, but one outlier squeezes all the rest. A z-score depends less on the
// extremes, but is negative below the mean, where being listed is worse than being absent.
var _ = Describe("Normalising scores", Label("fusion"), func() {
	scored := func(scores ...float64) (hits []rank.Hit) {
		for _, score := range scores {
			hits = append(hits, rank.Hit{Score: score})
		}
		return hits
	}

	Describe("Worked example", func() {
		It("by min-max maps 12, 10, 4 to (12 − 4)/8, (10 − 4)/8, 0", func() {
			Expect(fusion.MinMax.Scores(scored(12, 10, 4))).To(Equal([]float64{1, 0.75, 0}))
		})

		It("by z-score takes the mean 5 from 9, 7, 5, 5, 4, 4, 4, 2 and divides by the deviation √(32/8)", func() {
			Expect(fusion.ZScore.Scores(scored(9, 7, 5, 5, 4, 4, 4, 2))).To(CloseTo([]float64{2, 1, 0, 0, -0.5, -0.5, -0.5, -1.5}))
		})
	})

	Describe("Laws", func() {
		It("undoes any change of unit and origin", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				lists, factors := sample.DrawLists(t)
				moved := withScores(lists[0], func(score float64) float64 { return factors[0]*score - 3 })
				for _, norm := range []fusion.Norm{fusion.MinMax, fusion.ZScore} {
					g.Expect(norm.Scores(moved)).To(CloseTo(norm.Scores(lists[0])))
				}
			})
		})
	})

	Describe("Edge cases", func() {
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
})

// CombSUM adds the evidence of all lists:
//
//	score(d) = Σ over the lists that hold d   w · normalised score
//
// Here:
//   - w is the list's weight, 1 by default.
//
// Unlike a vote by rank, a wide lead in one list counts for more than a narrow one.
var _ = Describe("CombSUM", Label("fusion"), func() {
	Describe("Worked example: a 1, b 0.75, c 0 and b 1, d 0.5, a 0, after min-max", func() {
		It("adds the normalised scores, and nothing for absence: b has 0.75 + 1", func() {
			Expect(sample.Scores(fusion.CombSUM{Norm: fusion.MinMax}.Fuse(keywordAndVector))).To(CloseTo(map[string]float64{"b": 1.75, "a": 1, "d": 0.5, "c": 0}))
		})
	})

	Describe("Laws", func() {
		itFusesLike(normalisedFirst(textbook.ZScore, textbook.CombSUM),
			func(weights []float64) fusion.Method { return fusion.CombSUM{Norm: fusion.ZScore, Weights: weights} })
	})
})

// CombMNZ rewards agreement as well:
//
//	score(d) = CombSUM(d) · the number of lists that hold d
//
// Different rankers tend to find the same relevant documents and different irrelevant ones, so being
// found twice is evidence in itself.
var _ = Describe("CombMNZ", Label("fusion"), func() {
	Describe("Worked example: a 1, b 0.75, c 0 and b 1, d 0.5, a 0, after min-max", func() {
		It("multiplies CombSUM by the number of lists that hold the document, even at a score of 0: a has (1 + 0) · 2", func() {
			Expect(sample.Scores(fusion.CombMNZ{Norm: fusion.MinMax}.Fuse(keywordAndVector))).To(CloseTo(map[string]float64{"b": 3.5, "a": 2, "d": 0.5, "c": 0}))
		})
	})

	Describe("Laws", func() {
		itFusesLike(normalisedFirst(textbook.MinMax, textbook.CombMNZ),
			func(weights []float64) fusion.Method { return fusion.CombMNZ{Norm: fusion.MinMax, Weights: weights} })
	})
})

// Interpolation is the weighted mean of the lists' scores, with 0 for absence:
//
//	score(d) = Σ w · score / Σ w
//
// It ranks as CombSUM does. For two lists it is α·first + (1 − α)·second, which leaves one number to tune.
var _ = Describe("Score interpolation", Label("fusion"), func() {
	Describe("Worked example: a 1, b 0.75, c 0 and b 1, d 0.5, a 0, after min-max", func() {
		It("is a weighted mean: with weights 4 and 1, b has 0.8 · 0.75 + 0.2 · 1", func() {
			fused := fusion.Interpolation{Norm: fusion.MinMax, Weights: []float64{4, 1}}.Fuse(keywordAndVector)
			Expect(sample.Scores(fused)).To(CloseTo(map[string]float64{"a": 0.8, "b": 0.8, "d": 0.1, "c": 0}))
		})
	})

	Describe("Laws", func() {
		itFusesLike(textbook.Interpolation, func(weights []float64) fusion.Method { return fusion.Interpolation{Norm: fusion.Raw, Weights: weights} })
	})

	Describe("Edge cases", func() {
		It("on raw scores changes when one list is rescaled, where RRF does not: that is why ranks are safer", func() {
			inPercent := [][]rank.Hit{keywordAndVector[0], withScores(keywordAndVector[1], func(score float64) float64 { return 100 * score })}
			raw, rrf := fusion.Interpolation{Norm: fusion.Raw}, fusion.RRF{K: fusion.DefaultK}
			Expect(rank.IDs(raw.Fuse(keywordAndVector))).To(Equal([]string{"a", "b", "c", "d"})) // 6.25, 5.45, 2, 0.35
			Expect(rank.IDs(raw.Fuse(inPercent))).To(Equal([]string{"b", "d", "a", "c"}))        // 50, 35, 31, 2
			Expect(rrf.Fuse(inPercent)).To(Equal(rrf.Fuse(keywordAndVector)))
		})
	})
})

// The Borda count treats the lists as voters:
//
//	score(d) = Σ over the lists   w · (n − rank + 1)
//
// Here:
//   - n counts the documents of all lists together. Those that a list lacks share its remaining points equally.
//
// Points fall in a straight line, so the step from rank 1 to 2 is worth no more than that from 999 to
// 1,000. RRF's curve is closer to how people read results.
var _ = Describe("The Borda count", Label("fusion"), func() {
	Describe("Worked example: the lists a b c and d a", func() {
		It("gives a 4 + 3, d 1 + 4, b 3 + 1.5 and c 2 + 1.5, since b and c share the second list's last 2 + 1 points", func() {
			Expect(sample.Scores(fusion.Borda{}.Fuse(sample.Lists("a b c", "d a")))).To(Equal(map[string]float64{"a": 4 + 3, "b": 3 + 1.5, "c": 2 + 1.5, "d": 1 + 4}))
		})
	})

	Describe("Laws", func() {
		itFusesLike(textbook.Borda, func(weights []float64) fusion.Method { return fusion.Borda{Weights: weights} })
	})
})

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

func withScores(hits []rank.Hit, change func(float64) float64) []rank.Hit {
	hits = slices.Clone(hits)
	for i := range hits {
		hits[i].Score = change(hits[i].Score)
	}
	return hits
}
