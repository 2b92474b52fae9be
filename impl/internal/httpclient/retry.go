package httpclient

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/cenkalti/backoff/v5"
)

// longestWait caps both the doubling and a server's Retry-After.
const longestWait = time.Minute

// Transient is true of a failure that may pass: a lost connection, a time-out, or a busy or broken server.
// Only a request that changes nothing is safe to repeat after one.
func Transient(err error) bool {
	if refusal, ok := errors.AsType[*StatusError](err); ok {
		status := refusal.Status
		return status == http.StatusTooManyRequests || status == http.StatusRequestTimeout ||
			status >= http.StatusInternalServerError && status != http.StatusNotImplemented
	}
	network, ok := errors.AsType[*networkError](err)
	return ok && !network.hopeless
}

// Retry repeats an attempt while it fails in a way that again accepts.
func (c *Client) Retry(ctx context.Context, again func(error) bool, attempt func() error) error {
	err := attempt()
	if err == nil || !again(err) {
		return err
	}
	waits := backoff.NewExponentialBackOff()
	waits.InitialInterval, waits.Multiplier, waits.MaxInterval = cmp.Or(c.limits.FirstWait, firstWait), 2, longestWait
	for tries := 1; err != nil && again(err) && ctx.Err() == nil; tries++ {
		if tries >= cmp.Or(c.limits.Tries, DefaultTries) {
			return fmt.Errorf("%w (try %d of %[2]d)", err, tries)
		}
		wait := waits.NextBackOff()
		if refusal, ok := errors.AsType[*StatusError](err); ok && refusal.retryAfter > 0 {
			wait = min(refusal.retryAfter, longestWait)
		}
		if c.limits.Note != nil {
			c.notes.Do(func() { c.limits.Note(fmt.Sprintf("%s: %v; trying again in %v", c, err, wait.Round(time.Millisecond))) })
		}
		select {
		case <-time.After(wait):
			err = attempt()
		case <-ctx.Done():
			return context.Cause(ctx)
		}
	}
	return err
}
