package workbench_test

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t testing.TB, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("(-want +got)\n%s", diff)
	}
}

func run(name string, rankings map[string]string) workbench.Run {
	r := &rank.Run{Name: name}
	for query, ids := range rankings {
		r.Set(query, rank.InOrder(strings.Fields(ids)...))
	}
	return workbench.Run{Run: r}
}

// swapped is the canonical case: A = [x, y] and B = [y, x] at k = 2, with binary grades and nothing judged.
func swapped(t testing.TB) workbench.Config {
	return workbench.Config{
		Name: "test", Store: filepath.Join(t.TempDir(), "test.db"), Note: func(string) {},
		Labels: labels.Set{Stated: rank.Scale{0, 1}, Queries: []rank.Query{{ID: "q1"}}},
		Runs:   []workbench.Run{run("first", map[string]string{"q1": "x y"}), run("second", map[string]string{"q1": "y x"})},
		Start:  workbench.Selection{Measure: "nDCG@2", Pool: envelope.FixedPool},
	}
}

func imported(qrels rank.Qrels) []labels.Source {
	return []labels.Source{{Name: "qrels.txt", Qrels: qrels}}
}

// client is a browser without JavaScript.
type client struct {
	t    testing.TB
	base string
	http *http.Client
}

// direct hands requests to a handler, with no socket between.
type direct struct{ http.Handler }

func (d direct) RoundTrip(r *http.Request) (*http.Response, error) {
	recorder := httptest.NewRecorder()
	received := r.Clone(r.Context())
	received.Host = r.URL.Host
	d.ServeHTTP(recorder, received)
	response := recorder.Result()
	response.Request = r
	return response, nil
}

func newClient(t testing.TB, base string, transport http.RoundTripper) *client {
	jar, err := cookiejar.New(nil)
	must(t, err)
	return &client{t, base, &http.Client{Jar: jar, Transport: transport}}
}

func open(t testing.TB, config workbench.Config) *client {
	t.Helper()
	bench, err := workbench.Open(config)
	must(t, err)
	t.Cleanup(func() { must(t, bench.Close()) })
	return newClient(t, "http://localhost", direct{bench})
}

// another is a second browser on the same workbench.
func (c *client) another() *client { return newClient(c.t, c.base, c.http.Transport) }

type reply struct {
	*client
	Status  int
	Address string
	Header  http.Header
	Body    string
}

func (c *client) read(response *http.Response, err error) reply {
	c.t.Helper()
	must(c.t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	must(c.t, err)
	return reply{c, response.StatusCode, response.Request.URL.String(), response.Header, string(body)}
}

func (c *client) try(path string) reply {
	c.t.Helper()
	return c.read(c.http.Get(c.base + path))
}

func (c *client) get(path string) reply {
	c.t.Helper()
	return c.try(path).is(http.StatusOK)
}

func (c *client) post(action, answer, rationale string) reply {
	c.t.Helper()
	return c.read(c.http.PostForm(c.base+action, url.Values{"answer": {answer}, "rationale": {rationale}}))
}

func (r reply) is(status int) reply {
	r.t.Helper()
	if r.Status != status {
		r.t.Fatalf("%s: status %d, want %d\n%s", r.Address, r.Status, status, r.text())
	}
	return r
}

var tags = regexp.MustCompile(`<[^>]*>`)

// text is the page as it reads, with single spaces.
func (r reply) text() string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(r.Body, " "))), " ")
}

// says demands that the page has the phrases in this order.
func (r reply) says(phrases ...string) reply {
	r.t.Helper()
	rest := r.text()
	for _, phrase := range phrases {
		var found bool
		if _, rest, found = strings.Cut(rest, phrase); !found {
			r.t.Fatalf("%s does not go on to say %q:\n%s", r.Address, phrase, r.text())
		}
	}
	return r
}

// all returns the pattern's group wherever the markup has it.
func (r reply) all(pattern string) []string {
	var groups []string
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(r.Body, -1) {
		groups = append(groups, html.UnescapeString(match[1]))
	}
	return groups
}

func (r reply) first(pattern string) string {
	r.t.Helper()
	groups := r.all(pattern)
	if groups == nil {
		r.t.Fatalf("%s has no %s:\n%s", r.Address, pattern, r.text())
	}
	return groups[0]
}

// link returns the first address that the pattern finds, from the server's root.
func (r reply) link(pattern string) string {
	r.t.Helper()
	page, err := url.Parse(r.Address)
	must(r.t, err)
	target, err := page.Parse(r.first(pattern))
	must(r.t, err)
	return target.RequestURI()
}

func (r reply) follow(pattern string) reply { r.t.Helper(); return r.get(r.link(pattern)) }

// deskOf opens the desk of a comparison by the link that assessors are given.
func (c *client) deskOf(choice, assessor string) reply {
	c.t.Helper()
	return c.get(c.get("/judging?"+choice).link(`id="link"[^>]*>([^<]*)`) + "?assessor=" + assessor)
}

// figure reads one of the envelope view's min, provisional and max.
func (r reply) figure(id string) float64 {
	r.t.Helper()
	value, err := strconv.ParseFloat(r.first(`data-`+id+`="([^"]*)"`), 64)
	must(r.t, err)
	return value
}

const questionAction = `class="card question" method="post" action="([^"]*)"`

func (r reply) question() string { r.t.Helper(); return r.link(questionAction) }
func (r reply) doc() string      { r.t.Helper(); return r.first(`id="doc">([^<]*)<`) }

func (r reply) answer(answer string) reply {
	r.t.Helper()
	return r.post(r.question(), answer, "").is(http.StatusOK)
}

func (r reply) undoAction() string {
	r.t.Helper()
	return r.link(`<form method="post" action="([^"]*)"`)
}

func (r reply) undo() reply {
	r.t.Helper()
	return r.post(r.undoAction(), "withdrawn", "").is(http.StatusOK)
}

func stored(t *testing.T, path string) *store.Contents {
	t.Helper()
	contents, err := store.Read(path)
	must(t, err)
	return contents
}
