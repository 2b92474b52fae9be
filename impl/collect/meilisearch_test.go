package collect_test

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

const meilisearchKey = "a-key-for-this-test-alone"

// startMeilisearch returns the URL of a server on loopback, with 30 documents about cats, priced 1 to 30, and one about a dog.
func startMeilisearch(t *testing.T) string {
	program := testenv.Peer(t, "bin/meilisearch")
	free := mock.Must(net.Listen("tcp", "127.0.0.1:0"))
	address := free.Addr().String()
	_ = free.Close()
	server := exec.CommandContext(t.Context(), program, "--no-analytics", "--http-addr", address, "--master-key", meilisearchKey)
	server.Dir, server.Env = t.TempDir(), []string{}
	if err := server.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = server.Wait() })

	await := func(method, path, body, want string) {
		var reply []byte
		for deadline := time.Now().Add(2 * time.Minute); !strings.Contains(string(reply), want); time.Sleep(20 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("%s %s: the last reply was %q", method, path, reply)
			}
			request := mock.Must(http.NewRequestWithContext(t.Context(), method, "http://"+address+path, strings.NewReader(body)))
			request.Header = http.Header{"Authorization": {"Bearer " + meilisearchKey}, "Content-Type": {"application/json"}}
			if response, err := http.DefaultClient.Do(request); err == nil {
				reply, _ = io.ReadAll(response.Body)
				_ = response.Body.Close()
			}
		}
	}
	docs := `[{"id": "dog", "title": "R&D dog", "price": 0}`
	for price := 1; price <= 30; price++ {
		docs += fmt.Sprintf(`, {"id": %d, "title": "grey cat", "price": %[1]d}`, price)
	}
	await(http.MethodGet, "/health", "", "available")
	await(http.MethodPatch, "/indexes/docs/settings", `{"sortableAttributes": ["price"]}`, "enqueued")
	await(http.MethodPost, "/indexes/docs/documents", docs+"]", "enqueued")
	await(http.MethodGet, "/tasks/1", "", `"status":"succeeded"`)
	return "http://" + address
}

func TestMeilisearch(t *testing.T) {
	t.Setenv("MEILI_KEY", meilisearchKey)
	search := startMeilisearch(t) + "/indexes/docs/search"
	run := func(api collect.API, k int) (*rank.Run, error) {
		api.Headers, api.Hits, api.ID = []string{"Authorization: Bearer ${MEILI_KEY}"}, "$.hits[*]", "$.id"
		return collect.Job{Source: mock.Must(api.Source(k, collect.Limits{})), K: k}.Run(t.Context(), queriesOf("cat", "R&D", "zebra", "grey"))
	}

	// The cats' scores are equal, and their ids fall by bytes, so only the service's order gives 1, 2, 3.
	for _, api := range []collect.API{
		{URL: search + "?q={{query}}&limit={{k}}&sort=price:asc"},
		{URL: search, Body: []byte(`{"q": "{{query}}", "limit": {{k}}, "sort": ["price:asc"], "showRankingScore": true}`), Score: "$._rankingScore"},
	} {
		got := mock.Must(run(api, 3))
		for query, want := range map[string][]string{"q0": {"1", "2", "3"}, "q1": {"dog"}, "q2": nil} {
			if ids := rank.IDs(got.Top(query, 0)); !slices.Equal(ids, want) || !got.Has(query) || len(got.Source.Warnings) > 0 {
				t.Errorf("%s: %s has %v, want %v; warnings %q", api.URL, query, ids, want, got.Source.Warnings)
			}
		}
	}

	// Without a limit, a page has 20 hits.
	if got := mock.Must(run(collect.API{URL: search + "?q={{query}}"}, 100)).Source.Warnings; len(got) != 1 || !strings.Contains(got[0], "stop at 20 hits") {
		t.Errorf("warnings: %q", got)
	}
	t.Setenv("MEILI_KEY", "wrong")
	_, err := run(collect.API{URL: search + "?q={{query}}"}, 3)
	mock.WantError(t, err, "invalid_api_key")
}
