package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"

	"github.com/rankspec/rankspec/conformance/engines"
	"github.com/rankspec/rankspec/conformance/engines/opensearch"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// runDepths reach every match in probe, and twice the depth that check asks for in campus.
var runDepths = map[string]int{"probe": 100, "campus": 20}

type subject interface {
	protocol.Subject
	io.Closer
}

func (p proof) open(engine engines.Engine) (subject, error) {
	if engine.Command != nil {
		return protocol.Start(engine.Command[0], engine.Command[1:]...)
	}
	cluster, err := opensearch.New(opensearch.Config{URL: p.url})
	if err != nil {
		return nil, err
	}
	return cluster.NewSubject(1)
}

// writeRuns writes the engine's example runs.
func (p proof) writeRuns(ctx context.Context, engine engines.Engine) (err error) {
	ranker, err := p.open(engine)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, ranker.Close()) }()
	for fixture, depth := range runDepths {
		run, err := runOn(ctx, ranker, fixture, depth)
		if err != nil {
			return err
		}
		run.Name = engine.Name
		path := filepath.Join("fixtures", "runs", engine.Name+"."+fixture+".run")
		if err := format.WriteFile(path, func(w io.Writer) error { return format.WriteRun(w, run, format.TREC) }); err != nil {
			return err
		}
	}
	return nil
}

func runOn(ctx context.Context, ranker protocol.Subject, name string, depth int) (*rank.Run, error) {
	fixture, err := fixtures.Load(name, format.Options{})
	if err != nil {
		return nil, err
	}
	if err := ranker.Index(ctx, fixture.Documents); err != nil {
		return nil, err
	}
	run := &rank.Run{}
	for _, query := range fixture.Queries {
		hits, err := ranker.Search(ctx, query.Text, depth)
		if err != nil {
			return nil, err
		}
		run.Set(query.ID, hits)
	}
	return run, nil
}
