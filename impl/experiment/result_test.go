package experiment_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
)

func TestAPlainComparisonStatesItsTerms(t *testing.T) {
	g, c := NewWithT(t), between("good", "x", "")
	result := compared(t, c)
	g.Expect(result.Terms).To(Equal(experiment.Terms{Measure: "nDCG@5", Queries: 1, Pool: envelope.FixedPool, Grades: rank.Scale{0, 1}, GradesStated: true}))
	g.Expect([]string{result.A.Run, result.B.Run}).To(HaveExactElements("run 1", "run 2"))
	g.Expect(result.FlipNumber).To(Equal(experiment.FlipNumber{Flip: new(1), FlipExact: true}))
	g.Expect(result).To(And(HaveField("Gate", BeNil()), HaveField("Model", BeNil())))
	c.Runs = c.Runs[:1]
	g.Expect(compared(t, c).B).To(BeZero())
}

func TestConfig(t *testing.T) {
	g, c := NewWithT(t), between("good", "bad", "")
	for _, c.Test.Trials = range []int{1, significance.MaxTrials} {
		g.Expect(experiment.Open(c)).NotTo(BeNil())
	}
	g.Expect(experiment.Config{Judgments: []string{"qrels"}, Runs: experiment.Files("a")}.Paths()).To(HaveExactElements("qrels", "a"))
}

func TestEachRequirementHasItsOwnMeasureAndName(t *testing.T) {
	g := NewWithT(t)
	// The candidate wins at rank 1, and by rank 3 has lost.
	const a, b = "good bad poor", "bad good fine"
	named := func(name string, outcome experiment.Outcome) OmegaMatcher {
		return And(HaveField("Name", name), HaveField("Outcome", outcome))
	}
	result := compared(t, between(a, b, "P@1 P@3", isBetter, experiment.Requirement{Goal: experiment.Better, Measure: "P@3"}))
	g.Expect(result.Requirements).To(HaveExactElements(
		named("gate/better/P@1", experiment.Passed), named("gate/better/P@3", experiment.Failed), named("gate/better/P@3/2", experiment.Failed)))
	g.Expect(result.Gate.Name).To(Equal("gate/better/P@3"))

	own := between(a, b, "", experiment.Requirement{Goal: experiment.Pinned, Query: "first", Doc: "good", Top: 1}, experiment.Requirement{Goal: experiment.Better, Measure: "P@1"})
	own.Collections[0].Queries = []rank.Query{{ID: "q1", Text: "first"}}
	g.Expect(compared(t, own)).To(And(HaveField("Measure", "P@1"), HaveField("Gate.Pass", true)))
	own.Measures = []string{"P@1", "P@3"}
	expectRefusal(t, own, "takes one measure")
}

func TestADecisionSaysWhetherOtherDocumentsCouldUndoIt(t *testing.T) {
	// The lead in nDCG@1 is 1, and would be 1/2 beside an unretrieved document of grade 2.
	for _, test := range []struct {
		baseline string
		margin   float64
		pool     envelope.Pool
		accept   experiment.Evidence
		outcome  experiment.Outcome
		undo     bool
	}{
		{"bad", 0.4, envelope.FixedPool, experiment.Proof, experiment.Passed, false},
		{"bad", 0.6, envelope.FixedPool, experiment.Proof, experiment.Passed, true},
		{"bad", 0.6, envelope.OpenPool, experiment.Proof, experiment.Undecided, false},
		{"x", 0.4, envelope.FixedPool, experiment.Proof, experiment.Undecided, false},
		{"x", 0.4, envelope.FixedPool, experiment.Provisional, experiment.Passed, true},
	} {
		c := between("good", test.baseline, "nDCG@1", experiment.Requirement{Goal: experiment.Better, Margin: test.margin})
		c.Grades, c.Pool, c.Accept = rank.Scale{0, 1, 2}, test.pool, test.accept
		NewWithT(t).Expect(compared(t, c).Gate).To(And(HaveField("Outcome", test.outcome), HaveField("OthersCouldUndo", test.undo)), "%+v", test)
	}
}

func TestAModelsOutcomeSaysHowManyWrongLabelsWouldUndoIt(t *testing.T) {
	g := NewWithT(t)
	labelled := func(a, b string) *experiment.Result {
		c := between(a, b, "P@2", isBetter)
		c.Accept = experiment.Model
		c.Collections = append(c.Collections, labels.Collection{Name: "a model", ByModel: true, Collection: rank.Collection{Qrels: rank.Qrels{"q1": {"x": 1, "y": 1}}}})
		return compared(t, c)
	}
	two := HaveField("Flip", HaveValue(Equal(2)))
	won := labelled("x y", "bad poor")
	g.Expect([]*experiment.FlipNumber{won.Gate.Model.WrongLabels, won.Model.WrongLabels}).To(HaveEach(two))
	g.Expect(labelled("bad poor", "x y").Model.WrongLabels).NotTo(BeNil())
	open := labelled("x z", "good u")
	g.Expect([]*experiment.FlipNumber{open.Gate.Model.WrongLabels, open.Model.WrongLabels}).To(HaveEach(BeNil()))
}

func TestAProofsReportCountsWinsByPeoplesGradesAlone(t *testing.T) {
	c := between("bad, bad, x", "good, good, bad", "P@1", isBetter)
	c.Collections = append(c.Collections, labels.Collection{Name: "a model", ByModel: true, Collection: rank.Collection{Qrels: rank.Qrels{"q3": {"x": 1}}}})
	NewWithT(t).Expect(experiment.Gate(c)).To(MatchError(And(ContainSubstring("not significant"), ContainSubstring("0 won, 1 tied, 2 lost"))))
}

func TestWhatPeopleCouldNotTellIsNotPickedAgain(t *testing.T) {
	c := between("x", "y", "P@1", isBetter)
	c.Collections[0].CannotTell = []store.Item{{Query: "q1", Doc: "x"}}
	NewWithT(t).Expect(compared(t, c).Gate.Picks).To(HaveExactElements(HaveField("Doc", "y")))
}

func TestWarnings(t *testing.T) {
	g := NewWithT(t)
	only := func(words string) OmegaMatcher { return HaveExactElements(ContainSubstring(words)) }
	notWorse := experiment.Requirement{Goal: experiment.NotWorse}
	g.Expect(compared(t, between("good", "fine", "P@1", notWorse)).Warnings).To(BeEmpty())
	g.Expect(compared(t, between("good", "good", "P@1", notWorse)).Warnings).To(only("rank every query alike"))
	g.Expect(compared(t, between("good", "good", "P@1")).Warnings).To(BeEmpty())

	c := between("good, good", "bad, bad", "P@1", isBetter)
	c.Collections[0].Queries = []rank.Query{{ID: "q1"}, {ID: "q2"}}
	g.Expect(compared(t, c).Warnings).To(BeEmpty())
	c.Collections[0].Queries = c.Collections[0].Queries[:1]
	g.Expect(compared(t, c).Warnings).To(only("lacks 1 judged query"))

	c.Collections[0].Queries = nil
	delete(c.Collections[0].Qrels, "q2")
	g.Expect(compared(t, c).Warnings).To(only("counted 1 query with no judgments"))
	c.Require = nil
	g.Expect(compared(t, c).Warnings).To(only("left out 1 query with no judgments"))
}
