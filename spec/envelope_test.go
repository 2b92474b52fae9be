package spec_test

import (
	"maps"
	"math"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// A new ranker retrieves documents that nobody has judged. Counting them as irrelevant gives a
// provisional score. The envelope gives every difference that the missing judgments still allow:
//
//	envelope = [min Δ(c), max Δ(c)] over all completions c,    Δ(c) = score(A, c) − score(B, c)
//
// Here:
//   - A and B are the two rankings of one query. Their first k documents and the judged ones are its pool.
//   - c, a completion, gives each unjudged document of the pool a grade from the scale.
//   - A witness is a completion that reaches an end. The mean's envelope is the mean of the queries'.
//
// Both rankings are scored under the same completion, so a document that they share mostly cancels.
// That makes it far narrower than two separate ranges. If all of it lies above 0, A wins whatever the
// judgments turn out to be.
var _ = Describe("The envelope", Label("envelope"), func() {
	Describe("Worked example: nDCG@2, A = [x, y], B = [y, x], grades 0 and 1", func() {
		It("is [0, 0.369070] when x is relevant: y = 1 makes both lists ideal, and y = 0 gives Δ = 1 − 1/log₂3", func() {
			// y = 0: A scores 1 and B scores 1/log2(3) = 0.630930, so Δ = 0.369070.
			// y = 1: both rankings are ideal, so Δ = 0.
			e := compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", rank.Judgments{"x": 1})).Mean()
			Expect(ends(e)).To(HaveExactElements(BeZero(), About(0.369070)))
			Expect(e.Provisional).To(About(0.369070))
			Expect(e.Unjudged).To(Equal(1))
			Expect(e.Verdict()).To(Equal(envelope.Unresolved))
		})

		It("has a witness for each end: the grade of y that gets there", func() {
			lowest, highest := compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", rank.Judgments{"x": 1})).Witnesses(0)
			Expect(lowest).To(Equal(rank.Judgments{"y": 1}))
			Expect(highest).To(Equal(rank.Judgments{"y": 0}))
		})

		It("is ±0.369070 when both are unjudged", func() {
			Expect(ends(compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", nil)).Mean())).
				To(HaveExactElements(About(-0.369070), About(0.369070)))
		})

		DescribeTable("gives a verdict once both are judged",
			func(x, y float64, want envelope.Verdict) {
				Expect(compareDuels(duel("nDCG@2", binaryScale, "x y", "y x", rank.Judgments{"x": x, "y": y})).Mean().Verdict()).To(Equal(want))
			},
			Entry("A wins if only x is relevant", 1.0, 0.0, envelope.AWins),
			Entry("B wins if only y is", 0.0, 1.0, envelope.BWins),
			Entry("they tie if both are", 1.0, 1.0, envelope.Tied),
			Entry("or neither", 0.0, 0.0, envelope.Tied),
		)
	})

	Describe("Worked example with graded judgments", func() {
		It("can peak at a middle grade, so trying only the lowest and highest is wrong", func() {
			// a = 0, 1, 2, 3 gives Δ = 0.090516, 0.117879, 0.132913, 0.132497.
			c := compareDuels(duel("nDCG@3", fourGrades, "c a b", "b c a", rank.Judgments{"b": 1, "c": 2}))
			Expect(ends(c.Mean())).To(HaveExactElements(About(0.090516), About(0.132913)))
			_, highest := c.Witnesses(0)
			Expect(highest).To(Equal(rank.Judgments{"a": 2}))
		})

		It("depends on the scale: a win on grades 0 to 1 is open on 0 to 3", func() {
			judged := rank.Judgments{"b": 1, "c": 0}
			Expect(compareDuels(duel("nDCG@2", binaryScale, "b c", "c d", judged)).Mean().Min).To(About(0.226294))
			Expect(compareDuels(duel("nDCG@2", fourGrades, "b c", "c d", judged)).Mean().Min).To(About(-0.245884))
		})
	})

	Describe("Laws", func() {
		for _, kind := range boundedKinds {
			It("equals enumeration, with witnesses that replay to its ends, for "+measure.Measure{Kind: kind, Cutoff: 5, Persistence: 0.8}.String()+" and its kin", func() {
				ForAll(func(t *rapid.T, g Gomega) {
					d := drawDuel(t, kind)
					c := compareDuels(d)
					want := enumerated(d)
					g.Expect(c.Mean()).To(CloseTo(envelope.Envelope{
						Provisional: d.Delta(), Min: want[0], Max: want[1], Exact: true, Unjudged: len(d.Unjudged()),
					}))
					g.Expect(c.Unjudged(0)).To(CloseTo(d.Unjudged()))

					lowest, highest := c.Witnesses(0)
					g.Expect([]float64{d.With(lowest).Delta(), d.With(highest).Delta()}).To(CloseTo(want))
					for _, witness := range []rank.Judgments{lowest, highest} {
						g.Expect(slices.Sorted(maps.Keys(witness))).To(CloseTo(d.Unjudged()))
						g.Expect(rank.Scale(d.Scale).Check(rank.Qrels{"q": witness})).To(Succeed())
					}
				})
			})
		}

		It("is mirrored, to the last bit, when A and B swap", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawDuel(t, boundedKinds...)
				e, mirror := compareDuels(d).Mean(), compareDuels(swapped(d)).Mean()
				g.Expect([]float64{-mirror.Max, -mirror.Provisional, -mirror.Min}).To(Equal([]float64{e.Min, e.Provisional, e.Max}))
			})
		})

		It("only shrinks as the pool's judgments arrive, and ends as a point", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawDuels(t, boundedKinds, 1, 1<<20)[0]
				c := compareDuels(d)
				for _, doc := range rapid.Permutation(d.Unjudged()).Draw(t, "judging order") {
					before := c.Mean()
					d = d.With(rank.Judgments{doc: rapid.SampledFrom(d.Scale).Draw(t, doc)})
					g.Expect(c.Rejudge(0, d.Judgments)).To(Succeed())
					g.Expect(c.Mean().Min).To(BeNumerically(">=", before.Min-1e-12))
					g.Expect(c.Mean().Max).To(BeNumerically("<=", before.Max+1e-12))
				}
				g.Expect(c.Mean().Width()).To(BeZero())
				g.Expect(c.Mean().Min).To(CloseTo(d.Delta()))
			})
		})

		It("stays exact far past what can be enumerated: changing a witness never escapes it", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawLongDuel(t, measure.NDCG, fourGrades, 60)
				c := compareDuels(d)
				lowest, highest := c.Witnesses(0)
				g.Expect(c.Mean().Exact).To(BeTrue())
				g.Expect([]float64{d.With(lowest).Delta(), d.With(highest).Delta()}).To(CloseTo(ends(c.Mean())))
				highest[rapid.SampledFrom(d.Unjudged()).Draw(t, "changed")] = rapid.SampledFrom(d.Scale).Draw(t, "to")
				g.Expect(d.With(highest).Delta()).To(BeNumerically("<=", c.Mean().Max+1e-12))
			})
		})

		It("is the same from a set of many runs as from two", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels := drawDuels(t, boundedKinds, 2, 256)
				var a, b rank.Run
				qrels, queries := rank.Qrels{}, []rank.Query{{ID: "q0", Weight: duels[0].Weight}, {ID: "q1", Weight: duels[1].Weight}}
				for _, pair := range duelPairs(duels) {
					a.Set(pair.Query, pair.A)
					b.Set(pair.Query, pair.B)
					qrels[pair.Query] = pair.Judgments
				}
				options := envelope.Options{Measure: duels[0].Measure, Scale: duels[0].Scale}
				set, err := envelope.NewRunSet(options, []*rank.Run{&b, {}, &a}, qrels, queries)
				g.Expect(err).NotTo(HaveOccurred())
				direct, err := envelope.Compare(options, envelope.NewPairs(&a, &b, qrels, queries, 0))
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(direct.Queries()).To(Equal(compareDuels(duels...).Queries()))
				g.Expect(set.Compare(2, 0).Queries()).To(Equal(direct.Queries()))
				g.Expect(set.Compare(2, 0).Flip()).To(Equal(direct.Flip()))
			})
		})

		It("sees every rank of a deep list: with x relevant at 1,000 in A and 999 in B, DCG's lead is 1/log₂1001 − 1/log₂1000", func() {
			d := duel("DCG@1000", binaryScale, numberedIDs("d", 998)+"y x", numberedIDs("d", 998)+"x y", rank.Judgments{"x": 1})
			Expect(ends(compareDuels(d).Mean())).To(CloseTo([]float64{1/math.Log2(1001) - 1/math.Log2(1000), 0}))
		})
	})

	Describe("Laws of the mean", func() {
		It("is the mean of the queries' envelopes", func() {
			e := compareDuels(
				duel("nDCG@2", binaryScale, "x y", "y x", rank.Judgments{"x": 1}),
				duel("nDCG@2", binaryScale, "x y", "y x", nil),
			).Mean()
			Expect([]float64{e.Min, e.Provisional, e.Max}).To(HaveExactElements(About(-0.184535), About(0.184535), About(0.369070)))
			Expect(e.Unjudged).To(Equal(3))
		})

		It("weighs each query: with weights 3 and 1, the lower end is (3·0 − 0.369070)/4", func() {
			heavy := duel("nDCG@2", binaryScale, "x y", "y x", rank.Judgments{"x": 1})
			heavy.Weight = 3
			e := compareDuels(heavy, duel("nDCG@2", binaryScale, "x y", "y x", nil)).Mean()
			Expect([]float64{e.Min, e.Provisional, e.Max}).To(HaveExactElements(About(-0.092268), About(0.276803), About(0.369070)))
		})

		It("takes a whole weight as that many copies of the query, for all queries or some", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				duels := drawDuels(t, boundedKinds, 3, 1<<20)
				var copies [3][]textbook.Duel
				for i, d := range duels {
					times := rapid.IntRange(1, 9).Draw(t, "times")
					d.Weight, duels[i].Weight = 0, float64(times)
					copies[i] = slices.Repeat([]textbook.Duel{d}, times)
				}
				figures := func(e envelope.Envelope) []float64 { return append(ends(e), e.Provisional) }
				c := compareDuels(duels...)
				g.Expect(figures(c.Mean())).To(CloseTo(figures(compareDuels(slices.Concat(copies[:]...)...).Mean())))
				g.Expect(figures(envelope.Mean(c.Queries()[1:]))).To(CloseTo(figures(compareDuels(slices.Concat(copies[1:]...)...).Mean())))
			})
		})

		It("is exact only if every query's is", func() {
			Expect(envelope.Mean([]envelope.Envelope{{Exact: false}, {Exact: true}}).Exact).To(BeFalse())
			Expect(envelope.Mean(nil).Exact).To(BeFalse())
		})

		It("never lets rounding decide: 0.1 + 0.2 - 0.3 is a tie", func() {
			point := func(x float64) envelope.Envelope { return envelope.Envelope{Provisional: x, Min: x, Max: x} }
			Expect(envelope.Mean([]envelope.Envelope{point(0.1), point(0.2), point(-0.3)})).To(Equal(point(0)))
			Expect(envelope.Mean([]envelope.Envelope{point(1e6 + 0.1), point(0.2), point(-1e6 - 0.3)})).To(Equal(point(0)))
			Expect(envelope.Mean([]envelope.Envelope{point(0.1), point(1e-10), point(-0.1)}).Verdict()).To(Equal(envelope.AWins))
			Expect(envelope.Mean([]envelope.Envelope{point(100), point(1e-9), point(-100)})).
				To(And(HaveField("Min", Not(BeZero())), HaveField("Provisional", Not(BeZero())), HaveField("Max", Not(BeZero()))))
			Expect(envelope.Mean([]envelope.Envelope{point(1e-12)})).To(Equal(point(0)))
			Expect(envelope.Envelope{Min: -1e-12, Max: 1e-12}.Verdict()).To(Equal(envelope.Tied))
			Expect(envelope.Envelope{Min: -0.1}.Verdict()).To(Equal(envelope.Unresolved))
		})
	})

	Describe("Edge cases", func() {
		It("has witnesses that suppose no more than they must", func() {
			// Once a is relevant, y and z cannot change either reciprocal rank.
			lowest, highest := compareDuels(duel("RR", binaryScale, "a y", "a z", rank.Judgments{"a": 1})).Witnesses(0)
			Expect([]rank.Judgments{lowest, highest}).To(HaveEach(rank.Judgments{"y": 0, "z": 0}))
		})

		It("is one run's own bounds when B is empty", func() {
			// P@4 with one relevant, one irrelevant and two unjudged documents lies in [1/4, 3/4].
			Expect(ends(compareDuels(duel("P@4", binaryScale, "a b c d", "", rank.Judgments{"a": 1, "b": 0})).Mean())).To(Equal([]float64{0.25, 0.75}))
		})

		It("equals enumeration on a scale of 40 grades, most of which no document has", func() {
			ForFew(func(t *rapid.T, g Gomega) {
				d := fineDuel(t)
				g.Expect(ends(compareDuels(d).Mean())).To(CloseTo(enumerated(d)))
			})
		})
	})
})

func ends(e envelope.Envelope) []float64 { return []float64{e.Min, e.Max} }

func enumerated(d textbook.Duel) []float64 {
	least, greatest := d.Envelope()
	return []float64{least, greatest}
}
