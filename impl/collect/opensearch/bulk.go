package opensearch

import (
	"context"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
)

// bulkSize is the number of changes in one request.
const bulkSize = 500

// Change is one item of a bulk request: "create", or "delete", which has no source.
type Change struct {
	Action, ID, Routing string
	Source              map[string]string
}

// Apply makes changes to an index, and makes them visible to searches.
func (c *Client) Apply(ctx context.Context, index string, changes []Change) error {
	for batch := range slices.Chunk(changes, bulkSize) {
		if err := c.bulk(ctx, index, batch); err != nil {
			return fmt.Errorf("OpenSearch: %w", err)
		}
	}
	// A refresh of its own says which shards failed, which a bulk request's does not.
	reply, err := Call[struct {
		Shards shards `json:"_shards"`
	}](ctx, c, Request{Method: http.MethodPost, Index: index, Endpoint: "_refresh"})
	if err == nil {
		err = c.checkShards(reply.Shards)
	}
	if err != nil {
		return fmt.Errorf("OpenSearch: refreshing: %w", err)
	}
	return nil
}

func (c *Client) bulk(ctx context.Context, index string, changes []Change) (err error) {
	lines := make([][]byte, len(changes))
	for i, change := range changes {
		lines[i], err = appendLine(nil, map[string]map[string]string{change.Action: {"_id": change.ID, "routing": change.Routing}})
		if err == nil && change.Source != nil {
			lines[i], err = appendLine(lines[i], change.Source)
		}
		if err != nil {
			return err
		}
	}
	type outcome struct {
		Status int    `json:"status"`
		Error  *cause `json:"error"`
	}
	return sendItems(ctx, c, Request{Index: index, Endpoint: "_bulk"}, busy, lines, func(i int, answer map[string]outcome) error {
		switch item := answer[changes[i].Action]; {
		case item.Error != nil:
			return fmt.Errorf("document %q: %w", changes[i].ID, c.failed(item.Status, *item.Error))
		case item.Status != http.StatusOK && item.Status != http.StatusCreated:
			return fmt.Errorf("document %q: %s has status %d", changes[i].ID, changes[i].Action, item.Status)
		}
		return nil
	})
}

// appendLine appends a value as one line of JSON Lines.
func appendLine[T any](lines []byte, value T) ([]byte, error) {
	line, err := json.Marshal(value, json.Deterministic(true))
	return append(append(lines, line...), '\n'), err
}
