package collect

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strconv"
	"strings"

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
	client *httpclient.Client
	url    string
	body   template.Body
	reply  *replyReader
}

// Source asks the API for k hits a query. It checks the description, and sends nothing yet.
func (a API) Source(k int, limits Limits) (Source, error) {
	s, reach := &service{}, httpclient.Config{Authority: a.Authority, AllowHTTP: a.AllowHTTP, Limits: limits}
	var err error
	if s.url, err = expandURL(a.URL, k, &reach); err != nil {
		return nil, fmt.Errorf("the URL: %w", err)
	}
	if err := addHeaders(a.Headers, &reach); err != nil {
		return nil, err
	}
	reach.URL = s.url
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

func lookUp(name string) (string, error) {
	value := strings.TrimSpace(os.Getenv(name))
	if value == "" {
		return "", fmt.Errorf("the environment variable %s is unset or empty", name)
	}
	return value, nil
}

// expandURL leaves only the query to fill in. A variable among the parameters is a secret.
func expandURL(text string, k int, reach *httpclient.Config) (string, error) {
	var unset error
	expand := func(part string, each func(value string) string) string {
		return regexp.MustCompile(`\$\{\w+\}`).ReplaceAllStringFunc(part, func(variable string) string {
			value, err := lookUp(variable[2 : len(variable)-1])
			unset = errors.Join(unset, err)
			return each(value)
		})
	}
	if strings.Contains(text, "#") {
		return "", errors.New("what follows # would not be sent\nWrite it as %23")
	}
	path, parameters, hasParameters := strings.Cut(strings.ReplaceAll(text, template.K, strconv.Itoa(k)), "?")
	for _, part := range append(strings.Split(parameters, "&"), path) {
		if plain, err := url.QueryUnescape(part); err == nil {
			part = plain
		}
		if _, err := template.CheckText(part); err != nil {
			return "", err
		}
	}
	text = expand(path, func(value string) string { return value })
	if hasParameters {
		// Go sends the parameters as they stand, and servers refuse these characters in them.
		text += "?" + strings.NewReplacer(template.Query, template.Query,
			" ", "%20", `"`, "%22", "^", "%5E", "{", "%7B", "}", "%7D", "|", "%7C", "<", "%3C", ">", "%3E", "[", "%5B", "]", "%5D",
		).Replace(expand(parameters, func(value string) string {
			reach.Secrets = append(reach.Secrets, value)
			return url.QueryEscape(value)
		}))
	}
	return text, unset
}

// addHeaders counts as secret what comes from the environment, and the value of a header that is named like a credential.
func addHeaders(lines []string, reach *httpclient.Config) (unset error) {
	reach.Header = http.Header{}
	wellFormed, credential := regexp.MustCompile(`^[\w-]+$`), regexp.MustCompile(`(?i)auth|key|token|secret|cookie`)
	for i, line := range lines {
		name, value, found := strings.Cut(line, ":")
		value = strings.TrimSpace(os.Expand(value, func(variable string) string {
			value, err := lookUp(variable)
			reach.Secrets, unset = append(reach.Secrets, value), errors.Join(unset, err)
			return value
		}))
		if unset != nil {
			return unset
		}
		if !found || !wellFormed.MatchString(name) || value == "" || strings.ContainsAny(value, "\r\n\x00") {
			return fmt.Errorf("header %d is not NAME: VALUE on one line, as in 'Authorization: Bearer ${TOKEN}'", i+1)
		}
		if credential.MatchString(name) {
			reach.Secrets = append(reach.Secrets, value[strings.LastIndex(value, " ")+1:])
		}
		reach.Header.Add(name, value)
	}
	return nil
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
	var reply []byte
	err = s.client.Retry(ctx, httpclient.Transient, func() (err error) {
		reply, err = s.client.Send(ctx, request)
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", s.client, err)
	}
	if hits, err = s.reply.hits(reply); err != nil {
		return nil, fmt.Errorf("%s: %w\nThe reply begins: %s", s.client, err, s.client.Excerpt(string(reply)))
	}
	return hits, nil
}
