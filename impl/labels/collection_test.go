package labels_test

import (
	"testing"

	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestACollectionKeepsWhatALaterOneLacks(t *testing.T) {
	first := rank.Collection{Documents: []rank.Document{{ID: "a"}}, Rubric: rank.Rubric{Instructions: "Be strict."}, Qrels: rank.Qrels{"q": {"a": 1}}}
	set, notes := load(t, labels.Sources{Collections: []labels.Collection{
		{Collection: first},
		{Collection: rank.Collection{Qrels: rank.Qrels{"q": {"b": 0}}}},
		{Name: "a model", ByModel: true, Collection: rank.Collection{Qrels: rank.Qrels{"only-model": {"c": 1}}}},
	}})
	same(t, "documents", set.Documents, first.Documents)
	same(t, "rubric", set.Rubric, first.Rubric)
	same(t, "notes", notes, nil)
	same(t, "labelled", []bool{set.Labelled("q"), set.Labelled("only-model"), set.Labelled("other")}, []bool{true, true, false})
}

func TestJudgmentsMayNameAListedQueryByItsText(t *testing.T) {
	inFolder(t, map[string]string{"grades.csv": "query,doc_id,grade\nred shoes,a,1\n"})
	set, _ := load(t, labels.Sources{
		Judgments:   []string{"grades.csv"},
		Collections: []labels.Collection{{Collection: rank.Collection{Queries: []rank.Query{{ID: "q1", Text: "red shoes"}}}}},
	})
	same(t, "grades", set.People, rank.Qrels{"q1": {"a": 1}})
}

func TestEveryModelInAFileIsRead(t *testing.T) {
	inFolder(t, map[string]string{"labels.csv": "query_id,doc_id,grade,model\nq,a,1,first\nq,b,0,second\n"})
	set, _ := load(t, labels.Sources{Judgments: []string{"labels.csv"}})
	same(t, "models", set.Models, []string{"first", "second"})
}
