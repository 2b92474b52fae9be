package format_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

const cleanRun = "007 Q0 Zoë 1 2.5 t\n007 Q0 doc#3 2 -0.125 t\n7 Q0 007 1 300 t\n"

var cleanLists = lists{"007": {{ID: "Zoë", Score: 2.5}, {ID: "doc#3", Score: -0.125}}, "7": {{ID: "007", Score: 300}}}

var runForms = map[string]string{
	"TREC":                    cleanRun,
	"tabs":                    strings.ReplaceAll(cleanRun, " ", "\t"),
	"several spaces":          "  007   Q0 \t Zoë 1  2.5 t \n007 Q0 doc#3 2 -0.125 t\n7 Q0 007 1 300 t\n",
	"comments":                "#made by hand\n007 Q0 Zoë 1 2.5 t\n# 007 Q0 d9 1 9 t\n#two words\n007 Q0 doc#3 2 -0.125 t\n7 Q0 007 1 300 t\n",
	"header row":              "qid Q0 docno rank score tag\n" + cleanRun,
	"header, other order":     "score doc query\n2.5 Zoë 007\n-0.125 doc#3 007\n300 007 7\n",
	"extra columns":           strings.ReplaceAll(cleanRun, "t\n", "t extra 9\n"),
	"interleaved, unsorted":   "007 Q0 doc#3 2 -0.125 t\n7 Q0 007 1 300 t\n007 Q0 Zoë 1 2.5 t\n",
	"ranks from 0, with gaps": "007 Q0 Zoë 0 2.5 t\n007 Q0 doc#3 17 -0.125 t\n7 Q0 007 0 300 t\n",
	"repeated ranks":          "007 Q0 Zoë 1 2.5 t\n007 Q0 doc#3 1 -0.125 t\n7 Q0 007 1.0 300 t\n",
	"column 2":                "007 0 Zoë 1 2.5 t\n007 4.5 doc#3 2 -0.125 t\n7 Q0 007 1 300 t\n",
	"exponents":               "007 Q0 Zoë 1 +25e-1 t\n007 Q0 doc#3 2 -1.25E-01 t\n7 Q0 007 1 3e2 t\n",
	"joined files":            "007 Q0 Zoë 1 2.5 t\n\ufeff007 Q0 doc#3 2 -0.125 t\n7 Q0 007 1 300 t\n",
	"CSV":                     "query_id,doc_id,score\n007,Zoë,2.5\n\"007\",\"doc#3\",-0.125\n7,007,300\n",
	"CSV, other case, order":  "Score, Notes, Doc ID, QID\n2.5, \"a,\nb\", Zoë, 007\n-0.125, , doc#3, 007\n300, c, 007, 7\n",
	"CSV, title, empty rows":  "Results for 2024\nExported,today,\n,,\nqid,docid,score\n007,Zoë,2.5\n,,\n# a \"comment\n007,doc#3,-0.125\n7,007,300\n,,\n",
	"CSV, decimal commas":     "sep=;\nqid;docid;score\n007;Zoë;2,5\n007;doc#3;-0,125\n7;007;300\n",
	"CSV, joined":             "qid,docid,score\n007,Zoë,2.5\n\ufeffqid,docid,score\n007,doc#3,-0.125\n7,007,300\n",
	"TSV from PyTerrier":      "\tqid\tdocid\tdocno\trank\tscore\tquery\n0\t007\t5\tZoë\t0\t2.5\t15\" screen\n1\t007\t6\tdoc#3\t1\t-0.125\tx\n2\t7\t8\t007\t0\t300\ty\n",
	"JSON":                    "{\"007\": {\"Zo\\u00eb\": 2.5,\n\"doc#3\": -0.125},\n\"7\": {\"007\": 3e2}}\n",
	"JSON Lines":              `{"qid": "007", "docid": "Zoë", "score": 2.5}` + "\n" + `{"score": "-0.125", "more": {"a": [1]}, "QID": "007", "docid": "doc#3"}` + "\n" + `{"qid": 7, "docid": "007", "score": 300}` + "\n",
	"JSON array":              `[{"qid": "007", "docid": "Zoë", "score": 2.5},` + "\n" + `{"qid": "007", "docid": "doc#3", "score": -0.125}, {"qid": 7.0, "docid": "007", "score": 300}]` + "\n",
}

