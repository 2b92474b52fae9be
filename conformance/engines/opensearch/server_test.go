package opensearch

import (
	"errors"
	"math"
	"net/http"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/collect"
	cluster "github.com/rankspec/rankspec/impl/collect/opensearch"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

var pets = []rank.Document{
	{ID: "d1", Text: "cat cat cat cat dog"}, {ID: "d2", Text: "cat fish"},
	{ID: "d3", Text: "dog dog bird bird bird bird"}, {ID: "d4", Text: "fish fish fish dog"},
}

// petScores are BM25's for "cat dog" with k1 = 1.2, without the factor k1 + 1 that Lucene leaves out.
var petScores = []rank.Hit{
	{ID: "d1", Score: 1.470912 / 2.2}, {ID: "d2", Score: 0.884768 / 2.2}, {ID: "d3", Score: 0.439527 / 2.2}, {ID: "d4", Score: 0.365470 / 2.2},
}

var float32Close = cmpopts.EquateApprox(0, 1e-6)

// petsOnServer indexes the pets on the server that .ci/opensearch starts.
func petsOnServer(t *testing.T, shards int, global bool) *Subject {
	t.Helper()
	s := mock.Must(mock.Must(New(Config{URL: testenv.Env(t, "RANKSPEC_TEST_OPENSEARCH"), GlobalStatistics: global})).NewSubject(shards))
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	if err := s.Index(t.Context(), pets); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestServerScoresPerShardUnlessAskedOtherwise(t *testing.T) {
	for _, c := range []struct {
		shards        int
		global, agree bool
	}{{1, false, true}, {3, false, false}, {3, true, true}} {
		hits := mock.Must(petsOnServer(t, c.shards, c.global).Search(t.Context(), "cat dog", 10))
		if len(hits) != len(petScores) || cmp.Equal(petScores, hits, float32Close) != c.agree {
			t.Errorf("%+v: got %v", c, hits)
		}
	}
}

func TestServerForgetsAnEarlierCorpus(t *testing.T) {
	s := petsOnServer(t, 1, false)
	if err := errors.Join(s.Index(t.Context(), pets[:2]), s.Delete(t.Context(), []string{"d1"}), s.Index(t.Context(), pets)); err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(petScores, mock.Must(s.Search(t.Context(), "cat dog", 10)), float32Close); diff != "" {
		t.Error(diff)
	}
}

func TestServerKeepsOtherIndexes(t *testing.T) {
	kept, closed := petsOnServer(t, 1, false), petsOnServer(t, 1, false)
	if err := closed.Close(); err != nil {
		t.Fatal(err)
	}
	_, err := closed.Search(t.Context(), "cat", 1)
	mock.WantError(t, err, "index_not_found_exception")
	if diff := cmp.Diff(petScores, mock.Must(kept.Search(t.Context(), "cat dog", 10)), float32Close); diff != "" {
		t.Error(diff)
	}
}

// run asks an index for k hits for each query, whose id is its text.
func (s *Subject) run(t *testing.T, index, template string, k int, texts ...string) (*rank.Run, error) {
	var queries []rank.Query
	for _, text := range texts {
		queries = append(queries, rank.Query{ID: text, Text: text})
	}
	source := mock.Must(s.client.Source(index, mock.Must(cluster.ParseTemplate([]byte(template), k))))
	return collect.Job{Source: source, K: k, Batch: 2}.Run(t.Context(), queries)
}

const (
	match   = `"query": {"match": {"text0": "{{query}}"}}`
	hostile = `cat AND -dog OR text0:* "}}, "size": 0}`
)

func TestServerMakesARun(t *testing.T) {
	s := petsOnServer(t, 1, false)
	queries := []rank.Query{{ID: "cat dog", Text: "cat dog"}, {ID: "eel", Text: "eel"}, {ID: hostile, Text: hostile}}
	plain := mock.Must(collect.API{
		URL: testenv.Env(t, "RANKSPEC_TEST_OPENSEARCH") + "/" + s.Name() + "/_search", Body: []byte(`{"size": {{k}}, ` + match + `}`),
		Hits: "$.hits.hits[*]", ID: "$._id", Score: "$._score",
	}.Source(3, collect.Limits{}))
	for endpoint, run := range map[string]*rank.Run{
		"_msearch": mock.Must(s.run(t, s.Name(), cluster.DefaultTemplate, 3, rank.QueryIDs(queries)...)),
		"_search":  mock.Must(collect.Job{Source: plain, K: 3}.Run(t.Context(), queries)),
	} {
		diff := cmp.Diff(petScores[:3], run.Top("cat dog", 0), float32Close) + cmp.Diff(petScores[:3], run.Top(hostile, 0), float32Close)
		if diff != "" || !run.Has("eel") || run.Len("eel") != 0 {
			t.Errorf("%s: eel has %v; %s", endpoint, run.Top("eel", 0), diff)
		}
	}
	for _, sort := range []string{`"_doc"`, `{"_score": "asc"}`} {
		want := map[bool][]string{true: {"d1", "d2", "d3", "d4"}, false: {"d4", "d3", "d2", "d1"}}[sort == `"_doc"`]
		run := mock.Must(s.run(t, s.Name(), `{"sort": [`+sort+`], `+match+`}`, 4, "cat dog"))
		if got := rank.IDs(run.Top("cat dog", 0)); !cmp.Equal(got, want) {
			t.Errorf("sorted by %s: got %v, want %v", sort, got, want)
		}
	}
}

func TestServerRefusesOrCutsASearch(t *testing.T) {
	s := petsOnServer(t, 1, false)
	_, err := s.run(t, s.Name()+"-none*", cluster.DefaultTemplate, 3, "cat")
	mock.WantError(t, err, "no such index")
	_, err = s.run(t, s.Name(), cluster.DefaultTemplate, 10001, "cat")
	mock.WantError(t, err, "Result window is too large")
	_, err = s.run(t, s.Name(), `{"terminate_after": 1, `+match+`}`, 3, "cat dog")
	mock.WantError(t, err, "stopped early")
}

func TestServerReportsAFailedShard(t *testing.T) {
	s := petsOnServer(t, 3, false)
	// Only the shard that holds d3 gets a negative score, which it refuses.
	const body = `{"query": {"bool": {"should": [{"match": {"text0": "{{query}}"}},
		{"script_score": {"query": {"ids": {"values": ["d3"]}}, "script": {"source": "-1"}}}]}}}`
	_, err := s.run(t, s.Name(), body, 10, "cat")
	mock.WantError(t, err, "2 of 3 shards answered")
	plain := mock.Must(collect.API{
		URL: testenv.Env(t, "RANKSPEC_TEST_OPENSEARCH") + "/" + s.Name() + "/_search", Body: []byte(body), Hits: "hits.hits", ID: "_id",
	}.Source(10, collect.Limits{}))
	_, err = plain(t.Context(), []rank.Query{{Text: "cat"}})
	mock.WantError(t, err, "partial, as the reply says at _shards.failed")
}

func TestServerReportsFailedItems(t *testing.T) {
	s := petsOnServer(t, 1, false)
	mock.WantError(t, s.Add(t.Context(), pets[:1]), `document "d1": version_conflict_engine_exception`)
	mock.WantError(t, s.Delete(t.Context(), []string{"d9"}), "delete has status 404")
	mock.Must(cluster.Call[acknowledgement](t.Context(), s.client, cluster.Request{Method: http.MethodPut, Index: s.Name(), Endpoint: "_block/write"}))
	mock.WantError(t, s.Delete(t.Context(), []string{"d1"}), "cluster_block_exception")
}

func TestServerCutsTheIdealAtTheNumberOfHits(t *testing.T) {
	s := petsOnServer(t, 1, false)
	for want, list := range map[float64][]string{
		1 / (1 + 1/math.Log2(3)): {"a", "c"},
		1:                        {"a"}, // nDCG is the same as above, since b is still missing.
	} {
		got := mock.Must(s.Measure(t.Context(), protocol.Evaluation{
			Measure: "ndcg", K: 2, Run: map[string][]string{"q": list}, Qrels: rank.Qrels{"q": {"a": 1, "b": 1}},
		}))
		if !cmp.Equal(want, got, float32Close) {
			t.Errorf("%v: got %v, want %v", list, got, want)
		}
	}
}

func TestServerRatesAListLongerThanAQueryHasClauses(t *testing.T) {
	var list []string
	for i := range 1100 {
		list = append(list, strconv.Itoa(i+1))
	}
	got := mock.Must(petsOnServer(t, 1, false).Measure(t.Context(), protocol.Evaluation{
		Measure: "ndcg", K: 1100, Run: map[string][]string{"q": append(list, "1023")}, Qrels: rank.Qrels{"q": {"1023": 1}},
	}))
	if want := 1 / math.Log2(1023+1); !cmp.Equal(want, got, float32Close) {
		t.Errorf("got %v, want %v", got, want)
	}
}
