// Package mock is a server on loopback for tests of clients. It gives set replies, and records the requests.
package mock

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
)

// Request is what a client sent. Line is the method, a space and the target.
type Request struct {
	Line, Body string
	Header     http.Header
}

// Server gives its replies in order, and the last one from then on.
type Server struct {
	URL  string
	lock sync.Mutex
	got  []Request
}

// New starts a server that ends with the test.
func New(t testing.TB, replies ...http.HandlerFunc) *Server {
	s := &Server{}
	running := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		s.lock.Lock()
		reply := replies[min(len(s.got), len(replies)-1)]
		s.got = append(s.got, Request{Line: r.Method + " " + r.RequestURI, Body: string(body), Header: r.Header})
		s.lock.Unlock()
		r.Body = io.NopCloser(strings.NewReader(string(body)))
		reply(w, r)
	}))
	t.Cleanup(running.Close)
	s.URL = running.URL
	return s
}

// Requests returns those so far, in order.
func (s *Server) Requests() []Request {
	s.lock.Lock()
	defer s.lock.Unlock()
	return slices.Clone(s.got)
}

// Lines returns each request's Line.
func (s *Server) Lines() (lines []string) {
	for _, request := range s.Requests() {
		lines = append(lines, request.Line)
	}
	return lines
}

// OK is a reply with status 200.
func OK(body string) http.HandlerFunc { return Status(http.StatusOK, body) }

// Status is a reply, with any headers as names and values in turn.
func Status(code int, body string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		for pair := range slices.Chunk(headers, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
	}
}

// Silence never replies.
func Silence(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// WantError fails a test unless the error's text has the part.
func WantError(t testing.TB, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got error %v, want one with %q", err, part)
	}
}

// Must returns the value of a call that a test relies on.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
