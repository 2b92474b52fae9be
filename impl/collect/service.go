package collect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync"

	"github.com/rankspec/rankspec/impl/collect/internal/template"
	"github.com/rankspec/rankspec/impl/internal/httpclient"
	"github.com/rankspec/rankspec/impl/rank"
)

// API describes a JSON search API. In URL and Body, {{query}} stands for the query's text and {{k}} for
// the number of hits. In URL and Headers, ${NAME} stands for an environment variable.
type API struct {
	URL string
	// Body is the JSON to POST. Without it, the request is a GET.
	Body []byte
	// Headers are lines such as "Authorization: Bearer ${TOKEN}".
	Headers []string
	// Hits is a JSONPath that selects the hits, or their list. ID and the optional Score start at a hit.
	Hits, ID, Score string
	// HitsOptional is for a service that leaves the list out when it is empty.
	HitsOptional bool
	// FailIf are further JSONPaths at which a reply with status 200 says that it failed or is partial.
	FailIf []string
	// Authority is a PEM certificate to trust in place of the system's.
	Authority []byte
	// AllowHTTP lets secrets go to another machine unencrypted.
	AllowHTTP bool
}

type service struct {
	client   *httpclient.Client
	url      string
	body     template.Body
	reply    *replyReader
	decoders sync.Pool
}

// Source asks the API for k hits a query. It checks the description, and sends nothing yet.
func (a API) Source(k int, limits Limits) (Source, error) {
	s, reach := &service{}, httpclient.Config{Authority: a.Authority, AllowHTTP: a.AllowHTTP, Limits: limits}
	err := setURL(a.URL, k, &reach)
	if err != nil {
		return nil, fmt.Errorf("the URL: %w", err)
	}
	if err := setHeaders(a.Headers, &reach); err != nil {
		return nil, err
	}
	s.url = reach.URL
	if s.client, err = httpclient.New(reach); errors.Is(err, httpclient.ErrUnencrypted) {
		return nil, fmt.Errorf("%w, or --allow-http on a network that you trust", err)
	} else if err != nil {
		return nil, err
	}
	if a.Body != nil {
		if s.body, err = parseBody(a.Body, k); err != nil {
			return nil, fmt.Errorf("the body: %w", err)
		}
	}
	if !strings.Contains(s.url, template.Query) && !s.body.TakesQuery() {
		return nil, fmt.Errorf("neither the URL nor the body has %s, so every query would get the same hits", template.Query)
	}
	if s.reply, err = newReplyReader(a); err != nil {
		return nil, err
	}
	s.decoders.New = func() any { return &decoder{paths: &s.reply.pathSet} }
	return EachQuery(s.search), nil
}

// parseBody knows the clause of OpenSearch and Elasticsearch that parses a query's text.
func parseBody(text []byte, k int) (template.Body, error) {
	body, tokens, err := template.Parse(text, k)
	for _, token := range tokens {
		if token.TakesQuery && strings.HasSuffix(string(token.Place), "query_string/query") {
			return nil, fmt.Errorf("at %s, a query would be read as syntax\nPut %s in a match or multi_match query", token.Place, template.Query)
		}
	}
	return body, err
}

func (s *service) search(ctx context.Context, query string) (hits []rank.Hit, err error) {
	// In a path, + is no space, and dots alone would name another folder.
	escaped := strings.ReplaceAll(url.QueryEscape(query), "+", "%20")
	if strings.Trim(query, ".") == "" {
		escaped = strings.ReplaceAll(escaped, ".", "%2E")
	}
	request := httpclient.Request{Method: http.MethodGet, URL: strings.ReplaceAll(s.url, template.Query, escaped)}
	if s.body != nil {
		request.Method = http.MethodPost
		if request.Body, err = s.body.Fill(query); err != nil {
			return nil, err
		}
	}
	d := s.decoders.Get().(*decoder)
	defer s.decoders.Put(d)
	request.Buffer = &d.body
	var reply []byte
	err = s.client.Retry(ctx, httpclient.Transient, func() (err error) {
		reply, err = s.client.Send(ctx, request)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.client, err)
	}
	if hits, err = s.reply.hits(d, reply); err != nil {
		return nil, fmt.Errorf("%s: %w\nThe reply begins: %s", s.client, err, s.client.Excerpt(string(reply)))
	}
	return hits, nil
}
