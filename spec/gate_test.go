package spec_test

import (
	"fmt"
	"math"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/gate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// matchup is one query's two rankings, such as "a b".
type matchup struct{ a, b string }

// In a matchup, "good" is relevant, "bad" is not, and any other document is unjudged.
var (
	queryWon        = matchup{"good", "bad"}
	queryLost       = matchup{"bad", "good"}
	queryDrawn      = matchup{"good", "good"}
	queryMayBeLost  = matchup{"bad", "x"}
	queryMayBeWon   = matchup{"x", "bad"}
	queryUnanswered = matchup{}
)

// pairedMatchups compares by P@1, so that each query is worth +1, 0 or −1.
func pairedMatchups(matchups ...matchup) *evaluate.Paired {
	GinkgoHelper()
	var a, b rank.Run
	qrels, queries := rank.Qrels{}, make([]rank.Query, len(matchups))
	for i, d := range matchups {
		id := fmt.Sprint("q", i+1)
		queries[i], qrels[id] = rank.Query{ID: id}, rank.Judgments{"good": 1, "bad": 0}
		a.Set(id, rank.InOrder(strings.Fields(d.a)...))
		b.Set(id, rank.InOrder(strings.Fields(d.b)...))
	}
	paired, err := evaluate.Compare(envelope.Options{Measure: measureNamed("P@1"), Scale: rank.Scale{0, 1}}, &a, &b, qrels, queries)
	Expect(err).NotTo(HaveOccurred())
	return paired
}

var _ = Describe("The gate", Label("gate"), func() {
	decide := func(g gate.Gate, matchups ...matchup) gate.Decision {
		GinkgoHelper()
		g.Test = significance.Randomisation{Trials: 1000}
		decision, err := g.Decide(pairedMatchups(matchups...), 0)
		Expect(err).NotTo(HaveOccurred())
		return decision
	}
	times := func(n int, d matchup) []matchup { return slices.Repeat([]matchup{d}, n) }
	better := func(margin float64) gate.Gate { return gate.Gate{Require: gate.Better, Margin: margin} }
	notWorse := func(margin float64) gate.Gate { return gate.Gate{Require: gate.NotWorse, Margin: margin} }

	DescribeTable("holds the whole envelope to its goal. With two queries won, one drawn and one that may be lost, A − B is 1/4 to 2/4, so",
		func(g gate.Gate, want gate.Outcome) {
			Expect(decide(g, queryWon, queryWon, queryDrawn, queryMayBeLost).Outcome).To(Equal(want))
		},
		Entry("better passes", better(0), gate.Passed),
		Entry("better by more than 0.24 passes", better(0.24), gate.Passed),
		Entry("better by more than 1/4 is undecided: the margin must be exceeded", better(0.25), gate.Undecided),
		Entry("better by more than 2/4 fails under every completion", better(0.5), gate.Failed),
	)

	DescribeTable("with the runs swapped A − B is −2/4 to −1/4, so",
		func(g gate.Gate, want gate.Outcome) {
			Expect(decide(g, queryLost, queryLost, queryDrawn, queryMayBeWon).Outcome).To(Equal(want))
		},
		Entry("not-worse fails", notWorse(0), gate.Failed),
		Entry("not-worse within 1/4 is undecided", notWorse(0.25), gate.Undecided),
		Entry("not-worse within 2/4 passes: the margin may be reached", notWorse(0.5), gate.Passed),
	)

	It("takes a tie as not worse, and not as better", func() {
		Expect(decide(notWorse(0), queryWon, queryLost).Outcome).To(Equal(gate.Passed))
		Expect(decide(better(0), queryWon, queryLost).Outcome).To(Equal(gate.Failed))
	})

	It("never lets rounding decide", func() {
		Expect(better(0.3).Meets(math.Nextafter(0.3, 1))).To(BeFalse())
		Expect(notWorse(0.3).Meets(math.Nextafter(-0.3, -1))).To(BeTrue())
	})

	It("passes only what every completion meets and fails only what none does, for each measure", func() {
		ForAll(func(t *rapid.T, g Gomega) {
			m := measureNamed(rapid.SampledFrom(strings.Fields("nDCG@3 DCG@2 P@2 R@3 RR Success@2 RBP AP")).Draw(t, "measure"))
			ranking := rapid.SliceOfNDistinct(rapid.SampledFrom(measuredDocs[:4]), 1, 4, rapid.ID)
			idsA, idsB := ranking.Draw(t, "a"), ranking.Draw(t, "b")
			judgments := rapid.MapOf(rapid.SampledFrom(measuredDocs[:5]), rapid.SampledFrom([]float64{0, 1, 2})).Draw(t, "judgments")
			rule := gate.Gate{
				Require: rapid.SampledFrom([]gate.Goal{gate.Better, gate.NotWorse}).Draw(t, "goal"),
				Margin:  rapid.SampledFrom([]float64{0, 0.1, 0.5}).Draw(t, "margin"),
			}
			var a, b rank.Run
			a.Set("q", rank.InOrder(idsA...))
			b.Set("q", rank.InOrder(idsB...))
			paired, err := evaluate.Compare(envelope.Options{Measure: m, Scale: rank.Scale{0, 1, 2}}, &a, &b, rank.Qrels{"q": judgments}, []rank.Query{{ID: "q"}})
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(rule.Decide(paired, 0)).To(HaveField("Outcome", gateByEnumeration(rule, m, idsA, idsB, judgments, paired.Envelope.Unjudged(0))))
		})
	})

	Describe("relaxed by a least flip number, with three queries won and four that may be lost", func() {
		matchups := append(times(3, queryWon), times(4, queryMayBeLost)...)
		relaxed := func(g gate.Gate, minFlip int) gate.Decision {
			g.MinFlip = minFlip
			return decide(g, matchups...)
		}

		It("passes better at 3, since three relevant documents bring a tie, and says that nothing is proven", func() {
			Expect(relaxed(better(0), 3)).To(And(HaveField("Outcome", gate.Passed), HaveField("Relaxed", true), HaveField("Proof", gate.Undecided)))
			Expect(relaxed(better(0), 4)).To(And(HaveField("Outcome", gate.Undecided), HaveField("Relaxed", false)))
		})
		It("passes not-worse at 4, since a tie does not undo that", func() {
			Expect(relaxed(notWorse(0), 4).Outcome).To(Equal(gate.Passed))
			Expect(relaxed(notWorse(0), 5).Outcome).To(Equal(gate.Undecided))
		})
		It("counts the documents that reach the margin, not zero", func() {
			Expect(relaxed(better(0.3), 1).Outcome).To(Equal(gate.Passed))
			Expect(relaxed(better(0.3), 2).Outcome).To(Equal(gate.Undecided))
		})
		It("does nothing for a candidate that is behind, however firm the baseline's lead", func() {
			decision := decide(gate.Gate{Require: gate.NotWorse, MinFlip: 1}, append(times(3, queryLost), times(4, queryMayBeWon)...)...)
			Expect(decision).To(Equal(gate.Decision{Outcome: gate.Undecided, Proof: gate.Undecided}))
		})
		It("is not called on when there is a proof", func() {
			Expect(decide(gate.Gate{Require: gate.Better, MinFlip: 9}, queryWon)).To(Equal(gate.Decision{Outcome: gate.Passed, Proof: gate.Passed}))
		})
		It("trusts only the low end of a flip number that is a range", func() {
			rule := gate.Gate{Require: gate.Better, MinFlip: 5}
			Expect(rule.Withstands(envelope.Flip{Possible: true, AtLeast: 4, AtMost: 90})).To(BeFalse())
			Expect(rule.Withstands(envelope.Flip{Possible: true, AtLeast: 5, AtMost: 90})).To(BeTrue())
		})
	})

	Describe("with a significance level", func() {
		at := func(alpha float64, g gate.Gate) gate.Gate {
			g.Alpha = alpha
			return g
		}

		It("passes six wins in six, where p = 2/64, and fails five in five, where p = 2/32", func() {
			Expect(decide(at(2.0/64, better(0)), times(6, queryWon)...).Outcome).To(Equal(gate.Passed))
			Expect(decide(at(0.05, better(0)), times(5, queryWon)...)).To(And(HaveField("Outcome", gate.Failed), HaveField("Proof", gate.Passed)))
		})
		It("does not take a significant loss for a pass", func() {
			s := decide(at(0.05, notWorse(0)), times(9, queryLost)...).Significance
			Expect(*s).To(Equal(gate.Significance{Passed: false, Above: false, TTest: 0, Randomisation: 2.0 / 512}))
		})
		It("tests the surplus over the margin, not the lead", func() {
			matchups := append(times(8, queryWon), queryDrawn)
			Expect(decide(at(0.05, better(0)), matchups...).Outcome).To(Equal(gate.Passed))
			Expect(decide(at(0.05, better(0.8)), matchups...).Outcome).To(Equal(gate.Failed))
		})
		It("wants evidence that A is not worse, which a lack of evidence is not", func() {
			Expect(decide(at(0.05, notWorse(0.1)), queryWon, queryLost).Outcome).To(Equal(gate.Failed))
			Expect(decide(at(0.05, notWorse(0.1)), times(9, queryDrawn)...).Outcome).To(Equal(gate.Passed))
		})
		It("cannot stand in for missing judgments", func() {
			Expect(decide(at(0.05, better(0)), append(times(7, queryWon), times(7, queryMayBeLost)...)...).Outcome).To(Equal(gate.Undecided))
		})
	})

	Describe("on the set of queries", func() {
		It("stays undecided while any was left out for want of judgments", func() {
			for _, d := range []matchup{queryWon, queryLost} {
				Expect(better(0).Decide(pairedMatchups(d), 1)).To(HaveField("Outcome", gate.Undecided))
			}
		})
		It("refuses a pass that rests on queries which neither run answers: they turn −1/2 into −1/4", func() {
			paired := pairedMatchups(queryLost, queryDrawn, queryUnanswered, queryUnanswered)
			Expect(notWorse(0.3).Decide(paired, 0)).Error().To(MatchError(gate.ErrDiluted))
			Expect(notWorse(0.5).Decide(paired, 0)).To(HaveField("Outcome", gate.Passed))
			Expect(notWorse(0.2).Decide(paired, 0)).To(HaveField("Outcome", gate.Failed))
		})
		It("refuses runs that answer nothing", func() {
			Expect(notWorse(0).Decide(pairedMatchups(queryUnanswered), 0)).Error().To(MatchError(evaluate.ErrNoQueries))
		})
	})

	DescribeTable("refuses",
		func(g gate.Gate, reason string) {
			Expect(g.Decide(pairedMatchups(queryWon), 0)).Error().To(MatchError(ContainSubstring(reason)))
		},
		Entry("no goal", gate.Gate{}, "better or not-worse"),
		Entry("a negative margin, which would call a loss better", better(-0.1), "margin"),
		Entry("a margin that is not a number", notWorse(math.NaN()), "margin"),
		Entry("an endless margin", notWorse(math.Inf(1)), "margin"),
		Entry("a negative flip number", gate.Gate{Require: gate.Better, MinFlip: -1}, "flip"),
		Entry("a level of 1", gate.Gate{Require: gate.Better, Alpha: 1}, "between 0 and 1"),
		Entry("a negative level", gate.Gate{Require: gate.Better, Alpha: -0.05}, "between 0 and 1"),
		Entry("a level with no trials", gate.Gate{Require: gate.Better, Alpha: 0.05}, "trial"),
	)
})

// gateByEnumeration tries every grade from 0 to 2 on every unjudged document.
func gateByEnumeration(rule gate.Gate, m measure.Measure, a, b []string, judgments rank.Judgments, unjudged []string) gate.Outcome {
	if len(unjudged) == 0 {
		difference := textbook.Score(m, a, judgments) - textbook.Score(m, b, judgments)
		if rule.Require == gate.Better && difference > rule.Margin+1e-9 || rule.Require == gate.NotWorse && difference > -rule.Margin-1e-9 {
			return gate.Passed
		}
		return gate.Failed
	}
	defer delete(judgments, unjudged[0])
	var outcomes []gate.Outcome
	for grade := range 3 {
		judgments[unjudged[0]] = float64(grade)
		outcomes = append(outcomes, gateByEnumeration(rule, m, a, b, judgments, unjudged[1:]))
	}
	if len(slices.Compact(outcomes)) > 1 {
		return gate.Undecided
	}
	return outcomes[0]
}
