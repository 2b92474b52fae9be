package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	gocmp "github.com/google/go-cmp/cmp"
)

const testKey = "sk-very-secret"

// server embeds a text as (its length, second), and lists the vectors backwards, as the API allows.
type server struct {
	sync.Mutex
	options Options
	second  int
	// batches are the texts of each request but the signature's.
	batches [][]string
	// answer may take over one of those requests, counted from 1.
	answer func(w http.ResponseWriter, r *http.Request, number int) (handled bool)
}

func newServer(t *testing.T) *server {
	s := &server{options: Defaults(), second: 1}
	running := httptest.NewServer(s)
	t.Cleanup(running.Close)
	s.options.URL, s.options.Model, s.options.Key, s.options.Cache = running.URL+"/v1", "tiny", testKey, t.TempDir()
	s.options.Batch, s.options.Retries, s.options.FirstWait = 2, 2, time.Millisecond
	return s
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	s.Lock()
	defer s.Unlock()
	var request struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}
	err := json.UnmarshalRead(r.Body, &request, json.RejectUnknownMembers(true))
	head := []string{r.Method, r.URL.Path, r.Header.Get("Content-Type"), r.Header.Get("Authorization"), request.Model}
	if err != nil || slices.Contains(request.Input, "") || !slices.Equal(head, []string{"POST", "/v1/embeddings", "application/json", "Bearer " + testKey, "tiny"}) {
		http.Error(w, "not a request of the embeddings API", http.StatusBadRequest)
		return
	}
	if request.Input[0] != signatureText {
		if s.batches = append(s.batches, request.Input); s.answer != nil && s.answer(w, r, len(s.batches)) {
			return
		}
	}
	var items []string
	for i, text := range slices.Backward(request.Input) {
		items = append(items, fmt.Sprintf(`{"object":"embedding","index":%d,"embedding":[%d,%d]}`, i, len(text), s.second))
	}
	_, _ = fmt.Fprintf(w, `{"object":"list","data":[%s],"model":"tiny","usage":{"total_tokens":1}}`, strings.Join(items, ","))
}

func (s *server) embed(ctx context.Context, prefix string, texts ...string) ([][]float64, error) {
	model, err := New(s.options)
	if err != nil {
		return nil, err
	}
	return model.Embed(ctx, prefix, texts, texts)
}

// expect embeds the texts, and checks the vectors and the requests that it took.
func (s *server) expect(t *testing.T, texts string, want [][]float64, batches ...[]string) {
	t.Helper()
	s.Lock()
	s.batches = nil
	s.Unlock()
	got, err := s.embed(t.Context(), "", strings.Split(texts, ",")...)
	if err != nil {
		t.Fatal(err)
	}
	s.Lock()
	defer s.Unlock()
	if diff := gocmp.Diff(want, got) + gocmp.Diff(batches, s.batches); diff != "" {
		t.Error(diff)
	}
}

func TestSendsEachTextOnceInBatches(t *testing.T) {
	s := newServer(t)
	var steps []int
	s.options.Progress = func(_ string, total int) func(int) {
		steps = append(steps, total)
		return func(done int) { steps = append(steps, done) }
	}
	s.expect(t, "a,bb,, ,a,ccc", [][]float64{{1, 1}, {2, 1}, {0, 0}, {0, 0}, {1, 1}, {3, 1}}, []string{"a", "bb"}, []string{"ccc"})
	if !slices.Equal(steps, []int{3, 2, 1}) {
		t.Errorf("progress was %v, want 3 steps as 2 and 1", steps)
	}
	s.expect(t, "ccc,dddd,a", [][]float64{{3, 1}, {4, 1}, {1, 1}}, []string{"dddd"})
	if got, err := s.embed(t.Context(), "query: ", "a"); err != nil || got[0][0] != 8 {
		t.Errorf("with a prefix: got %v, %v, want the vector of 8 bytes", got, err)
	}
}

