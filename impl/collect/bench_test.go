package collect_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

// BenchmarkAgainstBareClient times collecting beside a client that throws each reply away unparsed, in turn
// and at the same concurrency, and reports the ratio. A service that takes no time is the worst case.
func BenchmarkAgainstBareClient(b *testing.B) {
	const parallel = collect.DefaultParallel
	queries := queriesOf(slices.Repeat([]string{"how do I reset my password"}, 200)...)
	for _, k := range []int{10, 100} {
		hits := make([]string, k)
		for i := range hits {
			hits[i] = fmt.Sprintf(`{"id":"doc-%d","score":%g,"title":"Resetting a password","snippet":%q}`, i*7919, 20/float64(i+3), strings.Repeat("some words ", 15))
		}
		reply := []byte(`{"took":3,"results":[` + strings.Join(hits, ",") + `]}`)
		for _, latency := range []time.Duration{0, 2 * time.Millisecond, 10 * time.Millisecond} {
			b.Run(fmt.Sprintf("hits=%d/latency=%v", k, latency), func(b *testing.B) {
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					time.Sleep(latency)
					_, _ = w.Write(reply)
				}))
				defer server.Close()
				client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: parallel}}
				api := collect.API{URL: server.URL + "/?q={{query}}", Hits: "$.results[*]", ID: "$.id", Score: "$.score"}
				job := collect.Job{Source: mock.Must(api.Source(k, collect.Limits{})), K: k}
				var ours, bare time.Duration
				for b.Loop() {
					start := time.Now()
					mock.Must(job.Run(b.Context(), queries))
					ours += time.Since(start)
					start = time.Now()
					fetchAll(client, server.URL, queries, parallel)
					bare += time.Since(start)
				}
				b.ReportMetric(float64(ours)/float64(bare), "x-bare")
				b.ReportMetric(float64((ours-bare).Microseconds())/float64(b.N*len(queries)), "extra-µs/query")
			})
		}
	}
}

func fetchAll(client *http.Client, address string, queries []rank.Query, parallel int) {
	var workers sync.WaitGroup
	for share := range slices.Chunk(queries, len(queries)/parallel) {
		workers.Go(func() {
			for _, query := range share {
				response := mock.Must(client.Get(address + "/?q=" + url.QueryEscape(query.Text))) //nolint:bodyclose // It is closed below.
				mock.Must(io.Copy(io.Discard, response.Body))
				_ = response.Body.Close()
			}
		})
	}
	workers.Wait()
}
