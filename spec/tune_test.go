package spec_test

import (
	"math"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
	"github.com/rankspec/rankspec/impl/tune"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/sample"
	"github.com/rankspec/rankspec/spec/textbook"
)

// k1, b and the weights have no right values, only values that suit a collection. Tuning tries a grid:
//
//	choice = the point of the grid with the highest mean on the development queries
//	result = the choice's mean − the default's mean, on the held-out queries
//
// Here:
//   - The development queries choose. The held-out queries have no part in the choice.
//   - With too few queries to split, each of n folds is held out in turn while the others choose.
//
// The best of many noisy scores owes part of its lead to luck, so the score that chose a point overstates
// it. Only queries that had no say can measure it. A query that is reworded on the other side has had a say.
var _ = Describe("Tuning", Label("tune"), func() {
	firstHit := envelope.Options{Measure: measure.Measure{Kind: measure.Precision, Cutoff: 1}, Scale: rank.Scale{0, 1}}
	run := func(c *rank.Collection, plan tune.Plan, axes ...string) (*tune.Result, error) {
		tuner, err := sample.Tuner("bm25", "", axes...)
		Expect(err).NotTo(HaveOccurred())
		return tuner.Run(c, plan, firstHit)
	}
	// onSplit tunes with the first three queries for development and the rest held out.
	onSplit := func(c *rank.Collection, axes ...string) *tune.Result {
		plan, err := tune.Split(c.Queries[:3], c.Queries[3:])
		Expect(err).NotTo(HaveOccurred())
		Expect(plan.Queries()).To(Equal(c.Queries))
		result, err := run(c, plan, axes...)
		Expect(err).NotTo(HaveOccurred())
		return result
	}

	Describe("Worked example: each query wants either a long document, which b = 0 puts first, or a short one, which the default does", func() {
		It("chooses on the development queries: b = 0 gets two of three right, and the default one", func() {
			result := onSplit(sample.LongOrShort("long", "long", "short", "long"), "b=1,0")
			Expect(result.Points).To(CloseTo([]tune.Point{{Settings: []string{"b=1"}, Score: 1.0 / 3}, {Settings: []string{"b=0"}, Score: 2.0 / 3}}))
			Expect(result.Default.Score).To(CloseTo(1.0 / 3))
			Expect(result.Choice).To(Equal(result.Points[1]))
			Expect(result.HeldOut.Verdict).To(Equal(envelope.AWins))
		})

		It("freezes the choice, and reports that it loses when the held-out queries disagree: 1/4 against 3/4", func() {
			result := onSplit(sample.LongOrShort("long", "long", "short", "short", "short", "short", "long"), "b=1,0")
			Expect(result.Rounds).To(Equal([]tune.Round{{Settings: []string{"b=0"}, HeldOut: []string{"w3", "w4", "w5", "w6"}}}))
			held := result.HeldOut
			Expect([]float64{held.Choice, held.Default, held.Provisional, held.Min, held.Max}).To(CloseTo([]float64{0.25, 0.75, -0.5, -0.5, -0.5}))
			Expect(held.Verdict).To(Equal(envelope.BWins))
			Expect(held.Interval.Low + held.Interval.High).To(CloseTo(-1.0))
			Expect(rank.IDs(held.Run.Top("w3", 0))).To(Equal([]string{"w3long"}))
		})

		It("bounds the held-out difference over the unjudged documents: one query won and one unknown give (1 ± 1) / 2", func() {
			held := onSplit(sample.LongOrShort("long", "long", "long", "long", ""), "b=0").HeldOut
			Expect(held.Envelope).To(CloseTo(envelope.Envelope{Provisional: 0.5, Min: 0, Max: 1, Exact: true, Unjudged: 2}))
			Expect(held.Verdict).To(Equal(envelope.Unresolved))
		})

		It("draws a curve along each axis through the best point", func() {
			// With k1 = 0 the two documents tie, and the id puts the short one first.
			Expect(onSplit(sample.LongOrShort("long", "long", "long", "long"), "k1=0,1,2", "b=1,0").Curves).To(Equal([]tune.Curve{
				{Axis: tune.Axis{Key: "k1", Values: []string{"0", "1", "2"}}, Scores: []float64{0, 1, 1}, Best: 1, Held: []string{"b=0"}},
				{Axis: tune.Axis{Key: "b", Values: []string{"1", "0"}}, Scores: []float64{0, 1}, Best: 1, Held: []string{"k1=1"}},
			}))
		})
	})

	Describe("Laws", func() {
		DescribeTable("scores each point as a freshly indexed ranker would", func(ranker string, axes ...string) {
			campus, err := fixtures.Load("campus", format.Options{})
			Expect(err).NotTo(HaveOccurred())
			dev, m := campus.Split("dev"), measure.Measure{Kind: measure.AP}
			plan, err := tune.Split(dev, campus.Split("test")[:1])
			Expect(err).NotTo(HaveOccurred())
			tuner, err := sample.Tuner(ranker, "", axes...)
			Expect(err).NotTo(HaveOccurred())
			result, err := tuner.Run(&campus.Collection, plan, envelope.Options{Measure: m, Scale: campus.Grades})
			Expect(err).NotTo(HaveOccurred())
			Expect(result.Points).To(HaveLen(int(math.Exp2(float64(len(axes))))))
			for _, point := range result.Points {
				s, _ := settings.Parse(point.Settings)
				config, _ := retrieve.Configure(ranker, s)
				fresh, err := retrieve.New(campus.Documents, config)
				Expect(err).NotTo(HaveOccurred())
				var sum float64
				for _, query := range dev {
					sum += textbook.Score(m, rank.IDs(fresh.Search(query.Text, 0)), campus.Qrels[query.ID])
				}
				Expect(point.Score).To(CloseTo(sum/float64(len(dev))), "%v", point.Settings)
			}
		},
			Entry("for BM25", "bm25", "k1=0.5,2", "weight.title=1,4", "stem=english,none"),
			Entry("for a hybrid", "hybrid", "k=1,60", "b=0,1", "dense.weight=0.2,1"),
		)

		Describe("on a split", func() {
			heldOut := []rank.Query{{ID: "h", Text: "Reset my password", Intent: "login"}, {ID: "h2", Text: "?"}}

			DescribeTable("refuses a development query that shares", func(query rank.Query, message string) {
				dev := []rank.Query{{ID: "clean", Text: "!"}, query}
				Expect(tune.Split(dev, heldOut)).Error().To(MatchError(ContainSubstring(message)))
				clean, _ := tune.Separate(dev, heldOut)
				Expect(clean).To(Equal(dev[:1]))
			},
				Entry("an id", rank.Query{ID: "h", Text: "wifi"}, `share the id "h"`),
				Entry("a text, however it is typed", rank.Query{ID: "d", Text: "reset  my PASSWORD?"}, `"d" and held-out query "h" share the text "reset my password"`),
				Entry("an intent family", rank.Query{ID: "d", Text: "locked out", Intent: "login"}, `share the intent "login"`),
			)

			It("needs both sides", func() {
				Expect(tune.Split(nil, heldOut)).Error().To(HaveOccurred())
				Expect(tune.Split(heldOut, nil)).Error().To(HaveOccurred())
			})
		})

		Describe("by folds", func() {
			inFolds := func(c *rank.Collection, count int) *tune.Result {
				plan, err := tune.Folds(c.Queries, count)
				Expect(err).NotTo(HaveOccurred())
				Expect(plan.Queries()).To(ConsistOf(c.Queries))
				result, err := run(c, plan, "b=0")
				Expect(err).NotTo(HaveOccurred())
				return result
			}

			It("judges each fold by a choice made without it, so two queries that disagree both lose", func() {
				result := inFolds(sample.LongOrShort("long", "short"), 2)
				Expect(result.Rounds).To(ConsistOf(tune.Round{Settings: []string{}, HeldOut: []string{"w0"}}, tune.Round{Settings: []string{"b=0"}, HeldOut: []string{"w1"}}))
				Expect([]float64{result.Choice.Score, result.HeldOut.Choice, result.HeldOut.Default}).To(Equal([]float64{0.5, 0, 0.5}))
			})

			It("holds out each query once, never parts related queries, and ignores their order", func() {
				ForAll(func(t *rapid.T, g Gomega) {
					c := sample.LongOrShort(slices.Repeat([]string{"long"}, 9)...)
					for i := range 6 {
						c.Queries[i].Intent = rapid.SampledFrom([]string{"", "x", "y"}).Draw(t, "intent")
						c.Queries[i].Text = c.Queries[rapid.IntRange(i, 5).Draw(t, "text of")].ID
					}
					rounds, foldOf := inFolds(c, 3).Rounds, map[string]int{}
					for fold, round := range rounds {
						g.Expect(round.HeldOut).NotTo(BeEmpty())
						for _, id := range round.HeldOut {
							g.Expect(foldOf).NotTo(HaveKey(id))
							foldOf[id] = fold
						}
					}
					g.Expect(foldOf).To(HaveLen(9))
					for _, a := range c.Queries {
						for _, b := range c.Queries {
							if a.Text == b.Text || a.Intent != "" && a.Intent == b.Intent {
								g.Expect(foldOf[a.ID]).To(Equal(foldOf[b.ID]))
							}
						}
					}
					slices.Reverse(c.Queries)
					g.Expect(inFolds(c, 3).Rounds).To(Equal(rounds))
				})
			})

			It("balances the folds around a large family", func() {
				c := sample.LongOrShort(slices.Repeat([]string{"long"}, 8)...)
				for i := range 4 {
					c.Queries[2*i].Intent = "large"
				}
				Expect(inFolds(c, 2).Rounds).To(HaveEach(HaveField("HeldOut", HaveLen(4))))
			})

			It("refuses one fold, and more folds than unrelated queries", func() {
				queries := []rank.Query{{ID: "a", Intent: "x"}, {ID: "b", Intent: "x"}, {ID: "c"}}
				Expect(tune.Folds(queries, 1)).Error().To(HaveOccurred())
				Expect(tune.Folds(queries, 3)).Error().To(MatchError(ContainSubstring("3 folds of 2 unrelated")))
			})
		})
	})

	Describe("Edge cases", func() {
		It("keeps the default unless the grid beats it, and otherwise takes the first of the best", func() {
			result := onSplit(sample.LongOrShort("long", "short", "short", "long"), "b=0,1")
			Expect(result.Choice.Settings).To(BeEmpty())
			Expect(result.HeldOut.Verdict).To(Equal(envelope.Tied))
			Expect(onSplit(sample.LongOrShort("long", "long", "long", "long"), "b=1,0.01,0").Choice.Settings).To(Equal([]string{"b=0.01"}))
		})

		It("refuses to choose when every candidate scores 0", func() {
			c := sample.LongOrShort("", "long")
			plan, _ := tune.Split(c.Queries[:1], c.Queries[1:])
			Expect(run(c, plan, "b=0,1")).Error().To(MatchError(ContainSubstring("nothing to choose by")))
		})
	})
})
