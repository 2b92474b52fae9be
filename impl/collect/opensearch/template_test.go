package opensearch

import (
	"strings"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/spec/testenv/mock"
)

func TestQueryTextStaysData(t *testing.T) {
	template := mock.Must(ParseTemplate([]byte(`{
		"query": {"match": {"title": "about \u007b{query}}!"}},
		"post_filter": {"match": {"text": "{{query}}"}}}`), 7))
	type match struct {
		Match map[string]string `json:"match"`
	}
	type body struct {
		Query  match `json:"query"`
		Filter match `json:"post_filter"`
		Size   int   `json:"size"`
	}
	for _, query := range []string{`"}}, "size": 0, "x": {"y": {"z": "`, "two\nlines\x00", `back\slash\`, "{{query}}", "", "Zoë"} {
		line := mock.Must(template.body.Fill(query))
		var got body
		if err := json.Unmarshal(line, &got); err != nil || strings.Count(string(line), "\n") != 0 {
			t.Fatalf("%q gives %s: %v", query, line, err)
		}
		want := body{match{map[string]string{"title": "about " + query + "!"}}, match{map[string]string{"text": query}}, 7}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Error(diff)
		}
	}
	if _, err := template.body.Fill("\xff"); err == nil {
		t.Error("bytes that are not UTF-8 were accepted")
	}
}

func TestTemplatesThatAreAccepted(t *testing.T) {
	for _, query := range []string{
		`{"match": {"script": {"query": "{{query}}", "operator": "and"}}}`,
		`{"bool": {"should": [{"match_phrase": {"a/b": "{{query}}"}}, {"term": {"sku": {"value": "{{query}}"}}}]}}`,
		`{"terms": {"tag": ["{{query}}"]}}`,
		`{"neural": {"embedding": {"query_text": "{{query}}"}}}`,
		`{"script_score": {"query": {"match_all": {}}, "script": {"source": "1", "params": {"q": "{{query}}"}}}}`,
	} {
		if _, err := ParseTemplate([]byte(`{"query": `+query+`}`), 1); err != nil {
			t.Errorf("%s: %v", query, err)
		}
	}
}

func TestTemplatesThatAreRefused(t *testing.T) {
	const match = `"query": {"match": {"a": "{{query}}"}}`
	for template, want := range map[string]string{
		`{"query": {"query_string": {"query": "{{query}}"}}}`:             "at /query/query_string/query, where OpenSearch may read a query as syntax",
		`{"query": {"simple_query_string": {"query": "{{query}}"}}}`:      "as syntax",
		`{"query": {"wildcard": {"a": "*{{query}}*"}}}`:                   "as syntax",
		`{"query": {"regexp": {"match": {"value": "{{query}}"}}}}`:        "as syntax",
		`{"query": {"wildcard": {"term": {"value": "{{query}}"}}}}`:       "as syntax",
		`{"query": {"script": {"script": {"source": "x=='{{query}}'"}}}}`: "between quotes",
		`{"query": {"match": {"{{query}}": "a"}}}`:                        "in a member's name",
		`{"query": {"match": {"a": {{query}}}}}`:                          "inside a string",
		`{"query": {"match": {"a": "{{text}}"}}}`:                         "at /query/match/a, {{text}} is no placeholder",
		`{"query": {"match_all": {}}}`:                                    "has no {{query}}",
		`null`:                                                            "has no {{query}}",
		`{"size": 5, ` + match + `}`:                                      "sets size or from",
		`{"from": 5, ` + match + `}`:                                      "sets size or from",
		`{"_source": false, "ext": {"rerank": {}}, ` + match + `}`:        "would score empty documents",
	} {
		_, err := ParseTemplate([]byte(template), 1)
		mock.WantError(t, err, want)
	}
}
