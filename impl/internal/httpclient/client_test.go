package httpclient

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/rankspec/rankspec/spec/testenv/mock"
)

func get(ctx context.Context, config Config) (body []byte, err error) {
	config.FirstWait = time.Microsecond
	c := mock.Must(New(config))
	err = c.Retry(ctx, Transient, func() (err error) {
		body, err = c.Send(ctx, Request{Method: http.MethodGet, URL: config.URL})
		return err
	})
	return body, err
}

func TestOnlyAFailureThatMayPassIsRepeated(t *testing.T) {
	for status, requests := range map[int]int{400: 1, 401: 1, 404: 1, 501: 1, 204: 1, 307: 1, 408: 3, 429: 3, 500: 3, 503: 3} {
		server := mock.New(t, mock.Status(status, "", "Location", "/elsewhere"))
		_, err := get(t.Context(), Config{URL: server.URL, Limits: Limits{Tries: 3}})
		if mock.WantError(t, err, fmt.Sprint("HTTP ", status)); len(server.Requests()) != requests {
			t.Errorf("status %d: requests %v, want %d", status, server.Lines(), requests)
		}
	}
	cutOff := mock.Status(http.StatusOK, "{", "Content-Length", "99")
	server := mock.New(t, cutOff, func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, mock.OK("whole"))
	if body, err := get(t.Context(), Config{URL: server.URL}); string(body) != "whole" {
		t.Errorf("got %q, %v", body, err)
	}
}

func TestASilentServerTimesOut(t *testing.T) {
	_, err := get(t.Context(), Config{URL: mock.New(t, mock.Silence).URL, Limits: Limits{Timeout: 10 * time.Millisecond, Tries: 2}})
	if mock.WantError(t, err, "try 2 of 2"); !errors.Is(err, context.DeadlineExceeded) || NeverPerformed(err) {
		t.Errorf("got %v", err)
	}
}

func TestAServerThatIsNotThereIsNotWaitedFor(t *testing.T) {
	server := httptest.NewServer(nil)
	server.Close()
	if _, err := get(t.Context(), Config{URL: server.URL}); !NeverPerformed(err) || strings.Contains(err.Error(), "try") {
		t.Errorf("got %v", err)
	}
}

func TestAReplyOverTheLimitIsRefusedUnread(t *testing.T) {
	server := mock.New(t, mock.Status(http.StatusOK, "", "Content-Length", strconv.Itoa(MaxReply+1)))
	_, err := get(t.Context(), Config{URL: server.URL})
	mock.WantError(t, err, "over the limit of 512 MiB")
}

func TestASecretIsHiddenInEverySpelling(t *testing.T) {
	echo := `a+b/c"d a%2Bb%2Fc%22d "a+b/c\"d" "a+b\/c\"d"`
	_, err := get(t.Context(), Config{URL: mock.New(t, mock.Status(http.StatusForbidden, echo)).URL, Secrets: []string{`a+b/c"d`, ""}})
	mock.WantError(t, err, `Forbidden: [hidden] [hidden] "[hidden]" "[hidden]"`)
}

// transportFunc stands in for the network, so that these tests run on a clock of their own.
type transportFunc func() (status int, retryAfter string)

func (f transportFunc) RoundTrip(*http.Request) (*http.Response, error) {
	status, after := f()
	return &http.Response{StatusCode: status, Header: http.Header{"Retry-After": {after}}, Body: http.NoBody}, nil
}

func timeRequests(t *testing.T, limits Limits, n int, reply transportFunc) (took time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		c, start := mock.Must(New(Config{URL: "http://127.0.0.1:0", Limits: limits})), time.Now()
		c.http.Transport = reply
		_ = limits.Each(t.Context(), n, func(ctx context.Context, _ int) error {
			return c.Retry(ctx, Transient, func() error {
				_, err := c.Send(ctx, Request{Method: http.MethodGet, URL: c.URL.String()})
				return err
			})
		})
		took = time.Since(start)
	})
	return took
}

func TestWaits(t *testing.T) {
	slow := func() (int, string) { time.Sleep(time.Second); return http.StatusOK, "" }
	busy := func(after string) transportFunc {
		return func() (int, string) { return http.StatusTooManyRequests, after }
	}
	for name, c := range map[string]struct {
		took        time.Duration
		least, most float64
	}{
		"12 requests of a second, 3 at once":   {timeRequests(t, Limits{Parallel: 3}, 12, slow), 4, 4},
		"21 of them, 10 a second":              {timeRequests(t, Limits{Parallel: 50, Rate: 10}, 21, slow), 2.999, 3.001},
		"two waits of Retry-After":             {timeRequests(t, Limits{Tries: 3}, 1, busy("7")), 14, 14},
		"a Retry-After of an hour":             {timeRequests(t, Limits{Tries: 2}, 1, busy("3600")), 60, 60},
		"1 + 2 + 4 seconds, give or take half": {timeRequests(t, Limits{Tries: 4, FirstWait: time.Second}, 1, busy("")), 3.5, 10.5},
	} {
		if seconds := c.took.Seconds(); seconds < c.least || seconds > c.most {
			t.Errorf("%s took %v", name, c.took)
		}
	}
}

func TestTheFirstErrorStopsTheRest(t *testing.T) {
	var started atomic.Int64
	broken := errors.New("broken")
	err := Limits{Parallel: 2}.Each(t.Context(), 100, func(ctx context.Context, i int) error {
		if started.Add(1); i == 1 {
			return broken
		}
		<-ctx.Done()
		return ctx.Err()
	})
	if !errors.Is(err, broken) || started.Load() > 2 {
		t.Errorf("got %v after %d calls", err, started.Load())
	}
}
