package ranker

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
)

func openReference(ctx context.Context, c Config, input Input) (*retrieve.Ranker, error) {
	if len(input.Documents) == 0 {
		return nil, errors.New("a reference ranker needs a corpus")
	}
	given, err := settings.Parse(c.Settings)
	if err != nil {
		return nil, err
	}
	config, err := retrieve.Configure(cmp.Or(c.Reference, retrieve.BM25), given)
	if err != nil {
		return nil, err
	}
	if err := c.Embedding.Supply(ctx, &config, input, c.Feedback); err != nil {
		return nil, err
	}
	config.Progress = c.Progress
	reference, err := retrieve.New(input.Documents, config)
	if err == nil {
		c.NoteIdleSettings(config, input.Documents)
	}
	return reference, err
}

// NoteIdleSettings tells of settings that the documents give nothing to work on.
func (f Feedback) NoteIdleSettings(config retrieve.Config, docs []rank.Document) {
	if config.Suppress && !slices.ContainsFunc(docs, func(d rank.Document) bool { return d.Family != "" }) {
		f.notef("suppress=true changes nothing: no document has a family")
	}
	if config.Collapse && !slices.ContainsFunc(docs, func(d rank.Document) bool { return d.Parent != "" }) {
		f.notef("collapse=true changes nothing: no document has a parent")
	}
}
