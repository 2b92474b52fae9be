package opensearch

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

// The replies have the shapes that OpenSearch 3.5 gives.
const (
	allShards = `"_shards":{"total":2,"successful":2,"skipped":0,"failed":0}`
	rejected  = `{"status":429,"error":{"type":"rejected_execution_exception","reason":"queue is full"}}`
)

func hitsOf(hits string) string { return `"hits":{"hits":[` + hits + `]}` }

func found(id string) string {
	return fmt.Sprintf(`{"status":200,"timed_out":false,%s,%s}`, allShards, hitsOf(`{"_id":"`+id+`","_score":1.5}`))
}

func responses(answers ...string) http.HandlerFunc {
	return mock.OK(`{"responses":[` + strings.Join(answers, ",") + `]}`)
}

type mockCluster struct {
	*Client
	*mock.Server
}

func newMock(t *testing.T, config Config, replies ...http.HandlerFunc) mockCluster {
	server := mock.New(t, replies...)
	config.URL, config.FirstWait = server.URL+config.URL, time.Microsecond
	return mockCluster{mock.Must(New(config)), server}
}

// run asks for three hits for each query, three queries to a request. A query's id is its text.
func (c *Client) run(ctx context.Context, index, template string, texts ...string) (*rank.Run, error) {
	source, err := c.Source(index, mock.Must(ParseTemplate([]byte(template), 3)))
	if err != nil {
		return nil, err
	}
	var queries []rank.Query
	for _, text := range texts {
		queries = append(queries, rank.Query{ID: text, Text: text})
	}
	return collect.Job{Source: source, K: 3, Batch: 3, Parallel: 1}.Run(ctx, queries)
}
