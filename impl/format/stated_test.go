package format_test

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestOrderByRank(t *testing.T) {
	for name, content := range map[string]string{
		"ranks against scores": "q Q0 c 3 9 t\nq Q0 a 1 7 t\nq Q0 b 2 8 t\n",
		"no ranks":             "qid,docid,score\nq,a,1\nq,b,3\nq,c,2\n",
		"JSON on one line":     `{"q": {"a": 1, "b": 9, "c": 2}}`,
		"both tie":             "q Q0 a 1 5 t\nq Q0 b 2 4 t\nq Q0 c 2 4 t\n",
		"one rank throughout":  "q Q0 a 0 1 t\nq Q0 b 0 2 t\nq Q0 c 0 3 t\n",
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, rank.IDs(readRun(t, content, format.Options{Order: rank.ByRank}).Top("q", 0)), []string{"a", "b", "c"})
		})
	}
}

func TestStatedOrderIsByRankThenScoreThenLine(t *testing.T) {
	type line struct {
		doc         string
		rank, score int
	}
	rapid.Check(t, func(rt *rapid.T) {
		lines, content := make([]line, rapid.IntRange(1, 9).Draw(rt, "hits")), ""
		for i := range lines {
			lines[i] = line{fmt.Sprint("d", i*7%10), rapid.IntRange(0, 3).Draw(rt, "rank"), rapid.IntRange(0, 2).Draw(rt, "score")}
			content += fmt.Sprintf("q Q0 %s %d %d t\n", lines[i].doc, lines[i].rank, lines[i].score)
		}
		if slices.ContainsFunc(lines, func(l line) bool { return l.rank != lines[0].rank }) {
			slices.SortStableFunc(lines, func(a, b line) int { return cmp.Or(a.rank-b.rank, b.score-a.score) })
		}
		run := readRun(t, content, format.Options{})
		for i, hit := range run.AppendStated(nil, "q") {
			equal(rt, hit.ID, lines[i].doc)
		}
		equal(rt, run.Source.Stated["q"].Contradicts, !slices.IsSortedFunc(lines, func(a, b line) int { return b.score - a.score }))
	})
}

func TestEmptyListSurvivesOrIsReported(t *testing.T) {
	run := &rank.Run{}
	run.Set("q1", nil)
	run.Set("q2", []rank.Hit{{ID: "d", Score: 0}})
	run.Set("q3", nil)
	for _, form := range format.RunForms() {
		var written bytes.Buffer
		must(t, format.WriteRun(&written, run, form))
		read := readRun(t, written.String(), format.Options{})
		if lost := format.LostInWriting(run, form); form == format.TREC || form == format.MSMARCO {
			equal(t, bytes.Contains([]byte(lost), []byte(`"q1", "q3"`)), true)
		} else {
			equal(t, lost, "")
			equal(t, listsOf(read), listsOf(run))
		}
	}
	_, err := format.ReadRun(file(t, "qid,docid,score\nq,a,1\nq,,\n"), format.Options{})
	refused(t, err, 3, "although query")
}

func TestModelGradesStayApart(t *testing.T) {
	path := file(t, "query_id,doc_id,grade,model\nq,a,1,\nq,a,2,m1\nq,a,3,m2\n")
	judgments, err := format.ReadJudgments([]string{path}, format.Options{})
	must(t, err)
	equal(t, judgments, format.Judgments{People: rank.Qrels{"q": {"a": 1}}, Models: map[string]rank.Qrels{"m1": {"q": {"a": 2}}, "m2": {"q": {"a": 3}}}})
	_, err = format.ReadQrels([]string{path}, format.Options{})
	refused(t, err, 3, `"m1"`, "--model-labels")
}

func TestWarningsSurviveOrAreReported(t *testing.T) {
	for _, first := range [][]rank.Hit{nil, rank.InOrder("a", "b")} {
		run := &rank.Run{Source: rank.Source{Warnings: []string{`every list stops at 10, "the page size"`, "=second,\nin two lines"}}}
		run.Set("q1", first)
		run.Set("q2", rank.InOrder("c"))
		for _, form := range format.RunForms() {
			var written bytes.Buffer
			must(t, format.WriteRun(&written, run, form))
			read := readRun(t, written.String(), format.Options{})
			equal(t, rank.IDs(read.Top("q1", 0)), rank.IDs(first))
			if form == format.JSON {
				equal(t, format.LostInWriting(run, form) != "", true)
			} else {
				equal(t, read.Source.Warnings, []string{run.Source.Warnings[0], "=second, in two lines"})
			}
		}
	}
}

func TestCollapseKeepsTheBestScoreAndTheFirstPlace(t *testing.T) {
	const content = "q Q0 a#2 3 9 t\nq Q0 b#1 1 7 t\nq Q0 a#1 2 5 t\nq Q0 q#1 4 4 t\nq Q0 b#7 5 3 t\nq Q0 c 6 2 t\n"
	o := format.Options{Collapse: regexp.MustCompile(`#\d+$`), DropSelfHits: true}
	run := readRun(t, content, o)
	equal(t, run.Top("q", 0), []rank.Hit{{ID: "a", Score: 9}, {ID: "b", Score: 7}, {ID: "c", Score: 2}})
	equal(t, rank.IDs(run.InStatedOrder().Top("q", 0)), []string{"b", "a", "c"})
	_, err := format.ReadRun(file(t, content), format.Options{Collapse: regexp.MustCompile(`c`)})
	refused(t, err, 6, `leaves nothing of the id "c"`)
}
