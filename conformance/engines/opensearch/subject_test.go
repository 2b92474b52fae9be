package opensearch

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

const created = `{"create":{"status":201}}`

func items(list ...string) http.HandlerFunc {
	return mock.OK(`{"items":[` + strings.Join(list, ",") + `]}`)
}

var twoDocs = []rank.Document{{ID: "a", Title: "Cat", Text: "cat cat"}, {ID: "b", Text: "dog"}}

func TestASubjectTouchesOnlyItsOwnIndex(t *testing.T) {
	m := newMock(t, Config{GlobalStatistics: true},
		mock.OK(made), items(created, created), mock.OK(refreshed), found("a"), items(`{"delete":{"status":200}}`), mock.OK(refreshed),
		items(created), mock.OK(refreshed), found("text1/a"), mock.OK(dropped))
	s := mock.Must(m.NewSubject(3))
	if s.Name() == mock.Must(m.NewSubject(3)).Name() {
		t.Error("two subjects share an index")
	}
	err := s.Index(t.Context(), twoDocs)
	hits := mock.Must(s.Search(t.Context(), "cat", 5))
	err = errors.Join(err, s.Delete(t.Context(), []string{"b"}), s.Index(t.Context(), twoDocs[:1]))
	hits = append(hits, mock.Must(s.Search(t.Context(), "cat", 5))...)
	if err := errors.Join(err, s.Close(), s.Close()); err != nil || !cmp.Equal(rank.IDs(hits), []string{"a", "a"}) {
		t.Fatal(hits, err)
	}
	want := `PUT /X, POST /X/_bulk, POST /X/_refresh, POST /X/_msearch, POST /X/_bulk, POST /X/_refresh, ` +
		`POST /X/_bulk, POST /X/_refresh, POST /X/_msearch, DELETE /X?ignore_unavailable=true`
	if diff := cmp.Diff(want, strings.ReplaceAll(regexp.MustCompile(`\?filter_path=\S*\w`).ReplaceAllString(strings.Join(m.Lines(), ", "), ""), s.Name(), "X")); diff != "" {
		t.Error(diff)
	}
	for i, part := range map[int]string{
		0: `"number_of_shards": 3`, 3: "dfs_query_then_fetch", 4: `{"delete":{"_id":"b","routing":"b"}}`, 8: `"match":{"text1":"cat"}`,
		6: `{"create":{"_id":"text1/a","routing":"a"}}` + "\n" + `{"text1":"Cat cat cat"}` + "\n",
	} {
		if body := m.Requests()[i].Body; !strings.Contains(body, part) {
			t.Errorf("request %d lacks %s: %s", i, part, body)
		}
	}
}

func TestShardsAreBounded(t *testing.T) {
	m := newMock(t, Config{}, mock.OK(""))
	for shards, valid := range map[int]bool{0: false, 1: true, 1024: true, 1025: false} {
		if _, err := m.NewSubject(shards); (err == nil) != valid {
			t.Errorf("%d shards: %v", shards, err)
		}
	}
}

func TestCloseDeletesOnlyWhatMayHaveBeenMade(t *testing.T) {
	for _, c := range []struct {
		want    string
		reply   http.HandlerFunc
		deletes int
	}{
		{"resource_already_exists", mock.Status(http.StatusBadRequest, `{"error":{"type":"resource_already_exists_exception"}}`), 0},
		{"HTTP 403", mock.Status(http.StatusForbidden, ""), 0},
		{"HTTP 500", mock.Status(http.StatusInternalServerError, ""), 1},
		{"did not start", mock.OK(dropped), 1},
	} {
		m := newMock(t, Config{}, c.reply, mock.OK(dropped))
		s := mock.Must(m.NewSubject(1))
		mock.WantError(t, s.Index(t.Context(), twoDocs), c.want)
		if err := s.Close(); err != nil || len(m.Requests()) != 1+c.deletes {
			t.Errorf("%s: requests %v, error %v", c.want, m.Lines(), err)
		}
	}
}

func TestAClusterThatIsDownLeavesNothingToDelete(t *testing.T) {
	server := httptest.NewServer(mock.OK(""))
	s := mock.Must(mock.Must(New(Config{URL: server.URL})).NewSubject(1))
	server.Close()
	mock.WantError(t, s.Index(t.Context(), twoDocs), "making the index")
	if err := s.Close(); err != nil {
		t.Error(err)
	}
}

