package format_test

import (
	"io"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

const cleanQrels = "007 0 Zoë 2\n007 0 doc#3 0.9\n7 0 007 0\n"

var qrelsForms = map[string]string{
	"TREC":           cleanQrels,
	"header row":     "topic iteration docno relevance\n" + cleanQrels,
	"column 2":       "007\t Q0 Zoë\t2\n007 4.5 doc#3 .9\n7 0 007 0\n",
	"repeated":       cleanQrels + "007 0 Zoë 2.0\n",
	"unjudged":       "007 0 Zoë -1\n007 0 pooled -1\n8 0 pooled -1\n" + cleanQrels,
	"below -1":       strings.Replace(cleanQrels, "007 0\n", "007 -2\n", 1),
	"extra columns":  "007 0 Zoë 2 ann\n007 0 doc#3 0.9 ann\n7 0 007 0 bo\n",
	"BEIR":           "query-id\tcorpus-id\tscore\n007\tZoë\t2\n007\tdoc#3\t0.9\n7\t007\t0\n",
	"BEIR in spaces": "query-id  corpus-id  score\n007  Zoë  2\n007  doc#3  0.9\n7  007  0\n",
	"Quepid":         "query,docid,rating\n007,Zoë,2\n007,doc#3,0.9\n007,unrated,\n7,007,0\nno results,,\n",
	"title":          "Search ratings export 2024\nQuery;Doc ID;Rank;Rating\n007;Zoë;1;2\n007;doc#3;2;0,9\n7;007;1;0\n",
	"JSON":           "{\"007\": {\"Zoë\": 2, \"doc#3\": 0.9, \"unrated\": null},\n\"7\": {\"007\": 0}}\n",
	"JSON Lines":     `{"qid": "007", "docid": "Zoë", "label": 2}` + "\n" + `{"qid": "007", "docid": "doc#3", "label": 0.9}` + "\n" + `{"qid": 7, "docid": "007", "label": 0}` + "\n",
	"OpenSearch": `{"name": "n", "type": "IMPORT_JUDGMENT", "judgmentRatings": [
		{"query": "007", "ratings": [{"docId": "Zoë", "rating": "2.000"}, {"rating": 0.9, "docId": "doc#3"}]},
		{"ratings": [{"docId": "007", "rating": "0"}], "query": "7"}]}` + "\n",
}

func TestEveryFormOfJudgmentsGivesTheSameGrades(t *testing.T) {
	eachSaving(t, qrelsForms, func(t *testing.T, content string) {
		equal(t, readQrels(t, content, format.Options{}), rank.Qrels{"007": {"Zoë": 2, "doc#3": 0.9}, "7": {"007": 0}})
	})
}

func TestNoJudgmentsYet(t *testing.T) {
	for _, content := range []string{"", "query,docid,rating\n", "query,docid,rating\nq,d,\n", "{}"} {
		equal(t, readQrels(t, content, format.Options{}), rank.Qrels{})
	}
}

func TestQueryTextMayStartWithAHash(t *testing.T) {
	qrels := readQrels(t, "query,docid,rating\n#metoo,a,1\n\"# of seats\",b,2\n#note\n# query,docid,rating\n", format.Options{})
	equal(t, qrels, rank.Qrels{"#metoo": {"a": 1}, "# of seats": {"b": 2}})
	equal(t, readQrels(t, "qid,docid,rating\n# q,a,1\nq,b,2\n", format.Options{}), rank.Qrels{"q": {"b": 2}})
}

func TestBrokenJudgmentsAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		line    int
		cause   string
	}{
		"two grades":            {"q 0 a 1\nq 0 b 1\nq 0 a 2\n", 3, "input:1"},
		"NaN":                   {"q 0 a nan\n", 1, "not a finite number"},
		"word":                  {"query,docid,rating\nq,a,good\n", 2, `the grade "good" is not a number`},
		"space in a document":   {"q 0 doc 3 1\n", 1, "An id with a space"},
		"space in a query":      {"red shoes a 1\n", 1, `column 2 is "shoes"`},
		"cut-off line":          {"q 0 a 1\nq 0 b", 2, "cut off"},
		"TREC run":              {cleanRun, 1, "swapped"},
		"MS MARCO run":          {"q\ta\t1\n", 1, "swapped"},
		"table of a run":        {"qid,docid,rank,score\nq,a,1,2\n", 1, "swapped"},
		"several grade columns": {"query,docid,rating,final_rating\nq,a,1,2\n", 1, `"rating", "final_rating"` + "\nPick one with --column grade=NAME"},
		"no grade column":       {"query,docid,stars\nq,a,1\n", 1, "--column grade=NAME"},
		"comment or query":      {"query,docid,rating\nq,a,1\n# of seats,b,2\n", 3, "could be a query or the start of a comment"},
		"no rating":             {`{"judgmentRatings": [{"query": "q", "ratings": [{"docId": "a", "score": 1}]}]}`, 1, `no "rating"`},
		"no ratings":            {`{"judgmentRatings": [{"query": "q", "docs": []}]}`, 1, `no "ratings"`},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := format.ReadQrels([]string{file(t, c.content)}, format.Options{})
			refused(t, err, c.line, c.cause)
		})
	}
}

