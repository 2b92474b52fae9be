package opensearch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/collect/internal/template"
	"github.com/rankspec/rankspec/impl/internal/httpclient"
	"github.com/rankspec/rankspec/impl/rank"
)

// DefaultBatch is the number of queries in one request.
const DefaultBatch = 50

// replyFilter spares the documents' transfer. Unlike "_source": false, it comes after a search pipeline,
// whose reranker reads them. It drops an empty list of hits too, but leaves max_score beside it.
const replyFilter = "filter_path=responses.status,responses.error,responses.timed_out,responses.terminated_early," +
	"responses._shards,responses._clusters,responses.hits.max_score,responses.hits.hits._id,responses.hits.hits._score"

// Source searches an index, an alias, a pattern, or several with commas between. It sends nothing but searches.
func (c *Client) Source(index string, t *Template) (collect.Source, error) {
	switch {
	case index == "" || index == "." || index == "..":
		return nil, fmt.Errorf("%q is not the name of an index", index)
	case t.hybrid && c.globalStatistics:
		return nil, errors.New("a hybrid query does not go with --dfs: OpenSearch refuses it from 3.8, and before that ranks it wrongly")
	}
	return func(ctx context.Context, queries []rank.Query) ([][]rank.Hit, error) {
		lists, err := c.search(ctx, index, t.deepened, queries)
		// Only the mapping shows that a neural clause has a sparse model, which takes no k.
		if err != nil && len(t.deepened) > len(t.body) && strings.Contains(err.Error(), "using a sparse model") {
			lists, err = c.search(ctx, index, t.body, queries)
		}
		if err != nil {
			return nil, fmt.Errorf("OpenSearch: %w", err)
		}
		return lists, nil
	}, nil
}

func (c *Client) search(ctx context.Context, index string, body template.Body, queries []rank.Query) ([][]rank.Hit, error) {
	// A fixed preference asks the same replicas each time; replicas differ in their deleted documents, and so in scores.
	header := `{"preference":"rankspec","allow_no_indices":false}`
	if c.globalStatistics {
		header = `{"preference":"rankspec","allow_no_indices":false,"search_type":"dfs_query_then_fetch"}`
	}
	lines := make([][]byte, len(queries))
	for i, query := range queries {
		filled, err := body.Fill(query.Text)
		if err != nil {
			return nil, fmt.Errorf("query %q: %w", query.ID, err)
		}
		lines[i] = slices.Concat([]byte(header+"\n"), filled, []byte("\n"))
	}
	lists := make([][]rank.Hit, len(queries))
	again := func(err error) bool { return busy(err) || httpclient.Transient(err) }
	return lists, sendItems(ctx, c, Request{Index: index, Endpoint: "_msearch", Parameters: replyFilter}, again, lines, func(i int, a answer) (err error) {
		if lists[i], err = c.hits(a); err != nil {
			return fmt.Errorf("query %q: %w", queries[i].ID, err)
		}
		return nil
	})
}
