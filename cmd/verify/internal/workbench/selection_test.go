package workbench_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/rankspec/rankspec/impl/rank"
)

func TestTheAddressHoldsTheWholeComparison(t *testing.T) {
	config := swapped(t)
	config.Labels.Sources = imported(rank.Qrels{"q1": {"x": 1, "y": 0}})
	c := open(t, config)
	page := c.get("/duel?a=second&b=first")
	equal(t, "", page.Header.Get("Set-Cookie"))
	c.get("/envelope").says("A first against B second", "A wins")

	config.Start.Measure = "P@2"
	restarted := open(t, config)
	for _, view := range []string{"duel", "envelope", "judging", "regressions", "notebook"} {
		restarted.get(page.link(`<a href="(`+view+`[^"]*)"`)).says("second against first · nDCG@2", "A second against B first")
	}
}

func TestTheLevelOutlivesTheMeasure(t *testing.T) {
	config := swapped(t)
	config.Labels.Stated, config.Start.Level = rank.Scale{0, 1, 2}, 2
	config.Labels.Sources = imported(rank.Qrels{"q1": {"x": 1, "y": 2}})
	c := open(t, config)
	equal(t, "2", c.get("/envelope").first(`name="level" value="([^"]*)"`))
	c.get("/envelope?measure=P@1").says("P(rel=2)@1", "B wins")
	c.get("/envelope?measure=P@1&level=").says("Tied")
}

func TestAChangeInTheRailKeepsTheQueryWhereItCan(t *testing.T) {
	config := pets(t)
	config.Labels.Queries = []rank.Query{
		{ID: "q1", Text: "cat", Splits: []string{"dev"}}, {ID: "q2", Text: "dog", Splits: []string{"dev"}}, {ID: "q3", Text: "fish", Splits: []string{"test"}},
	}
	c := open(t, config)
	c.get("/duel?menu=q2&text=&split=dev").says("Query q2")
	c.get("/duel?menu=q2&text=&split=test").says("Query q3").follow(`href="([^"]*end=min[^"]*)"`)
	c.get("/duel?menu=q2&text=bird").says("Typed query")
	c.get("/duel?menu=q2&text=bird&show=").says("Query q2")
	c.get("/duel?query=q2&split=test").says("Query q2", "outside the chosen split")
	equal(t, "bird", c.try("/duel?text=bird&a=bm25&a.k1=-1").is(http.StatusBadRequest).first(`type="hidden" name="text" value="([^"]*)"`))
}

func TestOneNamedRankerMeetsTheUsualOther(t *testing.T) {
	config := pets(t)
	config.Start.A.Name = "bm25"
	open(t, config).get("/").says("bm25 against bm25")
	config = swapped(t)
	config.Start.A.Name = "second"
	open(t, config).get("/").says("second against first")
}

// A wins the two judged queries by 1 each. Either of the other 38 could go either way.
func TestManyUnjudgedQueriesCountOnlyWhenChosen(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	writeOneHitRuns(t, dir, 40, "x", "y")
	write(t, dir, "qrels.txt", "q0 0 x 1\nq0 0 y 0\nq1 0 x 1\nq1 0 y 0\n")
	s := serve(t, dir, strings.Fields("a.run b.run --judgments qrels.txt --grades 0,1 -m P@1")...)
	s.get("/envelope").says("Warning: left out 38 queries with no judgments", "A wins", "A 1.0000, B 0.0000")
	s.reproduces("", 2)
	s.get("/envelope?queries=all").says("Unresolved", "A 0.0500, B 0.0000")
	s.reproduces("queries=all", 40)

	// A query's first grade makes it count, and opens the other desk's verdict again.
	s.deskOf("", "one").says("The verdict is settled")
	s.deskOf("queries=all", "two").says("The verdict is open").answer("0")
	s.deskOf("", "one").says("Document y")
	s.reproduces("", 3)

	write(t, dir, "a.run", "q0 Q0 y 1 1 a\n")
	s.get("/envelope").says("a.run changed on disk", "A 0.0000").says("a.run lacks 2 queries")
	write(t, dir, "a.run", "q0 Q0 y 1 1 a\nq0 Q0")
	s.try("/envelope").is(http.StatusBadRequest).says("cannot be read now")
	must(t, os.Remove(filepath.Join(dir, "a.run")))
	s.get("/envelope").says("a.run is gone from the disk")
}

func TestRunsWithNoJudgmentsKeepTheirQueries(t *testing.T) {
	config := swapped(t)
	config.Labels.Queries = nil
	config.Runs[0].Set("q2", rank.InOrder("z"))
	open(t, config).get("/desk?assessor=one").answer("1")
	open(t, config).get("/envelope").says("2 queries")
}

func TestTypedQueriesGoToAService(t *testing.T) {
	t.Parallel()
	var isDown atomic.Bool
	service := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if isDown.Load() {
			http.NotFound(w, r)
			return
		}
		fmt.Fprintf(w, `{"hits": [{"id": %q}]}`, map[string]string{"cat": "d1", "dog & more": "d2"}[r.FormValue("q")])
	}))
	defer service.Close()
	dir := t.TempDir()
	write(t, dir, "docs.tsv", "d1\ta cat\nd2\ta dog\n")
	write(t, dir, "queries.tsv", "q1\tcat\n")
	s := serve(t, dir, "--corpus", "docs.tsv", "--queries", "queries.tsv", "--grades", "0,1", "--url", service.URL+"/?q={{query}}", "--hits", "$.hits", "--id", "$.id")
	s.get("/duel").says("A service against B bm25", "A service 0.0000 1 = d1")
	s.get("/duel?text=dog+%26+more").says("A service 1 = d2", "B bm25", "1 = d2")
	isDown.Store(true)
	s.try("/duel?measure=P@20").is(http.StatusInternalServerError).says("404")
	isDown.Store(false)
	s.get("/duel?measure=P@20")
}

// writeOneHitRuns writes a.run and b.run, each with one document for every query from q0 on.
func writeOneHitRuns(t *testing.T, dir string, queries int, docA, docB string) {
	t.Helper()
	for tag, doc := range map[string]string{"a": docA, "b": docB} {
		var run strings.Builder
		for i := range queries {
			fmt.Fprintf(&run, "q%d Q0 %s 1 1 %s\n", i, doc, tag)
		}
		write(t, dir, tag+".run", run.String())
	}
}