func TestAGradeColumnCanBePicked(t *testing.T) {
	const content = "query,docid,rating,final_rating\nq,a,1,2\n"
	equal(t, readQrels(t, content, format.Options{Columns: format.Columns{format.GradeColumn: {"final_rating"}}}), rank.Qrels{"q": {"a": 2}})
	_, err := format.ReadQrels([]string{file(t, "query,docid,rating\nq,a,1\n")}, format.Options{Columns: format.Columns{format.GradeColumn: {"finl"}}})
	refused(t, err, 1, `no grade column named "finl"`)
}

func TestSeveralFilesMergeUnlessTheyDisagree(t *testing.T) {
	first := file(t, "q 0 a 1\nq 0 b -1\n")
	qrels, err := format.ReadQrels([]string{first, file(t, "query,docid,rating\nq,a,1\nq,b,3\n")}, format.Options{})
	must(t, err)
	equal(t, qrels, rank.Qrels{"q": {"a": 1, "b": 3}})
	_, err = format.ReadQrels([]string{first, file(t, "\nq 0 a 0\n")}, format.Options{})
	refused(t, err, 2, "0 here and 1 at "+first+":1")
}

func TestQueriesMapTextToIDs(t *testing.T) {
	var notes []string
	o := format.Options{
		Queries: []rank.Query{{ID: "1", Text: "red shoes"}, {ID: "2", Text: "red\u00a0 shoes "}, {ID: "3", Text: "1"}, {ID: "4", Text: "hat"}},
		Note:    func(note string) { notes = append(notes, note) },
	}
	qrels := readQrels(t, "query,docid,rating\nred shoes,a,1\n4,b,2\nsocks,c,3\n", o)
	equal(t, qrels, rank.Qrels{"1": {"a": 1}, "2": {"a": 1}, "4": {"b": 2}, "socks": {"c": 3}})
	equal(t, len(notes) == 1 && strings.HasSuffix(notes[0], `"socks"`), true)
	equal(t, readQrels(t, "1 0 a 1\nhat 0 a 1\n", o), rank.Qrels{"1": {"a": 1}, "hat": {"a": 1}})
	_, err := format.ReadQrels([]string{file(t, "query,docid,rating\n1,a,1\n")}, o)
	refused(t, err, 2, "the id of one query and the text of another")

	run := readRun(t, "query,docid,score\nred shoes,a,1\n4,b,2\n", o)
	equal(t, listsOf(run), lists{"1": {{ID: "a", Score: 1}}, "2": {{ID: "a", Score: 1}}, "4": {{ID: "b", Score: 2}}})
}

func TestAnExportByTextNeitherGainsNorLosesAGrade(t *testing.T) {
	queries := []rank.Query{{ID: "89", Text: "same"}, {ID: "90", Text: " same"}, {ID: "91", Text: "same"}, {ID: "1", Text: "twin"}, {ID: "2", Text: "twin"}}
	qrels := rank.Qrels{"89": {"a": 1}, "90": {"a": 0, "b": 2}, "1": {"c": 1}, "2": {"c": 1}, "own text": {"d": 3}}
	byText, err := format.KeyByText(qrels, queries)
	must(t, err)
	equal(t, byText, rank.Qrels{"same [89]": {"a": 1}, "same [90]": {"a": 0, "b": 2}, "twin": {"c": 1}, "own text": {"d": 3}})
	for _, form := range []format.Form{format.Quepid, format.OpenSearch} {
		var written strings.Builder
		must(t, format.WriteQrels(&written, byText, form))
		equal(t, readQrels(t, written.String(), format.Options{Queries: queries}), qrels)
	}
}

func TestExportsThatTheirTargetWouldMisreadAreRefused(t *testing.T) {
	_, err := format.KeyByText(rank.Qrels{"1037798": {"a": 1}, "q2": {"a": 1}, "4": {"a": 1}}, []rank.Query{{ID: "4", Text: "hat"}})
	refused(t, err, 0, `"1037798", "q2"`, "--queries")
	_, err = format.KeyByText(rank.Qrels{"ps4": {"a": 1}, "notebook": {"a": 1}}, nil)
	must(t, err)
	for _, form := range []format.Form{format.TREC, format.BEIR} {
		refused(t, format.WriteQrels(io.Discard, rank.Qrels{"q": {"a": 0.9}}, form), 0, "grade 0.9", "would read 0")
	}
}

func TestCheckOverlap(t *testing.T) {
	run := readRun(t, cleanRun, format.Options{})
	must(t, format.CheckOverlap(run, rank.Qrels{"7": {"a": 0.5, "b": 0.7}}))
	must(t, format.CheckOverlap(run, rank.Qrels{}))
	refused(t, format.CheckOverlap(run, rank.Qrels{"q7": {"a": 1}}), 0, "no query in common", `"007", "7"`, `"q7"`)

	const grades, scores = `{"q": {"a": 1, "b": 3}}`, `{"q": {"a": 0.25, "b": 0.5}}`
	must(t, format.CheckOverlap(readRun(t, scores, format.Options{}), readQrels(t, grades, format.Options{})))
	must(t, format.CheckOverlap(readRun(t, grades, format.Options{}), readQrels(t, grades, format.Options{})))
	refused(t, format.CheckOverlap(readRun(t, grades, format.Options{}), readQrels(t, scores, format.Options{})), 0, "swapped")
}
