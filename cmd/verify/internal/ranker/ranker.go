// Package ranker opens whichever ranker a plain [Config] describes, to make a run or to answer a typed query.
// The flags of verify search, the project file and the workbench all fill that Config.
package ranker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/collect/opensearch"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// TypedQueryID stands in a run for a query that has no id.
const TypedQueryID = "query"

// Input is what a ranker is opened over.
type Input struct {
	// Documents are indexed by a reference ranker, and sent to a command if there are any.
	Documents []rank.Document
	// Queries are those that a run answers. They are the only ones that get supplied embeddings.
	Queries []rank.Query
	// AllQueries are those of the file before some were chosen, which a matrix of vectors goes by. Nil means Queries.
	AllQueries []rank.Query
}

// Ranker is safe for concurrent use. The caller must close it.
type Ranker struct {
	config  Config
	queries []rank.Query
	// A ranker has either a reference or a job.
	reference *retrieve.Ranker
	job       collect.Job
	close     func() error
}

// Run opens a ranker, has it answer the input's queries, and closes it, also after Ctrl-C.
func Run(ctx context.Context, config Config, input Input) (*rank.Run, error) {
	if len(config.Command) > 0 {
		var stop func()
		ctx, stop = signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
		defer stop()
	}
	r, err := Open(ctx, config, input)
	if err != nil {
		return nil, err
	}
	run, err := r.Run(ctx)
	if err := errors.Join(err, r.Close()); err != nil {
		return nil, err
	}
	return run, nil
}

// Open indexes a reference ranker or starts a command. It sends nothing to a service or a cluster.
func Open(ctx context.Context, config Config, input Input) (_ *Ranker, err error) {
	if err := config.Validate(); err != nil {
		return nil, err
	}
	config.Limits.Note = config.Note
	r := &Ranker{config: config, job: collect.Job{K: config.K, Parallel: config.Limits.Parallel}, close: func() error { return nil }}
	for _, query := range input.Queries {
		query.ID = cmp.Or(query.ID, TypedQueryID)
		r.queries = append(r.queries, query)
	}
	switch {
	case config.IsReference():
		r.reference, err = openReference(ctx, config, input)
	case config.Service.URL != "":
		r.job.Name = "service"
		r.job.Source, err = config.Service.open(config.K, config.Limits)
	case config.Cluster.URL != "":
		r.job.Name, r.job.Batch = "opensearch", cmp.Or(config.Cluster.Batch, opensearch.DefaultBatch)
		r.job.Source, err = config.Cluster.open(config.K, config.Limits)
	default:
		process := &command{config: config, documents: input.Documents}
		r.job.Name, r.job.Parallel, r.job.Source, r.close = "command", 1, collect.EachQuery(process.search), process.close
		err = process.start(ctx)
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

// Close ends a command's process.
func (r *Ranker) Close() error { return r.close() }

// Reference returns the reference ranker, which can explain its scores, or nil for any other kind.
func (r *Ranker) Reference() *retrieve.Ranker { return r.reference }

// Run answers the input's queries. One that matches nothing has an empty list, and one that fails is an error.
func (r *Ranker) Run(ctx context.Context) (*rank.Run, error) {
	if r.reference == nil {
		job := r.job
		if r.config.Progress != nil {
			job.Progress = r.config.Progress("searching", len(r.queries))
		}
		return job.Run(ctx, r.queries)
	}
	run := r.reference.Run(r.queries, r.config.K)
	for _, query := range r.queries {
		if !run.Has(query.ID) {
			run.Set(query.ID, nil)
		}
	}
	return run, nil
}

// Search answers any query with the hits that a run would have.
func (r *Ranker) Search(ctx context.Context, text string) ([]rank.Hit, error) {
	if r.reference == nil {
		run, err := r.job.Run(ctx, []rank.Query{{ID: text, Text: text}})
		if err != nil {
			return nil, err
		}
		return run.Top(text, 0), nil
	}
	if supplied := r.reference.Config().Embedder; supplied != nil && supplied.Query(text) == nil {
		return nil, fmt.Errorf("the ranker was given no vector for the query %q", text)
	}
	return r.reference.Search(text, r.config.K), nil
}

func (s Service) open(k int, limits collect.Limits) (_ collect.Source, err error) {
	if s.Body, err = readOr(s.BodyFile, s.Body); err != nil {
		return nil, err
	}
	if s.Authority, err = readOr(s.AuthorityFile, s.Authority); err != nil {
		return nil, err
	}
	return s.Source(k, limits)
}

func (c Cluster) open(k int, limits collect.Limits) (collect.Source, error) {
	config, err := opensearch.FromEnvironment(c.URL)
	if err != nil {
		return nil, err
	}
	config.Limits, config.GlobalStatistics = limits, c.DFS
	client, err := opensearch.New(config)
	if err != nil {
		return nil, err
	}
	text, err := readOr(c.TemplateFile, []byte(opensearch.DefaultTemplate))
	if err != nil {
		return nil, err
	}
	template, err := opensearch.ParseTemplate(text, k)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", c.TemplateFile, err)
	}
	return client.Source(c.Index, template)
}

// maxFile bounds a request's body or a certificate.
const maxFile = 1 << 20

// readOr returns a file's text, or usual if no file is named.
func readOr(path string, usual []byte) ([]byte, error) {
	if path == "" {
		return usual, nil
	}
	return format.ReadText(path, maxFile)
}
