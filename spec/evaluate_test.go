package spec_test

import (
	"cmp"
	"slices"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// A measure scores one ranking. A run has one ranking for each query, and its score is their mean:
//
//	score(run) = Σ w(q) · measure(q) / Σ w(q)
//
// Here:
//   - The sum is over every query that counts. One that the run lacks scores 0, or a ranker could gain by skipping its worst.
//   - w(q) is the query's weight: 1, or how often users ask it.
//
// The score is provisional, since an unjudged hit counts as irrelevant. So it comes with the share that is judged.
var _ = Describe("The score of a run", Label("evaluate", "measure"), func() {
	qrels := rank.Qrels{"q1": {"a": 1, "z": 0}, "q2": {"a": 1}, "q3": {}}
	scoreOf := func(o evaluate.Options, run *rank.Run, queries ...string) evaluate.Scores {
		GinkgoHelper()
		o.Measures = append(o.Measures, measureNamed("RR"))
		table, err := evaluate.Score(o, []*rank.Run{run}, qrels, queriesNamed(queries...))
		Expect(err).NotTo(HaveOccurred())
		return table[0][0]
	}

	It("is the mean over the judged queries, and one that the run lacks scores 0: (1/2 + 0) / 2", func() {
		scores := scoreOf(evaluate.Options{}, runRanking("", "u a"), qrels.Judged()...)
		Expect(scores.PerQuery).To(Equal([]float64{0.5, 0}))
		Expect(scores.Mean).To(Equal(0.25))
	})
	It("weighs each query as if it were repeated: with weights 3 and 1, (3 · 1/2 + 1) / 4", func() {
		o, weighted := evaluate.Options{Measures: []measure.Measure{measureNamed("RR")}}, []rank.Query{{ID: "q1", Weight: 3}, {ID: "q2", Weight: 1}}
		table, err := evaluate.Score(o, []*rank.Run{runRanking("", "u a", "a")}, qrels, weighted)
		Expect(err).NotTo(HaveOccurred())
		Expect(table[0][0].Mean).To(About(0.625))
	})
	It("comes with the share of its hits that is judged", func() {
		Expect(scoreOf(evaluate.Options{}, runRanking("", "u a", "a"), "q1", "q2").Judged).To(Equal(0.75))
	})
	It("on request discards hits past a depth, and only then the unjudged ones", func() {
		run := runRanking("", "u z v a")
		Expect(scoreOf(evaluate.Options{Depth: 3}, run, "q1").Mean).To(BeZero())
		Expect(scoreOf(evaluate.Options{JudgedOnly: true}, run, "q1")).To(And(HaveField("Mean", 0.5), HaveField("Judged", 0.5)))
		Expect(scoreOf(evaluate.Options{JudgedOnly: true, Depth: 3}, run, "q1").Mean).To(BeZero())
		Expect(scoreOf(evaluate.Options{JudgedOnly: true, Measures: []measure.Measure{measureNamed("RR@2")}}, run, "q1").Mean).To(Equal(0.5))
	})

	It("says what a rank column that contradicts the scores would give", func() {
		run := runRanking("", "z u a")
		run.Source.Stated = map[string]rank.StatedOrder{"q1": {Contradicts: true, From: 1, Positions: []int32{2, 1}}}
		Expect(scoreOf(evaluate.Options{}, run, "q1")).To(And(HaveField("Mean", 1.0/3), HaveField("ByRank", 0.5)))
	})

	It("knows when a judged hit ties with another, and so when their order can matter", func() {
		tied := func(hits ...rank.Hit) bool {
			var ranking measure.Ranking
			ranking.Reset(qrels["q2"])
			ranking.Place(hits)
			return ranking.Tied(hits)
		}
		Expect(tied(rank.Hit{ID: "u"}, rank.Hit{ID: "a"})).To(BeTrue())
		Expect(tied(rank.Hit{ID: "a", Score: 1}, rank.Hit{ID: "v"}, rank.Hit{ID: "u"})).To(BeFalse())
	})

	It("says what the worst and best order inside ties would give, also for a tie across the cutoff", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			grades, hits := drawMeasuredGrades(t), rank.InOrder(drawMeasuredRanking(t)...)
			for i := range hits {
				hits[i].Score = float64(rapid.IntRange(0, 2).Draw(t, "score"))
			}
			var run rank.Run
			run.Set("q", hits)
			m := drawMeasureOfKind(t, rapid.SampledFrom([]measure.Kind{measure.NDCG, measure.AP, measure.Bpref}).Draw(t, "kind"))
			withTiesBy := func(sign float64) float64 {
				slices.SortFunc(hits, func(a, b rank.Hit) int {
					return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(sign*tieGrade(grades, b.ID), sign*tieGrade(grades, a.ID)))
				})
				return textbook.Score(m, rank.IDs(hits), grades)
			}
			table, err := evaluate.Score(evaluate.Options{Measures: []measure.Measure{m}}, []*rank.Run{&run}, rank.Qrels{"q": grades}, queriesNamed("q"))
			g.Expect(err).NotTo(HaveOccurred())
			s := table[0][0]
			g.Expect([]float64{s.WorstTies, s.Mean, s.BestTies}).
				To(CloseTo([]float64{withTiesBy(-1), textbook.Score(m, rank.IDs(run.Top("q", 0)), grades), withTiesBy(1)}))
		})
	})

	It("comes with a warning where every query gets the same hits", func() {
		warnings := func(rankings ...string) []string {
			scoring := evaluate.Scoring{Queries: queriesNamed("q1", "q2", "q3")}
			return scoring.Warnings(evaluate.Scored{Run: runRanking("deaf", rankings...)})
		}
		Expect(warnings("a z", "a z", "a z")).To(HaveExactElements(HavePrefix("deaf gives every query the same hits")))
		Expect(warnings("a z", "a z", "z a")).To(BeEmpty())
	})

	It("is no number for no queries, nor when a gain overflows", func() {
		o, runs := evaluate.Options{Measures: []measure.Measure{measureNamed("nDCG(dcg=exp-log2)")}}, []*rank.Run{runRanking("", "a")}
		Expect(evaluate.Score(o, runs, qrels, nil)).Error().To(MatchError(evaluate.ErrNoQueries))
		Expect(evaluate.Score(o, runs, rank.Qrels{"q1": {"a": 2000}}, queriesNamed("q1"))).Error().To(MatchError(ContainSubstring("overflows")))
	})

	It("has bounds of its own: RR of u a is 1/2, or 1 if u is relevant", func() {
		bounds, err := evaluate.Bounds(envelope.Options{Measure: measureNamed("RR"), Scale: rank.Scale{0, 1}}, runRanking("", "u a"), qrels, queriesNamed("q1"))
		Expect(err).NotTo(HaveOccurred())
		Expect(bounds.Mean()).To(Equal(envelope.Envelope{Provisional: 0.5, Min: 0.5, Max: 1, Exact: true, Unjudged: 1}))
	})
})

