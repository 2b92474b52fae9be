// Package opensearch makes a run from an index of an OpenSearch cluster, which it only reads, and has the
// requests by which an index is filled for a certification.
//
// A partial answer is an error, never a shorter list. No error holds a credential.
package opensearch

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/internal/httpclient"
)

// Config says how to reach a cluster.
type Config struct {
	// URL is the cluster's address, with no credentials in it.
	URL string
	Credentials
	// Authority is a PEM certificate to trust in place of the system's.
	Authority []byte
	// GlobalStatistics scores with the statistics of all shards (dfs_query_then_fetch), not each shard's own.
	GlobalStatistics bool
	collect.Limits
}

// Client talks to one cluster. It is safe for concurrent use.
type Client struct {
	http             *httpclient.Client
	globalStatistics bool
}

// New checks the configuration, and sends nothing.
func New(config Config) (*Client, error) {
	if strings.ContainsAny(config.URL, "@?#") {
		return nil, fmt.Errorf("the OpenSearch URL must hold no credentials or parameters\nSet %s", credentialVariables)
	}
	reach := httpclient.Config{URL: config.URL, Authority: config.Authority, Limits: config.Limits}
	if err := config.authorize(&reach); err != nil {
		return nil, err
	}
	client, err := httpclient.New(reach)
	if err != nil {
		return nil, fmt.Errorf("OpenSearch: %w", err)
	}
	return &Client{http: client, globalStatistics: config.GlobalStatistics}, nil
}

// Request is a call of the REST API.
type Request struct {
	Method, Index, Endpoint, Parameters string
	// Body is JSON, or JSON Lines if it ends in a newline.
	Body []byte
}

// Call sends a request, and again only while the cluster is busy: a write that timed out may have happened,
// and a second one would leave a deleted copy in the statistics.
func Call[Reply any](ctx context.Context, c *Client, r Request) (reply Reply, err error) {
	err = c.http.Retry(ctx, busy, func() error {
		reply, err = send[Reply](ctx, c, r)
		return err
	})
	return reply, err
}

// NeverPerformed is true of the error of a request that was refused, or never reached the cluster.
func NeverPerformed(err error) bool { return httpclient.NeverPerformed(err) }

// send makes one attempt.
func send[Reply any](ctx context.Context, c *Client, r Request) (reply Reply, err error) {
	target := c.http.URL.JoinPath(url.PathEscape(r.Index), r.Endpoint)
	target.RawQuery = r.Parameters
	body, err := c.http.Send(ctx, httpclient.Request{Method: r.Method, URL: target.String(), Body: r.Body})
	if refusal, ok := errors.AsType[*httpclient.StatusError](err); ok {
		c.explain(refusal)
	} else if err == nil && json.Unmarshal(body, &reply) != nil {
		err = fmt.Errorf("the reply is not OpenSearch's: %s", c.http.Excerpt(string(body)))
	}
	return reply, err
}

// sendItems posts an item's lines for each of n items, and then again for those that failed in a way that
// again accepts. Check returns an item's error: the request's own status is 200 even when all of them fail.
func sendItems[Answer any](ctx context.Context, c *Client, r Request, again func(error) bool, lines [][]byte, check func(item int, answer Answer) error) error {
	pending := make([]int, len(lines))
	for i := range pending {
		pending[i] = i
	}
	return c.http.Retry(ctx, again, func() (last error) {
		r.Method, r.Body = http.MethodPost, nil
		for _, item := range pending {
			r.Body = append(r.Body, lines[item]...)
		}
		reply, err := send[struct {
			Responses []Answer `json:"responses"`
			Items     []Answer `json:"items"`
		}](ctx, c, r)
		answers := append(reply.Responses, reply.Items...) //nolint:gocritic // A reply has one or the other.
		if err != nil {
			return err
		} else if len(answers) != len(pending) {
			return fmt.Errorf("the reply has %d answers to %d requests", len(answers), len(pending))
		}
		var turnedAway []int
		for i, item := range pending {
			if err := check(item, answers[i]); busy(err) {
				turnedAway, last = append(turnedAway, item), err
			} else if err != nil {
				return err
			}
		}
		pending = turnedAway
		return last
	})
}
