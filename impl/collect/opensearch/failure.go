package opensearch

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/impl/internal/httpclient"
)

// cause is an error as OpenSearch writes it.
type cause struct {
	Type   string  `json:"type"`
	Reason string  `json:"reason"`
	Roots  []cause `json:"root_cause"`
}

// itemError is an error that the cluster reported for one item of a request, or for one shard.
type itemError struct {
	message string
	busy    bool
}

func (e *itemError) Error() string { return e.message }

// busy is true of a request or an item that the cluster turned away unperformed, which is safe to send again.
func busy(err error) bool {
	if refusal, ok := errors.AsType[*httpclient.StatusError](err); ok {
		return refusal.Status == http.StatusTooManyRequests
	}
	item, ok := errors.AsType[*itemError](err)
	return ok && item.busy
}

// Excerpt makes the cluster's words fit to show: short, and without credentials.
func (c *Client) Excerpt(text string) string { return c.http.Excerpt(text) }

// failed prefers the root cause: the outer one often says only "all shards failed".
func (c *Client) failed(status int, why cause) *itemError {
	if len(why.Roots) > 0 {
		why = why.Roots[0]
	}
	return &itemError{
		message: c.http.Excerpt(why.Type + ": " + why.Reason),
		busy:    status == http.StatusTooManyRequests || why.Type == "rejected_execution_exception",
	}
}

func (c *Client) explain(refusal *httpclient.StatusError) {
	var reply struct {
		Error *cause `json:"error"`
	}
	if json.Unmarshal(refusal.Body, &reply) == nil && reply.Error != nil {
		refusal.Message = c.failed(refusal.Status, *reply.Error).message
	}
	switch {
	case refusal.Status == http.StatusUnauthorized:
		refusal.Message += "\nCheck " + credentialVariables
	case refusal.Status == http.StatusForbidden && strings.Contains(refusal.Message, "indices:data/read/msearch"):
		refusal.Message += "\nGrant it among the role's cluster permissions, as cluster_composite_ops_ro does"
	}
}

// shards says how many shards took part in an answer.
type shards struct {
	Total      int `json:"total"`
	Successful int `json:"successful"`
	Failed     int `json:"failed"`
	Failures   []struct {
		Reason cause `json:"reason"`
	} `json:"failures"`
}

// checkShards demands that all answered. Skipped shards count as successful, and unassigned ones as neither.
func (c *Client) checkShards(s shards) error {
	if s.Total > 0 && s.Successful == s.Total && s.Failed == 0 {
		return nil
	}
	summary := fmt.Sprintf("%d of %d shards answered", s.Successful, s.Total)
	if len(s.Failures) == 0 {
		return errors.New(summary)
	}
	return fmt.Errorf("%s: %w", summary, c.failed(0, s.Failures[0].Reason))
}
