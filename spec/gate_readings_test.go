package spec_test

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/rank"
)

// A proof is only as good as its inputs, and ordinary mishaps leave those open to two readings. Hence one rule:
//
//	a pass must hold under every fair reading of the inputs
//
// Here:
//   - Where it holds under both, nothing is asked.
//   - Where it holds under one alone, the gate refuses, shows both figures and names the flag that settles it.
//
// A failure is never doubted: it blocks a merge, and somebody looks. A pass that could not have been a
// failure is refused too.
var _ = Describe("A pass and the readings of its inputs", Label("gate", "experiment", "labels"), func() {
	// scored gives q1 of a run these scores, for hits that come in this order.
	scored := func(c experiment.Config, run int, first, second string, scores ...float64) experiment.Config {
		c.Runs[run].Hits.Set("q1", []rank.Hit{{ID: first, Score: scores[0]}, {ID: second, Score: scores[1]}})
		return c
	}
	ordered := func(order rank.Order, c experiment.Config) experiment.Config {
		c.Input.Order = order
		return c
	}
	missingEmpty := func(c experiment.Config) experiment.Config {
		c.MissingEmpty = true
		return c
	}

	Describe("Worked example: a baseline that lacks two of three queries, and wins the third", func() {
		gate := func() experiment.Config {
			return gateOn(better(0), queryLost, matchup{"good", "-"}, matchup{"good", "-"})
		}

		It("is beaten by 1/3 if it found nothing there, and wins by 1 on what it answers: so the gate asks", func() {
			Expect(experiment.Gate(gate())).To(refusal("+0.3333", "-1.0000", "--missing empty"))
		})
		It("loses once the user says that it found nothing", func() {
			Expect(experiment.Gate(missingEmpty(gate()))).To(Succeed())
		})
		It("loses too if its run records the empty lists", func() {
			Expect(experiment.Gate(gateOn(better(0), queryLost, matchup{"good", ""}, matchup{"good", ""}))).To(Succeed())
		})
		It("raises no question if it loses the third as well", func() {
			Expect(experiment.Gate(gateOn(better(0), queryWon, matchup{"good", "-"}, matchup{"good", "-"}))).To(Succeed())
		})
	})

	Describe("The other doubts", func() {
		It("asks which order users get, where the candidate serves bad first but scores good higher", func() {
			c := scored(gateOn(notWorse(0), queryDrawn), 0, "bad", "good", 1, 2)
			Expect(experiment.Gate(c)).To(refusal("contradict", "--order rank"))
			Expect(decision(ordered(rank.ByScore, c)).Outcome).To(Equal(passed))
			Expect(decision(ordered(rank.ByRank, c)).Outcome).To(Equal(failed))
		})
		It("asks the same where only the tie-break by id puts good first", func() {
			Expect(experiment.Gate(scored(gateOn(notWorse(0), queryDrawn), 0, "bad", "good", 1, 1))).To(refusal("tied scores", "--order rank"))
		})
		It("asks the same where it is the baseline that its scores put in a worse order", func() {
			Expect(experiment.Gate(scored(gateOn(better(0), queryWon), 1, "good", "bad", 1, 2))).To(refusal("old has", "--order rank"))
		})
		It("doubts a baseline that stops short of the cutoff and of the candidate in every list", func() {
			c := gateOn(better(0), matchup{"bad good", "bad"})
			c.Measures = []string{"R@10"}
			Expect(experiment.Gate(c)).To(refusal("more than 1 hit", "--missing empty"))
			Expect(experiment.Gate(missingEmpty(c))).To(Succeed())
		})
		It("does so too where the candidate has no more for some queries, but not for one short list alone", func() {
			short, level := matchup{"bad good", "bad"}, matchup{"good", "good"}
			byRecall := func(matchups ...matchup) error {
				c := gateOn(better(0), matchups...)
				c.Measures = []string{"R@10"}
				return experiment.Gate(c)
			}
			Expect(byRecall(short, short, level, level, level)).To(refusal("--missing empty"))
			Expect(byRecall(short, level)).To(Succeed())
		})
		It("doubts the default level on a scale of 1 to 5, where it makes every document relevant", func() {
			c := gateOn(notWorse(0), queryLost)
			c.Grades, peopleOf(c)["q1"] = rank.Scale{0, 1, 2, 3, 4, 5}, rank.Judgments{"good": 5, "bad": 1}
			Expect(experiment.Gate(c)).To(refusal("from 1 to 5", "-l 2"))
			c.Level = 1
			Expect(experiment.Gate(c)).To(Succeed())
		})
		It("takes judgments that list only relevant documents as ordinary", func() {
			c := gateOn(notWorse(0), queryDrawn)
			delete(peopleOf(c)["q1"], "bad")
			Expect(experiment.Gate(c)).To(Succeed())
		})
		It("doubts queries that neither run answers: they turn −1/2 into −1/4", func() {
			matchups := []matchup{queryLost, queryDrawn, queryUnanswered, queryUnanswered}
			Expect(experiment.Gate(gateOn(notWorse(0.3), matchups...))).To(refusal("-0.2500", "-0.5000", "neither run answers"))
			Expect(outcomeOn(notWorse(0.5), matchups...)).To(Equal(passed))
			Expect(outcomeOn(notWorse(0.2), matchups...)).To(Equal(failed))
		})
		It("does not take for a pass a reading that leaves nothing to fail on", func() {
			c := accepting(experiment.Provisional, gateOn(notWorse(0), matchup{"good", "-"}, matchup{"bad", "good"}))
			delete(peopleOf(c), "q2")
			c.Collections[0].Queries = []rank.Query{{ID: "q1"}, {ID: "q2"}}
			Expect(experiment.Gate(c)).To(refusal("--missing empty"))
		})
		It("tries doubts together: each of two takes one win from a lead of two", func() {
			c := scored(gateOn(better(0), queryWon, matchup{"good", "-"}, queryDrawn), 0, "bad", "good", 1, 2)
			Expect(experiment.Gate(c)).To(refusal("--order rank", "--missing empty"))
			Expect(experiment.Gate(missingEmpty(c))).To(Succeed())
		})
		It("holds provisional evidence, floors and pins to the same rule", func() {
			for _, require := range []experiment.Requirement{
				notWorse(0), {Goal: experiment.AtLeast, Floor: 1}, {Goal: experiment.Pinned, Query: "q1", Doc: "good", Top: 1},
			} {
				c := scored(accepting(experiment.Provisional, gateOn(require, queryDrawn)), 0, "x", "good", 1, 2)
				Expect(experiment.Gate(c)).To(refusal("--order rank"))
			}
		})
	})

	Describe("A gate that could not have failed is refused:", func() {
		It("a margin as wide as the measure's range, which for DCG@2 is 1 + 1/log2(3) = 1.63", func() {
			Expect(experiment.Gate(gateOn(notWorse(1), queryLost))).To(refusal("could never fail"))
			byDCG := func(margin float64) error {
				c := gateOn(notWorse(margin), matchup{"bad", "good bad"})
				c.Measures = []string{"DCG@2"}
				return experiment.Gate(c)
			}
			Expect(byDCG(1.63)).To(Succeed())
			Expect(byDCG(1.64)).To(refusal("could never fail"))
		})
		It("one run given twice", func() {
			c := gateOn(notWorse(0), queryLost)
			c.Runs[1] = c.Runs[0]
			Expect(experiment.Gate(c)).To(refusal("one and the same"))
		})
		It("a baseline with no hits", func() {
			Expect(experiment.Gate(missingEmpty(gateOn(notWorse(0), matchup{"bad", ""})))).To(refusal("no hit for any query"))
		})
		It("a relevance level that no judged grade reaches", func() {
			c := gateOn(notWorse(0), queryLost)
			c.Grades, c.Level = rank.Scale{0, 1, 2}, 2
			Expect(experiment.Gate(c)).To(refusal("all runs would tie"))
		})
		It("provisional evidence with no judgments at all", func() {
			c := accepting(experiment.Provisional, gateOn(notWorse(0), queryLost))
			c.Collections = nil
			Expect(experiment.Gate(c)).To(refusal("no query has a judgment"))
			c.Accept, c.Require[0].Alpha = experiment.Proof, 0.05
			Expect(experiment.Gate(c)).To(refusal("no query has a judgment"))
		})
		It("no requirement", func() {
			c := gateOn(notWorse(0), queryLost)
			c.Require = nil
			Expect(experiment.Gate(c)).To(refusal("needs a requirement"))
		})
	})

	Describe("A run with no judged document", func() {
		DescribeTable("is refused where its ids are plainly another collection's:",
			func(id string, remedy string) {
				Expect(experiment.Gate(gateOn(notWorse(0), matchup{id, "good"}))).To(refusal(id, remedy))
				Expect(experiment.Gate(accepting(experiment.Provisional, gateOn(better(0), matchup{"good", id})))).To(refusal(id, remedy))
			},
			Entry("chunks", "good#3", "--collapse '#.*$'"),
			Entry("numbered parts", "good_chunk_3", "--collapse"),
			Entry("another letter case", "GOOD", "same document ids"),
		)
		It("is refused where twenty ids on each side have nothing like the same shape", func() {
			withIDs := func(pattern string) experiment.Config {
				c := gateOn(notWorse(0), repeated(20, queryDrawn)...)
				for query := range peopleOf(c) {
					peopleOf(c).Set(query, "doc-"+query, 0)
					c.Runs[0].Hits.Set(query, rank.InOrder(fmt.Sprintf(pattern, query)))
				}
				return c
			}
			Expect(experiment.Gate(withIDs("/pages/%s.html"))).To(refusal("no id in common"))
			Expect(decision(withIDs("other-%s")).Outcome).To(Equal(undecided))
		})
		It("is otherwise only a new ranker, or a bad one", func() {
			Expect(outcomeOn(notWorse(0), matchup{"x", "good"})).To(Equal(undecided))
			Expect(decision(accepting(experiment.Provisional, gateOn(notWorse(0), matchup{"x", "good"})))).To(decided(failed, experiment.Provisional))
		})
	})
})