// Queries differ far more than rankers do. So two runs are compared in pairs, query by query:
//
//	Δ = mean of A(q) − B(q)
//
// A hard query then lowers both sides alike and cancels, and what is left is the change of ranker.
var _ = Describe("A comparison of two runs", Label("evaluate"), func() {
	qrels := rank.Qrels{"q1": {"a": 1, "z": 0}, "q2": {"a": 1, "z": 0}, "q3": {"a": 1, "z": 0}}
	queries := []rank.Query{{ID: "q1", Splits: []string{"dev"}, Intent: "wifi"}, {ID: "q2", Splits: []string{"test"}}, {ID: "q3", Splits: []string{"dev", "train"}}, {ID: "q4"}}
	compare := func(name string) (*evaluate.Paired, error) {
		a, b := runRanking("a", "z a", "z", "a", "u"), runRanking("b", "a", "a", "z a", "u")
		return evaluate.Compare(envelope.Options{Measure: measureNamed(name), Scale: rank.Scale{0, 1}}, a, b, qrels, queries)
	}
	byRR := func() *evaluate.Paired {
		paired, err := compare("RR")
		Expect(err).NotTo(HaveOccurred())
		return paired
	}
	known := func(difference float64) envelope.Envelope {
		return envelope.Envelope{Provisional: difference, Min: difference, Max: difference, Exact: true}
	}

	It("pairs their scores query by query, one without judgments included", func() {
		Expect(byRR().Differences()).To(Equal([]float64{-0.5, -1, 0.5, 0}))
	})
	It("counts the queries won, tied and lost", func() {
		Expect(byRR().Record()).To(Equal(evaluate.Record{Won: 1, Tied: 1, Lost: 2}))
	})
	It("has a mean for each split and intent family", func() {
		Expect(byRR().Splits()).To(Equal([]evaluate.Group{
			{Name: "dev", Members: []int{0, 2}, A: 0.75, B: 0.75, Envelope: known(0)},
			{Name: "test", Members: []int{1}, A: 0, B: 1, Envelope: known(-1)},
			{Name: "train", Members: []int{2}, A: 1, B: 0.5, Envelope: known(0.5)},
		}))
		Expect(byRR().Intents()).To(HaveExactElements(HaveField("Name", "wifi")))
	})
	It("lists the queries that A loses, the worst first", func() {
		Expect(byRR().Regressions(9)).To(HaveExactElements(HaveField("Name", "q2"), HaveField("Name", "q1")))
		Expect(byRR().Regressions(1)).To(HaveLen(1))
	})
	It("refuses a relevance level that no grade reaches, at which any two runs tie", func() {
		Expect(compare("RR(rel=2)")).Error().To(MatchError(ContainSubstring("all runs would tie")))
	})
})

