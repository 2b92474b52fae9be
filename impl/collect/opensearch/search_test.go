package opensearch

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

func TestRunSendsOnlyBatchedSearches(t *testing.T) {
	none := `{` + allShards + `,"hits":{"max_score":null}}`
	m := newMock(t, Config{URL: "/behind/proxy"}, responses(found("a"), none, found("b")), responses(found("c")))
	run := mock.Must(m.run(t.Context(), "docs/../x?y", DefaultTemplate, "one", "two", "three", "four"))
	if !run.Has("two") || run.Len("two") != 0 || !cmp.Equal(run.Top("four", 0), []rank.Hit{{ID: "c", Score: 1.5}}) {
		t.Errorf("got %v and %v", run.Top("two", 0), run.Top("four", 0))
	}
	// A reranker needs the documents' sources and the count of hits, so the body turns neither off.
	want := `{"preference":"rankspec","allow_no_indices":false}` + "\n" + `{"size":3,"query":{"multi_match":{"query":"four"}}}` + "\n"
	got := m.Requests()
	if len(got) != 2 || got[1].Body != want || got[1].Header.Get("Content-Type") != "application/x-ndjson" ||
		!strings.HasPrefix(got[1].Line, "POST /behind/proxy/docs%2F..%2Fx%3Fy/_msearch?filter_path=") {
		t.Errorf("got %+v, want two requests, the second with %s", got, want)
	}
}

func TestWhatIsNoIndexIsNotSent(t *testing.T) {
	m := newMock(t, Config{}, responses(found("a")))
	for _, index := range []string{"", ".", ".."} {
		if _, err := m.run(t.Context(), index, DefaultTemplate, "q"); err == nil || len(m.Requests()) > 0 {
			t.Errorf("%q was sent", index)
		}
	}
}

func TestTheClustersOrderIsKept(t *testing.T) {
	for _, scores := range [][2]string{{"null", "null"}, {"1", "2"}, {"1", "1"}} {
		hits := hitsOf(`{"_id":"a","_score":` + scores[0] + `},{"_id":"b","_score":` + scores[1] + `}`)
		run := mock.Must(newMock(t, Config{}, responses(`{`+allShards+`,`+hits+`}`)).run(t.Context(), "docs", DefaultTemplate, "q"))
		if got := rank.IDs(run.Top("q", 0)); !cmp.Equal(got, []string{"a", "b"}) {
			t.Errorf("with scores %v, the order is %v", scores, got)
		}
	}
}

func TestAHybridQueryNeedsAPipelineAndNoGlobalStatistics(t *testing.T) {
	const hybrid = `{"query": {"hybrid": {"queries": [{"match": {"a": "{{query}}"}}]}}}`
	// These are the marks of neural-search's HybridSearchResultFormatUtil, as a float32 prints.
	unfused := hitsOf(`{"_id":"a","_score":-9.549512E9},{"_id":"a","_score":-4.4224404E9},{"_id":"a","_score":1},{"_id":"a","_score":-9.549512E9}`)
	_, err := newMock(t, Config{}, responses(`{`+allShards+`,`+unfused+`}`)).run(t.Context(), "docs", hybrid, "q")
	mock.WantError(t, err, "normalization-processor")
	_, err = newMock(t, Config{GlobalStatistics: true}, responses(found("a"))).run(t.Context(), "docs", hybrid, "q")
	mock.WantError(t, err, "does not go with --dfs")
}

func TestANeuralClauseGoesAsDeepAsTheRun(t *testing.T) {
	for clause, want := range map[string]string{
		`"model_id":"m"`: `"v":{"k":3,"query_text":"q","model_id":"m"}`,
		`"k":50`:         `"v":{"query_text":"q","k":50}`,
		`"min_score":1`:  `"v":{"query_text":"q","min_score":1}`,
	} {
		m := newMock(t, Config{}, responses(found("a")))
		mock.Must(m.run(t.Context(), "docs", `{"query":{"bool":{"should":[{"neural":{"v":{"query_text":"{{query}}",`+clause+`}}}]}}}`, "q"))
		if got := m.Requests()[0].Body; !strings.Contains(got, want) {
			t.Errorf("sent %s, want %s", got, want)
		}
	}
	sparse := `{"status":400,"error":{"type":"illegal_argument_exception","reason":"Target field is a semantic field using a sparse model. [k] are not supported"}}`
	m := newMock(t, Config{}, responses(sparse), responses(found("a")))
	mock.Must(m.run(t.Context(), "docs", `{"query":{"neural":{"v":{"query_text":"{{query}}"}}}}`, "q"))
	if got := m.Requests()[1].Body; strings.Contains(got, `"k"`) {
		t.Errorf("a sparse model was sent %s", got)
	}
}

