package format_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

var plainIDs = rapid.SampledFrom([]string{"007", "7", "Zoë", "doc#3", "Paris,_Texas", "query", "doc", "rank", "Q0", "1e5", "7.0", "a;b", `a"b`, "-1", "=1+1"})

// anyIDs favours what means something in one form or another.
var anyIDs = rapid.OneOf(plainIDs, rapid.StringN(1, 4, -1), rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"#", " ", "\t", "\n", "\r", `"`, "'", ",", ";", "=", "{", "[", "}", "/", "\\", "\ufeff", "\u00a0", "\x00", "0", "7", "a"}
	return strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 3).Draw(t, "pieces"), "")
}))

// drawTable gives one query or one document any id, so that most tables can be carried and the rest have one fault.
func drawTable(t *rapid.T, values *rapid.Generator[float64]) rank.Qrels {
	table := rank.Qrels{}
	for range rapid.IntRange(0, 4).Draw(t, "rows") {
		table.Set(plainIDs.Draw(t, "query"), plainIDs.Draw(t, "doc"), values.Draw(t, "value"))
	}
	ids := rapid.Permutation([]string{anyIDs.Draw(t, "odd"), plainIDs.Draw(t, "plain")}).Draw(t, "pair")
	table.Set(ids[0], ids[1], values.Draw(t, "value"))
	return table
}

// written saves what write makes, or reports false if the form rightly refused an id.
func written(t *rapid.T, path string, form format.Form, write func(io.Writer) error) bool {
	var text bytes.Buffer
	if err := write(&text); err != nil {
		carriesAll := form == format.JSON || form == format.JSONLines || form == format.Parquet || form == format.OpenSearch
		if carriesAll || text.Len() > 0 || !strings.Contains(err.Error(), "cannot carry") {
			t.Fatalf("after %d bytes: %v", text.Len(), err)
		}
		return false
	}
	t.Logf("%q", &text)
	must(t, os.Remove(path)) // Overwriting would wait for the disk.
	must(t, os.WriteFile(path, text.Bytes(), 0o600))
	return true
}

func TestRunsReadBackOrAreRefused(t *testing.T) {
	path := file(t, "")
	for _, form := range format.RunForms() {
		t.Run(string(form), rapid.MakeCheck(func(t *rapid.T) {
			run := &rank.Run{Name: anyIDs.Draw(t, "name")}
			table := drawTable(t, rapid.Float64())
			for _, query := range slices.Sorted(maps.Keys(table)) {
				var hits []rank.Hit
				for doc, score := range table[query] {
					hits = append(hits, rank.Hit{ID: doc, Score: score})
				}
				run.Set(query, hits)
			}
			if !written(t, path, form, func(w io.Writer) error { return format.WriteRun(w, run, form) }) {
				return
			}
			back, err := format.ReadRun(path, format.Options{})
			must(t, err)
			equal(t, back.Queries(), run.Queries())
			equal(t, len(back.Source.Stated), 0)
			for _, query := range run.Queries() {
				equal(t, rank.IDs(back.Top(query, 0)), rank.IDs(run.Top(query, 0)))
			}
			if form != format.MSMARCO {
				equal(t, listsOf(back), listsOf(run))
			}
		}))
	}
}

func TestJudgmentsReadBackOrAreRefused(t *testing.T) {
	path := file(t, "")
	for _, form := range format.QrelsForms() {
		t.Run(string(form), rapid.MakeCheck(func(t *rapid.T) {
			qrels := drawTable(t, rapid.Float64Min(0))
			if written(t, path, form, func(w io.Writer) error { return format.WriteQrels(w, qrels, form) }) {
				back, err := format.ReadQrels([]string{path}, format.Options{})
				must(t, err)
				equal(t, back, qrels)
			}
		}))
	}
}