func TestAnInterruptedSubjectStillDeletesItsIndex(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	m := newMock(t, Config{}, func(w http.ResponseWriter, r *http.Request) { interrupt(); mock.OK(made)(w, r) }, mock.OK(dropped))
	s := mock.Must(m.NewSubject(1))
	if err := s.Index(ctx, twoDocs); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if err := s.Close(); err != nil || !strings.HasPrefix(m.Lines()[1], "DELETE /"+s.Name()) {
		t.Errorf("requests %v, error %v", m.Lines(), err)
	}
}

func TestAnIndexThatStaysIsNamed(t *testing.T) {
	m := newMock(t, Config{}, mock.OK(made), mock.OK(refreshed), mock.OK(`{"acknowledged":false}`))
	s := mock.Must(m.NewSubject(1))
	if err := s.Index(t.Context(), nil); err != nil {
		t.Fatal(err)
	}
	mock.WantError(t, s.Close(), s.Name()+" may be left behind")
}

func TestTheIndexIsMadeAnewWhenItsFieldsAreUsedUp(t *testing.T) {
	m := newMock(t, Config{}, mock.OK(`{"acknowledged":true,"shards_acknowledged":true,`+allShards+`}`))
	s := mock.Must(m.NewSubject(1))
	for range 101 {
		if err := s.Index(t.Context(), nil); err != nil {
			t.Fatal(err)
		}
	}
	last := strings.ReplaceAll(strings.Join(m.Lines()[100:], ", "), s.Name(), "X")
	if want := "POST /X/_refresh, DELETE /X?ignore_unavailable=true, PUT /X, POST /X/_refresh"; last != want {
		t.Errorf("got %s, want %s", last, want)
	}
}

func TestAFailedWriteIsAnError(t *testing.T) {
	for want, replies := range map[string][]http.HandlerFunc{
		`document "b": mapper: bad`:          {items(created, `{"create":{"status":400,"error":{"type":"mapper","reason":"bad"}}}`)},
		`document "b": create has status 0`:  {items(created, `{}`)},
		"1 answers to 2 requests":            {items(created)},
		"HTTP 504":                           {mock.Status(http.StatusGatewayTimeout, ""), items(created, created), mock.OK(refreshed)},
		"refreshing: 1 of 2 shards answered": {items(created, created), mock.OK(`{"_shards":{"total":2,"successful":1,"failed":1}}`)},
	} {
		mock.WantError(t, mock.Must(newMock(t, Config{}, replies...).NewSubject(1)).Add(t.Context(), twoDocs), want)
	}
}

func TestOnlyRejectedDocumentsAreWrittenAgain(t *testing.T) {
	m := newMock(t, Config{}, items(created, `{"create":`+rejected+`}`), items(created), mock.OK(refreshed))
	if err := mock.Must(m.NewSubject(1)).Add(t.Context(), twoDocs); err != nil {
		t.Fatal(err)
	}
	if got, want := m.Requests()[1].Body, `{"create":{"_id":"b","routing":"b"}}`+"\n"+`{"text0":" dog"}`+"\n"; got != want {
		t.Errorf("sent %q, want %q", got, want)
	}
}

func TestAMeasureThatLeavesQueriesOutIsAnError(t *testing.T) {
	evaluation := protocol.Evaluation{Measure: "ndcg", K: 2, Run: map[string][]string{"q": {"a"}}, Qrels: rank.Qrels{"q": {"a": 1}}}
	var m mockCluster
	measure := func(reply string) (float64, error) {
		m = newMock(t, Config{}, mock.OK(made), items(created), mock.OK(refreshed), mock.OK(reply))
		return mock.Must(m.NewSubject(1)).Measure(t.Context(), evaluation)
	}
	if got := mock.Must(measure(`{"metric_score":0.5,"failures":{}}`)); got != 0.5 {
		t.Errorf("got %v", got)
	}
	for _, part := range []string{`"k": 2`, `{"ids":{"values":["a"]}},"boost":1}`, `"_id":"a","rating":1}`} {
		if body := m.Requests()[3].Body; !strings.Contains(body, part) {
			t.Errorf("the request lacks %s: %s", part, body)
		}
	}
	for _, reply := range []string{`{"metric_score":0.5,"failures":{"q":{"error":"x"}}}`, `{"metric_score":"NaN","failures":{"q":{"error":"x"}}}`, `{}`} {
		_, err := measure(reply)
		mock.WantError(t, err, "left queries out")
	}
	evaluation.Measure = "map"
	if _, err := measure(""); !errors.Is(err, errors.ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
