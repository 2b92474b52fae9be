// Package protocol says what a ranker under test must be able to do, as Go interfaces and as
// JSON Lines over the standard input and output of a process. docs/protocol.md is its reference.
package protocol

import (
	"context"
	"errors"

	"github.com/rankspec/rankspec/impl/rank"
)

// Subject is a ranker under test. Calls come one at a time, and hits go best first.
//
// A subject returns [errors.ErrUnsupported] from what it does not offer, most easily by embedding
// [Unsupported], and a [Refusal] for a request that it rejects. Any other error ends the certification.
// It may also be an [Upserter], a [VectorUpdater], a [Pager], a [Filterer] or a [Reloader].
type Subject interface {
	Searcher
	Updater
	Fuser
	VectorSearcher
	Measurer
}

// Searcher searches text.
type Searcher interface {
	// Index replaces everything indexed before.
	Index(ctx context.Context, docs []rank.Document) error
	// Search returns at most k hits.
	Search(ctx context.Context, query string, k int) ([]rank.Hit, error)
}

// Updater changes an index of text in place.
type Updater interface {
	// Add indexes further documents, whose ids are not in the index.
	Add(ctx context.Context, docs []rank.Document) error
	// Delete removes documents that are in the index.
	Delete(ctx context.Context, ids []string) error
}

// Upserter adds documents, each in the place of any that has its id.
type Upserter interface {
	Upsert(ctx context.Context, docs []rank.Document) error
}

// Pager returns at most k hits, after the best offset of them.
type Pager interface {
	SearchPage(ctx context.Context, query string, k, offset int) ([]rank.Hit, error)
}

// Filterer returns the best k hits among the documents with the ids.
type Filterer interface {
	SearchFiltered(ctx context.Context, query string, k int, ids []string) ([]rank.Hit, error)
}

// Reloader saves its index of text, drops it, and goes on with what it loads again.
type Reloader interface {
	Reload(ctx context.Context) error
}

// Fuser merges lists of ids, and returns every document in them.
type Fuser interface {
	Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error)
}

// VectorSearcher searches vectors.
type VectorSearcher interface {
	// IndexVectors replaces all vectors indexed before. They are of one dimension and any length.
	IndexVectors(ctx context.Context, vectors []Vector) error
	// SearchVector returns at most k hits.
	SearchVector(ctx context.Context, query []float64, k int) ([]rank.Hit, error)
}

// VectorUpdater is [Updater] for vectors.
type VectorUpdater interface {
	AddVectors(ctx context.Context, vectors []Vector) error
	DeleteVectors(ctx context.Context, ids []string) error
}

// Measurer returns a measure's mean over the judged queries.
type Measurer interface {
	Measure(ctx context.Context, evaluation Evaluation) (float64, error)
}

// Vector is a document given as its embedding.
type Vector struct {
	ID     string    `json:"id"`
	Values []float64 `json:"vector"`
}

// The measures, as requests name them.
const (
	NDCG      = "ndcg"
	RR        = "rr"
	AP        = "ap"
	Precision = "precision"
	Recall    = "recall"
)

// Evaluation is a run to be measured.
type Evaluation struct {
	// Measure is the name of the contract, such as [NDCG].
	Measure string
	// K is the cutoff.
	K int
	// Run maps query ids to document ids, best first.
	Run map[string][]string
	// Qrels holds the grades.
	Qrels rank.Qrels
}

// Refusal is the error of a subject that rejects one request and can go on with the next.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Unsupported is a [Subject] that offers nothing. Embed it, and override what the ranker does offer.
type Unsupported struct{}

// Index is unsupported.
func (Unsupported) Index(context.Context, []rank.Document) error { return errors.ErrUnsupported }

// Search is unsupported.
func (Unsupported) Search(context.Context, string, int) ([]rank.Hit, error) {
	return nil, errors.ErrUnsupported
}

// Add is unsupported.
func (Unsupported) Add(context.Context, []rank.Document) error { return errors.ErrUnsupported }

// Delete is unsupported.
func (Unsupported) Delete(context.Context, []string) error { return errors.ErrUnsupported }

// Fuse is unsupported.
func (Unsupported) Fuse(context.Context, [][]string) ([]rank.Hit, error) {
	return nil, errors.ErrUnsupported
}

// IndexVectors is unsupported.
func (Unsupported) IndexVectors(context.Context, []Vector) error { return errors.ErrUnsupported }

// SearchVector is unsupported.
func (Unsupported) SearchVector(context.Context, []float64, int) ([]rank.Hit, error) {
	return nil, errors.ErrUnsupported
}

// Measure is unsupported.
func (Unsupported) Measure(context.Context, Evaluation) (float64, error) {
	return 0, errors.ErrUnsupported
}