func TestEachFormIsSpelledAsItsOwnersSpellIt(t *testing.T) {
	run := &rank.Run{Name: "my run"}
	run.Set("q", []rank.Hit{{ID: "b", Score: -1e-7}, {ID: "a", Score: 0.1}})
	for form, want := range map[format.Form]string{
		format.TREC:      "q Q0 a 1 0.1 my_run\nq Q0 b 2 -1e-7 my_run\n",
		format.MSMARCO:   "q\ta\t1\nq\tb\t2\n",
		format.CSV:       "query_id,doc_id,rank,score\nq,a,1,0.1\nq,b,2,-1e-7\n",
		format.JSON:      "{\n" + `  "q": {"a": 0.1, "b": -1e-7}` + "\n}\n",
		format.JSONLines: `{"query_id":"q","doc_id":"a","rank":1,"score":0.1}` + "\n" + `{"query_id":"q","doc_id":"b","rank":2,"score":-1e-7}` + "\n",
	} {
		var text strings.Builder
		must(t, format.WriteRun(&text, run, form))
		equal(t, text.String(), want)
	}
	for form, want := range map[format.Form]string{
		format.TREC:   "=q 0 007 2\n",
		format.BEIR:   "query-id\tcorpus-id\tscore\n=q\t007\t2\n",
		format.Quepid: "query,docid,rating\n\" =q\",007,2\n",
		format.CSV:    "query_id,doc_id,grade\n'=q,007,2\n",
		format.OpenSearch: `{"name": "rankspec", "type": "IMPORT_JUDGMENT", "judgmentRatings": [
  {"query": "=q", "ratings": [
    {"docId": "007", "rating": "2"}]}
]}
`,
	} {
		var text strings.Builder
		must(t, format.WriteQrels(&text, rank.Qrels{"=q": {"007": 2}}, form))
		equal(t, text.String(), want)
	}
}

func TestWhatCannotBeWritten(t *testing.T) {
	for want, c := range map[string]struct {
		hit  rank.Hit
		form format.Form
	}{
		`the trec form cannot carry the document id "a b"`: {rank.Hit{ID: "a b"}, format.TREC},
		"it is not UTF-8":              {rank.Hit{ID: "\xff"}, format.JSON},
		"it is empty":                  {rank.Hit{}, format.Parquet},
		"NaN is not a finite number":   {rank.Hit{ID: "a", Score: math.NaN()}, format.CSV},
		"cannot be written as quepid:": {rank.Hit{ID: "a"}, format.Quepid},
	} {
		var run rank.Run
		run.Set("q", []rank.Hit{c.hit})
		if err := format.WriteRun(io.Discard, &run, c.form); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

// fullDisk takes so many bytes, and then fails.
type fullDisk struct{ room int }

var errFullDisk = errors.New("no space left")

func (d *fullDisk) Write(p []byte) (int, error) {
	if d.room -= len(p); d.room < 0 {
		return 0, errFullDisk
	}
	return len(p), nil
}

func TestLargeRunsAreWrittenInOrderAndStopAtAnError(t *testing.T) {
	queries := make([]string, 30)
	for i := range queries {
		queries[i] = fmt.Sprint("q", len(queries)-i)
	}
	run := rank.BuildRun(queries, func(_ *struct{}, i int) (hits []rank.Hit) {
		for position := range 1000 {
			hits = append(hits, rank.Hit{ID: fmt.Sprint(position), Score: 1 / float64(60+position*(i%7+1))})
		}
		return hits
	})
	for _, form := range []format.Form{format.TREC, format.JSON, format.Parquet} {
		var text strings.Builder
		must(t, format.WriteRun(&text, run, form))
		back := readRun(t, text.String(), format.Options{})
		equal(t, back.Queries(), queries)
		equal(t, maps.EqualFunc(listsOf(back), listsOf(run), slices.Equal), true)
		equal(t, errors.Is(format.WriteRun(&fullDisk{room: text.Len() / 2}, run, form), errFullDisk), true)
	}
}
