package workbench

import (
	"context"
	"slices"

	"github.com/rankspec/rankspec/impl/analysis"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// explain returns the first hits for one query, which has no id if it was typed. Only a reference
// ranker's come with reasons. The run is the ranker's own.
func (r *rankers) explain(ctx context.Context, ranker Ranker, run *rank.Run, query rank.Query) (*retrieve.Explanation, error) {
	isCollapsed := r.config.Input.Collapse != nil && query.ID != ""
	if r.isReference(ranker.Name) && query.Text != "" && !isCollapsed {
		reference, err := r.reference(ranker)
		if err != nil {
			return nil, err
		}
		explanation, err := reference.Explain(query.Text, mostDuelRows)
		if err == nil && r.config.Input.DropSelfHits {
			explanation.Hits = slices.DeleteFunc(explanation.Hits, func(hit retrieve.Hit) bool { return hit.ID == query.ID })
		}
		return explanation, err
	}
	if ranker.Name == serviceName && query.ID == "" {
		var err error
		query.ID = query.Text
		if run, err = r.ask(ctx, []rank.Query{query}, fewestDuelRows); err != nil {
			return nil, err
		}
		if ranker.suppresses() {
			run = r.suppress(run)
		}
	}
	return &retrieve.Explanation{Hits: unexplained(run.Top(query.ID, mostDuelRows))}, nil
}

func unexplained(hits []rank.Hit) []retrieve.Hit {
	plain := make([]retrieve.Hit, len(hits))
	for i, hit := range hits {
		plain[i].Hit = hit
	}
	return plain
}

// analyzers returns those of a ranker's lexical lists, or else the plain one.
func (r *rankers) analyzers(ranker Ranker) (analyzers []analysis.Analyzer) {
	config, _ := configure(ranker) // the user's own rankers have no lists
	for _, list := range config.Lists {
		if !list.Dense && r.isReference(ranker.Name) {
			analyzers = append(analyzers, list.Params.Analyzer)
		}
	}
	if analyzers == nil {
		return []analysis.Analyzer{{}}
	}
	return analyzers
}

func missingTerms(e *retrieve.Explanation) []string {
	var terms []string
	for _, list := range e.Lists {
		terms = append(terms, list.Missing...)
	}
	slices.Sort(terms)
	return slices.Compact(terms)
}