func TestEveryFormOfARunGivesTheSameHits(t *testing.T) {
	eachSaving(t, runForms, func(t *testing.T, content string) {
		run := readRun(t, content, format.Options{})
		equal(t, listsOf(run), cleanLists)
		equal(t, run.Queries(), []string{"007", "7"})
		equal(t, len(run.Source.Stated), 0)
	})
}

func TestIDsThatLookLikeSyntaxAreOrdinary(t *testing.T) {
	for _, id := range []string{"Paris,_Texas", "query", "PAR1", "[1]", "{a}", `"q"`, "q;doc;score"} {
		run := readRun(t, id+"\tQ0\tdoc\t1\t2\tscore\n", format.Options{})
		equal(t, listsOf(run), lists{id: {{ID: "doc", Score: 2}}})
	}
}

func TestMSMARCOIsOrderedByRank(t *testing.T) {
	eachSaving(t, map[string]string{"bare": "q\tb\t10\nq\tc\t0\nq\ta\t2\n", "header": "qid\tpid\trank\nq\tb\t10\nq\tc\t0\nq\ta\t2\n"}, func(t *testing.T, content string) {
		run := readRun(t, content, format.Options{})
		equal(t, rank.IDs(run.Top("q", 0)), []string{"c", "a", "b"})
		equal(t, run.Source.RankOnly, true)
	})
}

func TestScoresThatFloat32WouldTieStayApart(t *testing.T) {
	run := readRun(t, "q Q0 a 1 20.000002 t\nq Q0 b 2 20.000001 t\n", format.Options{})
	equal(t, run.Top("q", 0), []rank.Hit{{ID: "a", Score: 20.000002}, {ID: "b", Score: 20.000001}})
}

func TestScoresDecideAndTheStatedOrderIsKept(t *testing.T) {
	run := readRun(t, `tie Q0 top 1 9 t
tie Q0 a 2 5 t
tie Q0 b 3 5 t
tie Q0 last 4 1 t
reversed Q0 a 1 1 t
reversed Q0 b 2 2 t
reversed Q0 c 3 3 t
`, format.Options{})
	equal(t, rank.IDs(run.Top("tie", 0)), []string{"top", "b", "a", "last"})
	equal(t, rank.IDs(run.AppendStated(nil, "tie")), []string{"top", "a", "b", "last"})
	equal(t, rank.IDs(run.Top("reversed", 0)), []string{"c", "b", "a"})
	equal(t, rank.IDs(run.AppendStated(rank.InOrder("kept"), "reversed")), []string{"kept", "a", "b", "c"})
	equal(t, run.Source.Stated, map[string]rank.StatedOrder{
		"tie":      {From: 1, Positions: []int32{2, 1}},
		"reversed": {Contradicts: true, Positions: []int32{2, 1, 0}},
	})
}

func TestSelfHitsAreKeptAndCountedUnlessDropped(t *testing.T) {
	const content = "q Q0 q 1 3 t\nq Q0 b 3 2 t\nq Q0 a 2 1 t\n"
	kept, dropped := readRun(t, content, format.Options{}), readRun(t, content, format.Options{DropSelfHits: true})
	equal(t, rank.IDs(kept.Top("q", 0)), []string{"q", "b", "a"})
	equal(t, rank.IDs(dropped.Top("q", 0)), []string{"b", "a"})
	equal(t, rank.IDs(dropped.AppendStated(nil, "q")), []string{"a", "b"})
	equal(t, []int{kept.Source.SelfHits, dropped.Source.SelfHits}, []int{1, 1})
}

func TestColumnsCanBeNamed(t *testing.T) {
	o := format.Options{Columns: format.Columns{format.QueryColumn: {"Search"}, format.DocColumn: {"sku"}, format.ScoreColumn: {"absent", "rank"}}}
	equal(t, listsOf(readRun(t, "search,sku,score,rank\nq,d,1,0.5\n", o)), lists{"q": {{ID: "d", Score: 0.5}}})
	_, err := format.ReadRun(file(t, "search,sku,score,position\nq,d,1,1\n"), o)
	refused(t, err, 1, `no score column named "absent", "rank"`)
}

