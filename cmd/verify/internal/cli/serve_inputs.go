package cli

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

const (
	defaultServeFixture = "campus"
	storeSuffix         = "judgments.db"
)

// serveInputs are the flags that say what the workbench opens on.
type serveInputs struct {
	contestFlags
	fixture, corpus, envelopeCase, store string
	candidate, baseline                  rankerFlags
}

type rankerFlags struct {
	name     string
	settings []string
}

func (f *rankerFlags) add(cmd *cobra.Command, role, initial string) {
	cmd.Flags().StringVar(&f.name, role, "", "`NAME` of the run or reference ranker to start with as the "+role+" (default: "+initial+")")
	cmd.Flags().StringArrayVar(&f.settings, role+"-set", nil, "a setting of the "+role+", as `KEY=VALUE`; repeatable")
}

func (f *rankerFlags) ranker() workbench.Ranker {
	return workbench.Ranker{Name: f.name, Settings: strings.Join(f.settings, " ")}
}

func (f *serveInputs) add(cmd *cobra.Command) {
	f.contestFlags.add(cmd)
	addFixtureFlag(cmd, &f.fixture, "")
	flags := cmd.Flags()
	flags.Lookup("split").Usage = "start on the split `NAME`, such as test"
	flags.Lookup("judgments").Usage = "judgments in `FILE` to import into the store; repeatable"
	flags.StringVar(&f.corpus, "corpus", "", "`FILE` of documents")
	flags.StringVar(&f.envelopeCase, "case", "", "open the canonical envelope case `NAME`, such as one-unjudged")
	flags.StringVar(&f.store, "store", "", "`FILE` that keeps the judgments (default: FIXTURE."+storeSuffix+", or "+storeSuffix+")")
	f.candidate.add(cmd, "candidate", "the first run, or hybrid")
	f.baseline.add(cmd, "baseline", "the second run, or bm25")
	for _, other := range []string{"fixture", "corpus", "judgments", "queries", "grades", "listed-queries-only", "judged-queries-only"} {
		cmd.MarkFlagsMutuallyExclusive("case", other)
	}
	cmd.MarkFlagsMutuallyExclusive("fixture", "corpus")
}

func (f *serveInputs) load(cmd *cobra.Command, runs []string) (workbench.Config, error) {
	c := workbench.Config{Version: version(), Progress: progressOf(cmd), Note: func(note string) { notef(cmd, "%s", note) }}
	m, err := f.measure.one()
	if err != nil {
		return c, err
	}
	c.Start = workbench.Selection{A: f.candidate.ranker(), B: f.baseline.ranker(), Measure: m, Split: f.judgments.split, Pool: f.pool}
	// The store holds every split and the rail chooses one, so the loader must not narrow the queries.
	cmd.Flags().Lookup("split").Changed = false
	if len(runs)+len(f.judgments.further) == 0 && f.fixture+f.corpus+f.envelopeCase+f.judgments.queries == "" {
		f.fixture = defaultServeFixture
	}
	c.Name = "your runs"
	path := storeSuffix
	if source := cmp.Or(f.fixture, f.envelopeCase); source != "" {
		c.Name = filepath.Base(absolute(source))
		path = c.Name + "." + storeSuffix
	} else if f.corpus != "" {
		c.Name = filepath.Base(f.corpus)
	}
	c.Store = absolute(cmp.Or(f.store, path))
	if f.envelopeCase != "" {
		return c, f.loadCase(cmd, &c, runs)
	}
	return c, f.loadFiles(cmd, &c, runs)
}

func (f *serveInputs) loadCase(cmd *cobra.Command, c *workbench.Config, runs []string) error {
	if len(runs) > 0 {
		return errors.New("--case brings its own runs")
	}
	cases, err := fixtures.Cases()
	if err != nil {
		return err
	}
	var names []string
	for _, known := range cases {
		if names = append(names, known.Name); known.Name != f.envelopeCase {
			continue
		}
		c.About, c.Collection, c.Scale, c.QrelsSource = known.Description, known.Collection, known.Grades, known.Name
		// A case's query is its description, which would tell the desk who can win.
		c.Collection.Queries[0].Text = ""
		c.Runs = []workbench.Run{{Run: known.A}, {Run: known.B}}
		if !cmd.Flags().Changed("measure") {
			c.Start.Measure = known.Measure
		}
		return nil
	}
	return fmt.Errorf("--case %s: use one of %s", f.envelopeCase, strings.Join(names, ", "))
}