// A leaderboard orders many runs by provisional score, and compares every pair on that pair's own pool:
//
//	pairs = n · (n − 1) / 2
//
// So many tests would find a difference by chance, and Holm's correction allows for their number.
var _ = Describe("A leaderboard", Label("evaluate"), func() {
	qrels := rank.Qrels{"q1": {"a": 1, "z": 0}, "q2": {"a": 1, "z": 0}, "q3": {"a": 1, "z": 0}}
	boardWith := func(o evaluate.LeaderboardOptions, name string) *evaluate.Leaderboard {
		runs := []*rank.Run{runRanking("last", "z", "z", "z"), runRanking("first", "a", "a", "a"), runRanking("unsure", "a", "u", "u")}
		o.Measure, o.Scale, o.Test = measureNamed(name), rank.Scale{0, 1}, significance.Randomisation{Trials: 100}
		board, err := evaluate.NewLeaderboard(o, runs, qrels, queriesNamed("q1", "q2", "q3"))
		Expect(err).NotTo(HaveOccurred())
		return board
	}
	board := func(name string) *evaluate.Leaderboard { return boardWith(evaluate.LeaderboardOptions{}, name) }

	It("orders runs by provisional score, and marks only the orderings that are proven", func() {
		Expect(board("P@1").Standings).To(HaveExactElements(
			And(HaveField("Run.Name", "first"), HaveField("Beats", []int{2})),
			And(HaveField("Run.Name", "unsure"), HaveField("Beats", []int{2})),
			And(HaveField("Run.Name", "last"), HaveField("Beats", BeEmpty())),
		))
	})
	It("gives each pair its flip number: two documents would bring the second run level", func() {
		Expect(board("P@1").Matches[0]).To(And(HaveField("A", 0), HaveField("B", 1), HaveField("Flip.AtLeast", 2), HaveField("OpenVerdict", envelope.Unresolved)))
	})
	It("on request finds flip numbers for neighbours alone, and reports its progress", func() {
		var done atomic.Int64
		o := evaluate.LeaderboardOptions{NeighbourFlips: true, Advance: func(pairs int) { done.Add(int64(pairs)) }}
		Expect(boardWith(o, "P@1").Matches).To(HaveExactElements(HaveField("Flip", Not(BeNil())), HaveField("Flip", BeNil()), HaveField("Flip", Not(BeNil()))))
		Expect(done.Load()).To(BeEquivalentTo(3))
	})
	It("corrects the tests for its three pairs: three wins in three have p = 2/8, and 3 · 2/8 after Holm", func() {
		matches := board("P@1").Matches
		Expect(matches[1].Randomisation).To(Equal(evaluate.PValue{Raw: 0.25, Holm: 0.75}))
		// The differences 0, 1, 1 have t = 2, so p = 1 − 2/√6, the second smallest of the three.
		Expect(matches[0].TTest).To(And(HaveField("Raw", About(0.183503)), HaveField("Holm", About(0.367007))))
	})
	It("says whether each verdict holds on the open pool", func() {
		Expect(board("nDCG@1").Matches).To(HaveExactElements(
			HaveField("OpenVerdict", envelope.Unresolved), HaveField("OpenVerdict", envelope.AWins), HaveField("OpenVerdict", envelope.AWins)))
	})
	It("shows a win that the open pool undoes: an unretrieved grade 2 halves a lead of 1, to cancel a loss of 1/2", func() {
		o := evaluate.LeaderboardOptions{Options: envelope.Options{Measure: measureNamed("nDCG@1"), Scale: rank.Scale{0, 1, 2}}}
		graded := rank.Qrels{"q1": {"a": 1, "b": 0}, "q2": {"a": 1, "b": 2}}
		board, err := evaluate.NewLeaderboard(o, []*rank.Run{runRanking("", "a", "a"), runRanking("", "b", "b")}, graded, queriesNamed("q1", "q2"))
		Expect(err).NotTo(HaveOccurred())
		Expect(board.Matches[0].Envelope.Verdict()).To(Equal(envelope.AWins))
		Expect(board.Matches[0].OpenVerdict).To(Equal(envelope.Unresolved))
	})
})

func queriesNamed(ids ...string) []rank.Query {
	queries := make([]rank.Query, len(ids))
	for i, id := range ids {
		queries[i].ID = id
	}
	return queries
}

// runRanking answers q1, q2, … with rankings such as "a b".
func runRanking(name string, rankings ...string) *rank.Run {
	run := &rank.Run{Name: name}
	for i, ranking := range rankings {
		run.Set("q"+string(rune('1'+i)), rank.InOrder(strings.Fields(ranking)...))
	}
	return run
}

// tieGrade puts the unjudged below grade 0.
func tieGrade(grades rank.Judgments, id string) float64 {
	if grade, judged := grades[id]; judged {
		return grade
	}
	return -1
}