func TestBrokenRunsAreRefused(t *testing.T) {
	const first = "q Q0 a 1 3 tag\n"
	cut := func(s string) string { return s[:len(s)-3] }
	for name, c := range map[string]struct {
		content string
		line    int
		cause   string
	}{
		"document twice":         {first + "r Q0 a 1 3 tag\nq Q0 a 2 1 tag\n", 3, `query "q" lists document "a" twice, on lines 1 and 3`},
		"document twice in JSON": {"{\"q\": {\n\"a\": 1,\n\"a\": 5}}", 3, "on lines 2 and 3"},
		"NaN":                    {first + "q Q0 b 2 NaN tag\n", 2, "not a finite number"},
		"infinity":               {"q Q0 b 2 -inf tag\n", 1, "not a finite number"},
		"overflow":               {"q Q0 b 2 1e999 tag\n", 1, "not a finite number"},
		"word":                   {first + "q Q0 b 2 high tag\n", 2, `the score "high" is not a number`},
		"Go's own numbers":       {first + "q Q0 b 2 0x1p4 tag\n", 2, "not a number"},
		"NaN in JSON":            {"{\"q\":\n{\"a\": NaN}}", 2, "not valid JSON"},
		"null in JSON":           {`{"q": {"a": null}}`, 1, "the score is empty"},
		"decimal comma":          {first + "q Q0 b 2 2,5 tag\n", 2, "has a comma"},
		"decimal comma in CSV":   {"qid,docid,score\nq,a,2,5\n", 2, "4 columns, where the header has 3"},
		"both decimal marks":     {"qid;docid;score\nq;a;1.234\nq;b;2,5\n", 3, "both points and commas"},
		"space in an id":         {first + "q Q0 doc 2 2 1 tag\n", 2, "7 columns, where the first line has 6"},
		"space in every id":      {"q Q0 doc 2 1 3.5 tag\n", 1, "An id with a space"},
		"score before rank":      {"q Q0 a 2.5 1 tag\n", 1, "not a whole number"},
		"three columns, scored":  {"q a 0.5\n", 1, "add a header row"},
		"cut-off line":           {first + "q Q0 b 2 2", 2, "cut off"},
		"cut-off tag":            {first + "q Q0 b 2 2 ta", 2, "cut off"},
		"cut-off rank":           {"q\ta\t9\nq\tb\t1", 2, "cut off"},
		"cut-off CSV":            {"qid,docid,score\nq,a,1\nq,b", 3, "cut off"},
		"cut-off JSON":           {"{\"q\": {\"a\": 1,\n\"b\": 2}", 2, "cut off"},
		"cut-off JSON Lines":     {`{"qid": 1, "docid": 2, "score": 3}` + "\n" + `{"qid": 1, "do`, 2, "cut off"},
		"cut-off gzip":           {cut(gzipped(first)), 0, "cut off"},
		"cut-off zstd":           {cut(zstdPacked(first)), 0, "cut off"},
		"cut-off Parquet":        {"PAR1\x15\x04\x15", 0, "cut off"},
		"empty":                  {"", 0, "the run is empty"},
		"only comments":          {"# nothing\n\n", 0, "the run is empty"},
		"only a header":          {"qid,docid,score\n", 0, "the run is empty"},
		"empty JSON":             {"{}", 0, "the run is empty"},
		"TREC judgments":         {"q 0 a 1\n", 1, "swapped"},
		"Quepid judgments":       {"query,docid,rating\nq,a,1\n", 1, "swapped"},
		"OpenSearch judgments":   {`{"name": "", "judgmentRatings": []}`, 1, "swapped"},
		"Latin-1":                {first + "q Q0 Zo\xeb 2 2 tag\n", 2, "0xEB is not UTF-8"},
		"Latin-1 in JSON":        {"{\"q\":\n{\"Zo\xeb\": 1}}", 2, "UTF-8"},
		"UTF-16 without a mark":  {"q\x00 \x00Q\x000\x00\n\x00", 1, "0x00 is not UTF-8"},
		"mixed line ends":        {strings.ReplaceAll(cleanRun, "\n", "\r") + "\n", 1, "carriage return"},
		"comment or id":          {first + "#q Q0 b 2 2 tag\n", 2, "could be an id or the start of a comment"},
		"only such lines":        {"#1 Q0 b 2 2 tag\n", 1, "could be an id or the start of a comment"},
		"unknown column":         {"qid,sku,score\nq,a,1\n", 1, "--column doc=NAME"},
		"column twice":           {"qid,docid,score,score\nq,a,1,2\n", 1, "Rename or remove"},
		"row above the header":   {"q,a,1\nqid,docid,score\nq,b,2\n", 1, "needs a header row"},
		"empty id":               {"qid,docid,score\nq,,1\n", 2, "the doc column is empty"},
		"open quote":             {"qid,docid,score\nq,\"a,1\nq,b,2\n", 2, "quote"},
		"open quote in TSV":      {"qid\tdocid\tscore\tnote\nq\ta\t1\t\"x\nq\tb\t2\ty\"\n", 2, "past the end of its line"},
		"two objects on a line":  {`{"qid": 1, "docid": 2, "score": 3} {"qid": 1, "docid": 3, "score": 3}`, 1, "follows the object"},
		"a score goes missing":   {`{"qid": 1, "docid": 2, "rank": 1, "score": 3}` + "\n" + `{"qid": 1, "docid": 3, "rank": 2}`, 2, "no score"},
		"commented JSON":         {"// made by hand\n{}", 1, "not valid JSON"},
		"workbook":               {"PK\x03\x04\x14\x00", 0, "cut off"},
	} {
		t.Run(name, func(t *testing.T) {
			run, err := format.ReadRun(file(t, c.content), format.Options{})
			refused(t, err, c.line, c.cause)
			equal(t, run == nil, true)
		})
	}
}

