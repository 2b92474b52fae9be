// Package openai calls a server with OpenAI's API, such as Ollama, vLLM or llama.cpp, and tells its errors apart.
package openai

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rankspec/rankspec/impl/internal/httpclient"
)

// Client calls one operation of the API.
type Client struct {
	*httpclient.Client
	address string
}

// New takes the URL of the API's base, or of the operation, such as "embeddings". An empty key is not sent.
func New(config httpclient.Config, operation, key string) (*Client, error) {
	if key != "" {
		config.Header, config.Secrets = http.Header{"Authorization": {"Bearer " + key}}, []string{key}
	}
	client, err := httpclient.New(config)
	if err != nil {
		return nil, err
	}
	address := *client.URL
	address.Path = strings.TrimSuffix(strings.TrimSuffix(address.Path, "/"), "/"+operation) + "/" + operation
	return &Client{Client: client, address: address.String()}, nil
}

// Error is a refusal in the API's terms.
type Error struct {
	*httpclient.StatusError
	code, param string
}

// Unwrap returns the refusal in HTTP's terms.
func (e *Error) Unwrap() error { return e.StatusError }

// tooLong matches the servers' words for text past a model's context. Neither status nor code tells:
// llama.cpp answers 500, and OpenAI's embeddings have no code.
var tooLong = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)too (large|long) to process|(input|prompt) is too (large|long)|context[ _](length|size|window)|maximum (input|model) length|tokens per request|less than \d+ tokens`)
})

// TooLong is true of a request that was refused for the length of its text.
func TooLong(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status != http.StatusTooManyRequests && (e.Status == http.StatusRequestEntityTooLarge || tooLong().MatchString(e.code+" "+e.Message))
}

// Rejected is true of a request that was refused for what it holds, so that another may succeed.
func Rejected(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return TooLong(err) || ok && (e.Status == http.StatusBadRequest || e.Status == http.StatusUnprocessableEntity)
}

// RejectedField is true of a request that was refused for one of its fields.
func RejectedField(err error, field string) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && Rejected(err) && !TooLong(err) && (e.param == field || strings.Contains(e.Message, "'"+field+"'"))
}

// worthRepeating leaves out a spent quota, which has the status of a rate limit.
func worthRepeating(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return httpclient.Transient(err) && !TooLong(err) && (!ok || !strings.Contains(e.code, "insufficient_quota"))
}

// Post sends a request as JSON, again after a failure that may pass, and reads the reply.
func Post[Reply, Request any](ctx context.Context, c *Client, request Request) (reply Reply, err error) {
	body, err := json.Marshal(request)
	if err != nil {
		return reply, err
	}
	var answer []byte
	err = c.Retry(ctx, worthRepeating, func() (err error) {
		answer, err = c.Send(ctx, httpclient.Request{Method: http.MethodPost, URL: c.address, Body: body})
		return c.explain(err)
	})
	if err != nil {
		return reply, fmt.Errorf("%s: %w", c, err)
	}
	if err := json.Unmarshal(answer, &reply, jsontext.AllowInvalidUTF8(true)); err != nil {
		return reply, fmt.Errorf("%s: the reply is not the API's: %s\n%s", c, c.Excerpt(err.Error()), baseAdvice)
	}
	return reply, nil
}

const baseAdvice = "Name the OpenAI-compatible API, whose URL usually ends in /v1"

func (c *Client) explain(err error) error {
	refusal, ok := errors.AsType[*httpclient.StatusError](err)
	if !ok {
		return err
	}
	var reply struct {
		Error struct {
			Message string `json:"message"`
			Type    string `json:"type"`
			Param   string `json:"param"`
			// Code is a word at OpenAI, and the status at vLLM and llama.cpp.
			Code any `json:"code"`
		} `json:"error"`
	}
	_ = json.Unmarshal(refusal.Body, &reply) // Proxies answer in any form.
	refusal.Message = cmp.Or(c.Excerpt(reply.Error.Message), refusal.Message)
	if c.URL.RawQuery != "" { // Some services take a token there.
		refusal.Message = strings.ReplaceAll(refusal.Message, c.URL.RawQuery, "[hidden]")
	}
	if refusal.Status == http.StatusNotFound && reply.Error.Message == "" {
		refusal.Message += "\n" + baseAdvice
	}
	return &Error{StatusError: refusal, param: reply.Error.Param, code: fmt.Sprint(reply.Error.Type, " ", reply.Error.Code)}
}
