package workbench

import (
	"context"

	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/impl/rank"
)

const serviceName = "service"

// ask makes a run from the service.
func (r *rankers) ask(ctx context.Context, queries []rank.Query, depth int) (*rank.Run, error) {
	config := r.config.Service
	config.K = r.searchDepth(depth)
	run, err := ranker.Run(ctx, config, ranker.Input{Queries: queries})
	if err == nil {
		r.treatAsRead(run)
	}
	return run, err
}
