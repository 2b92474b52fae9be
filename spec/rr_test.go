package spec_test

import (
	"math"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
)

// Reciprocal rank (RR, and MRR as a mean) suits a reader who needs one answer, and stops there:
//
//	RR@k = 1 / rank of the first relevant hit, or 0 if none of the first k is relevant
//
// Here:
//   - rank counts from 1.
//   - k, the cutoff, is where the reader gives up.
//
// The rank itself would not average well: one answer at rank 1,000 would outweigh a hundred at rank 1, and a
// miss has no rank at all. Its reciprocal stays between 0 and 1, and cares most about the top.
var _ = Describe("Reciprocal rank", Label("measure"), func() {
	judgments := rank.Judgments{"a": 2, "b": 1, "z": 0}

	Describe("Worked example: the ranking z u b a, when a, b and z have grades 2, 1 and 0, and u is unjudged", func() {
		It("stops at b: 1/3", func() {
			Expect(measured("RR", "z u b a", judgments)).To(About(1.0 / 3))
		})
		It("at a relevance level of 2 goes on to a: 1/4", func() {
			Expect(measured("RR(rel=2)", "z u b a", judgments)).To(About(1.0 / 4))
		})
	})

	Describe("Laws", func() {
		itMeasuresLikeTheTextbook(measure.RR)
		itRewardsMovingUp(measure.RR)

		It("ignores all that follows the first relevant hit", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				ids, grades, rr := drawMeasuredRanking(t), drawMeasuredGrades(t), measureNamed("RR")
				first := slices.IndexFunc(ids, func(id string) bool { return grades[id] >= 1 })
				g.Expect(rr.Score(rank.InOrder(ids[:first+1]...), grades)).To(Equal(rr.Score(rank.InOrder(ids...), grades)))
			})
		})
	})

	Describe("Edge cases", func() {
		It("sees rank k, and nothing after it", func() {
			Expect(measured("RR@3", "z u b a", judgments)).To(About(1.0 / 3))
			Expect(measured("RR@2", "z u b a", judgments)).To(BeZero())
		})
		It("has no last rank: 1/50,000", func() {
			Expect(measured("RR", strings.Join(sample.IDs(50_000), " "), rank.Judgments{"d50000": 1})).To(CloseTo(1.0 / 50_000))
		})
	})
})

// Expected reciprocal rank (ERR) is RR for graded judgments. Each document satisfies the reader only by chance:
//
//	s     = (2^grade − 1) / 2^max
//	ERR@k = Σ over the ranks 1 to k   1/rank · s · Π over the earlier ranks (1 − s)
//
// Here:
//   - s is the chance that a document ends the search.
//   - max is the highest grade of the scale, 4 by default.
//   - The product is the chance that the reader gets this far.
//
// In nDCG a document is worth the same whatever stands above it. In ERR a good document takes most of the
// readers, so a second good one adds little.
var _ = Describe("Expected reciprocal rank", Label("measure"), func() {
	judgments := rank.Judgments{"a": 2, "b": 1, "z": 0}

	Describe("Worked example: a, b and z have grades 2, 1 and 0 of 2, so s is 3/4, 1/4 and 0", func() {
		It("gives the ranking b z a 1/1 · 1/4 + 1/3 · 3/4 · (1 − 1/4) = 0.4375", func() {
			Expect(measured("ERR(max=2)", "b z a", judgments)).To(About(0.4375))
		})
		It("gives a b 3/4 + 1/2 · 1/4 · (1 − 3/4) = 0.78125: after a, b adds little", func() {
			Expect(measured("ERR(max=2)", "a b", judgments)).To(About(0.78125))
		})
	})

	Describe("Laws", func() {
		itMeasuresLikeTheTextbook(measure.ERR)
		itRewardsMovingUp(measure.ERR)
	})

	Describe("Edge cases", func() {
		It("takes the scale to end at 4 unless told: grade 2 alone gets 3/16", func() {
			Expect(measured("ERR", "a", judgments)).To(About(3.0 / 16))
		})
		It("gives no number when a grade is above max, even one that was not retrieved", func() {
			Expect(measured("ERR(max=1)", "b", judgments)).To(Satisfy(math.IsNaN))
		})
	})
})
