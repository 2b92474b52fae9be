package workbench

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
)

// Ranker names one of the user's runs, or a reference ranker with its settings.
type Ranker struct {
	Name string
	// Settings holds KEY=VALUE pairs, with spaces between.
	Settings string
}

func (r Ranker) String() string { return strings.TrimSpace(r.Name + " " + r.Settings) }

// variant is a ranker as the regression map runs it.
type variant struct {
	Ranker
	families policy
}

// policy says what happens to near-duplicates.
type policy string

const (
	asSet      policy = ""
	raw        policy = "false"
	suppressed policy = "true"
)

// rankers makes and keeps the rankings of every ranker on offer.
type rankers struct {
	config  *Config
	catalog *catalog
	// names lists the user's runs, then the reference rankers if there is text to search.
	names []string
	files map[string]Run

	indexes *memo[variant, *retrieve.Ranker]
	// latest lends its index to the next ranker, so that most changes of a setting index nothing.
	latest atomic.Pointer[retrieve.Ranker]
	runs   *memo[runKey, *digestedRun]
}

type runKey struct {
	variant
	depth int
}

type digestedRun struct {
	*rank.Run
	digest func() string
}

func newRankers(config *Config, c *catalog) *rankers {
	r := &rankers{config: config, catalog: c, files: map[string]Run{}, indexes: newMemo[variant, *retrieve.Ranker](), runs: newMemo[runKey, *digestedRun]()}
	var references []string
	if len(config.Collection.Documents) > 0 && slices.ContainsFunc(c.queries, func(q rank.Query) bool { return q.Text != "" }) {
		references = retrieve.Names()
	}
	for _, run := range config.Runs {
		name := run.Name
		for slices.Contains(references, name) || slices.Contains(r.names, name) {
			name += " (run)"
		}
		r.names, r.files[name] = append(r.names, name), run
	}
	r.names = append(r.names, references...)
	return r
}

// defaults returns the rankers to start with, the candidate first.
func (r *rankers) defaults() []string {
	if len(r.files) == 0 && len(r.names) > 0 {
		return []string{retrieve.Hybrid, retrieve.BM25}
	}
	return r.names
}

func (r *rankers) isFile(name string) bool { return r.files[name].Run != nil }

func (r *rankers) check(ranker Ranker) error {
	switch {
	case !slices.Contains(r.names, ranker.Name):
		return fmt.Errorf("unknown ranker %q: use one of %s", ranker.Name, strings.Join(r.names, ", "))
	case len(ranker.Settings) > maxSettings:
		return fmt.Errorf("a ranker's settings can take up to %d bytes", maxSettings)
	case !r.isFile(ranker.Name):
		_, err := configure(variant{Ranker: ranker})
		return err
	case ranker.Settings != "":
		return fmt.Errorf("%s is a run file, which has no settings", ranker.Name)
	}
	return nil
}

// pairs returns the settings that make a reference ranker this variant.
func (v variant) pairs() []string {
	pairs := strings.Fields(v.Settings)
	if v.families == asSet {
		return pairs
	}
	pairs = slices.DeleteFunc(pairs, func(pair string) bool { return strings.HasPrefix(pair, "suppress=") })
	return append(pairs, "suppress="+string(v.families))
}

func configure(v variant) (retrieve.Config, error) {
	given, err := settings.Parse(v.pairs())
	if err != nil {
		return retrieve.Config{}, err
	}
	return retrieve.Configure(v.Name, given)
}

func (r *rankers) reference(v variant) (*retrieve.Ranker, error) {
	return r.indexes.get(v, func() (ranker *retrieve.Ranker, err error) {
		config, err := configure(v)
		if err != nil {
			return nil, err
		}
		config.Progress = r.config.Progress
		if latest := r.latest.Load(); latest != nil {
			ranker, err = latest.With(config)
		} else {
			ranker, err = retrieve.New(r.config.Collection.Documents, config)
		}
		if err != nil {
			return nil, badRequest{err}
		}
		r.latest.Store(ranker)
		return ranker, nil
	})
}

// run returns a ranker's hits for every query: all that a file has, or a reference ranker's first depth.
func (r *rankers) run(v variant, depth int) (*digestedRun, error) {
	if r.isFile(v.Name) {
		depth = 0
	}
	return r.runs.get(runKey{v, depth}, func() (*digestedRun, error) {
		run, err := r.answer(v, r.catalog.queries, depth)
		return &digestedRun{run, sync.OnceValue(func() string { return runDigest(run) })}, err
	})
}

// answer returns a run that covers at least the given queries.
func (r *rankers) answer(v variant, queries []rank.Query, depth int) (*rank.Run, error) {
	switch run := r.files[v.Name].Run; {
	case run != nil && v.families == suppressed:
		return r.suppress(run), nil
	case run != nil:
		return run, nil
	}
	ranker, err := r.reference(v)
	if err != nil {
		return nil, err
	}
	queries = slices.DeleteFunc(slices.Clone(queries), func(query rank.Query) bool { return query.Text == "" })
	run := ranker.Run(queries, r.searchDepth(depth))
	if r.config.DropSelfHits {
		for _, query := range run.Queries() {
			run.Set(query, slices.DeleteFunc(run.Top(query, 0), func(hit rank.Hit) bool { return hit.ID == query }))
		}
	}
	return run, nil
}

// searchDepth leaves room for a hit that may be dropped.
func (r *rankers) searchDepth(depth int) int {
	if r.config.DropSelfHits {
		return depth + 1
	}
	return depth
}

func (r *rankers) suppress(run *rank.Run) *rank.Run {
	return rank.BuildRun(run.Queries(), func(_ *struct{}, i int) []rank.Hit {
		return rank.Unmarked(rank.Suppress(run.Top(run.Queries()[i], 0), r.catalog.familyOf))
	})
}

// explain returns one query's first hits. A run file's come with no reasons.
func (r *rankers) explain(ranker Ranker, query rank.Query, depth int) (*retrieve.Explanation, error) {
	if run := r.files[ranker.Name]; run.Run != nil {
		return &retrieve.Explanation{Hits: unexplained(run.Top(query.ID, depth))}, nil
	}
	if query.Text == "" {
		return &retrieve.Explanation{}, nil
	}
	reference, err := r.reference(variant{Ranker: ranker})
	if err != nil {
		return nil, err
	}
	explanation, err := reference.Explain(query.Text, depth)
	if err == nil && r.config.DropSelfHits {
		explanation.Hits = slices.DeleteFunc(explanation.Hits, func(hit retrieve.Hit) bool { return hit.ID == query.ID })
	}
	return explanation, err
}

func unexplained(hits []rank.Hit) []retrieve.Hit {
	plain := make([]retrieve.Hit, len(hits))
	for i, hit := range hits {
		plain[i].Hit = hit
	}
	return plain
}

// uncutDepth is how deep a reference ranker goes for a measure with no cutoff, as in verify search.
const uncutDepth = 100

func (s Selection) depth() int { return cmp.Or(s.Measure.Cutoff, uncutDepth) }

// runs returns the runs of A and B.
func (w *Workbench) runs(s Selection) (runs [2]*digestedRun, err error) {
	for i, v := range s.variants() {
		if runs[i], err = w.rankers.run(v, s.depth()); err != nil {
			break
		}
	}
	return runs, err
}
