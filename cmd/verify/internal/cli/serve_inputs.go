package cli

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

const (
	defaultServeFixture = "campus"
	storeSuffix         = "judgments.db"
)

// serveInputs are the flags that say what the workbench opens on.
type serveInputs struct {
	experimentFlags
	startFlags
	rubric                       rubricFlags
	service                      ranker.Config
	fixture, envelopeCase, store string
	replaceImported              bool
}

func (f *serveInputs) add(cmd *cobra.Command) {
	f.addComparison(cmd)
	f.startFlags.add(cmd)
	f.rubric.add(cmd)
	addServiceFlags(cmd, &f.service.Service)
	addFixtureFlag(cmd, &f.fixture, "")
	flags := cmd.Flags()
	flags.Lookup("split").Usage = "start on the split `NAME`, such as test"
	flags.Lookup("judgments").Usage = "judgments in `FILE` to import into the store; repeatable"
	flags.BoolVar(&f.replaceImported, "replace-imported", false, "withdraw the imported grades that the given judgments lack")
	flags.StringVar(&f.envelopeCase, "case", "", "open the canonical envelope case `NAME`, such as one-unjudged")
	flags.StringVar(&f.store, "store", "", "`FILE` that keeps the judgments (default: FIXTURE."+storeSuffix+", or "+storeSuffix+")")
	for _, other := range []string{"fixture", "corpus", "judgments", "queries", "grades", "listed-queries-only", "judged-queries-only"} {
		cmd.MarkFlagsMutuallyExclusive("case", other)
	}
	cmd.MarkFlagsMutuallyExclusive("fixture", "corpus")
	cmd.MarkFlagsMutuallyExclusive("listed-queries-only", "judged-queries-only")
}

func (f *serveInputs) load(cmd *cobra.Command, args []string) (workbench.Config, error) {
	feedback := feedbackOf(cmd)
	c := workbench.Config{Version: version(), Progress: feedback.Progress, Note: feedback.Note, Service: f.service, ReplaceImported: f.replaceImported}
	c.Service.K = 1 // each measure sets its own
	if err := c.Service.Validate(); err != nil {
		return c, err
	}
	from := f.fromFlags
	if f.usesProject(args) {
		from = f.fromProject
	}
	given, err := from(cmd, &c, args)
	if err != nil {
		return c, err
	}
	c.Input, c.InputFlags, c.Service.Feedback = given.Input, readingFlags(given.Input), feedback
	given.Input.Note = func(note string) { c.Warnings = append(c.Warnings, note) }
	if err := cmp.Or(format.CheckStdinOnce(given.Paths()), checkOutput(c.Store, given.Paths()), f.fill(&c, given)); err != nil {
		return c, err
	}
	if err := f.loadLabels(&c, given); err != nil {
		return c, err
	}
	return c, loadRuns(&c, given)
}

func loadRuns(c *workbench.Config, given experiment.Config) error {
	var paths []string
	for _, run := range given.Runs {
		paths = append(paths, run.Path)
	}
	runs, err := format.ReadRuns(paths, given.Input)
	if err != nil {
		return err
	}
	for i, run := range runs {
		run.Name = cmp.Or(given.Runs[i].Name, run.Name)
		c.Runs = append(c.Runs, workbench.Run{Run: run, Path: rereadable(paths[i])})
	}
	return nil
}

// fromFlags names the collection and its store, and returns what is to be read.
func (f *serveInputs) fromFlags(cmd *cobra.Command, c *workbench.Config, runs []string) (experiment.Config, error) {
	given := f.configure(cmd, nil, runs)
	if len(runs)+len(given.Judgments) == 0 && f.fixture+given.Corpus+f.envelopeCase+given.Queries == "" {
		f.fixture = defaultServeFixture
	}
	c.Name, c.Store = "your runs", storeSuffix
	if source := cmp.Or(f.fixture, f.envelopeCase); source != "" {
		c.Name = filepath.Base(absolute(source))
		c.Store = c.Name + "." + storeSuffix
	} else if given.Corpus != "" {
		c.Name = filepath.Base(given.Corpus)
	}
	c.Store, c.SearchFlags = absolute(cmp.Or(f.store, c.Store)), searchFlags(f.fixture, given)
	err := f.addCollection(c, &given)
	return given, err
}

// addCollection adds --fixture or --case to what is given.
func (f *serveInputs) addCollection(c *workbench.Config, given *experiment.Config) error {
	if f.envelopeCase != "" {
		return f.addCase(c, given)
	}
	if f.fixture == "" {
		return nil
	}
	if info, err := os.Stat(f.fixture); !fixtures.IsBuiltIn(f.fixture) && (err != nil || !info.IsDir()) {
		return fmt.Errorf("--fixture %s: use %s", f.fixture, fixtureChoices())
	}
	input := given.Input
	input.Note = func(note string) { c.Warnings = append(c.Warnings, note) }
	fixture, err := fixtures.Load(f.fixture, input)
	if err == nil {
		c.About, given.Collections = fixture.Description, []labels.Collection{{Name: f.fixture, Collection: fixture.Collection}}
	}
	return err
}

func (f *serveInputs) addCase(c *workbench.Config, given *experiment.Config) error {
	if len(given.Runs) > 0 {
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
		// A case's query is its description, which would tell the desk who can win.
		known.Queries[0].Text = ""
		c.About, c.Runs = known.Description, []workbench.Run{{Run: known.A}, {Run: known.B}}
		given.Collections = []labels.Collection{{Name: known.Name, Collection: known.Collection}}
		if len(given.Measures) == 0 {
			given.Measures = []string{known.Measure.String()}
		}
		return nil
	}
	return fmt.Errorf("--case %s: use one of %s", f.envelopeCase, strings.Join(names, ", "))
}

func (f *serveInputs) loadLabels(c *workbench.Config, given experiment.Config) error {
	var stored store.Header
	var err error
	if store.Is(c.Store) {
		if stored, err = store.ReadHeader(c.Store); err != nil {
			return err
		}
	}
	// Judgments that name their queries by text may go by the store's list.
	given.Input.Queries = stored.Queries
	if given, err = withFixtures(given); err != nil {
		return err
	}
	set, err := labels.Load(given.Sources(), given.Input)
	if err != nil {
		return err
	}
	// A store may have a longer scale than the collection that it was made from.
	isLonger := !slices.ContainsFunc(set.Stated, func(grade float64) bool { return !slices.Contains(stored.Scale, grade) })
	if given.Grades == nil && isLonger {
		set.Stated = stored.Scale
	}
	if set.Stated == nil {
		return errors.New("a new store needs its grade scale stated\nList every grade that a document can get, as in --grades 0,1,2,3")
	}
	if given.Corpus != "" {
		if set.Documents, err = format.ReadCorpus(given.Corpus, given.Input); err != nil {
			return err
		}
		format.NoteMissingDocuments(&rank.Collection{Documents: set.Documents, Qrels: set.People}, given.Input)
	}
	set.Rubric, err = f.rubric.over(set.Rubric, set.Stated)
	c.Labels, c.QueryFile = *set, rereadable(given.Queries)
	for _, path := range given.ModelLabels {
		c.ModelFiles = append(c.ModelFiles, absolute(path))
	}
	return err
}