func TestDuplicatesCanBeReportedInstead(t *testing.T) {
	path := file(t, "q Q0 a 1 1 t\nr Q0 b 1 1 t\nr Q0 b 2 5 t\nq Q0 a 2 5 t\nq Q0 c 3 0 t\n")
	_, err := format.ReadRun(path, format.Options{})
	first, _ := errors.AsType[*format.DuplicateError](err)
	var all []format.DuplicateError
	run, err := format.ReadRun(path, format.Options{OnDuplicate: func(d *format.DuplicateError) { all = append(all, *d) }})
	must(t, err)
	equal(t, all, []format.DuplicateError{{Query: "r", Doc: "b", FirstLine: 2, Line: 3}, {Query: "q", Doc: "a", FirstLine: 1, Line: 4}})
	equal(t, first, &all[0])
	equal(t, listsOf(run), lists{"q": {{ID: "a", Score: 1}, {ID: "c"}}, "r": {{ID: "b", Score: 1}}})
}

// TestFilesOfManyBlocks holds order and line numbers across the places where a file is cut up for the cores.
func TestFilesOfManyBlocks(t *testing.T) {
	const queries, depth = 40, 500
	for name, c := range map[string]struct {
		header, row string
		rowLines    int
	}{
		"TREC":       {"", "q%d Q0 d%d 0 %v tag\n", 1},
		"CSV":        {"qid,docid,score,note\n", "q%d,d%d,%v,\"one,\n# \"\"two\"\"\"\n", 2},
		"JSON Lines": {"", `{"qid": "q%d", "docid": "d%d", "score": %v}` + "\n", 1},
		"JSON":       {"", `{"q%d": {"d%d": %v}}` + "\n", 1},
	} {
		t.Run(name, func(t *testing.T) {
			want, text := lists{}, []byte(c.header)
			var order []string
			for _, i := range rand.New(rand.NewPCG(1, 1)).Perm(queries * depth) {
				query, position := fmt.Sprint("q", i/depth), i%depth
				if want[query] == nil {
					want[query], order = make([]rank.Hit, depth), append(order, query)
				}
				want[query][position] = rank.Hit{ID: fmt.Sprint("d", position), Score: 1 / float64(position+1)}
				text = fmt.Appendf(text, c.row, i/depth, position, want[query][position].Score)
			}
			run := readRun(t, string(text), format.Options{})
			equal(t, run.Queries(), order)
			equal(t, fmt.Sprint(listsOf(run)) == fmt.Sprint(want), true)

			broken := fmt.Sprintf(c.row, 0, depth, "true")
			_, err := format.ReadRun(file(t, string(text)+broken+string(text[len(c.header):])+broken), format.Options{})
			refused(t, err, strings.Count(c.header, "\n")+queries*depth*c.rowLines+1, "not a number")
		})
	}
}
