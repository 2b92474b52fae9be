package labels_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// inFolder writes files into a new working folder.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func load(t *testing.T, from labels.Sources) (set *labels.Set, notes []string) {
	t.Helper()
	set, err := labels.Load(from, format.Options{Note: func(note string) { notes = append(notes, note) }})
	if err != nil {
		t.Fatal(err)
	}
	return set, notes
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func TestModelLabelsStayApartFromPeoples(t *testing.T) {
	inFolder(t, map[string]string{
		"sheets/1.csv":     "query_id,doc_id,grade\nq,a,1\nq,blank,\n",
		"sheets/named.csv": "query_id,doc_id,grade,model\nq,a,0,tiny\nq,b,1,tiny\n",
		"unnamed.qrels":    "r 0 c 1\n",
	})
	set, _ := load(t, labels.Sources{Judgments: []string{"sheets"}, ModelLabels: []string{"unnamed.qrels"}})
	same(t, "people", set.People, rank.Qrels{"q": {"a": 1}})
	same(t, "model", set.Model, rank.Qrels{"q": {"a": 0, "b": 1}, "r": {"c": 1}})
	same(t, "merged", set.Merged(), rank.Qrels{"q": {"a": 1, "b": 1}, "r": {"c": 1}})
	same(t, "models", set.Models, []string{"tiny", "unnamed.qrels"})
	same(t, "model after merging", set.Model["q"]["a"], 0)
}

func TestFilesCorrectACollectionAndLeaveItAlone(t *testing.T) {
	inFolder(t, map[string]string{"fixes": "q 0 a 0\nq 0 b 1\nq 0 c 1\n", "queries.tsv": "id\ttext\tcount\nq\tnew text\t4\nr\tmore\t1\n"})
	own := rank.Collection{Qrels: rank.Qrels{"q": {"a": 1, "b": 1}}, Queries: []rank.Query{{ID: "q", Text: "text", Splits: []string{"dev"}}}}
	set, notes := load(t, labels.Sources{Judgments: []string{"fixes"}, Collections: []labels.Collection{{Collection: own}}, Queries: "queries.tsv"})
	same(t, "people", set.People, rank.Qrels{"q": {"a": 0, "b": 1, "c": 1}})
	same(t, "notes", notes[len(notes)-1], "further judgments correct 1 grade of the collection: q/a")
	same(t, "the collection", own.Qrels, rank.Qrels{"q": {"a": 1, "b": 1}})
	same(t, "a query in both lists", set.Queries[0], rank.Query{ID: "q", Text: "new text", Splits: []string{"dev"}})
	same(t, "queries", rank.QueryIDs(set.Queries), []string{"q", "r"})
}

func TestAStoreOverridesTheFileThatItImported(t *testing.T) {
	inFolder(t, map[string]string{"imported": "q 0 a 0\nq 0 b 1\n", "rival": "q 0 a 2\n"})
	s, err := store.Open("store.db", store.Header{Scale: rank.Scale{0, 1, 2}})
	if err != nil {
		t.Fatal(err)
	}
	_, errImport := s.Import(rank.Qrels{"q": {"a": 0}}, "imported")
	_, errRecord := s.Record(store.Entry{Item: store.Item{Query: "q", Doc: "a"}, Assessor: "assessor", Answer: store.Graded, Grade: 1}, 0)
	if err := errors.Join(errImport, errRecord, s.Close()); err != nil {
		t.Fatal(err)
	}
	set, _ := load(t, labels.Sources{Judgments: []string{"imported", "store.db"}})
	same(t, "people", set.People, rank.Qrels{"q": {"a": 1, "b": 1}})
	if _, err := labels.Load(labels.Sources{Judgments: []string{"rival", "store.db"}}, format.Options{}); err == nil {
		t.Error("a file that the store never saw may disagree with it")
	}
}

func TestRefusals(t *testing.T) {
	inFolder(t, map[string]string{"zero": "q 0 a 0\n", "two": "q 0 a 2\n"})
	graded := func(scale ...float64) labels.Collection {
		return labels.Collection{Name: "c", Collection: rank.Collection{Grades: scale}}
	}
	for want, from := range map[string]labels.Sources{
		"but 0 in an earlier source": {ModelLabels: []string{"zero", "two"}},
		"outside the scale":          {Judgments: []string{"two"}, Grades: rank.Scale{0, 1}},
		"the labels of two":          {ModelLabels: []string{"two"}, Grades: rank.Scale{0, 1}},
		"Use judgments on one scale": {Collections: []labels.Collection{graded(0, 1), graded(0, 1, 2)}},
		"would prove too much":       {Collections: []labels.Collection{graded(0, 1, 2)}, Grades: rank.Scale{0, 1}},
	} {
		if _, err := labels.Load(from, format.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The figures are those that the data's README gives.
func TestKappaOnDL19(t *testing.T) {
	for model, want := range map[string]string{"gpt-4o": "0.363", "llama-3.2": "0.102"} {
		set, _ := load(t, labels.Sources{
			Judgments: []string{testenv.Data(t, "dl19/qrels.txt")}, ModelLabels: []string{testenv.Data(t, "dl19/model-labels/"+model+".txt.gz")},
		})
		same(t, model, fmt.Sprintf("%.3f", *set.Agreement().Kappa), want)
	}
}

func TestAgreementNeedsOverlapAndSpread(t *testing.T) {
	set := labels.Set{People: rank.Qrels{"q": {"a": 1}}, Model: rank.Qrels{"q": {"b": 1}}}
	same(t, "no overlap", set.Agreement(), nil)
	set.Model.Set("q", "a", 1)
	same(t, "one grade", set.Agreement(), &labels.Agreement{Documents: 1, Grades: rank.Scale{1}, Confusion: [][]int{{1}}})
}