func (f *serveInputs) loadFiles(cmd *cobra.Command, c *workbench.Config, paths []string) error {
	var sources []string
	if f.fixture != "" {
		if info, err := os.Stat(f.fixture); !fixtures.IsBuiltIn(f.fixture) && (err != nil || !info.IsDir()) {
			return fmt.Errorf("--fixture %s: use %s", f.fixture, fixtureChoices())
		}
		sources = []string{f.fixture}
	}
	inputs := slices.Concat(sources, f.judgments.further, paths, []string{f.corpus, f.judgments.queries})
	if err := errors.Join(checkStdinOnce(inputs), checkOutput(c.Store, inputs)); err != nil {
		return err
	}
	set, err := f.judgments.load(cmd, sources...)
	if err != nil {
		return err
	}
	if err := f.settleTerms(set, c.Store); err != nil {
		return err
	}
	if err := f.loadRuns(cmd, c, set, paths); err != nil {
		return err
	}
	c.Scale, c.Collection.Queries = set.stated, set.queries
	if given := slices.Concat(sources, f.judgments.further); len(given) > 0 {
		counted := querySet(set.queries)
		maps.DeleteFunc(set.qrels, func(query string, _ rank.Judgments) bool { return !counted[query] })
		c.Collection.Qrels, c.QrelsSource = set.qrels, report.Names(given)
	}
	c.SearchFlags, c.RunFlags, c.DropSelfHits = f.searchFlags(), f.columnFlags(), f.judgments.dropSelfHits
	return f.loadDocuments(cmd, c, set)
}

// settleTerms takes from an existing store the scale and the query set that nothing else states.
func (f *serveInputs) settleTerms(set *judgmentSet, path string) error {
	if f.judgedQueriesOnly {
		set.queries = slices.DeleteFunc(set.queries, func(query rank.Query) bool { return !set.isJudged(query) })
	}
	if (set.stated == nil || !set.listed) && store.Is(path) {
		book, err := store.Read(path)
		if err != nil {
			return err
		}
		if set.stated == nil {
			set.stated = book.Scale
		}
		if judged := set.queries; !set.listed {
			set.queries = book.Queries
			set.list(judged)
		}
	}
	if set.stated == nil {
		return errors.New("a new store needs its grade scale stated\nList every grade that a document can get, as in --grades 0,1,2,3")
	}
	return nil
}

func (f *serveInputs) loadRuns(cmd *cobra.Command, c *workbench.Config, set *judgmentSet, paths []string) error {
	if len(paths) == 0 {
		return nil
	}
	entered := &contest{set: set, options: envelope.Options{Measure: c.Start.Measure}, selfDropped: f.judgments.dropSelfHits}
	if err := f.enter(cmd, entered, paths); err != nil {
		return err
	}
	if set.count(entered.strays); len(entered.strays) > 0 && len(set.qrels) > 0 {
		notef(cmd, "the store counts %s of the runs with no judgments yet: %s\n--judged-queries-only makes a new store without them.",
			report.Quantity(len(entered.strays), "query"), report.Names(entered.strays))
	}
	for i, run := range entered.runs {
		c.Runs = append(c.Runs, workbench.Run{Run: run, Path: rereadable(paths[i])})
	}
	scores, err := evaluate.Score(evaluate.Options{Measures: []measure.Measure{c.Start.Measure}}, entered.runs, set.qrels, set.queries)
	if err == nil {
		for i, run := range entered.runs {
			scoring := evaluate.Scoring{Measures: []measure.Measure{c.Start.Measure}, Queries: set.queries, Qrels: set.qrels, SelfHitsDropped: entered.selfDropped}
			noteAll(cmd, scoring.Warnings(evaluate.Scored{Run: run, Scores: scores[i]}))
		}
	}
	return err
}

func (f *serveInputs) loadDocuments(cmd *cobra.Command, c *workbench.Config, set *judgmentSet) (err error) {
	if f.corpus != "" {
		if c.Collection.Documents, err = format.ReadCorpus(f.corpus, f.judgments.options(cmd)); err == nil {
			format.NoteMissingDocuments(&c.Collection, f.judgments.options(cmd))
		}
	} else if f.fixture != "" {
		c.Collection.Documents, c.About = set.fixture.Documents, set.fixture.Description
	}
	return err
}

// searchFlags returns the flags with which verify search reads the same collection, if there are any.
func (f *serveInputs) searchFlags() []string {
	var flags []string
	switch queries := f.judgments.queries; {
	case fixtures.IsBuiltIn(f.fixture) && queries == "":
		return []string{"--fixture", f.fixture}
	case f.fixture != "" && queries == "":
		flags = []string{"--fixture", absolute(f.fixture)}
	case rereadable(f.corpus) != "" && rereadable(queries) != "":
		flags = []string{"--corpus", absolute(f.corpus), "--queries", absolute(queries)}
	default:
		return nil
	}
	return append(flags, f.columnFlags()...)
}

func (f *serveInputs) columnFlags() (flags []string) {
	for _, role := range slices.Sorted(maps.Keys(f.judgments.columns)) {
		for _, name := range f.judgments.columns[role] {
			flags = append(flags, "--column", fmt.Sprintf("%s=%s", role, name))
		}
	}
	return flags
}

// rereadable returns the absolute path of a file, or "" for a pipe or standard input.
func rereadable(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || path == format.Stdin || strings.HasPrefix(path, "/dev/") {
		return ""
	}
	return absolute(path)
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
