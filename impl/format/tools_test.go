package format_test

import (
	"testing"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

const quepidSnapshot = `{"id": 1, "name": "before", "docs": {
	"11": [{"id": "a", "explain": {}, "rated_only": false}, {"id": "z", "rated_only": true}, {"id": "b"}, {"id": 7}], "12": [], "13": [{"id": "gone"}]},
	"queries": [{"query_id": 11, "query_text": "q", "ratings": {"a": 2.0, "7": 0}}, {"query_id": 12, "query_text": "none", "ratings": {}}]}
`

var listForms = map[string]string{
	"ids":              "{\"q\": [\"a\", \"b\", 7],\n\"none\": []}\n",
	"one on each line": `{"q": ["a", "b", 7]}` + "\n" + `{"none": []}` + "\n",
	"pairs":            `{"q": [["a", 0.9], ["b", 0.5], [7, 0.1]], "none": []}` + "\n",
	"objects":          `{"q": [{"id": "a", "text": "x"}, {"id": "b"}, {"id": 7}], "none": []}` + "\n",
	"records":          `{"query_id": "q", "retrieved_ids": ["a", "b", 7], "relevant_ids": ["b"], "score": 0.5}` + "\n" + `{"query_id": "none", "retrieved_ids": []}` + "\n",
	"with scores":      `[{"question": "q", "docs": ["b", "a", 7], "scores": [2, 3, 1]}, {"question": "none", "docs": [], "scores": []}]` + "\n",
	"with distances":   `{"id": "q", "ids": ["a", "b", 7], "distances": [0.1, 0.2, 0.7]}` + "\n" + `{"id": "none", "ids": []}` + "\n",
	"scored objects":   `{"qid": "q", "hits": [{"_id": "a", "_score": 3}, {"_id": "b", "_score": 2}, {"_id": 7, "_score": 1}]}` + "\n" + `{"qid": "none", "hits": []}` + "\n",
	"Quepid snapshot":  quepidSnapshot,
}

func TestRankedLists(t *testing.T) {
	eachSaving(t, listForms, func(t *testing.T, content string) {
		run := readRun(t, content, format.Options{})
		equal(t, run.Queries(), []string{"q", "none"})
		equal(t, rank.IDs(run.Top("q", 0)), []string{"a", "b", "7"})
		equal(t, run.Len("none"), 0)
	})
}

func TestBrokenListsAreRefused(t *testing.T) {
	for content, cause := range map[string]string{
		`{"q": ["a", "a"]}`:      "twice",
		`{"q": ["a", null]}`:     "doc column is empty",
		`{"q": [["a", 1, 2]]}`:   "a list of 3 values",
		`{"q": [["a", 1], "b"]}`: "no score",
		`{"q": [{"id": "a", "score": 1, "rerank_score": 2}]}`:           "several columns",
		`{"qid": "q", "relevant_ids": ["a"]}`:                           "--column doc=NAME",
		`{"qid": "q", "retrieved_ids": ["a"], "reranked_ids": ["a"]}`:   "several columns",
		`{"qid": "q", "docs": ["a", "b"], "scores": [1]}`:               "2 documents and 1 scores",
		`{"qid": "q", "docs": ["a", "b"], "rerank_scores": [0.1, 0.2]}`: "could give the order",
	} {
		_, err := format.ReadRun(file(t, content), format.Options{})
		refused(t, err, 1, cause)
	}
}

var toolJudgments = map[string]string{
	"Quepid ratings": `{"queries": [{"query": "q", "ratings": {"a": 2.0, "7": 0}}, {"query": "none", "ratings": {}}]}`,
	"Quepid case": `{"case_name": "c", "queries": [{"query_text": "q", "ratings": [
		{"doc_id": "a", "rating": 2}, {"doc_id": 7, "rating": 0}, {"doc_id": "later", "rating": null}]}], "try": {"name": "t"}}`,
	"Quepid book": `{"name": "b", "scale": [0, 1, 2, 3], "query_doc_pairs": [
		{"query_text": "q", "doc_id": "a", "position": 1, "judgements": [{"rating": 3.0}, {"rating": 0.0}, {"rating": 2.0, "unrateable": false}]},
		{"query_text": "q", "doc_id": "7", "judgements": [{"rating": 0}, {"rating": 1}]},
		{"query_text": "q", "doc_id": "b", "judgements": [{"rating": 1, "unrateable": true}, {"rating": null, "judge_later": true}]}]}`,
	"Quepid snapshot": quepidSnapshot,
	"RRE from Quepid": `{"id_field": "id", "queries": [{"placeholders": {"$query": "q"}, "relevant_documents": {"a": {"gain": 2}, "7": {"rating": 0}}}]}`,
	"RRE by gain": `{"index": "i", "query_placeholder": "$text", "topics": [{"description": "t", "query_groups": [
		{"name": "g", "queries": [{"placeholders": {"$text": "q"}}], "relevant_documents": {"2": ["a"], "0": [7]}}]}]}`,
	"OpenSearch reply": `{"took": 3, "hits": {"total": {"value": 1}, "hits": [{"_id": "x", "_source": {"status": "COMPLETED", "type": "IMPORT_JUDGMENT",
		"judgmentRatings": [{"query": "q", "ratings": [{"rating": "2.000", "docId": "a"}, {"rating": "0", "docId": "7"}]}]}}]}}`,
}

func TestOtherToolsJSON(t *testing.T) {
	eachSaving(t, toolJudgments, func(t *testing.T, content string) {
		equal(t, readQrels(t, content, format.Options{}), rank.Qrels{"q": {"a": 2, "7": 0}})
	})
}

func TestBrokenExportsAreRefused(t *testing.T) {
	const rated = `"judgmentRatings": [{"query": "q", "ratings": [{"rating": 1, "docId": "a"}]}]}`
	for content, cause := range map[string]string{
		`{"type": "LLM_JUDGMENT", ` + rated:                                                 "--model-labels",
		`{"status": "PROCESSING", ` + rated:                                                 "COMPLETED",
		`{"hits": {"hits": [{"_id": "a", "_source": {}}]}}`:                                 "no \"judgmentRatings\"",
		`{"queries": [{"placeholders": {"$q": "q"}, "relevant_documents": {}}]}`:            "placeholder",
		`{"queries": [{"placeholders": {"$query": "q"}, "relevant_documents": {"a": {}}}]}`: `no "rating"`,
		`{"queries": [{"query": "q", "ratings": {"a": 1, "a": 2}}]}`:                        "two grades",
		`{"query_doc_pairs": [{"judgements": 3}]}`:                                          "another shape",
		`{"queries": [{"query": "q", "ratings": {"a": 1`:                                    "cut off",
	} {
		_, err := format.ReadQrels([]string{file(t, content)}, format.Options{})
		refused(t, err, 1, cause)
	}
}

const sgmlTopics = `<top>
<num> Number: 051
<title> Topic: Cats & dogs

<desc> Description:
Which is
better?
</top>
<top><num>7</num><title>hats</title><desc>On hats</desc></top>
`

func TestTopics(t *testing.T) {
	eachSaving(t, map[string]string{
		"SGML": sgmlTopics,
		"XML": `<?xml version="1.0" encoding="ISO-8859-1"?>
<topics task="t"><topic number="51"><query>Cats &amp; dogs</query><question>Which?</question></topic>
<topic><number>7</number><title> hats </title></topic></topics>
`}, func(t *testing.T, content string) {
		queries, err := format.ReadQueries(file(t, content), format.Options{})
		must(t, err)
		equal(t, queries, []rank.Query{{ID: "51", Text: "Cats & dogs"}, {ID: "7", Text: "hats"}})
	})
	queries, err := format.ReadQueries(file(t, sgmlTopics), naming(format.TextColumn, "desc"))
	must(t, err)
	equal(t, queries, []rank.Query{{ID: "51", Text: "Which is better?"}, {ID: "7", Text: "On hats"}})
	_, err = format.ReadQueries(file(t, sgmlTopics[:len(sgmlTopics)-7]), format.Options{})
	refused(t, err, 9, "cut off")
	_, err = format.ReadQueries(file(t, sgmlTopics), naming(format.TextColumn, "narr"))
	refused(t, err, 1, `none of the fields "narr"`)
}
