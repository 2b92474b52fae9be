package httpclient

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// StatusError is a server's refusal.
type StatusError struct {
	Status int
	// Body is for the caller to parse, and may hold a secret. Message holds none, and the caller may
	// replace it by a better [Client.Excerpt].
	Body       []byte
	Message    string
	retryAfter time.Duration
}

func (e *StatusError) Error() string {
	text := fmt.Sprintf("HTTP %d %s", e.Status, http.StatusText(e.Status))
	if e.Message == "" || e.Message[0] == '\n' { // A remedy alone has a line of its own.
		return text + e.Message
	}
	return text + ": " + e.Message
}

func (c *Client) statusError(response *http.Response, body []byte) *StatusError {
	e := &StatusError{Status: response.StatusCode, Body: body, Message: c.Excerpt(string(body))}
	if response.StatusCode/100 == 3 {
		e.Message = "redirects are not followed, so give the final URL"
	}
	after := response.Header.Get("Retry-After")
	if seconds, err := strconv.ParseUint(after, 10, 31); err == nil {
		e.retryAfter = time.Duration(seconds) * time.Second
	} else if date, err := http.ParseTime(after); err == nil {
		e.retryAfter = time.Until(date)
	}
	return e
}

// networkError is a request that got no whole reply.
type networkError struct {
	message string
	cause   error
	// unsent is set when the request cannot have reached the server, and hopeless when no repeat would.
	unsent, hopeless bool
}

func (e *networkError) Error() string { return e.message }
func (e *networkError) Unwrap() error { return e.cause }

func (c *Client) networkError(what string, cause error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](cause)
	network, ok := errors.AsType[*net.OpError](cause)
	unreachable := ok && network.Op == "dial"
	return &networkError{
		message: what + ": " + c.Excerpt(cause.Error()), cause: cause, unsent: untrusted || unreachable,
		// A server that was never reached is more likely mistyped than restarting.
		hopeless: untrusted || errors.Is(cause, http.ErrSchemeMismatch) || unreachable && !c.answered.Load(),
	}
}

func withoutURL(err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		return failure.Err
	}
	return err
}

// NeverPerformed is true of a request that the server refused, or never got.
func NeverPerformed(err error) bool {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		return refusal.Status < http.StatusInternalServerError
	}
	network, ok := errors.AsType[*networkError](err)
	return ok && network.unsent
}

// Excerpt makes a server's words fit to show: a refusal may name the user, and a proxy may echo headers.
// Cutting comes last, so that it cannot split a secret.
func (c *Client) Excerpt(text string) string {
	return fmt.Sprintf("%.400s", strings.Join(strings.Fields(c.redactor.Replace(text)), " "))
}

func newRedactor(secrets []string) *strings.Replacer {
	// Longest first, since one may hold another.
	slices.SortFunc(secrets, func(a, b string) int { return len(b) - len(a) })
	var pairs []string
	for _, secret := range secrets {
		quoted := strconv.Quote(secret)
		inJSON := quoted[1 : len(quoted)-1]
		for _, spelling := range []string{secret, url.QueryEscape(secret), inJSON, strings.ReplaceAll(inJSON, "/", `\/`)} {
			pairs = append(pairs, spelling, "[hidden]")
		}
	}
	return strings.NewReplacer(pairs...)
}
