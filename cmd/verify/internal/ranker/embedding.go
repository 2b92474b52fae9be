package ranker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/embed/endpoint"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// EmbedKeyVariable is our own, so that a key meant for one service is never sent to another.
const EmbedKeyVariable = "RANKSPEC_EMBED_KEY"

// Embedding gives dense lists real vectors: from files, from a server, or one side from each.
// Its zero value leaves them the hash embedder.
type Embedding struct {
	DocFile, QueryFile string
	// The rest is for a server; see [endpoint.Options]. Tries counts a request and its repeats.
	URL, Model, Cache      string
	DocPrefix, QueryPrefix string
	Batch, Tries           int
	Timeout                time.Duration
	Truncate               bool
}

// Inputs returns the files that will be read.
func (e Embedding) Inputs() []string { return nonEmpty(e.DocFile, e.QueryFile) }

func (e Embedding) given() given {
	return given{
		"doc-vectors": e.DocFile != "", "query-vectors": e.QueryFile != "", "embed-url": e.URL != "", "embed-model": e.Model != "",
		"embed-doc-prefix": e.DocPrefix != "", "embed-query-prefix": e.QueryPrefix != "", "embed-cache": e.Cache != "",
		"embed-truncate": e.Truncate, "embed-batch": e.Batch != 0, "embed-retries": e.Tries != 0, "embed-timeout": e.Timeout != 0,
	}
}

// Validate refuses a side without vectors, and fields that would be ignored.
func (e Embedding) Validate() error {
	switch files := len(e.Inputs()); {
	case e.URL == "" && files == 1:
		return errors.New("documents and queries need vectors from one model\nGive both --doc-vectors and --query-vectors, or --embed-url for the other")
	case e.URL != "" && files == 2:
		return errors.New("with both --doc-vectors and --query-vectors, --embed-url has nothing to embed")
	case e.URL != "" && e.Model == "":
		return errors.New("--embed-url needs --embed-model")
	}
	forServer := e.given()
	forServer["doc-vectors"], forServer["query-vectors"] = false, false
	return cmp.Or(forServer.need("a URL in --embed-url", e.URL != ""), format.CheckStdinOnce(e.Inputs()))
}

// Supply sets a reference ranker's embedder, with vectors for the input's queries. A typed query has no id.
func (e Embedding) Supply(ctx context.Context, config *retrieve.Config, input Input, feedback Feedback) error {
	if err := e.Validate(); err != nil || e == (Embedding{}) {
		return err
	}
	if !config.HasDense() {
		return fmt.Errorf("this %s ranker has no dense list, so it would not use the embeddings\nAdd --ranker dense or --ranker hybrid", config.Ranker)
	}
	docs, queries, err := e.serverSources(ctx, feedback)
	if err != nil {
		return err
	}
	if input.AllQueries == nil {
		input.AllQueries = slices.DeleteFunc(slices.Clone(input.Queries), func(query rank.Query) bool { return query.ID == "" })
	}
	if e.DocFile != "" {
		docs = docVectors(e.DocFile)
	}
	if e.QueryFile != "" {
		queries = queryVectors(e.QueryFile, input.AllQueries)
	}
	supplied, err := embed.Supply(docs, queries, input.Queries)
	if err != nil {
		return err
	}
	config.Embedder = supplied
	return nil
}

func (e Embedding) serverSources(ctx context.Context, feedback Feedback) (docs, queries embed.Source, err error) {
	if e.URL == "" {
		return nil, nil, nil
	}
	usual := endpoint.Defaults()
	options := endpoint.Options{
		URL: e.URL, Model: e.Model, Key: strings.TrimSpace(os.Getenv(EmbedKeyVariable)), Cache: e.Cache, Truncate: e.Truncate,
		Batch: cmp.Or(e.Batch, usual.Batch), Timeout: cmp.Or(e.Timeout, usual.Timeout),
		Retries: cmp.Or(e.Tries, usual.Retries+1) - 1, FirstWait: usual.FirstWait, Progress: feedback.Progress, Note: feedback.Note,
	}
	if options.Cache == "" {
		home, err := os.UserCacheDir()
		if err != nil {
			return nil, nil, fmt.Errorf("no folder for the embeddings cache: %w\nName one with --embed-cache", err)
		}
		options.Cache = filepath.Join(home, "rankspec")
	}
	model, err := endpoint.New(options)
	source := func(prefix string) embed.Source {
		return func(ids, texts []string) ([][]float64, error) { return model.Embed(ctx, prefix, ids, texts) }
	}
	return source(e.DocPrefix), source(e.QueryPrefix), err
}

func docVectors(path string) embed.Source {
	used := false
	return func(ids, _ []string) ([][]float64, error) {
		if used {
			return nil, errors.New("--doc-vectors has one vector for each document, so it cannot serve dense lists of different fields")
		}
		used = true
		return format.ReadVectors(path, format.VectorIDs{Kind: "document", All: ids, Wanted: ids})
	}
}

// queryVectors serves a typed query too, if the collection has one with the same text.
func queryVectors(path string, all []rank.Query) embed.Source {
	return func(ids, texts []string) ([][]float64, error) {
		which := format.VectorIDs{Kind: "query", Wanted: slices.Clone(ids)}
		for _, query := range all {
			which.All = append(which.All, query.ID)
		}
		if typed := slices.Index(ids, ""); typed >= 0 {
			same := slices.IndexFunc(all, func(query rank.Query) bool { return query.Text == texts[typed] })
			if same < 0 {
				return nil, fmt.Errorf("%s has no vector for the query %q\nTo embed new text, use --embed-url in place of --query-vectors", path, texts[typed])
			}
			which.Wanted[typed] = all[same].ID
		}
		return format.ReadVectors(path, which)
	}
}
