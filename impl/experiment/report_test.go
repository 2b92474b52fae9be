package experiment_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// firstHits gates by P@1 on queries q1, q2, …, each given as A's hit and B's. Only "good" and "bad" are judged.
func firstHits(pairs ...string) experiment.Config {
	a, b, qrels := &rank.Run{Name: "new"}, &rank.Run{Name: "old"}, rank.Qrels{}
	for i, pair := range pairs {
		id, hits := fmt.Sprint("q", i+1), strings.Fields(pair)
		a.Set(id, rank.InOrder(hits[0]))
		b.Set(id, rank.InOrder(hits[1]))
		if strings.Contains(pair, "good") || strings.Contains(pair, "bad") {
			qrels[id] = rank.Judgments{"good": 1, "bad": 0}
		}
	}
	return experiment.Config{
		Collections: []labels.Collection{{Collection: rank.Collection{Qrels: qrels}}}, Grades: rank.Scale{0, 1}, Measures: []string{"P@1"},
		Runs: []experiment.Run{{Hits: a}, {Hits: b}}, Require: []experiment.Requirement{{Goal: experiment.Better}},
	}
}

func reportOn(t *testing.T, c experiment.Config) *report.Report {
	t.Helper()
	x, err := experiment.Open(c)
	if err != nil {
		t.Fatal(err)
	}
	result, err := x.Compare()
	if err != nil {
		t.Fatal(err)
	}
	return result.Report()
}

// says holds the whole text to its phrases. One that starts with ! must be absent.
func says(t *testing.T, c experiment.Config, phrases ...string) {
	t.Helper()
	var out strings.Builder
	if err := reportOn(t, c).Write(&out, report.Text, report.Options{Detail: true}); err != nil {
		t.Fatal(err)
	}
	text := strings.Join(strings.Fields(out.String()), " ")
	for _, phrase := range phrases {
		if phrase, absent := strings.CutPrefix(phrase, "!"); strings.Contains(text, phrase) == absent {
			t.Errorf("%q is present: %t, in\n%s", phrase, absent, &out)
		}
	}
}

func TestAProofSaysItsScope(t *testing.T) {
	says(t, firstHits("good bad"), "new against old P@1 over 1 query; fixed pool, grades 0,1. The pool is the retrieved",
		"proven for this one query and the documents that the two runs retrieved; P@1 +1.0000, not significant Needs A − B > 0; with the whole pool judged it is +1.0000.",
		"that is if unjudged documents are irrelevant, it is +1.0000. Queries: 1 won, 0 tied, 0 lost; p 1.0000, on provisional scores.",
		"One query allows no test", "!Judge these", "!model", "!By split", "!Worst regressions", "!would erase")
	// Six wins in six have p = 2/64.
	sure := firstHits(strings.Split(strings.Repeat("good bad,", 5)+"good bad", ",")...)
	sure.Pool = envelope.OpenPool
	says(t, sure, "these 6 queries and any documents; P@1 +1.0000, significant", "whatever is judged later", "The pool is any document", "confidence interval: +1.0000")
}

func TestAnOpenGateSaysWhatWouldDecideIt(t *testing.T) {
	open := firstHits("good bad", "good bad", "bad good", "x y")
	says(t, open, "more judgments are needed", "P@1 from 0.0000 to +0.5000, provisionally not significant", "for every grading of 2 unjudged documents",
		"it is +0.3333 on 3 judged queries (+0.2500 on all), which --accept provisional would pass.", "2 won, 0 tied, 1 lost, 1 unjudged;",
		"Judge these first query document q4 x q4 y", "would erase the lead query document grade q4 y 1", "counted 1 query with no judgments",
		"Worst regressions of A query A B A − B min max verdict q3", "q3: -1.0000", "!not exact")
	open.Accept = experiment.Provisional
	says(t, open, "for these 3 judged queries and the documents that the two runs retrieved; P@1 +0.3333, not significant", "!would pass")
	open.JudgedOnly = true
	says(t, open, "over 3 queries (--judged-queries-only excludes 1 more)")
	says(t, firstHits("x y"), "Judge these first", "!Provisionally", "!Queries:", "!counted")
}

func TestModelLabelsAreNamedWhereverTheyCount(t *testing.T) {
	c := firstHits("good bad", "x y", "x y")
	labelled := rank.Qrels{"q1": {"good": 1, "bad": 1}, "q2": {"x": 1, "y": 0}, "q3": {"x": 0, "y": 1}}
	c.Collections = append(c.Collections, labels.Collection{Name: "tiny", ByModel: true, Collection: rank.Collection{Qrels: labelled}})
	says(t, c, "labels of tiny are right, it is +0.3333, which --accept model would pass. Wrong labels needed to undo that: 1.",
		"if the model's labels are right and unlabelled documents are irrelevant, it is +0.3333. Queries: 2 won, 0 tied, 1 lost;", "scores with model labels.",
		"judged with model labels", "on 2 documents: kappa 0.000", "gains and losses, with model labels", "!P@1, with model labels")
	c.Accept = experiment.Model
	says(t, c, "by model labels", "P@1, with model labels", "!proven")
	for _, block := range reportOn(t, c).Blocks {
		detail, _ := block.(report.Detail)
		for _, inner := range detail.Blocks {
			if lists, ok := inner.(report.SideBySide); ok {
				if a, b := lists.A.Docs[0], lists.B.Docs[0]; a.Relevant || !b.Relevant || !a.ByModel {
					t.Errorf("the model has A's %+v irrelevant and B's %+v relevant", a, b)
				}
				return
			}
		}
	}
	t.Error("the query that A loses has no lists")
}

func TestTheWorstRequirementHeadsTheReport(t *testing.T) {
	c := firstHits("good bad", "x bad")
	c.Require = []experiment.Requirement{{Goal: experiment.AtLeast, Floor: 0.5}, {Goal: experiment.Better, Margin: 0.6}}
	says(t, c, "judged documents. UNDECIDED gate/better/P@1", "provisional scores. PASS gate/at-least/P@1", "0.0000 100% P@1 B better", "Judge these first")
	c.Require = append(c.Require, experiment.Requirement{Goal: experiment.Pinned, Query: "q2", Doc: "good", Top: 1})
	says(t, c, "judged documents. FAIL gate/pinned/q2/good", "!Judge these first")
	c.Runs, c.Require = c.Runs[:1], c.Require[:1]
	says(t, c, "new P@1 over 2 queries", "the documents that it retrieved; P@1 from 0.5000 to 1.0000", "!Paired t-test")
}

func TestAQueryThatAWeightedListLacksIsLeftOut(t *testing.T) {
	c := firstHits("good bad", "bad good", "good good")
	c.Collections[0].Queries = []rank.Query{{ID: "q1", Text: "boots", Weight: 3}, {ID: "q2", Text: "tent", Weight: 1}}
	says(t, c, "over 2 queries, weighted", "P@1 +0.5000", "left out 1 query with no weight in the list of queries: q3", "verdict text q2")
	c.Collections[0].Queries = append(c.Collections[0].Queries, rank.Query{ID: "q3", Weight: 4})
	says(t, c, "P@1 +0.2500", "!no weight")
}
