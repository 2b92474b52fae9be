package format_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

func naming(role format.Role, names ...string) format.Options {
	return format.Options{Columns: format.Columns{role: names}}
}

var (
	byScore = format.Options{Order: rank.ByScore}
	byRank  = format.Options{Order: rank.ByRank}
)

// Each file ranks a, b, c. Where there is a cause it is refused, until the options settle it.
func TestWhatOrdersARunIsNeverGuessed(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		options format.Options
		cause   string
	}{
		"three columns of scores":     {"q a 2500\nq b 1500\nq c 20\n", byScore, "--order score"},
		"scores that count down":      {"q\ta\t3\nq\tb\t2\nq\tc\t1\n", byScore, "--order score"},
		"whole scores, unsorted":      {"q\tb\t30\nq\ta\t70\nq\tc\t20\n", byScore, "--order score"},
		"ranks, last line first":      {"q\tc\t3\nq\tb\t2\nq\ta\t1\n", byRank, "--order score"},
		"ranks of a second page":      {"q\ta\t11\nq\tb\t12\nq\tc\t13\n", format.Options{}, ""},
		"true ranks under the option": {"q\ta\t1\nq\tb\t2\nq\tc\t3\n", byScore, ""},
		"JSON of ranks":               {`{"q": {"a": 1, "b": 2, "c": 3}}`, byRank, "--order rank"},
		"JSON of ranks, unsorted":     {`{"q": {"b": 1, "c": 2, "a": 0}}`, byRank, "--order rank"},
		"JSON of scores like ranks":   {`{"q": {"c": 1, "b": 2, "a": 3}}`, byScore, "--order score"},
		"JSON that counts down":       {`{"q": {"a": 3, "b": 2, "c": 1}}`, format.Options{}, ""},
		"Quepid's positions":          {"Query Text,Doc ID,Doc Position\nq,b,2\nq,a,1\nq,c,3\n", format.Options{}, ""},
		"positions named as scores":   {"Query Text,Doc ID,Doc Position\nq,a,1\nq,b,2\nq,c,3\n", naming(format.ScoreColumn, "Doc Position"), ""},
		"distances":                   {"qid,docid,_distance\nq,a,0\nq,b,0.2\nq,c,0.9\n", format.Options{}, ""},
		"distances, unsorted":         {"qid,docid,distance\nq,c,0.9\nq,a,0.1\nq,b,0.2\n", naming(format.DistanceColumn, "distance"), "--column distance=NAME"},
		"similarities as distances":   {"qid,docid,distance\nq,a,0.9\nq,b,0.5\nq,c,0.2\n", format.Options{Columns: format.Columns{format.ScoreColumn: {"distance"}}, Order: rank.ByScore}, "do not rise"},
		"unknown column":              {"qid,docid,l2\nq,a,0.1\nq,b,0.2\nq,c,0.9\n", naming(format.DistanceColumn, "l2"), "distance=NAME if lower is"},
		"two scores":                  {"qid,docid,score,rerankScore\nq,c,9,1\nq,b,8,2.5\nq,a,7,3\n", naming(format.ScoreColumn, "rerankScore"), `"score", "rerankScore"`},
		"score and distance":          {"qid,docid,score,distance\nq,a,9,1\nq,b,8,5\nq,c,7,3\n", naming(format.ScoreColumn, "score"), `"score", "distance"`},
		"rank and a later score":      {"qid,docid,rank,ce_logit\nq,c,1,1\nq,b,2,2\nq,a,3,3\n", naming(format.ScoreColumn, "ce_logit"), `"ce_logit", "rank"`},
		"two ranks":                   {"qid,docid,rank,new_rank\nq,c,1,3\nq,b,2,2\nq,a,3,1\n", naming(format.RankColumn, "new_rank"), `"rank", "new_rank"`},
		"columns about the score":     {"qid,docid,score,score_explanation,relevance\nq,a,3,x,0\nq,b,2,x,1\nq,c,1,x,2\n", format.Options{}, ""},
		"ColBERT":                     {"q\ta\t1\t13.4\nq\tb\t2\t12.5\nq\tc\t3\t12\n", format.Options{}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			if c.cause != "" {
				_, err := format.ReadRun(file(t, c.content), format.Options{})
				if err == nil || !strings.Contains(err.Error(), c.cause) {
					t.Fatalf("want %q, got %v", c.cause, err)
				}
			}
			equal(t, rank.IDs(readRun(t, c.content, c.options).Top("q", 0)), []string{"a", "b", "c"})
		})
	}
}

