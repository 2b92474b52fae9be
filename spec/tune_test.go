package spec_test

import (
	"fmt"
	"math"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
	"github.com/rankspec/rankspec/impl/tune"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

func tunerOf(ranker, fixed string, axes ...string) (*tune.Tuner, error) {
	s, err := settings.Parse(strings.Fields(fixed))
	Expect(err).NotTo(HaveOccurred())
	grid, err := tune.ParseGrid(axes)
	if err != nil {
		return nil, err
	}
	return tune.New(ranker, s, grid)
}

// longOrShort has two documents for each word: the word twice among twelve tokens, and the word alone.
// So b = 0 ranks the long one first, and the default b = 0.75 the short one. Each query is one word,
// and the document that it wants is relevant; a query that wants "" has no judgments.
func longOrShort(wants ...string) *rank.Collection {
	c := &rank.Collection{Qrels: rank.Qrels{}}
	for i, want := range wants {
		word := fmt.Sprint("w", i)
		c.Documents = append(c.Documents, rank.Document{ID: word + "long", Text: word + " " + word + strings.Repeat(" pad", 10)}, rank.Document{ID: word + "short", Text: word})
		c.Queries = append(c.Queries, rank.Query{ID: word, Text: word})
		if want != "" {
			c.Qrels[word] = rank.Judgments{word + "long": 0, word + "short": 0}
			c.Qrels[word][word+want] = 1
		}
	}
	return c
}

type countingEmbedder struct {
	embed.Hasher
	corpora *int
}

func (e countingEmbedder) Documents(ids, texts []string) ([][]float64, error) {
	*e.corpora++
	return e.Hasher.Documents(ids, texts)
}

var _ = Describe("Tuning", Label("tune"), func() {
	firstHit := envelope.Options{Measure: measure.Measure{Kind: measure.Precision, Cutoff: 1}, Scale: rank.Scale{0, 1}}
	run := func(c *rank.Collection, plan tune.Plan, axes ...string) (*tune.Result, error) {
		tuner, err := tunerOf("bm25", "", axes...)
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

	It("chooses on the development queries: b = 0 gets two of three right, and the default one", func() {
		result := onSplit(longOrShort("long", "long", "short", "long"), "b=1,0")
		Expect(result.Points).To(CloseTo([]tune.Point{{Settings: []string{"b=1"}, Score: 1.0 / 3}, {Settings: []string{"b=0"}, Score: 2.0 / 3}}))
		Expect(result.Default.Score).To(CloseTo(1.0 / 3))
		Expect(result.Choice).To(Equal(result.Points[1]))
		Expect(result.HeldOut.Verdict).To(Equal(envelope.AWins))
	})

	It("freezes the choice, and reports that it loses when the held-out queries disagree: 1/4 against 3/4", func() {
		result := onSplit(longOrShort("long", "long", "short", "short", "short", "short", "long"), "b=1,0")
		Expect(result.Rounds).To(Equal([]tune.Round{{Settings: []string{"b=0"}, HeldOut: []string{"w3", "w4", "w5", "w6"}}}))
		held := result.HeldOut
		Expect([]float64{held.Choice, held.Default, held.Provisional, held.Min, held.Max}).To(CloseTo([]float64{0.25, 0.75, -0.5, -0.5, -0.5}))
		Expect(held.Verdict).To(Equal(envelope.BWins))
		Expect(held.Interval.Low + held.Interval.High).To(CloseTo(-1.0))
		Expect(rank.IDs(held.Run.Top("w3", 0))).To(Equal([]string{"w3long"}))
	})

	It("bounds the held-out difference over the unjudged documents: one query won and one unknown give (1 ± 1) / 2", func() {
		held := onSplit(longOrShort("long", "long", "long", "long", ""), "b=0").HeldOut
		Expect(held.Envelope).To(CloseTo(envelope.Envelope{Provisional: 0.5, Min: 0, Max: 1, Exact: true, Unjudged: 2}))
		Expect(held.Verdict).To(Equal(envelope.Unresolved))
	})

	It("keeps the default unless the grid beats it, and otherwise takes the first of the best", func() {
		result := onSplit(longOrShort("long", "short", "short", "long"), "b=0,1")
		Expect(result.Choice.Settings).To(BeEmpty())
		Expect(result.HeldOut.Verdict).To(Equal(envelope.Tied))
		Expect(onSplit(longOrShort("long", "long", "long", "long"), "b=1,0.01,0").Choice.Settings).To(Equal([]string{"b=0.01"}))
	})

	It("draws a curve along each axis through the best point", func() {
		// With k1 = 0 the two documents tie, and the id puts the short one first.
		Expect(onSplit(longOrShort("long", "long", "long", "long"), "k1=0,1,2", "b=1,0").Curves).To(Equal([]tune.Curve{
			{Axis: tune.Axis{Key: "k1", Values: []string{"0", "1", "2"}}, Scores: []float64{0, 1, 1}, Best: 1, Held: []string{"b=0"}},
			{Axis: tune.Axis{Key: "b", Values: []string{"1", "0"}}, Scores: []float64{0, 1}, Best: 1, Held: []string{"k1=1"}},
		}))
	})

	It("refuses to choose when every candidate scores 0", func() {
		c := longOrShort("", "long")
		plan, _ := tune.Split(c.Queries[:1], c.Queries[1:])
		Expect(run(c, plan, "b=0,1")).Error().To(MatchError(ContainSubstring("nothing to choose by")))
	})

	DescribeTable("scores each point as a freshly indexed ranker would, and embeds the corpus once", func(ranker string, axes ...string) {
		campus, err := fixtures.Load("campus", format.Options{})
		Expect(err).NotTo(HaveOccurred())
		dev, m, corpora := campus.Split("dev"), measure.Measure{Kind: measure.AP}, 0
		plan, err := tune.Split(dev, campus.Split("test")[:1])
		Expect(err).NotTo(HaveOccurred())
		tuner, err := tunerOf(ranker, "", axes...)
		Expect(err).NotTo(HaveOccurred())
		if ranker == "hybrid" {
			tuner.Default.Embedder = countingEmbedder{corpora: &corpora}
			DeferCleanup(func() { Expect(corpora).To(Equal(1)) })
		}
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
			result := inFolds(longOrShort("long", "short"), 2)
			Expect(result.Rounds).To(ConsistOf(tune.Round{Settings: []string{}, HeldOut: []string{"w0"}}, tune.Round{Settings: []string{"b=0"}, HeldOut: []string{"w1"}}))
			Expect([]float64{result.Choice.Score, result.HeldOut.Choice, result.HeldOut.Default}).To(Equal([]float64{0.5, 0, 0.5}))
		})

		It("holds out each query once, never parts related queries, and ignores their order", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				c := longOrShort(slices.Repeat([]string{"long"}, 9)...)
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
			c := longOrShort(slices.Repeat([]string{"long"}, 8)...)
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

	Describe("over a grid", func() {
		It("leaves fixed settings out of the default grid", func() {
			fixed, _ := settings.Parse([]string{"k1=1"})
			Expect(tune.DefaultGrid("bm25", fixed)).To(ConsistOf(HaveField("Key", "b")))
			Expect(tune.DefaultGrid("hybrid", fixed).Points()).To(Equal([][]string{{"k=10"}, {"k=30"}, {"k=60"}, {"k=100"}, {"k=200"}}))
		})

		It("takes a key that is both fixed and swept as the default's value", func() {
			c := longOrShort("long", "long")
			plan, _ := tune.Folds(c.Queries, 2)
			tuner, err := tunerOf("bm25", "b=0", "b=1")
			Expect(err).NotTo(HaveOccurred())
			Expect(tuner.Run(c, plan, firstHit)).To(And(HaveField("Default.Score", 1.0), HaveField("Points", ConsistOf(HaveField("Score", 0.0)))))
		})

		It("allows 10,000 points and no more", func() {
			axes := []string{"a=0,1,2,3,4,5,6,7,8,9", "b=0,1,2,3,4,5,6,7,8,9", "c=0,1,2,3,4,5,6,7,8,9", "d=0,1,2,3,4,5,6,7,8,9"}
			Expect(tune.ParseGrid(axes)).To(HaveLen(4))
			Expect(tune.ParseGrid(append(axes, "e=0,1"))).Error().To(MatchError(ContainSubstring("more than 10000")))
		})

		DescribeTable("refuses, before any work", func(axes, message string) {
			Expect(tunerOf("bm25", "", strings.Fields(axes)...)).Error().To(MatchError(ContainSubstring(message)))
		},
			Entry(nil, "", "empty"),
			Entry(nil, "k1", "key=value"),
			Entry(nil, "k1=1,,2", "an item is empty"),
			Entry(nil, "k1=1,2,1", "twice"),
			Entry(nil, "k1=1 k1=2", "already has"),
			Entry(nil, "b=0.5,2", "from 0 to 1"),
			Entry(nil, "k=60", "unknown setting k"),
		)
	})
})
