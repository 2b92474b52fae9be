package opensearch

import (
	"net/http"
	"testing"
	"time"

	"github.com/rankspec/rankspec/spec/testenv/mock"
)

// The replies have the shapes that OpenSearch 3.5 gives.
const (
	allShards = `"_shards":{"total":2,"successful":2,"skipped":0,"failed":0}`
	rejected  = `{"status":429,"error":{"type":"rejected_execution_exception","reason":"queue is full"}}`
	made      = `{"acknowledged":true,"shards_acknowledged":true}`
	dropped   = `{"acknowledged":true}`
	refreshed = `{` + allShards + `}`
)

func found(id string) http.HandlerFunc {
	return mock.OK(`{"responses":[{` + allShards + `,"hits":{"hits":[{"_id":"` + id + `","_score":1.5}]}}]}`)
}

type mockCluster struct {
	*Client
	*mock.Server
}

func newMock(t *testing.T, config Config, replies ...http.HandlerFunc) mockCluster {
	server := mock.New(t, replies...)
	config.URL, config.FirstWait = server.URL, time.Microsecond
	return mockCluster{mock.Must(New(config)), server}
}
