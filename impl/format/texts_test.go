package format_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

var textForms = map[string]string{
	"BEIR":         `{"_id": "007", "text": "\"Zoë\" said, hi", "metadata": {}}` + "\n# a comment\n" + `{"text": "", "_id": 7}` + "\n",
	"Anserini":     `{"id": "007", "contents": "\"Zoë\" said, hi"}` + "\n" + `{"id": "7", "contents": null}` + "\n",
	"indented":     "{\n \"id\": \"007\",\n \"text\": \"\\\"Zoë\\\" said, hi\"\n}\n{\n \"id\": 7, \"text\": \"\"\n}\n",
	"TSV":          "007\t\"Zoë\" said, hi\n#note\n7\t\n",
	"TSV, header":  "id\ttext\n007\t\"Zoë\" said, hi\n7\t\n",
	"TSV, quoted":  "\"007\"\t\"\"\"Zoë\"\" said, hi\"\n\"7\"\t\"\"\n",
	"TSV as typed": "007   \"Zoë\" said, hi\n7   \n",
	"CSV":          "All of them\nText,ID\n\"\"\"Zoë\"\" said, hi\",007\n,7\n",
}

func TestEveryFormOfTextsGivesTheSameItems(t *testing.T) {
	eachSaving(t, textForms, func(t *testing.T, content string) {
		path := file(t, content)
		docs, err := format.ReadCorpus(path, format.Options{})
		must(t, err)
		equal(t, docs, []rank.Document{{ID: "007", Text: `"Zoë" said, hi`}, {ID: "7"}})
		queries, err := format.ReadQueries(path, format.Options{})
		must(t, err)
		equal(t, queries, []rank.Query{{ID: "007", Text: `"Zoë" said, hi`}, {ID: "7"}})
	})
}

func TestWordsInATextAreNoHeader(t *testing.T) {
	const text = "the id, title, text, and body of a page"
	for _, content := range []string{"d\t" + text, "d   " + strings.ReplaceAll(text, ",", ""), "id   text\nd   " + text} {
		docs, err := format.ReadCorpus(file(t, content), format.Options{})
		must(t, err)
		_, rest, _ := strings.Cut(content, "the")
		equal(t, docs, []rank.Document{{ID: "d", Text: "the" + rest}})
	}
}

func TestFurtherFields(t *testing.T) {
	for _, content := range []string{
		`{"_id": "d", "title": "T", "text": "a\nb", "family": "f", "parent": "p", "summary": "s"}`,
		`{"id": "d", "title": "T", "text": "a\nb", "family": "f", "parent": "p", "fields": {"summary": "s"}}`,
		",doc_id,Title,body,Family,parent,summary,empty\n0,d,T,\"a\nb\",f,p,s,\n",
	} {
		docs, err := format.ReadCorpus(file(t, content), format.Options{})
		must(t, err)
		equal(t, docs, []rank.Document{{ID: "d", Title: "T", Text: "a\nb", Family: "f", Parent: "p", Fields: map[string]string{"summary": "s"}}})
	}
	queries, err := format.ReadQueries(file(t, "qid,query,intent,split,exposes\nq,t,i,dev,e\n"), format.Options{})
	must(t, err)
	equal(t, queries, []rank.Query{{ID: "q", Text: "t", Intent: "i", Splits: []string{"dev"}, Exposes: "e"}})
}

func TestBrokenCorporaAreRefused(t *testing.T) {
	for name, c := range map[string]struct {
		content string
		line    int
		cause   string
	}{
		"id twice":       {"a\tx\nb\ty\na\tz\n", 3, `document id "a" appears twice, on lines 1 and 3`},
		"broken line":    {`{"_id": "a", "text": "x"}` + "\n" + `{"_id": "b" "text": "y"}`, 2, "not valid JSON"},
		"no id":          {`{"_id": "a", "text": "x"}` + "\n" + `{"text": "y"}`, 2, "no id column"},
		"no text":        {`{"_id": "a", "description": "x"}`, 1, "--column text=NAME"},
		"text as a list": {`{"_id": "a", "text": ["x"]}`, 1, "no text column"},
		"no tab":         {"a\tx\nthe rest of x\n", 2, "no tab"},
		"text first":     {"red shoes\tq1\n", 1, "look swapped"},
		"three columns":  {"a\tx\ty\n", 1, "needs a header row"},
		"empty":          {"\n", 0, "no document"},
	} {
		t.Run(name, func(t *testing.T) {
			_, err := format.ReadCorpus(file(t, c.content), format.Options{})
			refused(t, err, c.line, c.cause)
		})
	}
}

func collection(files map[string]string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	return fsys
}

func TestCollection(t *testing.T) {
	var notes []string
	got, err := format.ReadCollectionFS(collection(map[string]string{
		"corpus.jsonl.gz":  gzipped(`{"_id": "d", "text": "x"}`),
		"corpus.npy":       "vectors",
		"queries.csv":      "id,text,split\n3,unjudged,\n1,one,\n2,two,\n4,four,own\n",
		"qrels/dev.tsv":    "query-id\tcorpus-id\tscore\n1\td\t1\n2\tgone\t2\n4\td\t0\n",
		"qrels/test.csv":   "query,docid,rating\ntwo,d,3\n",
		"qrels/._test.tsv": "\x00\x05",
	}), format.Options{Note: func(note string) { notes = append(notes, note) }})
	must(t, err)
	equal(t, got, &rank.Collection{
		Documents: []rank.Document{{ID: "d", Text: "x"}},
		Queries: []rank.Query{
			{ID: "3", Text: "unjudged"}, {ID: "1", Text: "one", Splits: []string{"dev"}},
			{ID: "2", Text: "two", Splits: []string{"dev", "test"}}, {ID: "4", Text: "four", Splits: []string{"own"}},
		},
		Qrels: rank.Qrels{"1": {"d": 1}, "2": {"gone": 2, "d": 3}, "4": {"d": 0}},
	})
	equal(t, notes, []string{`judged, but not in the corpus: "gone"`})
}

func TestBrokenCollectionsAreRefused(t *testing.T) {
	_, err := format.ReadCollectionFS(collection(map[string]string{"corpus.jsonl": "", "corpus.tsv": ""}), format.Options{})
	refused(t, err, 0, "corpus.jsonl", "corpus.tsv")

	dir := t.TempDir()
	_, err = format.ReadCollection(dir, format.Options{})
	refused(t, err, 0, filepath.Join(dir, "corpus.jsonl"))
	equal(t, errors.Is(err, fs.ErrNotExist), true)

	must(t, os.CopyFS(dir, collection(map[string]string{"corpus.tsv": "d\tx\n", "qrels/test.tsv": "q 0 d\n"})))
	_, err = format.ReadCollection(dir, format.Options{})
	refused(t, err, 1, filepath.Join(dir, "qrels", "test.tsv"))
	_, err = format.ReadCollection(filepath.Join(dir, "corpus.tsv"), format.Options{})
	refused(t, err, 0, "not a folder")
}

func TestAFolderOfJudgmentsHidesNoTable(t *testing.T) {
	dir, files := t.TempDir(), map[string]string{}
	for _, name := range strings.Fields("2027/a.csv b.ods c.tsv.xz qrels README.txt notes.md .git/x.json .hidden.csv ~$b.xlsx") {
		files[name] = ""
	}
	must(t, os.CopyFS(dir, collection(files)))
	t.Chdir(dir)
	equal(t, format.DataFiles("."), []string{filepath.Join("2027", "a.csv"), "b.ods", "c.tsv.xz", "qrels"})
}