func TestAChoiceThatWouldReverseARunIsRefused(t *testing.T) {
	_, err := format.ReadRun(file(t, "qid,docid,cosine_distance\nq,a,0.1\n"), naming(format.ScoreColumn, "cosine_distance"))
	refused(t, err, 1, "--column distance=NAME")
	_, err = format.ReadRun(file(t, "qid,docid,place\nq,a,1\nq,b,2\n"), naming(format.ScoreColumn, "place"))
	refused(t, err, 0, "may be ranks")
	_, err = format.ReadRun(file(t, "q a 2500\nq b 1500\n"), byRank)
	refused(t, err, 0, "should hold ranks")
	equal(t, len(readRun(t, "q a 2500\nq b 1500\n", byScore).Source.Warnings), 1)
}

func TestSystemsDoNotMerge(t *testing.T) {
	for _, content := range []string{
		"system,qid,docid,score\nold,q,a,2\nold,r,a,2\nnew,q,b,1\n",
		"q Q0 a 1 2 old\nq Q0 b 1 1 new\n",
		`{"qid": "q", "run": "old", "docs": ["a"]}` + "\n" + `{"qid": "q", "run": "new", "docs": ["b"]}`,
	} {
		_, err := format.ReadRun(file(t, content), format.Options{})
		refused(t, err, 0, `several systems: "new" and "old"`)
	}
	equal(t, readRun(t, "q Q0 a 1 2 old\nr Q0 b 1 1 new\n", format.Options{}).Source.Warnings, []string{`its queries come from several systems: "new", "old"`})
}

func TestOtherLayoutsAreNamed(t *testing.T) {
	var shuffledColBERT string
	for i := range 50 {
		shuffledColBERT += fmt.Sprintf("%d\t%d\t%d\t12.5\n", i%7, 1000+i, 2+i)
	}
	for content, cause := range map[string]string{
		"1 28 0 0.000000\n1 35 0 0.000000\n": "CISI",
		"1\t55\t1\t13.4\n1\t66\t2\t12.5\n":   "ColBERT",
		shuffledColBERT:                      "ColBERT",
		"2 qid:10 1:0.3 2:0.1 3:0 4:1\n":     "LETOR",
		"1 GX000-00 1 0 0.25\n":              "prels",
		`{"qid":{"0":1,"1":1},"docno":{"0":55,"1":66},"label":{"0":1,"1":0}}`:   "pandas",
		`{"query_id":{"0":"q1"},"doc_id":{"0":"a"},"grade":{"0":1}}`:            "pandas",
		`{"0":{"qid":1,"docno":55,"label":1}}`:                                  "pandas",
		`{"columns":["qid","docno","label"],"index":[0],"data":[["1","55",1]]}`: "",
		`{"q": ["a", "b"]}`: "swapped",
		"query_id,product_id,product_rating,relevant\nq,a,5,0\n":                  `"product_rating", "relevant"`,
		"query_id,doc_id,grade,grade_by_model,grade_date,label_id\nq,a,1,2,3,4\n": `"grade", "grade_by_model"` + "\n",
	} {
		_, err := format.ReadQrels([]string{file(t, content)}, format.Options{})
		refused(t, err, 1, cause)
	}
	for _, content := range []string{
		`{"qid":{"0":"1","1":"1"},"docno":{"0":"55","1":"66"},"score":{"0":13.4,"1":12.5}}`,
		`{"qid":[1,2],"docno":[55,66],"score":[13.4,12.5]}`,
		`{"columns":["qid","docno","score"],"index":[0],"data":[["1","55",1]]}`,
	} {
		_, err := format.ReadRun(file(t, content), format.Options{})
		refused(t, err, 1, `orient="records"`)
	}
	equal(t, readQrels(t, "1 1 1 2\n1 1 2 0\n1 1 3 1\n", format.Options{}), rank.Qrels{"1": {"1": 2, "2": 0, "3": 1}})
}