func TestInterruptedJobKeepsFinishedBatches(t *testing.T) {
	s := newServer(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	s.answer = func(_ http.ResponseWriter, r *http.Request, number int) bool {
		if number == 2 {
			interrupt()
			<-r.Context().Done()
		}
		return number == 2
	}
	if _, err := s.embed(ctx, "", "a", "bb", "ccc"); err == nil {
		t.Fatal("the interrupted job succeeded")
	}
	s.expect(t, "a,bb,ccc", [][]float64{{1, 1}, {2, 1}, {3, 1}}, []string{"ccc"})
}

func TestAnotherModelUnderTheSameNameHasItsOwnCache(t *testing.T) {
	s := newServer(t)
	s.expect(t, "a", [][]float64{{1, 1}}, []string{"a"})
	s.second = 9
	s.expect(t, "a", [][]float64{{1, 9}}, []string{"a"})
	s.second = 1
	s.expect(t, "a", [][]float64{{1, 1}})
}

func TestCacheHoldsNoKeyOrText(t *testing.T) {
	s := newServer(t)
	s.options.URL += "/embeddings/?token=hush"
	s.expect(t, "private", [][]float64{{7, 1}}, []string{"private"})
	path := filepath.Join(s.options.Cache, cacheFile)
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{testKey, "hush", "private"} {
		if bytes.Contains(stored, []byte(secret)) {
			t.Errorf("the cache holds %q", secret)
		}
	}
	if err := os.WriteFile(path, bytes.Repeat([]byte("junk"), 999), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := s.embed(t.Context(), "", "a"); err == nil || !strings.Contains(err.Error(), "delete it") {
		t.Errorf("a damaged cache gave %v", err)
	}
}

func TestRetries(t *testing.T) {
	for name, fail := range map[string]func(http.ResponseWriter, *http.Request){
		"503 Service Unavailable; trying again": func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusServiceUnavailable) },
		"429 Too Many Requests; trying again": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusTooManyRequests)
		},
		"no answer": func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
		"broke off": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Length", "99")
			_, _ = io.WriteString(w, `{"data":`)
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := newServer(t)
			var notes string
			s.options.Timeout, s.options.Note = time.Second, func(note string) { notes += note }
			s.answer = func(w http.ResponseWriter, r *http.Request, number int) bool {
				if number == 1 {
					fail(w, r)
				}
				return number == 1
			}
			s.expect(t, "a", [][]float64{{1, 1}}, []string{"a"}, []string{"a"})
			if !strings.Contains(notes, name) {
				t.Errorf("the notes were %q", notes)
			}
		})
	}
}

func TestBadRepliesAreErrorsAndNotCached(t *testing.T) {
	second := func(vector string) string {
		return `{"data":[{"index":0,"embedding":[5,5]},{"index":1,"embedding":` + vector + `}]}`
	}
	for _, c := range []struct {
		status, requests int
		body, want       string
	}{
		{200, 1, `{"data":[{"index":0,"embedding":[5,5]}]}`, "1 vectors for 2 texts"},
		{200, 1, `{"data":[{"index":0,"embedding":[5,5]},{"embedding":[5,5]}]}`, "index 0 is repeated"},
		{200, 1, `{"data":[{"index":1,"embedding":[5,5]},{"index":2,"embedding":[5,5]}]}`, "index 2"},
		{200, 1, second("[1,2,3]"), "has 3 dimensions, where the others have 2"},
		{200, 1, second("[1,null]"), "holds null"},
		{200, 1, second("[1,NaN]"), "is not the API's"},
		{200, 1, second("[1,1e999]"), "is not the API's"},
		{200, 1, "<html>", "usually ends in /v1"},
		{401, 1, `{"error":{"message":"Incorrect API key: ` + testKey + `"}}`, "401 Unauthorized: Incorrect API key: [hidden]"},
		{307, 1, "", "307 Temporary Redirect"},
		{500, 3, "out of\nmemory", `the 2 texts from "a" to "bb"`},
		{429, 1, `{"error":{"message":"You exceeded your current quota","type":"insufficient_quota","code":"insufficient_quota"}}`, "exceeded your current quota"},
		{200, 1, second("[0,0]"), `embedding "bb": the server gave the zero vector`},
	} {
		s := newServer(t)
		s.answer = func(w http.ResponseWriter, _ *http.Request, _ int) bool {
			if c.status == http.StatusTemporaryRedirect {
				w.Header().Set("Location", "/elsewhere")
			}
			w.WriteHeader(c.status)
			_, _ = io.WriteString(w, c.body)
			return true
		}
		_, err := s.embed(t.Context(), "", "a", "bb")
		if err == nil || !strings.Contains(err.Error(), c.want) || len(s.batches) != c.requests {
			t.Errorf("%s: got %v after %d requests, want %q after %d", c.body, err, len(s.batches), c.want, c.requests)
		}
		s.answer = nil
		s.expect(t, "a", [][]float64{{1, 1}}, []string{"a"})
	}
}

// New sends nothing, so these addresses are only parsed.
func TestOptions(t *testing.T) {
	for _, c := range []struct {
		change func(*Options)
		want   string
	}{
		{func(o *Options) { o.Batch = MaxBatch }, "<nil>"},
		{func(o *Options) { o.URL = "http://localhost:1/v1" }, "<nil>"},
		{func(o *Options) { o.URL = "https://models.invalid/v1" }, "<nil>"},
		{func(o *Options) { o.URL = "http://models.invalid/v1" }, "unencrypted"},
		{func(o *Options) { o.URL = "http://me:hush@[::1]:1/v1" }, "user name or password"},
		{func(o *Options) { o.URL = "localhost:1" }, "must look like"},
		{func(o *Options) { o.Model = "" }, "name of a model"},
		{func(o *Options) { o.Batch = 0 }, "from 1 to 2048"},
		{func(o *Options) { o.Batch = MaxBatch + 1 }, "from 1 to 2048"},
		{func(o *Options) { o.Timeout = 0 }, "above 0"},
	} {
		options := Defaults()
		options.Model, options.Key = "tiny", testKey
		c.change(&options)
		options.URL = cmp.Or(options.URL, "http://[::1]:1/v1")
		if _, err := New(options); !strings.Contains(fmt.Sprint(err), c.want) || strings.Contains(fmt.Sprint(err), "hush") {
			t.Errorf("%s: got %v, want %s", options.URL, err, c.want)
		}
	}
}
