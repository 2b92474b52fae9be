package spec_test

import (
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

// An audit judges a random sample, and bets on the outcome. Each round draws a query, asks about its
// documents until a random stop, and multiplies a purse that starts at 1. A purse of 1/risk decides.
//
//	factor = 1 + λ·s·(X − θ),    X = S + Σ (f′ − f)/P,    P′ = min(P, e′ / (s·(X − θ) + (1 − ε)/λ))
//
// Here:
//   - θ: the threshold. s is +1 for the purse that bets on a pass, and −1 for the one that bets on a failure.
//   - f, f′: the guess at the drawn query's part of the mean Δ, before and after an answer. S sums all guesses.
//   - P, P′: the chance of reaching this question, and the next. P starts as π, the chance of drawing the query.
//   - e′: the exposure, or how far the query's envelope still reaches from f′, against the purse.
//   - λ: the stake, small enough that no round leaves less than ε = 0.1 of the purse.
//
// Dividing each correction by its chance makes X right on average, however poor the guesses. So a purse
// on the wrong side does not grow on average, and by Ville's inequality it ever reaches 1/risk with
// probability at most the risk. That needs a purse that stays positive, which the envelope ensures.
var _ = Describe("The audit", Label("audit"), func() {
	Describe("Worked example: nDCG@2, A = [x, y], B = [y, x], envelope ±0.369070, θ = 0, guess 0 and λ = 1.219280", func() {
		const half = 0.184535123
		start := audit.Round{Stake: 1.219280, Chance: 1}

		It("could stake twice that: 0.9 / 0.369070 = 2.438560", func() {
			Expect(audit.MaxStake(0, 2*half)).To(About(2.438560))
		})
		It("learns x = 1, moves the guess to the middle of [0, 0.369070], and so has 1 + λ·0.184535 = 1.225", func() {
			Expect(start.Observe(half, half).Factor()).To(About(1.225))
		})
		It("goes on to y with the chance 0.184535 / (0.184535 + 0.9/λ) = 0.2", func() {
			Expect(start.Observe(half, half).Chance).To(About(0.2))
		})
		It("then counts y five times: 1.225 ± 5·0.225 is 2.35 for y = 0, and just the reserve 0.1 for y = 1", func() {
			Expect(start.Observe(half, half).Observe(half, 0).Factor()).To(About(2.35))
			Expect(start.Observe(half, half).Observe(-half, 0).Factor()).To(About(0.1))
		})
		DescribeTable("has the mean factor 1 + λ·Δ",
			func(y, mean float64) {
				r := oneRound{
					duels: duelsOf(duel("nDCG@2", binaryScale, "x y", "y x", nil)), truth: []rank.Judgments{{"x": 1, "y": y}},
					sign: 1, chances: []float64{1}, guesses: []float64{0.5}, stake: 0.5,
				}
				Expect(r.enumerate(asPublished).mean).To(About(mean))
			},
			Entry("0.8·1.225 + 0.2·2.35 = 1.45 when A leads by 0.369070", 0.0, 1.45),
			Entry("0.8·1.225 + 0.2·0.1 = 1 when they tie", 1.0, 1.0),
		)
	})

	Describe("Laws of one round, over all of its paths, for any grades, guesses, chances and stake", func() {
		It("keeps the mean factor at most 1 + λ·s·(Δ − θ), and every factor at least ε", func() {
			for _, kind := range boundedKinds {
				ForAll(func(t *rapid.T, g Gomega) {
					g.Expect(drawRound(t, kind).enumerate(asPublished).faults()).To(BeEmpty())
				})
			}
		})

		DescribeTable("and these laws catch a method that",
			func(mutant roundMethod, fault string) {
				var faults []string
				ForAll(func(t *rapid.T, _ Gomega) {
					faults = append(faults, drawRound(t, measure.NDCG).enumerate(mutant).faults()...)
				})
				Expect(faults).To(ContainElement(fault))
			},
			Entry("drops the weight 1/P", roundMethod{dropsWeight: true}, purseGrows),
			Entry("stakes past the cap", roundMethod{overstakes: true}, reserveLost),
			Entry("peeks at the grade that it is about to ask for, as it could on a sheet", roundMethod{peeks: true}, purseGrows),
		)
	})

	Describe("Laws of a whole audit, for every measure and any weights", func() {
		It("ends as the judged pool does or, rarely, by a purse, and asks only what could change a score", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				c := drawAudit(t)
				a := c.start()
				for q, waiting := a.Next(); waiting; q, waiting = a.Next() {
					g.Expect(c.couldChangeAScore(q)).To(BeTrue())
					c.answer(a, q)
				}
				status := a.Status()
				g.Expect(status.Outcome).NotTo(Equal(audit.Undecided))
				if status.Evidence == audit.ByProof {
					g.Expect(status.Outcome == audit.Passed).To(Equal(c.Goal.Meets(c.delta())))
				} else {
					g.Expect(max(status.PassPurse, status.FailPurse)).To(BeNumerically(">=", 1/c.Risk))
				}
			})
		})

		It("is wrong no more often than the risk, with θ a hair above Δ and model labels that flatter A", func() {
			c, passes := tiedAudit(), 0
			c.Goal, c.Risk, c.ModelLabels = envelope.Goal{Threshold: 1e-6}, 0.25, rank.Qrels{}
			for _, pair := range c.Pairs {
				c.ModelLabels[pair.Query] = rank.Judgments{pair.A[0].ID: 1, pair.A[1].ID: 1, pair.B[0].ID: 0, pair.B[1].ID: 0}
			}
			for c.Seed = range uint64(500) {
				if c.rehearse().Outcome == audit.Passed {
					passes++
				}
			}
			Expect(passes).To(And(BeNumerically(">", 0), BeNumerically("<=", 0.25*500)))
		})

		It("gives nothing away to the judge: at θ = 0 it asks the same when A and B swap", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				c := drawAudit(t)
				c.Goal.Threshold = 0
				asked, mirror := c.questions(), c.swapped().questions()
				n := min(len(asked), len(mirror))
				g.Expect(mirror[:n]).To(CloseTo(asked[:n]))
			})
		})
	})

	Describe("What would break the guarantee", func() {
		var c auditCase
		var a *audit.Audit
		BeforeEach(func() {
			c = tiedAudit()
			a = c.start()
			for range 12 {
				q, _ := a.Next()
				c.answer(a, q)
			}
		})

		It("hides a grade that comes out of turn until it asks: sheets change no question and no purse", func() {
			inTurn, bySheets := tiedAudit(), tiedAudit()
			b := bySheets.start()
			for range 4 {
				for _, q := range slices.Backward(b.Sheet(10)) {
					bySheets.answer(b, q)
				}
			}
			a := inTurn.start()
			for a.Status().Asked < b.Status().Asked {
				q, _ := a.Next()
				inTurn.answer(a, q)
			}
			Expect(b.Status().Asked).To(And(BeNumerically(">", 10), BeNumerically("<", 40)))
			Expect(b.Plan()).To(Equal(a.Plan()))
			Expect(b.Status()).To(And(HaveField("PassPurse", a.Status().PassPurse), HaveField("FailPurse", a.Status().FailPurse)))
		})

		It("counts such a grade for the proof at once", func() {
			c := newAuditCase(duelsOf(duel("DCG@2", binaryScale, "x y", "", nil)), []rank.Judgments{{"x": 1, "y": 1}})
			a := c.start()
			first, _ := a.Next()
			Expect(first.Doc).To(Equal("x"))
			c.answer(a, audit.Question{Query: "q0", Doc: "y"})
			Expect(a.Status()).To(And(HaveField("Outcome", audit.Passed), HaveField("Evidence", audit.ByProof), HaveField("Asked", 0)))
		})

		It("replays a plan from its first question, to the same purses", func() {
			Expect(c.resume(a.Plan()).Status()).To(Equal(a.Status()))
		})

		DescribeTable("refuses to carry a purse across a change in",
			func(change func(in *audit.Input), cause string) {
				change(&c.Input)
				_, err := audit.Resume(c.Input, a.Plan())
				Expect(err).To(And(MatchError(audit.ErrChanged), MatchError(ContainSubstring(cause))))
			},
			Entry("the candidate", func(in *audit.Input) { slices.Reverse(in.Pairs[0].A) }, "candidate"),
			Entry("the baseline", func(in *audit.Input) { in.Pairs[0].B = in.Pairs[0].B[1:] }, "baseline"),
			Entry("the measure", func(in *audit.Input) { in.Measure.Exponential = true }, "the measure was nDCG@5"),
			Entry("the scale", func(in *audit.Input) { in.Scale = fourGrades }, "the scale was 0,1"),
			Entry("the pool", func(in *audit.Input) { in.Pool = envelope.OpenPool }, "the pool was fixed"),
			Entry("the queries", func(in *audit.Input) { in.Pairs = in.Pairs[1:] }, "set of queries"),
			Entry("their weights", func(in *audit.Input) { in.Pairs[0].Weight = 2 }, "weights"),
			Entry("the threshold", func(in *audit.Input) { in.Goal.Threshold = -0.01 }, "is now Δ > -0.01"),
			Entry("whether a tie passes", func(in *audit.Input) { in.Goal.Strict = false }, "is now Δ ≥ 0"),
			Entry("the risk", func(in *audit.Input) { in.Risk = 0.2 }, "the risk was 0.05"),
			Entry("the seed, which would be a new chance to be wrong", func(in *audit.Input) { in.Seed++ }, "the seed was 1"),
			Entry("the model's labels", func(in *audit.Input) { in.ModelLabels = rank.Qrels{"q0": {"a": 1}} }, "model labels"),
			Entry("a judgment from the start", func(in *audit.Input) { in.Pairs[0].Judgments["e"] = 1 }, "from before the audit"),
			Entry("the set of those judgments", func(in *audit.Input) { delete(in.Pairs[0].Judgments, "e") }, "judged at the start"),
			Entry("the ideal", func(in *audit.Input) { in.Pairs[0].Judgments["z"] = 1 }, "moves the ideal"),
		)

		It("refuses a revised answer or, when told to, goes as it would have gone with it", func() {
			used := a.Plan().Answers[3]
			i := c.index(used.Question)
			c.truth[i][used.Doc], c.Pairs[i].Judgments[used.Doc] = 1-*used.Grade, 1-*used.Grade
			_, err := audit.Resume(c.Input, a.Plan())
			Expect(err).To(MatchError(audit.ErrRevised))

			revised, err := audit.Revise(c.Input, a.Plan())
			Expect(err).NotTo(HaveOccurred())
			fresh := c.resume(tiedAudit().start().Plan()).Status()
			fresh.Revised = 1
			Expect(revised.Status()).To(Equal(fresh))
			Expect(c.resume(revised.Plan()).Status().Revised).To(Equal(1))
		})

		It("refuses a plan from which an answer was cut", func() {
			plan := a.Plan()
			plan.Answers = plan.Answers[:11]
			_, err := audit.Resume(c.Input, plan)
			Expect(err).To(MatchError(audit.ErrEdited))
		})

		It("asks the same where arithmetic differs in its last digits, as it does between machines", func() {
			for seed := range uint64(20) {
				exact, rounded := tiedAudit(), tiedAudit()
				exact.Seed, rounded.Seed = seed, seed
				rounded.Goal.Threshold = 1e-15
				for i := range rounded.Pairs {
					rounded.Pairs[i].Weight = 1 + float64(i%3)*1e-15
				}
				Expect(rounded.questions()).To(Equal(exact.questions()))
			}
		})
	})

	Describe("Edge cases", func() {
		DescribeTable("decides a tie by proof, since no purse can",
			func(goal envelope.Goal, want audit.Outcome) {
				c := tiedAudit()
				c.Goal = goal
				Expect(c.rehearse()).To(And(HaveField("Outcome", want), HaveField("Evidence", audit.ByProof)))
			},
			Entry("it is not better", envelope.Goal{Strict: true}, audit.Failed),
			Entry("it is not worse", envelope.Goal{}, audit.Passed),
		)

		DescribeTable("tests a floor, as a run against an empty one, from a few of 500 documents whose P@5 is 0.8",
			func(floor float64, want audit.Outcome) {
				c := newAuditCase(slices.Repeat(duelsOf(duel("P@5", binaryScale, "a b c d e", "", nil)), 100),
					slices.Repeat([]rank.Judgments{{"a": 1, "b": 1, "c": 1, "e": 1}}, 100))
				c.Goal = envelope.Goal{Threshold: floor}
				Expect(c.rehearse()).To(And(HaveField("Outcome", want), HaveField("Evidence", audit.ByAudit), HaveField("Asked", BeNumerically("<", 60))))
			},
			Entry("0.5 is met", 0.5, audit.Passed),
			Entry("0.95 is not", 0.95, audit.Failed),
		)

		It("takes “cannot tell” at its worst: if only A's hits can be judged, “better” passes within the risk or stays open", func() {
			outcomes := map[audit.Outcome]int{}
			for seed := range uint64(100) {
				c := newAuditCase(slices.Repeat(duelsOf(duel("P@1", binaryScale, "x", "y", nil)), 20), slices.Repeat([]rank.Judgments{{"x": 1}}, 20))
				c.Seed = seed
				a := c.start()
				for q, waiting := a.Next(); waiting; q, waiting = a.Next() {
					if q.Doc == "x" {
						c.answer(a, q)
					} else {
						Expect(a.CannotTell(q)).To(Succeed())
					}
				}
				outcomes[a.Status().Outcome]++
				Expect(c.resume(a.Plan()).Status()).To(And(Equal(a.Status()), HaveField("Remaining", 0)))
			}
			Expect(outcomes[audit.Undecided]).To(BeNumerically(">=", 95))
		})
	})
})
