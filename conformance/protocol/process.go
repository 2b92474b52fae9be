package protocol

import (
	"context"

	"github.com/rankspec/rankspec/impl/rank"
)

// Process is a [Subject] that runs as a child process, and sends each call as a request. A request ends
// when its context does, and the process with it. The caller must call [Process.Close].
type Process struct {
	dir, program string
	args         []string
	child        *child
	// standIn, unless nil, is the score of a hit that comes without one.
	standIn *float64
}

// Start runs a ranker, with no shell in between.
func Start(program string, args ...string) (*Process, error) { return StartIn("", program, args...) }

// StartIn is [Start] with dir as the ranker's working folder.
func StartIn(dir, program string, args ...string) (*Process, error) {
	running, err := startChild(dir, program, args)
	if err != nil {
		return nil, err
	}
	return &Process{dir: dir, program: program, args: args, child: running}, nil
}

// Close ends the ranker's input, gives it a moment to leave, and kills whatever is left of it.
// It fails if the ranker printed more than it was asked for, since its replies were then out of step.
func (p *Process) Close() error { return p.child.finish() }

// Restart closes the ranker and runs it afresh.
func (p *Process) Restart() error {
	if err := p.Close(); err != nil {
		return err
	}
	running, err := startChild(p.dir, p.program, p.args)
	if err == nil {
		p.child = running
	}
	return err
}

// AllowMissingScores accepts hits without a score, and bare ids, from now on. They get the score standIn.
func (p *Process) AllowMissingScores(standIn float64) { p.standIn = &standIn }

// Index implements [Searcher].
func (p *Process) Index(ctx context.Context, docs []rank.Document) error {
	return p.tell(ctx, Request{Op: OpIndex, Docs: docs})
}

// Search implements [Searcher].
func (p *Process) Search(ctx context.Context, query string, k int) ([]rank.Hit, error) {
	return p.hits(ctx, Request{Op: OpSearch, Query: query, K: k})
}

// Add implements [Updater].
func (p *Process) Add(ctx context.Context, docs []rank.Document) error {
	return p.tell(ctx, Request{Op: OpAdd, Docs: docs})
}

// Delete implements [Updater].
func (p *Process) Delete(ctx context.Context, ids []string) error {
	return p.tell(ctx, Request{Op: OpDelete, IDs: ids})
}

// Upsert implements [Upserter].
func (p *Process) Upsert(ctx context.Context, docs []rank.Document) error {
	return p.tell(ctx, Request{Op: OpUpsert, Docs: docs})
}

// SearchPage implements [Pager].
func (p *Process) SearchPage(ctx context.Context, query string, k, offset int) ([]rank.Hit, error) {
	return p.hits(ctx, Request{Op: OpSearchPage, Query: query, K: k, Offset: &offset})
}

// SearchFiltered implements [Filterer].
func (p *Process) SearchFiltered(ctx context.Context, query string, k int, ids []string) ([]rank.Hit, error) {
	return p.hits(ctx, Request{Op: OpSearchFiltered, Query: query, K: k, IDs: ids})
}

// Reload implements [Reloader].
func (p *Process) Reload(ctx context.Context) error { return p.tell(ctx, Request{Op: OpReload}) }

// Fuse implements [Fuser].
func (p *Process) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	return p.hits(ctx, Request{Op: OpFuse, Rankings: rankings})
}

// IndexVectors implements [VectorSearcher].
func (p *Process) IndexVectors(ctx context.Context, vectors []Vector) error {
	return p.tell(ctx, Request{Op: OpIndexVectors, Vectors: vectors})
}

// SearchVector implements [VectorSearcher].
func (p *Process) SearchVector(ctx context.Context, query []float64, k int) ([]rank.Hit, error) {
	return p.hits(ctx, Request{Op: OpSearchVector, Vector: query, K: k})
}

// AddVectors implements [VectorUpdater].
func (p *Process) AddVectors(ctx context.Context, vectors []Vector) error {
	return p.tell(ctx, Request{Op: OpAddVectors, Vectors: vectors})
}

// DeleteVectors implements [VectorUpdater].
func (p *Process) DeleteVectors(ctx context.Context, ids []string) error {
	return p.tell(ctx, Request{Op: OpDeleteVectors, IDs: ids})
}

// Measure implements [Measurer].
func (p *Process) Measure(ctx context.Context, e Evaluation) (float64, error) {
	r, err := p.child.exchange(ctx, Request{Op: OpMeasure, Measure: e.Measure, K: e.K, Run: e.Run, Qrels: e.Qrels}, true)
	return r.Value.value, err
}

func (p *Process) tell(ctx context.Context, r Request) error {
	_, err := p.child.exchange(ctx, r, true)
	return err
}

func (p *Process) hits(ctx context.Context, r Request) ([]rank.Hit, error) {
	answer, err := p.child.exchange(ctx, r, p.standIn == nil)
	if err != nil {
		return nil, err
	}
	hits := make([]rank.Hit, len(answer.Hits))
	for i, h := range answer.Hits {
		if hits[i] = (rank.Hit{ID: h.ID, Score: h.Score.value}); !h.Score.present {
			hits[i].Score = *p.standIn
		}
	}
	return hits, nil
}
