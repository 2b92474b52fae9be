package spec_test

import (
	"math"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

const passed, failed, undecided = experiment.Passed, experiment.Failed, experiment.Undecided

// A gate decides whether a candidate, A, may replace a baseline, B. It holds the whole envelope of
// A − B to a goal:
//
//	better      passes if min > margin,    fails if max ≤ margin
//	not-worse   passes if min ≥ −margin,   fails if max < −margin
//
// Here:
//   - min and max are the least and the greatest A − B that the unjudged documents allow.
//   - The margin is the gain that is wanted, or the loss that is allowed, in the measure's own units.
//
// In between the gate is undecided, and says what to judge. That third outcome is what makes the other
// two proofs. A team that cannot wait for one names the weakest evidence that it accepts.
var _ = Describe("The gate", Label("gate", "experiment", "labels"), func() {
	Describe("Worked example: by P@1, two queries won, one drawn and one that may be lost put A − B at 1/4 to 2/4", func() {
		DescribeTable("so",
			func(require experiment.Requirement, want experiment.Outcome) {
				Expect(outcomeOn(require, queryWon, queryWon, queryDrawn, queryMayBeLost)).To(Equal(want))
			},
			Entry("better passes", better(0), passed),
			Entry("better by more than 0.24 passes", better(0.24), passed),
			Entry("better by more than 1/4 is undecided: the margin must be exceeded", better(0.25), undecided),
			Entry("better by more than 2/4 fails under every completion", better(0.5), failed),
		)

		DescribeTable("and with the runs swapped, at −2/4 to −1/4,",
			func(require experiment.Requirement, want experiment.Outcome) {
				Expect(outcomeOn(require, queryLost, queryLost, queryDrawn, queryMayBeWon)).To(Equal(want))
			},
			Entry("not-worse fails", notWorse(0), failed),
			Entry("not-worse within 1/4 is undecided", notWorse(0.25), undecided),
			Entry("not-worse within 2/4 passes: the margin may be reached", notWorse(0.5), passed),
		)
	})

	Describe("Laws", func() {
		It("passes only what every completion meets and fails only what none does, for each measure", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				name := rapid.SampledFrom(strings.Fields("nDCG@3 DCG@2 P@2 R@3 RR Success@2 RBP AP")).Draw(t, "measure")
				ranking := rapid.SliceOfNDistinct(rapid.SampledFrom(strings.Fields("a b c d")), 1, 4, rapid.ID)
				a, b := ranking.Draw(t, "a"), ranking.Draw(t, "b")
				judgments := rapid.MapOf(rapid.SampledFrom(strings.Fields("a b c d")), rapid.SampledFrom([]float64{0, 1, 2})).Draw(t, "judgments")
				judgments["unretrieved"] = 1
				rule := rapid.SampledFrom([]experiment.Requirement{better(0), better(0.1), better(0.5), notWorse(0), notWorse(0.1), notWorse(0.5)}).Draw(t, "rule")
				c := gateOn(rule, matchup{strings.Join(a, " "), strings.Join(b, " ")})
				c.Measures, c.Grades, c.Level, c.MissingEmpty, peopleOf(c)["q1"] = []string{name}, rank.Scale{0, 1, 2}, 1, true, judgments
				g.Expect(gateResult(c)).To(HaveField("Gate.Outcome", gateByEnumeration(rule, measureNamed(name), a, b, judgments)))
			})
		})

		It("takes a tie as not worse, and not as better", func() {
			Expect(outcomeOn(notWorse(0), queryWon, queryLost)).To(Equal(passed))
			Expect(outcomeOn(better(0), queryWon, queryLost)).To(Equal(failed))
		})

		It("never lets rounding decide: one query in four is 1/4, and no hair more or less", func() {
			Expect(outcomeOn(better(math.Nextafter(0.25, 0)), queryWon, queryDrawn, queryDrawn, queryDrawn)).To(Equal(failed))
			Expect(outcomeOn(notWorse(math.Nextafter(0.25, 0)), queryLost, queryDrawn, queryDrawn, queryDrawn)).To(Equal(passed))
		})

		It("counts a query with no judgments as wholly unjudged, so that it can leave a gate open but cannot hide a failure", func() {
			with := func(matchups ...matchup) experiment.Outcome {
				c := gateOn(notWorse(0), append([]matchup{{"x", "y"}}, matchups...)...)
				delete(peopleOf(c), "q1")
				return decision(c).Outcome
			}
			Expect(with(queryDrawn)).To(Equal(undecided))
			Expect(with(queryLost, queryLost)).To(Equal(failed))
			Expect(with(queryWon)).To(Equal(passed))
		})
	})

	Describe("Kinds of evidence, with one query won and two whose x, which only B has, is unjudged: −1/3 to 1/3", func() {
		open := func() experiment.Config { return gateOn(better(0), queryWon, queryMayBeLost, queryMayBeLost) }
		labelled := func(grade float64) experiment.Config {
			return withModelLabels(open(), rank.Qrels{"q2": {"x": grade}, "q3": {"x": grade}})
		}

		It("is undecided by default, since only a proof is accepted", func() {
			Expect(decision(open())).To(decided(undecided, ""))
		})
		It("always decides provisionally, where x counts as irrelevant", func() {
			Expect(decision(accepting(experiment.Provisional, open()))).To(decided(passed, experiment.Provisional))
		})
		It("never lets a model's labels into a proof or an audit", func() {
			Expect(decision(labelled(0))).To(And(decided(undecided, ""), HaveField("Model.Outcome", passed)))
			Expect(decision(accepting(experiment.Audit, labelled(0)))).To(decided(undecided, ""))
		})
		It("decides by the labels once they are accepted, and before provisional evidence can", func() {
			Expect(decision(accepting(experiment.Model, labelled(0)))).To(decided(passed, experiment.Model))
			Expect(decision(accepting(experiment.Provisional, labelled(1)))).To(decided(failed, experiment.Model))
		})
		It("leaves unjudged what the model left out", func() {
			Expect(decision(accepting(experiment.Model, withModelLabels(open(), rank.Qrels{"q2": {"x": 0}})))).To(decided(undecided, ""))
		})
		It("takes a person's grade over a model's", func() {
			c := accepting(experiment.Model, labelled(0))
			peopleOf(c).Set("q2", "x", 1)
			Expect(decision(c)).To(decided(failed, experiment.Proof))
		})
		It("keeps unjudged queries from diluting a provisional loss: it is 1, and not 1/4", func() {
			c := accepting(experiment.Provisional, gateOn(notWorse(0.3), append(repeated(3, matchup{"x", "y"}), queryLost)...))
			c.Collections[0].Qrels = rank.Qrels{"q4": peopleOf(c)["q4"]}
			Expect(decision(c)).To(And(decided(failed, experiment.Provisional), HaveField("Provisional.Value", -1.0)))
		})
	})

	Describe("Several requirements, where A scores 1/4 to 2/4 and B 0", func() {
		all := func(require ...experiment.Requirement) *experiment.Decision {
			c := gateOn(better(0), matchup{"good x", "bad"}, queryMayBeWon, matchup{"bad", "bad"}, matchup{"bad", "bad"})
			c.Require = require
			return decision(c)
		}
		floor := func(score float64) experiment.Requirement {
			return experiment.Requirement{Goal: experiment.AtLeast, Floor: score}
		}
		pin := func(doc string, top int) experiment.Requirement {
			return experiment.Requirement{Goal: experiment.Pinned, Query: "q1", Doc: doc, Top: top}
		}

		It("holds a floor to the run's own bounds", func() {
			Expect([]experiment.Outcome{all(floor(0.25)).Outcome, all(floor(0.5)).Outcome, all(floor(0.51)).Outcome}).To(HaveExactElements(passed, undecided, failed))
		})
		It("holds a pinned document to its rank, judged or not", func() {
			Expect([]experiment.Outcome{all(pin("x", 2)).Outcome, all(pin("x", 1)).Outcome, all(pin("absent", 9)).Outcome}).To(HaveExactElements(passed, failed, failed))
		})
		It("gives the worst outcome", func() {
			Expect(all(better(0), floor(0.5)).Outcome).To(Equal(undecided))
			Expect(all(floor(0.5), pin("x", 1), better(0)).Outcome).To(Equal(failed))
		})
	})

	Describe("Relaxed by a least flip number, with three queries won and four that may be lost", func() {
		relaxed := func(require experiment.Requirement, minFlip int, matchups ...matchup) *experiment.Decision {
			if require.MinFlip = minFlip; matchups == nil {
				matchups = append(repeated(3, queryWon), repeated(4, queryMayBeLost)...)
			}
			return decision(gateOn(require, matchups...))
		}

		It("passes better at 3, since three relevant documents bring a tie, and says that nothing is proven", func() {
			Expect(relaxed(better(0), 3)).To(And(decided(passed, experiment.Provisional), HaveField("Relaxed", true), HaveField("Proof", undecided)))
			Expect(relaxed(better(0), 4)).To(And(decided(undecided, ""), HaveField("Relaxed", false)))
		})
		It("passes not-worse at 4, since a tie does not undo that", func() {
			Expect(relaxed(notWorse(0), 4).Outcome).To(Equal(passed))
			Expect(relaxed(notWorse(0), 5).Outcome).To(Equal(undecided))
		})
		It("counts the documents that reach the margin, not zero", func() {
			Expect(relaxed(better(0.3), 1).Outcome).To(Equal(passed))
			Expect(relaxed(better(0.3), 2).Outcome).To(Equal(undecided))
		})
		It("does nothing for a candidate that is behind, however firm the baseline's lead", func() {
			Expect(relaxed(notWorse(0), 1, append(repeated(3, queryLost), repeated(4, queryMayBeWon)...)...)).To(And(decided(undecided, ""), HaveField("Undo", BeNil())))
		})
		It("is not called on when there is a proof", func() {
			Expect(relaxed(better(0), 9, queryWon)).To(And(decided(passed, experiment.Proof), HaveField("Relaxed", false)))
		})
	})

	Describe("With a significance level", func() {
		at := func(alpha float64, require experiment.Requirement) experiment.Requirement {
			require.Alpha = alpha
			return require
		}

		It("passes six wins in six, where p = 2/64, and fails five in five, where p = 2/32", func() {
			Expect(outcomeOn(at(2.0/64, better(0)), repeated(6, queryWon)...)).To(Equal(passed))
			Expect(decision(gateOn(at(0.05, better(0)), repeated(5, queryWon)...))).To(And(HaveField("Outcome", failed), HaveField("Proof", passed)))
		})
		It("does not take a significant loss for a pass", func() {
			s := decision(gateOn(at(0.05, notWorse(0)), repeated(9, queryLost)...)).Significance
			Expect(*s).To(Equal(experiment.Significance{Passed: false, Above: false, TTest: 0, Randomisation: 2.0 / 512}))
		})
		It("tests the surplus over the margin, not the lead", func() {
			matchups := append(repeated(8, queryWon), queryDrawn)
			Expect(outcomeOn(at(0.05, better(0)), matchups...)).To(Equal(passed))
			Expect(outcomeOn(at(0.05, better(0.8)), matchups...)).To(Equal(failed))
		})
		It("wants evidence that A is not worse, which a lack of evidence is not", func() {
			Expect(outcomeOn(at(0.05, notWorse(0.1)), queryWon, queryLost)).To(Equal(failed))
			Expect(outcomeOn(at(0.05, notWorse(0.1)), repeated(9, queryDrawn)...)).To(Equal(passed))
		})
		It("cannot stand in for missing judgments", func() {
			Expect(outcomeOn(at(0.05, better(0)), append(repeated(7, queryWon), repeated(7, queryMayBeLost)...)...)).To(Equal(undecided))
		})
	})

	DescribeTable("Edge cases: it refuses",
		func(require experiment.Requirement, reason string) {
			Expect(experiment.Gate(gateOn(require, queryWon))).To(refusal(reason))
		},
		Entry("no goal", experiment.Requirement{}, "must be better"),
		Entry("a negative margin, which would call a loss better", better(-0.1), "margin"),
		Entry("a margin that is not a number", notWorse(math.NaN()), "margin"),
		Entry("an endless margin", notWorse(math.Inf(1)), "margin"),
		Entry("a negative flip number", experiment.Requirement{Goal: experiment.Better, MinFlip: -1}, "flip"),
		Entry("a level of 1", experiment.Requirement{Goal: experiment.Better, Alpha: 1}, "between 0 and 1"),
		Entry("a negative level", experiment.Requirement{Goal: experiment.Better, Alpha: -0.05}, "between 0 and 1"),
		Entry("a floor of 0", experiment.Requirement{Goal: experiment.AtLeast}, "could never fail"),
		Entry("a floor of 80, meant as 80%", experiment.Requirement{Goal: experiment.AtLeast, Floor: 80}, "80% is 0.8"),
		Entry("a pin on a query that nobody ran", experiment.Requirement{Goal: experiment.Pinned, Query: "q9", Doc: "good", Top: 1}, `"q9"`),
	)
})
