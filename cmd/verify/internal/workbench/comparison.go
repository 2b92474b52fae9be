package workbench

import (
	"sync"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// comparison is a selection worked out on the runs and judgments of one moment.
type comparison struct {
	// paired rests on people's grades alone.
	paired *evaluate.Paired
	judgments
	runs     [2]*rank.Run
	warnings []string
	// model is the mean's envelope if the model's labels are right. It is nil without any.
	model *envelope.Envelope

	flip       func() envelope.Flip
	openPool   func() (envelope.Envelope, error)
	runDigests func() [2]string
}

type comparisonKey struct {
	Selection
	runs      [2]*rank.Run
	revisions int
}

func (w *Workbench) comparison(s Selection) (*comparison, error) {
	runs, err := w.runs(s)
	if err != nil {
		return nil, err
	}
	now, err := w.store.judgments()
	if err != nil {
		return nil, err
	}
	w.comparisons.forget(func(key comparisonKey) bool { return key.revisions < now.revisions })
	return w.comparisons.get(comparisonKey{s, runs, now.revisions}, func() (*comparison, error) {
		_, pair, err := w.compare(s, runs, now)
		if err != nil {
			return nil, err
		}
		c := &comparison{
			paired: pair.People, judgments: now, runs: runs, warnings: pair.Warnings,
			flip: sync.OnceValue(pair.People.Envelope.Flip), openPool: sync.OnceValues(pair.People.OpenPool),
			runDigests: sync.OnceValue(func() [2]string { return [2]string{runDigest(runs[0]), runDigest(runs[1])} }),
		}
		if pair.Merged != pair.People {
			c.model = new(pair.Merged.Envelope.Mean())
		}
		return c, nil
	})
}

// compare is the only way to a figure, so that every page agrees with verify compare.
func (w *Workbench) compare(s Selection, runs [2]*rank.Run, on judgments) (*experiment.Experiment, *experiment.Pair, error) {
	config := experiment.Config{
		Collections: w.collections(on), Runs: []experiment.Run{{Hits: runs[0], Name: s.A.String()}, {Hits: runs[1], Name: s.B.String()}},
		Input: w.config.Input, Measures: []string{s.Measure}, Level: s.Level, Pool: s.Pool, Split: s.Split, Warnings: w.config.Warnings,
		JudgedOnly: s.Queries == JudgedQueries, ListedOnly: s.Queries == ListedQueries, CountUnjudged: s.Queries == AllQueries,
	}
	if config.ListedOnly {
		config.Queries = w.config.QueryFile
	}
	x, err := experiment.Open(config)
	if err != nil {
		return nil, nil, badRequest{err}
	}
	pair, err := x.Pair()
	if err != nil {
		return nil, nil, badRequest{err}
	}
	return x, pair, nil
}

func (w *Workbench) collections(on judgments) []labels.Collection {
	given := &w.config.Labels
	stored := rank.Collection{Documents: given.Documents, Queries: w.catalog.queries, Qrels: on.qrels, Grades: given.Stated}
	stored.ModelLabelled = given.ModelLabelled != nil
	return []labels.Collection{
		{Name: report.Names(given.ModelLabelled), Collection: stored, CannotTell: on.cannotTell},
		{Name: report.Names(given.Models), Collection: rank.Collection{Qrels: given.Model}, ByModel: true},
	}
}