func TestEachJudgeCounts(t *testing.T) {
	judges := naming(format.GradeColumn, "Ann Lee", "Bo", "Anonymous")
	const content = "query,docid,Ann Lee,Bo,Anonymous\nq,a,1,,\nq,b,,2,2.0\n"
	equal(t, readQrels(t, content, judges), rank.Qrels{"q": {"a": 1, "b": 2}})
	_, err := format.ReadQrels([]string{file(t, content)}, format.Options{})
	refused(t, err, 1, "once for each judge")

	disputed := file(t, content+"q,c,3,0,1\nq,d,3,2,\n")
	_, err = format.ReadQrels([]string{disputed}, judges)
	refused(t, err, 4, "two grades", "--combine")
	for combine, want := range map[format.Combine][2]float64{format.LowestGrade: {0, 2}, format.MedianGrade: {1, 2}, format.HighestGrade: {3, 3}} {
		judges.Combine = combine
		qrels, err := format.ReadQrels([]string{disputed}, judges)
		must(t, err)
		equal(t, qrels, rank.Qrels{"q": {"a": 1, "b": 2, "c": want[0], "d": want[1]}})
	}
}

func TestGradesThatAreWords(t *testing.T) {
	labels, err := format.ParseLabels("Exact=2, partial=1,E=2,S=1,L2=2,L1=1")
	must(t, err)
	for _, content := range []string{
		"id\tquery_id\tproduct_id\tlabel\n0\tq\ta\tExact\n1\tq\tb\tPartial\n",
		"example_id,query,query_id,product_id,product_locale,esci_label,split\n0,hat,q,a,us,E,test\n1,hat,q,b,us,S,test\n",
		"q a L2\nq b L1\n",
		"q 0 a L2\nq 0 b 1\n",
	} {
		equal(t, readQrels(t, content, format.Options{Labels: labels}), rank.Qrels{"q": {"a": 2, "b": 1}})
		_, err := format.ReadQrels([]string{file(t, content)}, format.Options{})
		refused(t, err, strings.Count(content, "\n")-1, "--labels")
	}
	equal(t, readQrels(t, "qid,docid,relevant\nq,a,TRUE\nq,b,false\n", format.Options{}), rank.Qrels{"q": {"a": 1, "b": 0}})
	for _, broken := range []string{"Exact", "Exact=high", "a=1,A=2", "=1"} {
		_, err := format.ParseLabels(broken)
		equal(t, err != nil, true)
	}
}

func TestMinusOneIsUnjudgedWithAWord(t *testing.T) {
	var notes string
	o := format.Options{Note: func(note string) { notes += note }}
	equal(t, readQrels(t, "q 0 a -1.0\nq 0 z 1\n", o), rank.Qrels{"q": {"z": 1}})
	equal(t, strings.Contains(notes, "unjudged"), true)
	notes, o.Labels = "", format.Labels{"-1": 0}
	equal(t, readQrels(t, "q 0 a -1.0\nq 0 z 1\n", o), rank.Qrels{"q": {"a": 0, "z": 1}})
	equal(t, notes, "")
}

func TestQueriesThatOnlyLookAlikeAreNamed(t *testing.T) {
	const content, want = "query,docid,score\nred shoes,a,1\nred\u00a0shoes,b,1\n", `"red shoes" and "red\u00a0shoes" look alike`
	var notes string
	readQrels(t, content, format.Options{Note: func(note string) { notes += note }})
	equal(t, strings.Contains(notes, want), true)
	equal(t, strings.Contains(fmt.Sprint(readRun(t, content, format.Options{}).Source.Warnings), want), true)
}