func TestAPartialAnswerIsAnError(t *testing.T) {
	hit := hitsOf(`{"_id":"a","_score":1}`)
	second := func(members string) http.HandlerFunc { return responses(found("a"), `{`+members+`}`) }
	for want, reply := range map[string]http.HandlerFunc{
		`query "two": the search timed out`: second(`"timed_out":true,` + allShards + `,` + hit),
		"stopped early":                     second(`"terminated_early":true,` + allShards + `,` + hit),
		"1 of 2 shards answered: x: broke":  second(`"_shards":{"total":2,"successful":1,"failed":1,"failures":[{"reason":{"type":"x","reason":"broke"}}]},` + hit),
		"2 of 3 shards answered":            second(`"_shards":{"total":3,"successful":2,"failed":0},` + hit),
		"2 of 2 shards answered":            second(`"_shards":{"total":2,"successful":2,"failed":1},` + hit),
		"0 of 0 shards answered":            second(hit),
		"1 of 2 clusters answered":          second(`"_clusters":{"total":2,"successful":1,"skipped":1},` + allShards + `,` + hit),
		"no list of hits":                   second(allShards),
		"root: window is too large":         second(`"status":400,"error":{"root_cause":[{"type":"root","reason":"window is too large"}],"reason":"all shards failed"}`),
		"no id":                             second(allShards + `,` + hitsOf(`{"_score":1}`)),
		`"a" came twice`:                    second(allShards + `,` + hitsOf(`{"_id":"a","_score":1},{"_id":"a","_score":1}`)),
		"1 answers to 2 requests":           responses(found("a")),
		"3 answers to 2 requests":           responses(found("a"), found("a"), found("a")),
		"not OpenSearch's: <html> hello":    mock.OK("<html>\nhello"),
		"HTTP 503 Service Unavailable":      mock.Status(http.StatusServiceUnavailable, ""),
		"HTTP 400 Bad Request: parse: oops": mock.Status(http.StatusBadRequest, `{"error":{"type":"parse","reason":"oops"}}`),
		"the reply broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "1000")
			_, _ = io.WriteString(w, `{"responses":[`)
		},
	} {
		m := newMock(t, Config{Limits: collect.Limits{Tries: 1}}, reply)
		run, err := m.run(t.Context(), "docs", DefaultTemplate, "one", "two")
		mock.WantError(t, err, want)
		if run != nil || len(m.Requests()) != 1 {
			t.Errorf("%s: got run %v after %d requests", want, run, len(m.Requests()))
		}
	}
}

func TestOnlyWhatWasTurnedAwayIsSentAgain(t *testing.T) {
	shardRejected := `{"_shards":{"total":2,"successful":1,"failed":1,"failures":[{"reason":{"type":"rejected_execution_exception"}}]},` + hitsOf("") + `}`
	m := newMock(t, Config{},
		mock.Status(http.StatusTooManyRequests, "slow down"),
		responses(rejected, found("b"), rejected),
		responses(found("a"), shardRejected),
		responses(found("c")))
	run := mock.Must(m.run(t.Context(), "docs", DefaultTemplate, "qa", "qb", "qc"))
	for _, id := range []string{"a", "b", "c"} {
		if got := rank.IDs(run.Top("q"+id, 0)); !cmp.Equal(got, []string{id}) {
			t.Errorf("query q%s has %v", id, got)
		}
	}
	if last := m.Requests()[3].Body; strings.Count(last, "\n") != 2 || !strings.Contains(last, "qc") {
		t.Errorf("the last request was %s", last)
	}
}

func TestAClusterThatStaysBusyIsAnError(t *testing.T) {
	m := newMock(t, Config{}, responses(rejected))
	_, err := m.run(t.Context(), "docs", DefaultTemplate, "q")
	mock.WantError(t, err, `query "q": rejected_execution_exception: queue is full (try 8 of 8)`)
	if len(m.Requests()) != 8 {
		t.Errorf("%d tries", len(m.Requests()))
	}
}
