package experiment_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestOrderIsDoubtedInAnyQueryAndWithNoCutoff(t *testing.T) {
	// In q2 the scores put good first, and the ranks leave it third.
	candidate := fileOf(t, "new.run", "q1 Q0 good 1 1 new\nq2 Q0 bad 1 1 new\nq2 Q0 poor 2 2 new\nq2 Q0 good 3 3 new\n")
	baseline := fileOf(t, "old.run", "q1 Q0 good 1 1 old\nq2 Q0 bad 1 3 old\nq2 Q0 good 2 2 old\nq2 Q0 poor 3 1 old\n")
	pin := experiment.Requirement{Goal: experiment.Pinned, Query: "q2", Doc: "good", Top: 1}
	for requirement, words := range map[experiment.Requirement]string{
		isBetter: "contradict its scores, in 1 query",
		pin:      `good is at rank 3 for "q2"`,
	} {
		c := between("good, good", "", "RR", requirement)
		c.Runs = experiment.Files(candidate, baseline)
		expectRefusal(t, c, words)
		c.Input.Order = rank.ByScore
		NewWithT(t).Expect(experiment.Gate(c)).To(Succeed())
	}
}

func TestAShallowBaselineIsDoubtedWithNoCutoffAndAtUnevenDepths(t *testing.T) {
	deep := strings.Repeat("bad poor good,", 3) + "good"
	for _, measure := range []string{"RR", "RR@10"} {
		c := between(deep, "bad poor, bad, bad, good", measure, isBetter)
		expectRefusal(t, c, "has more than 2 hits")
		c.MissingEmpty = true
		NewWithT(t).Expect(experiment.Gate(c)).To(Succeed())
	}
}

func TestUnansweredQueriesAreCounted(t *testing.T) {
	expectRefusal(t, between("bad,,,", "good,,,", "P@1", experiment.Requirement{Goal: experiment.NotWorse, Margin: 0.3}), "Without those 3:")
}

func TestAMarginMustBeWithinDCGsReach(t *testing.T) {
	// Two ranks can be worth 1 + 1/log2(3) = 1.63, and one is worth 1.
	margin := experiment.Requirement{Goal: experiment.NotWorse, Margin: 1.5}
	expectRefusal(t, between("bad poor", "good fine", "DCG@1", margin), "can fall by 1 at most")
	NewWithT(t).Expect(compared(t, between("bad poor", "good fine", "DCG", margin)).Gate.Outcome).To(Equal(experiment.Failed))
}

func TestChunkIDsAreForeignOnlyIfMostIDsAreChunks(t *testing.T) {
	g := NewWithT(t)
	expectRefusal(t, between("good#1 bad#2 x", "good bad fine", "P@3", isBetter), "--collapse")
	g.Expect(compared(t, between("good#1 bad#2 x", "good bad fine", "P@3")).Warnings).To(ContainElement(ContainSubstring("otherwise than the judgments do")))
	g.Expect(compared(t, between("good#1 x", "good bad", "P@2", isBetter)).Gate.Outcome).To(Equal(experiment.Undecided))

	unjudged := between("a#1 b#1", "a b", "P@2", isBetter)
	unjudged.Collections[0].Qrels, unjudged.Collections[0].Queries = nil, []rank.Query{{ID: "q1"}}
	expectRefusal(t, unjudged, "otherwise than the other run does")
}

func TestRunsOfOtherQueriesAreRefused(t *testing.T) {
	c := between("good", "bad", "P@1", isBetter)
	c.Runs[1].Hits = &rank.Run{}
	c.Runs[1].Hits.Set("topic-1", rank.InOrder("good"))
	expectRefusal(t, c, "topic-1")

	// The queries are the runs', but the judgments are of others.
	c = between("good", "bad", "P@1", isBetter)
	c.Collections[0].Queries, c.Collections[0].Qrels = []rank.Query{{ID: "q1"}}, rank.Qrels{"topic-1": {"good": 1}}
	expectRefusal(t, c, "topic-1")
}

func TestOneFileIsNotItsOwnBaseline(t *testing.T) {
	c, path := between("good", "", "P@1", experiment.Requirement{Goal: experiment.NotWorse}), fileOf(t, "a.run", "q1 Q0 good 1 1 a\n")
	c.Runs = experiment.Files(path, path)
	expectRefusal(t, c, "one and the same")
}
