package cli

import (
	"bytes"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
)

// answerUnless answers each search of a batch with one hit, but times out on those that hold a word.
func answerUnless(t *testing.T, slow string) (url string) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		if !bytes.Contains(body, []byte(`"match":{"title"`)) || !bytes.Contains(body, []byte(`"size":1,`)) || r.URL.Path != "/docs/_msearch" {
			t.Errorf("unexpected request to %s: %s", r.URL, body)
		}
		answer := `{"_shards":{"total":1,"successful":1},"hits":{"hits":[{"_id":"d1","_score":0.25}]}}`
		if bytes.Contains(body, []byte(slow)) {
			answer = `{"timed_out":true,` + answer[1:]
		}
		_, _ = io.WriteString(w, `{"responses":[`+answer+`]}`)
	}))
	t.Cleanup(server.Close)
	return server.URL
}

func TestARunFromOpenSearchIsWholeOrAbsent(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{
		"queries.tsv": "q1\tcat\nq2\tdog\n", "template.json": `{"query": {"match": {"title": "{{query}}"}}}`, "out.run": "earlier",
	} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	search := func(url string) (string, error) {
		root := newRoot()
		root.SetArgs(append(strings.Fields("search --index docs --queries queries.tsv --template template.json --batch 1 -k 1 -o out.run --opensearch"), url))
		err := root.Execute()
		written, _ := os.ReadFile("out.run")
		return string(written), err
	}
	if written, err := search(answerUnless(t, "dog")); written != "earlier" || err == nil || !strings.Contains(err.Error(), `query "q2": the search timed out`) {
		t.Errorf("wrote %q, with error %v", written, err)
	}
	if written, err := search(answerUnless(t, "eel")); written != "q1 Q0 d1 1 0.25 opensearch\nq2 Q0 d1 1 0.25 opensearch\n" || err != nil {
		t.Errorf("wrote %q, with error %v", written, err)
	}
}
