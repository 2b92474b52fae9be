// Package httpclient is how rankspec calls any server. It follows no redirect, sends no secret in the
// clear to another machine, caps replies, and keeps secrets out of its errors.
package httpclient

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/time/rate"
)

// The defaults of [Limits]. Eight tries take about half a minute.
const (
	DefaultTimeout  = time.Minute
	DefaultTries    = 8
	DefaultParallel = 4
	firstWait       = 250 * time.Millisecond
)

// MaxReply bounds a reply's bytes. A batch of 50 searches at OpenSearch's greatest depth is a tenth of it.
const MaxReply = 512 << 20

// ErrUnencrypted refuses to send a secret over plain HTTP to another machine.
var ErrUnencrypted = errors.New("credentials would cross the network unencrypted\nUse an https URL")

// Limits say how hard a server is pressed. Each zero value stands for a default.
type Limits struct {
	// Timeout bounds one request.
	Timeout time.Duration
	// Tries counts a request and its repeats. Unless the server says how long to wait, the waits
	// between them double from FirstWait.
	Tries     int
	FirstWait time.Duration
	// Parallel is the most requests under way at once.
	Parallel int
	// Rate is the most requests a second, repeats included. By default there is no limit.
	Rate float64
	// Note, if set, is told now and then that a request is being repeated.
	Note func(string)
}

// Config says how to reach a server.
type Config struct {
	URL    string
	Header http.Header
	// Secrets are the credentials in Header or URL.
	Secrets []string
	// AllowHTTP lets them go to another machine unencrypted.
	AllowHTTP bool
	// Grace is how long a request under way may go on after its context ends, for an answer that is paid for.
	Grace time.Duration
	// Authority is a PEM certificate to trust in place of the system's.
	Authority []byte
	Limits
}

// Client calls one server. It is safe for concurrent use.
type Client struct {
	// URL is the configured address, which callers must not change.
	URL      *url.URL
	limits   Limits
	grace    time.Duration
	header   http.Header
	http     *http.Client
	pace     *rate.Limiter
	redactor *strings.Replacer
	notes    rate.Sometimes
	// answered is set once the server has replied to anything.
	answered atomic.Bool
}

// New checks the configuration, and sends nothing. Its errors never quote the URL, which may hold a secret.
func New(config Config) (*Client, error) {
	secrets := slices.DeleteFunc(slices.Clone(config.Secrets), func(secret string) bool { return secret == "" })
	address, err := url.Parse(config.URL)
	switch {
	case err != nil || address.Hostname() == "" || address.Scheme != "http" && address.Scheme != "https":
		return nil, errors.New("the URL must look like https://HOST:PORT/PATH")
	case address.User != nil:
		return nil, errors.New("the URL must not hold a user name or password")
	case len(secrets) > 0 && address.Scheme == "http" && !isLoopback(address.Hostname()) && !config.AllowHTTP:
		return nil, ErrUnencrypted
	}
	transport := http.DefaultTransport.(*http.Transport).Clone()
	transport.MaxIdleConns, transport.MaxIdleConnsPerHost = 0, cmp.Or(config.Parallel, DefaultParallel)
	// Inflating would cost more than it saves on a fast network, and compressing slows the server.
	transport.DisableCompression = isLoopback(address.Hostname())
	if config.Authority != nil {
		transport.TLSClientConfig = &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
		if !transport.TLSClientConfig.RootCAs.AppendCertsFromPEM(config.Authority) {
			return nil, errors.New("the certificate authority's file holds no PEM certificate")
		}
	}
	c := &Client{
		URL: address, limits: config.Limits, grace: config.Grace, header: config.Header, redactor: newRedactor(secrets),
		notes: rate.Sometimes{Interval: 5 * time.Second},
		http: &http.Client{
			Transport: transport,
			Timeout:   cmp.Or(config.Timeout, DefaultTimeout),
			// A redirect could take credentials, texts or a DELETE somewhere that the user did not name.
			CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		},
	}
	if config.Rate > 0 {
		c.pace = rate.NewLimiter(rate.Limit(config.Rate), 1)
	}
	return c, nil
}

func isLoopback(host string) bool {
	address, _ := netip.ParseAddr(host)
	return host == "localhost" || address.IsLoopback()
}

// String names the server. It leaves out the query string, where some services take a token.
func (c *Client) String() string { return c.URL.Scheme + "://" + c.URL.Host }

// Request is one call to the client's server.
type Request struct {
	Method, URL string
	// Body is JSON, or JSON Lines if it ends in a newline.
	Body []byte
	// Buffer, if set, takes the reply in place of new memory.
	Buffer *bytes.Buffer
}

// Send makes one attempt, and returns the body of a reply with status 200. Any other is a [*StatusError].
func (c *Client) Send(ctx context.Context, r Request) ([]byte, error) {
	if c.pace != nil {
		if err := c.pace.Wait(ctx); err != nil {
			return nil, err
		}
	}
	if c.grace > 0 {
		lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
		defer cancel()
		defer context.AfterFunc(ctx, func() { time.AfterFunc(c.grace, cancel) })()
		ctx = lasting
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, r.URL, bytes.NewReader(r.Body))
	if err != nil {
		return nil, withoutURL(err)
	}
	request.Header.Set("Accept", "application/json")
	if bytes.HasSuffix(r.Body, []byte("\n")) {
		request.Header.Set("Content-Type", "application/x-ndjson")
	} else if r.Body != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	for name, values := range c.header {
		request.Header[name] = values
	}
	request.Host = cmp.Or(c.header.Get("Host"), request.Host)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, c.networkError("no answer", withoutURL(err))
	}
	defer response.Body.Close()
	c.answered.Store(true)
	body, err := readBody(response, cmp.Or(r.Buffer, new(bytes.Buffer)))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, fmt.Errorf("the reply is over the limit of %d MiB", MaxReply>>20)
	} else if err != nil {
		return nil, c.networkError("the reply broke off", err)
	}
	if response.StatusCode != http.StatusOK {
		return nil, c.statusError(response, body)
	}
	return body, nil
}

func readBody(response *http.Response, body *bytes.Buffer) ([]byte, error) {
	if response.ContentLength > MaxReply {
		return nil, &http.MaxBytesError{Limit: MaxReply}
	}
	body.Reset()
	body.Grow(int(max(response.ContentLength, 0)) + bytes.MinRead)
	_, err := body.ReadFrom(http.MaxBytesReader(nil, response.Body, MaxReply))
	return body.Bytes(), err
}
