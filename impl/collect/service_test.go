package collect_test

import (
	"cmp"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

const oneHit = `{"results":[{"id":"a"}]}`

// ask fills in what the API leaves out, with the server's address before its URL.
func ask(t *testing.T, server *mock.Server, api collect.API, texts ...string) (*rank.Run, error) {
	api.URL, api.Hits, api.ID = server.URL+cmp.Or(api.URL, "/?q={{query}}"), cmp.Or(api.Hits, "$.results[*]"), cmp.Or(api.ID, "$.id")
	source, err := api.Source(5, collect.Limits{FirstWait: time.Microsecond, Tries: 2})
	if err != nil {
		return nil, err
	}
	return collect.Job{Source: source, K: 5, Parallel: 1}.Run(t.Context(), queriesOf(texts...))
}

func TestAQuerysTextStaysData(t *testing.T) {
	t.Setenv("TOKEN", "s3cret")
	texts := []string{"a&k=0#b", "c++ 100% /../?", `"},"k":0,"x":{"":"\`, "two\r\nlines\x00", "{{query}} {{k}} ${TOKEN} $TOKEN", "Zoë 東京", "..", ""}
	server := mock.New(t, mock.OK(oneHit))
	mock.Must(ask(t, server, collect.API{URL: "/find/{{query}}/all?q={{query}}&k={{k}}&in=title^2 é", Body: []byte(`{"q": "{{query}}", "k": {{k}}}`)}, texts...))
	for i, sent := range server.Requests() {
		target := mock.Must(url.Parse(strings.TrimPrefix(sent.Line, "POST ")))
		var body struct {
			Q string `json:"q"`
			K int    `json:"k"`
		}
		err := json.Unmarshal([]byte(sent.Body), &body, json.RejectUnknownMembers(true))
		if want := (url.Values{"q": {texts[i]}, "k": {"5"}, "in": {"title^2 é"}}); err != nil || body.Q != texts[i] || body.K != 5 ||
			target.Query().Encode() != want.Encode() || target.Path != "/find/"+texts[i]+"/all" || strings.Count(target.EscapedPath(), "/") != 3 ||
			strings.Contains(sent.Line, "/../") || strings.Contains(sent.Line, "é") || sent.Header.Get("Content-Type") != "application/json" {
			t.Errorf("%q was sent as %+v", texts[i], sent)
		}
	}
}

func TestAPathThatNeedsEscapingLeavesTheQueryData(t *testing.T) {
	server := mock.New(t, mock.OK(oneHit))
	mock.Must(ask(t, server, collect.API{URL: "/bücher/{{query}}"}, "../admin"))
	if got := server.Lines()[0]; got != "GET /b%C3%BCcher/..%2Fadmin" {
		t.Errorf("sent %s", got)
	}
}

func TestShapesOfReply(t *testing.T) {
	for _, c := range []struct {
		api         collect.API
		reply, want string
	}{
		{collect.API{Score: "$.s"}, `{"results":[{"id":"b","s":2},{"id":7,"s":"1.5"}]}`, "[{b 2} {7 1.5}]"},
		{collect.API{Hits: "results", ID: "id"}, "\ufeff" + `{"results":[{"id":12345678901234567891}],"error":null,"status":"ok","success":true,"errors":[]}`, "[{12345678901234567891 1}]"},
		{collect.API{Hits: "$", ID: "$"}, `["a","b"]`, "[{a 2} {b 1}]"},
		{collect.API{Hits: "$[*]", ID: "$[0]", Score: "$[1]"}, `[["a",0.1],["b",0.9]]`, "[{a 2} {b 1}]"},
		{collect.API{Hits: "$.ids[0]", ID: "@"}, `{"ids":[["b","a"]]}`, "[{b 2} {a 1}]"},
		{collect.API{Hits: "$.groups[*].top[*]", ID: "$['@id']"}, `{"groups":[{"top":[{"@id":"b"}]},{"top":[{"@id":"a"}]}]}`, "[{b 2} {a 1}]"},
		{collect.API{Hits: `$.results[?@.kind=="doc"]`, ID: "$..sku"}, `{"results":[{"kind":"ad"},{"kind":"doc","x":{"sku":"a"}}]}`, "[{a 1}]"},
		{collect.API{}, `{"results":[]}`, "[]"},
		{collect.API{}, `{"results":null}`, "[]"},
		{collect.API{Hits: "$.root.children[*]", HitsOptional: true}, `{"root":{"fields":{"totalCount":0}}}`, "[]"},
	} {
		run, err := ask(t, mock.New(t, mock.OK(c.reply)), c.api, "q")
		if err != nil || !run.Has("q0") || fmt.Sprint(run.Top("q0", 0)) != c.want {
			t.Errorf("%s: got %v, want %s", c.reply, cmp.Or[any](err, run), c.want)
		}
	}
}

func TestAFailedQueryIsNeverAnEmptyList(t *testing.T) {
	for _, c := range []struct {
		api         collect.API
		reply, want string
	}{
		{collect.API{}, `{"message":"index is loading"}`, "nothing at $.results[*]"},
		{collect.API{}, `{"results":"none"}`, "not a list"},
		{collect.API{}, `{"results":{"a":{"id":"a"}}}`, "not a list"},
		{collect.API{}, `<html>`, "not one JSON value"},
		{collect.API{}, ``, "not one JSON value"},
		{collect.API{}, `{"results":[]}{"results":[]}`, "not one JSON value"},
		{collect.API{}, `{"results":[{"id":"a"},{"sku":"b"}]}`, "hit 2 has no id"},
		{collect.API{}, `{"results":[{"id":["a"]}]}`, "hit 1 has no id"},
		{collect.API{Score: "$.s"}, `{"results":[{"id":"a"}]}`, "hit 1 has no score"},
		{collect.API{}, `{"results":[],"error":{"why":"down"}}`, "says at error"},
		{collect.API{}, `{"results":null,"success":false}`, "says at success"},
		{collect.API{}, `{"results":[],"status":"ERROR"}`, "says at status"},
		{collect.API{Hits: "$.results[*].id", ID: "$"}, `{"results":[{"id":null}]}`, "hit 1 has no id"},
		{collect.API{}, `{"results":[],"timed_out":true}`, "says at timed_out"},
		{collect.API{}, `{"results":[],"_shards":{"total":2,"successful":1,"failed":0}}`, "says at _shards"},
		{collect.API{}, `{"results":[],"responseHeader":{"partialResults":true}}`, "partialResults"},
		{collect.API{HitsOptional: true}, `{"root":{"coverage":{"degraded":{"timeout":true}}}}`, "degraded"},
		{collect.API{Hits: "$.data.results[*]", HitsOptional: true}, `{"message":"index is loading"}`, "nothing at"},
		{collect.API{FailIf: []string{"$.meta.fallback"}}, `{"results":[],"meta":{"fallback":"cache"}}`, "says at $.meta.fallback"},
	} {
		run, err := ask(t, mock.New(t, mock.OK(c.reply)), c.api, "q")
		if mock.WantError(t, err, c.want); run != nil {
			t.Errorf("%s left a run", c.reply)
		}
	}
	server := mock.New(t, mock.Status(http.StatusBadGateway, ""), mock.OK(oneHit), mock.Status(http.StatusInternalServerError, "boom"))
	_, err := ask(t, server, collect.API{}, "x", "y", "z")
	if mock.WantError(t, err, `query "q1": `+server.URL+": HTTP 500 Internal Server Error: boom"); len(server.Requests()) != 4 {
		t.Errorf("requests: %v", server.Lines())
	}
}

func TestSecretsComeFromTheEnvironmentAndAreNeverShown(t *testing.T) {
	t.Setenv("TOKEN", "t0ken\n")
	t.Setenv("KEY", "k&y")
	api := collect.API{URL: "/?q={{query}}&key=${KEY}", Headers: []string{"Authorization: Bearer ${TOKEN}", "X-Api-Key: typ3d$x", "X-Team: a", "X-Other: $TOKEN"}}
	for _, status := range []int{http.StatusOK, http.StatusForbidden} {
		server := mock.New(t, mock.Status(status, "t0ken k&y k%26y typ3d$x a"))
		_, err := ask(t, server, api, "q")
		mock.WantError(t, err, ": [hidden] [hidden] [hidden] [hidden] a")
		sent := server.Requests()[0]
		if got := []string{sent.Line, sent.Header.Get("Authorization"), sent.Header.Get("X-Api-Key"), sent.Header.Get("X-Other")}; !slices.Equal(got, []string{"GET /?q=q&key=k%26y", "Bearer t0ken", "typ3d$x", "t0ken"}) {
			t.Errorf("sent %q", got)
		}
	}
}

// Source sends nothing, so no address here is ever contacted.
func TestDescriptionsThatAreRefused(t *testing.T) {
	t.Setenv("TOKEN", "s3cret")
	t.Setenv("UNSET", "")
	const local = "http://127.0.0.1:0/"
	for _, c := range []struct {
		want string
		api  collect.API
	}{
		{"every query would get the same hits", collect.API{URL: local + "?q=cat"}},
		{"{{text}} is no placeholder", collect.API{URL: local + "?q={{text}}"}},
		{"between quotes", collect.API{URL: local + "?where=title='{{query}}'"}},
		{"between quotes", collect.API{Body: []byte(`{"query": "{ find(q: \"{{query}}\") { id } }"}`)}},
		{"read as syntax", collect.API{Body: []byte(`{"query": {"query_string": {"query": "{{query}}"}}}`)}},
		{"inside a string", collect.API{Body: []byte(`{"q": {{query}}}`)}},
		{"must look like", collect.API{URL: "http://{{query}}.invalid/"}},
		{"must look like", collect.API{URL: "localhost:0/?q={{query}}"}},
		{"user name or password", collect.API{URL: "http://me:s3cret@127.0.0.1:0/?q={{query}}"}},
		{"UNSET is unset", collect.API{URL: local + "?q={{query}}&key=${UNSET}"}},
		{"UNSET is unset", collect.API{Headers: []string{"Authorization: Bearer ${UNSET}"}}},
		{"not NAME: VALUE", collect.API{Headers: []string{"Bearer s3cret"}}},
		{"no placeholder in a header", collect.API{Headers: []string{"X-Query: {{query}}"}}},
		{"unencrypted", collect.API{URL: "http://search.invalid/?q={{query}}", Headers: []string{"X-A: ${TOKEN}"}}},
		{"no fixed order", collect.API{Hits: "$..id"}},
		{"the path $.results[", collect.API{Hits: "$.results["}},
	} {
		c.api.URL, c.api.Hits, c.api.ID = cmp.Or(c.api.URL, local+"?q={{query}}"), cmp.Or(c.api.Hits, "$"), "id"
		_, err := c.api.Source(5, collect.Limits{})
		if mock.WantError(t, err, c.want); strings.Contains(fmt.Sprint(err), "s3cret") {
			t.Errorf("the error holds the secret: %v", err)
		}
	}
}
