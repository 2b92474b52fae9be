package project

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// runFile is JSON Lines, which holds empty lists, warnings, and the ids with spaces that a log's queries have.
func runFile(project, role string) string { return filepath.Join(ReportDir(project), role+".jsonl") }

// Ranker returns how to open a ranker that is no run file.
func (p *Project) Ranker(r *Ranker) (ranker.Config, error) {
	depth, err := p.Depth()
	if err != nil {
		return ranker.Config{}, err
	}
	config := ranker.Config{
		K: depth,
		Service: ranker.Service{BodyFile: r.Body, AuthorityFile: r.CACert, API: collect.API{
			URL: r.URL, Headers: r.Header, Hits: r.Hits, ID: r.ID, Score: r.Score, HitsOptional: r.HitsOptional, FailIf: r.FailIf, AllowHTTP: r.AllowHTTP,
		}},
		Cluster: ranker.Cluster{URL: r.OpenSearch, Index: r.Index, TemplateFile: r.Template, DFS: r.DFS, Batch: int(r.Batch)},
		Command: r.Command, Dir: p.Dir(),
		Limits:    collect.Limits{Timeout: r.RequestTimeout.Duration, Parallel: int(r.Parallel), Rate: r.Rate},
		Reference: r.Ranker, Settings: r.Set,
		Embedding: ranker.Embedding{
			DocFile: r.DocVectors, QueryFile: r.QueryVectors, URL: r.EmbedURL, Model: r.EmbedModel,
			DocPrefix: r.EmbedDocPrefix, QueryPrefix: r.EmbedQueryPrefix, Truncate: r.EmbedTruncate,
		},
	}
	if r.JSON != "" {
		config.Service.Body = []byte(r.JSON)
	}
	if r.Retries != nil {
		config.Limits.Tries = int(*r.Retries) + 1
	}
	return config, config.Validate()
}

// Collect asks the rankers for the runs of c, which [Project.Experiment] gave. With reuse it keeps a run
// that is newer than all it was made from, so that people judge what the gate saw, and says so in c's warnings.
func (p *Project) Collect(ctx context.Context, c *experiment.Config, reuse bool, feedback ranker.Feedback) error {
	var roles, saved []string
	configs := map[string]ranker.Config{}
	for role, r := range p.Rankers() {
		if r.Run != "" {
			continue
		}
		config, err := p.Ranker(r)
		if err != nil {
			return fmt.Errorf("%s: [%s]: %w", p.Path, role, err)
		}
		if path := runFile(p.Path, role); reuse && isNewer(path, append(config.Inputs(), p.Path, p.Queries, p.Corpus)) {
			saved = append(saved, path)
			continue
		}
		// If this ranker or the other fails, no older run may be left to pair with a new one.
		if err := remove(runFile(p.Path, role)); err != nil {
			return err
		}
		config.Feedback = feedback
		roles, configs[role] = append(roles, role), config
	}
	if len(saved) > 0 {
		c.Warnings = append(c.Warnings, "this uses what the rankers last answered, which 'verify gate' renews: "+report.Names(saved))
	}
	if len(roles) == 0 {
		return nil
	}
	input, err := rankerInput(*c, slices.ContainsFunc(roles, func(role string) bool { return !configs[role].IsRemote() }))
	if err != nil {
		return err
	}
	for _, role := range roles {
		if err := p.collect(ctx, role, configs[role], input); err != nil {
			return fmt.Errorf("the %s: %w", role, err)
		}
	}
	return nil
}

func (p *Project) collect(ctx context.Context, role string, config ranker.Config, input ranker.Input) error {
	if config.IsReference() && len(input.Documents) == 0 {
		return errors.New("a built-in ranker needs documents\nName a corpus or a fixture")
	}
	run, err := ranker.Run(ctx, config, input)
	if err != nil {
		return err
	}
	if err := makeReportDir(p.Path); err != nil {
		return err
	}
	return format.WriteFile(runFile(p.Path, role), func(w io.Writer) error { return format.WriteRun(w, run, format.JSONLines) })
}

// rankerInput reads the judgments too, so that a fault in them is found before any ranker is asked.
func rankerInput(c experiment.Config, withDocuments bool) (input ranker.Input, err error) {
	c.ModelLabels = nil // They list no queries, and 'verify judge' may be about to write them.
	set, err := labels.Load(c.Sources(), c.Input)
	if err != nil {
		return input, err
	}
	if input.AllQueries = set.Queries; c.ListedOnly {
		input.AllQueries = set.Chosen
	}
	if input.Queries, err = rank.SelectSplit(input.AllQueries, c.Split); err != nil {
		return input, err
	}
	input.Queries = slices.DeleteFunc(slices.Clone(input.Queries), func(query rank.Query) bool { return query.Text == "" })
	input.Queries = withPinned(input.Queries, set.Queries, c.Require)
	if len(input.Queries) == 0 {
		return input, errors.New("there are no queries to ask the rankers\nName a file of them, as in queries = \"queries.csv\"")
	}
	if input.Documents = set.Documents; c.Corpus != "" && withDocuments {
		input.Documents, err = format.ReadCorpus(c.Corpus, c.Input)
	}
	return input, err
}

// withPinned adds the pinned queries that are not asked anyway: a listed one by its id or text, or else the text itself.
func withPinned(asked, listed []rank.Query, requirements []experiment.Requirement) []rank.Query {
	for _, r := range requirements {
		named := func(query rank.Query) bool { return query.ID == r.Query || query.Text == r.Query }
		if r.Query == "" || slices.ContainsFunc(asked, named) {
			continue
		}
		query := rank.Query{ID: r.Query, Text: r.Query}
		if at := slices.IndexFunc(listed, named); at >= 0 {
			query = listed[at]
		}
		asked = append(asked, query)
	}
	return asked
}

func isNewer(path string, sources []string) bool {
	saved, err := os.Stat(path)
	return err == nil && !slices.ContainsFunc(sources, func(source string) bool {
		info, err := os.Stat(source)
		return err == nil && info.ModTime().After(saved.ModTime())
	})
}
