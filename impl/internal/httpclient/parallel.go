package httpclient

import (
	"cmp"
	"context"
	"sync"
	"sync/atomic"
)

// Each calls do for each i in [0, n), as many at once as the limits allow. The first error cancels the rest.
func (l Limits) Each(ctx context.Context, n int, do func(ctx context.Context, i int) error) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(n, cmp.Or(l.Parallel, DefaultParallel)) {
		workers.Go(func() {
			for i := int(next.Add(1)) - 1; i < n && ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := do(ctx, i); err != nil {
					cancel(err)
				}
			}
		})
	}
	workers.Wait()
	return context.Cause(ctx)
}
