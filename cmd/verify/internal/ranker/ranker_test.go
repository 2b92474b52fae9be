package ranker

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

var pets = Input{Documents: []rank.Document{{ID: "a", Text: "cat"}, {ID: "b", Text: "cat and dog"}}}

func wantHits(t *testing.T, r *Ranker, text string, want ...string) {
	t.Helper()
	if hits, err := r.Search(t.Context(), text); err != nil || !slices.Equal(rank.IDs(hits), want) {
		t.Errorf("%s: got %v, %v, want %v", text, hits, err, want)
	}
}

func TestAReferenceRankerAnswersTypedQueries(t *testing.T) {
	r := mock.Must(Open(t.Context(), Config{}, pets))
	wantHits(t, r, "cat", "a", "b")
	wantHits(t, r, "eel")
}

func TestABodyFileMayBeSavedAsWindowsDoes(t *testing.T) {
	const body = `{"q": "{{query}}"}` + "\r\n"
	server, path := mock.New(t, mock.OK(`["a", "b"]`)), filepath.Join(t.TempDir(), "body.json")
	config := Config{K: 5, Service: Service{API: collect.API{URL: server.URL, Hits: "$", ID: "$"}, BodyFile: path}}
	open := func(text string) (*Ranker, error) {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return Open(t.Context(), config, Input{})
	}
	for i, text := range []string{"\ufeff" + body, "\xff\xfe" + strings.Join(strings.Split(body, ""), "\x00") + "\x00"} {
		if wantHits(t, mock.Must(open(text)), "cat", "a", "b"); server.Requests()[i].Body != `{"q":"cat"}` {
			t.Errorf("sent %q", server.Requests()[i].Body)
		}
	}
	_, err := open(body + strings.Repeat(" ", maxFile))
	mock.WantError(t, err, "over the limit of 1 MiB")
}

func TestACommandIsStartedAnewAfterACrash(t *testing.T) {
	const script = `hits='[]'; while read -r request; do case $request in
		*'"docs"'*) hits='["a"]'; echo '{"ok": true}' ;; *crash*) exit 1 ;; *) echo "{\"hits\": $hits}" ;; esac; done`
	r := mock.Must(Open(t.Context(), Config{K: 5, Command: []string{testenv.Program(t, "sh"), "-c", script}}, pets))
	wantHits(t, r, "cat", "a")
	_, err := r.Search(t.Context(), "crash")
	mock.WantError(t, err, `query "crash"`)
	wantHits(t, r, "cat", "a")
	if err := r.Close(); err != nil {
		t.Error(err)
	}
}
