package workbench

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
)

// suppressKey is the one setting that the user's own rankers take too.
const suppressKey = "suppress"

// rankers makes and keeps the rankings of every ranker on offer.
type rankers struct {
	config  *Config
	catalog *catalog
	// own names the user's runs and service, and references the others, if there is text to search.
	own, references []string
	files           map[string]*runFile

	indexes *cache[Ranker, *retrieve.Ranker]
	// latest lends its index to the next ranker, so that most changes of a setting index nothing.
	latest atomic.Pointer[retrieve.Ranker]
	runs   *cache[runKey, *rank.Run]
}

// runKey names a run that was searched for to a depth, or else made from a source.
type runKey struct {
	Ranker
	depth  int
	source *rank.Run
}

func newRankers(config *Config, c *catalog) *rankers {
	r := &rankers{config: config, catalog: c, files: map[string]*runFile{}, indexes: newCache[Ranker, *retrieve.Ranker](), runs: newCache[runKey, *rank.Run]()}
	if len(config.Labels.Documents) > 0 && len(r.askable()) > 0 {
		r.references = retrieve.Names()
	}
	for _, run := range config.Runs {
		name := run.Name
		for slices.Contains(r.names(), name) || name == serviceName {
			name += " (run)"
		}
		r.own, r.files[name] = append(r.own, name), newRunFile(run, config.Input)
	}
	if config.Service.IsRemote() {
		r.own = append(r.own, serviceName)
	}
	return r
}

func (r *rankers) names() []string { return slices.Concat(r.own, r.references) }

func (r *rankers) isReference(name string) bool { return slices.Contains(r.references, name) }

// askable returns the queries that have text.
func (r *rankers) askable() []rank.Query {
	return slices.DeleteFunc(slices.Clone(r.catalog.queries), func(query rank.Query) bool { return query.Text == "" })
}

// complete names the rankers that a selection leaves open.
func (r *rankers) complete(s Selection) (Selection, error) {
	if r.config.Service.IsRemote() && len(r.askable()) == 0 {
		return s, errors.New("--url needs the queries' text\nGive it with --queries or --fixture")
	}
	if len(r.names()) < 2 {
		return s, errors.New("there is nothing to compare\nGive two runs, or documents for the reference rankers with --fixture or --corpus")
	}
	ownBut := func(name string) string {
		return cmp.Or(slices.DeleteFunc(slices.Clone(r.own), func(own string) bool { return own == name })...)
	}
	s.A.Name = cmp.Or(s.A.Name, ownBut(s.B.Name), retrieve.Hybrid)
	s.B.Name = cmp.Or(s.B.Name, ownBut(s.A.Name), retrieve.BM25)
	return s, nil
}

func (r *rankers) check(ranker Ranker) error {
	rest, suppress := ranker.cut(suppressKey)
	switch {
	case !slices.Contains(r.names(), ranker.Name):
		return fmt.Errorf("unknown ranker %q: use one of %s", ranker.Name, strings.Join(r.names(), ", "))
	case len(ranker.Settings) > maxSettings:
		return fmt.Errorf("a ranker's settings can take up to %d bytes", maxSettings)
	case r.isReference(ranker.Name):
		_, err := configure(ranker)
		return err
	case rest.Settings != "" || !slices.Contains([]string{"", "true", "false"}, suppress):
		return fmt.Errorf("%s is no reference ranker, and has no settings but %s=true", ranker.Name, suppressKey)
	}
	return nil
}

func configure(ranker Ranker) (retrieve.Config, error) {
	given, err := settings.Parse(strings.Fields(ranker.Settings))
	if err != nil {
		return retrieve.Config{}, err
	}
	return retrieve.Configure(ranker.Name, given)
}

func (r *rankers) reference(ranker Ranker) (*retrieve.Ranker, error) {
	return r.indexes.get(ranker, func() (indexed *retrieve.Ranker, err error) {
		config, err := configure(ranker)
		if err != nil {
			return nil, err
		}
		config.Progress = r.config.Progress
		if latest := r.latest.Load(); latest != nil {
			indexed, err = latest.With(config)
		} else {
			indexed, err = retrieve.New(r.config.Labels.Documents, config)
		}
		if err != nil {
			return nil, badRequest{err}
		}
		r.latest.Store(indexed)
		return indexed, nil
	})
}

// runs returns the runs of A and B. The same pointer comes back for as long as a run is unchanged and cached.
func (w *Workbench) runs(s Selection) (runs [2]*rank.Run, err error) {
	_, err = s.measure()
	if err = cmp.Or(err, w.rankers.check(s.A), w.rankers.check(s.B)); err != nil {
		return runs, badRequest{err}
	}
	for side, ranker := range s.rankers() {
		if runs[side], err = w.rankers.run(ranker, s.depth()); err != nil {
			break
		}
	}
	return runs, err
}

// run returns a ranker's hits for every query: all that a file has, or at least the first depth.
func (r *rankers) run(ranker Ranker, depth int) (run *rank.Run, err error) {
	switch file := r.files[ranker.Name]; {
	case r.isReference(ranker.Name):
		return r.runs.get(runKey{Ranker: ranker, depth: depth}, func() (*rank.Run, error) { return r.search(ranker, depth) })
	case file != nil:
		run, err = file.current()
	default:
		depth = max(depth, fewestDuelRows)
		run, err = r.runs.get(runKey{Ranker: Ranker{Name: serviceName}, depth: depth}, func() (*rank.Run, error) {
			return r.ask(context.Background(), r.askable(), depth)
		})
	}
	if err != nil || !ranker.suppresses() {
		return run, err
	}
	return r.runs.get(runKey{Ranker: ranker, source: run}, func() (*rank.Run, error) { return r.suppress(run), nil })
}

func (r Ranker) suppresses() bool {
	_, value := r.cut(suppressKey)
	return value == "true"
}

func (r *rankers) search(ranker Ranker, depth int) (*rank.Run, error) {
	reference, err := r.reference(ranker)
	if err != nil {
		return nil, err
	}
	run := reference.Run(r.askable(), r.searchDepth(depth))
	run.Name = ranker.String()
	for _, query := range r.askable() {
		if !run.Has(query.ID) {
			run.Set(query.ID, nil)
		}
	}
	r.treatAsRead(run)
	return run, nil
}

// searchDepth leaves room for a hit that may be dropped.
func (r *rankers) searchDepth(depth int) int {
	if r.config.Input.DropSelfHits {
		return depth + 1
	}
	return depth
}

// treatAsRead does to a searched run what the reader does to a file.
func (r *rankers) treatAsRead(run *rank.Run) {
	input := r.config.Input
	if !input.DropSelfHits && input.Collapse == nil {
		return
	}
	for _, query := range run.Queries() {
		hits := run.Top(query, 0)
		if input.Collapse != nil {
			hits, _ = rank.Collapse(hits, func(id string) string { return input.Collapse.ReplaceAllString(id, "") })
		}
		run.Set(query, slices.DeleteFunc(hits, func(hit rank.Hit) bool { return input.DropSelfHits && hit.ID == query }))
	}
}

func (r *rankers) suppress(run *rank.Run) *rank.Run {
	suppressed := rank.BuildRun(run.Queries(), func(_ *struct{}, i int) []rank.Hit {
		return rank.Unmarked(rank.Suppress(run.Top(run.Queries()[i], 0), r.catalog.familyOf))
	})
	suppressed.Name, suppressed.Source.Warnings = run.Name, run.Source.Warnings
	return suppressed
}
