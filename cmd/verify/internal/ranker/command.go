package ranker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/rank"
)

// command is one process, which is asked one query at a time. It has a process group of its own, which
// Ctrl-C does not reach, so callers cancel the context and close it.
type command struct {
	config    Config
	documents []rank.Document
	lock      sync.Mutex
	// process is nil after a failure, and the next query starts it anew.
	process *protocol.Process
}

func (c *command) start(ctx context.Context) (err error) {
	if c.process, err = protocol.StartIn(c.config.Dir, c.config.Command[0], c.config.Command[1:]...); err != nil {
		return err
	}
	c.process.AllowMissingScores(math.NaN())
	if len(c.documents) == 0 {
		return nil
	}
	ctx, cancel := c.limit(ctx)
	defer cancel()
	// A program with an index of its own declines the documents.
	if err := c.process.Index(ctx, c.documents); err != nil && !errors.Is(err, errors.ErrUnsupported) {
		return errors.Join(fmt.Errorf("indexing: %w", err), c.stop())
	}
	return nil
}

func (c *command) limit(ctx context.Context) (context.Context, context.CancelFunc) {
	timeout := cmp.Or(c.config.Limits.Timeout, collect.DefaultTimeout)
	return context.WithTimeoutCause(ctx, timeout, fmt.Errorf("--request-timeout is %v", timeout))
}

func (c *command) search(ctx context.Context, text string) ([]rank.Hit, error) {
	c.lock.Lock()
	defer c.lock.Unlock()
	if c.process == nil {
		if err := c.start(ctx); err != nil {
			return nil, err
		}
	}
	ctx, cancel := c.limit(ctx)
	defer cancel()
	hits, err := c.process.Search(ctx, text, c.config.K)
	if _, refused := errors.AsType[protocol.Refusal](err); err != nil && !refused {
		_ = c.stop() // The search's error says more.
	}
	return hits, err
}

func (c *command) stop() (err error) {
	if c.process != nil {
		err, c.process = c.process.Close(), nil
	}
	return err
}

func (c *command) close() error {
	c.lock.Lock()
	defer c.lock.Unlock()
	return c.stop()
}
