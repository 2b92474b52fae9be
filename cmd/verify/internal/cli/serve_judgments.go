package cli

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// judgmentFlags are the flags that, with QRELS, give the judgments, the queries and the scale.
type judgmentFlags struct {
	inputFlags
	further    []string
	queries    string
	grades     string
	split      string
	listedOnly bool
}

func (f *judgmentFlags) add(cmd *cobra.Command) {
	f.inputFlags.add(cmd)
	f.addDropSelfHits(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.further, "judgments", nil, "further judgments in `FILE`, such as a filled-in sheet; repeatable")
	flags.StringVar(&f.queries, "queries", "", "`FILE` of queries that count, judged or not; maps judgments keyed by text to ids")
	flags.BoolVar(&f.listedOnly, "listed-queries-only", false, "leave out the queries that --queries lacks, though they are judged")
	flags.StringVar(&f.split, "split", "", "keep only the queries of the split `NAME`, such as test")
	flags.StringVar(&f.grades, "grades", "", "every grade that a document can get, a `LIST` such as 0,1,2,3")
}

// judgmentSet is what all of the sources say together.
type judgmentSet struct {
	qrels rank.Qrels
	// queries are those that count: the listed ones, then the other judged ones.
	queries []rank.Query
	// listed says that --queries, a fixture or a store gave a list of queries.
	listed bool
	// stated is the scale of --grades, a fixture or a store, and nil when none states one.
	stated rank.Scale
	// fixture is the collection among the sources, if there is one.
	fixture *fixtures.Fixture
	// paths are all the files and folders that were read.
	paths []string
}

// load reads the given sources of judgments, and those of the flags.
func (f *judgmentFlags) load(cmd *cobra.Command, sources ...string) (*judgmentSet, error) {
	sources = slices.Concat(sources, f.further)
	set := &judgmentSet{qrels: rank.Qrels{}, paths: append(slices.Clone(sources), f.queries)}
	if err := checkStdinOnce(set.paths); err != nil {
		return nil, err
	}
	options := f.options(cmd)
	files, err := set.addCollections(sources, options)
	if err != nil {
		return nil, err
	}
	var listed []rank.Query
	if cmd.Flags().Changed("queries") {
		if listed, err = format.ReadQueries(f.queries, options); err != nil {
			return nil, err
		}
		set.list(listed)
	}
	options.Queries = set.queries
	if err := set.addFiles(files, options); err != nil {
		return nil, err
	}
	if set.stated, err = statedScale(f.grades, set.stated, set.qrels); err != nil {
		return nil, err
	}
	return set, f.chooseQueries(cmd, set, listed)
}

// addCollections reads the fixtures and stores among the sources, and returns the others.
func (s *judgmentSet) addCollections(sources []string, options format.Options) (files []string, err error) {
	for _, source := range sources {
		info, statErr := os.Stat(source)
		switch {
		case fixtures.IsBuiltIn(source) || statErr == nil && info.IsDir():
			if s.fixture, err = fixtures.Load(source, options); err == nil {
				err = s.addCollection(source, s.fixture.Qrels, s.fixture.Queries, s.fixture.Grades)
			}
		case store.Is(source):
			var book *store.Contents
			if book, err = store.Read(source); err == nil {
				err = s.addCollection(source, book.Qrels(), book.Queries, book.Scale)
			}
		default:
			files = append(files, source)
		}
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (s *judgmentSet) addCollection(source string, qrels rank.Qrels, queries []rank.Query, scale rank.Scale) error {
	if scale != nil {
		if s.stated != nil && !slices.Equal(s.stated, scale) {
			return fmt.Errorf("%s is graded %s, but an earlier source %s\nUse judgments on one scale", source, scale, s.stated)
		}
		s.stated = scale
	}
	s.list(queries)
	return s.merge(source, qrels)
}

func (s *judgmentSet) addFiles(files []string, options format.Options) error {
	if len(files) == 0 {
		return nil
	}
	qrels, err := format.ReadQrels(files, options)
	if err != nil {
		return err
	}
	return s.merge(report.Names(files), qrels)
}

func (s *judgmentSet) merge(source string, qrels rank.Qrels) error {
	if len(s.qrels) == 0 && len(qrels) > 0 {
		s.qrels = maps.Clone(qrels)
		return nil
	}
	for _, query := range slices.Sorted(maps.Keys(qrels)) {
		if s.qrels[query] == nil {
			s.qrels[query] = qrels[query]
			continue
		}
		merged := maps.Clone(s.qrels[query])
		for _, doc := range slices.Sorted(maps.Keys(qrels[query])) {
			grade := qrels[query][doc]
			if earlier, ok := merged[doc]; ok && earlier != grade {
				return fmt.Errorf("%s: query %q, document %q has grade %g, but %g in an earlier source\nKeep one of the two", source, query, doc, grade, earlier)
			}
			merged[doc] = grade
		}
		s.qrels[query] = merged
	}
	return nil
}

func (s *judgmentSet) isJudged(query rank.Query) bool { return len(s.qrels[query.ID]) > 0 }

// list adds a stated list of queries.
func (s *judgmentSet) list(queries []rank.Query) {
	s.listed = true
	known := querySet(s.queries)
	for _, query := range queries {
		if !known[query.ID] {
			s.queries = append(s.queries, query)
		}
	}
}

// count makes further queries count.
func (s *judgmentSet) count(ids []string) {
	s.queries = slices.Grow(s.queries, len(ids))
	for _, id := range ids {
		s.queries = append(s.queries, rank.Query{ID: id})
	}
}

// chooseQueries adds the judged queries that no list has, unless a flag narrows the set.
func (f *judgmentFlags) chooseQueries(cmd *cobra.Command, set *judgmentSet, listed []rank.Query) error {
	if f.listedOnly {
		if listed == nil {
			return errors.New("--listed-queries-only needs --queries")
		}
		wanted := querySet(listed)
		set.queries = slices.DeleteFunc(set.queries, func(query rank.Query) bool { return !wanted[query.ID] })
	}
	if cmd.Flags().Changed("split") {
		var err error
		set.queries, err = rank.SelectSplit(set.queries, f.split)
		return err
	}
	if !f.listedOnly {
		known := querySet(set.queries)
		unlisted := slices.DeleteFunc(set.qrels.Judged(), func(id string) bool { return known[id] })
		if set.count(unlisted); set.listed && len(unlisted) > 0 {
			notef(cmd, "the list of queries lacks %s, counted all the same: %s\n--listed-queries-only keeps to --queries.",
				report.Quantity(len(unlisted), "judged query"), report.Names(unlisted))
		}
	}
	return nil
}

// strays returns the runs' queries that are neither listed nor judged.
func (s *judgmentSet) strays(runs []*rank.Run) []string {
	var ids []string
	known := querySet(s.queries)
	for _, run := range runs {
		for _, id := range run.Queries() {
			if !known[id] && len(s.qrels[id]) == 0 {
				ids, known[id] = append(ids, id), true
			}
		}
	}
	return ids
}

// readRunsFor reads runs, and refuses one that has nothing to do with the judgments or the queries.
func (f *judgmentFlags) readRunsFor(cmd *cobra.Command, set *judgmentSet, paths []string) ([]*rank.Run, error) {
	if err := checkStdinOnce(slices.Concat(set.paths, paths)); err != nil {
		return nil, err
	}
	runs, err := f.readRuns(cmd, paths)
	if err != nil {
		return nil, err
	}
	counted := set.qrels
	if set.listed {
		counted = make(rank.Qrels, len(set.queries))
		for _, query := range set.queries {
			counted[query.ID] = rank.Judgments{}
		}
	}
	for _, run := range runs {
		if err := format.CheckOverlap(run, counted); err != nil {
			return nil, err
		}
	}
	// One run may lack the few queries judged so far, but not all of them.
	if slices.ContainsFunc(runs, func(run *rank.Run) bool { return format.CheckOverlap(run, set.qrels) == nil }) {
		return runs, nil
	}
	return nil, format.CheckOverlap(runs[0], set.qrels)
}

func querySet(queries []rank.Query) map[string]bool {
	set := make(map[string]bool, len(queries))
	for _, query := range queries {
		set[query.ID] = true
	}
	return set
}

// contestFlags are the flags that compare and next share.
type contestFlags struct {
	judgments         judgmentFlags
	measure           measureFlags
	pool              envelope.Pool
	judgedQueriesOnly bool
}

func (f *contestFlags) add(cmd *cobra.Command) {
	f.judgments.add(cmd)
	f.measure.add(cmd, "`NAME` of the measure: nDCG, DCG, P, R, RR, Success, RBP or AP")
	addPoolFlag(cmd, &f.pool)
	cmd.Flags().BoolVar(&f.judgedQueriesOnly, "judged-queries-only", false, "leave out the queries that have no judgments")
}

// contest is runs ready to be compared.
type contest struct {
	set     *judgmentSet
	runs    []*rank.Run
	options envelope.Options
	// strays are the runs' queries that have no judgments, where no list says whether they count and
	// no flag excludes them.
	strays []string
	// excluded counts those that --judged-queries-only does exclude.
	excluded    int
	selfDropped bool
}

func (f *contestFlags) enter(cmd *cobra.Command, c *contest, paths []string) (err error) {
	if c.runs, err = f.judgments.readRunsFor(cmd, c.set, paths); err != nil {
		return err
	}
	strays := c.set.strays(c.runs)
	switch {
	case f.judgedQueriesOnly:
		c.excluded = len(strays)
	case !c.set.listed:
		c.strays = strays
	case len(strays) > 0 && !cmd.Flags().Changed("split"):
		notef(cmd, "left out %s of the runs, neither listed nor judged: %s", report.Quantity(len(strays), "query"), report.Names(strays))
	}
	return nil
}

// measureFlags are -m and -l.
type measureFlags struct {
	names []string
	level float64
}

func (f *measureFlags) add(cmd *cobra.Command, usage string) {
	cmd.Flags().StringArrayVarP(&f.names, "measure", "m", []string{measure.Default.String()}, usage)
	cmd.Flags().Float64VarP(&f.level, "level", "l", 1, "lowest `GRADE` that is relevant; nDCG and DCG use the grades themselves")
	common := []string{"nDCG@5", "nDCG@10", "P@10", "R@100", "AP", "RR@10", "Success@5", "RBP"}
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("measure", cobra.FixedCompletions(common, cobra.ShellCompDirectiveNoFileComp)))
}

// all returns the measures named, each once.
func (f *measureFlags) all() ([]measure.Measure, error) {
	if !(f.level > 0) || math.IsInf(f.level, 1) {
		return nil, errors.New("--level must be a number above 0")
	}
	var measures []measure.Measure
	for _, name := range f.names {
		named, err := measure.ParseAll(name, f.level)
		if err != nil {
			return nil, err
		}
		for _, m := range named {
			if !slices.Contains(measures, m) {
				measures = append(measures, m)
			}
		}
	}
	return measures, nil
}

// one returns the single measure of a comparison. A second is refused: a gate must not ignore it.
func (f *measureFlags) one() (measure.Measure, error) {
	measures, err := f.all()
	if err != nil {
		return measure.Measure{}, err
	}
	if len(measures) > 1 {
		return measure.Measure{}, fmt.Errorf("a comparison takes one measure, not %v\nRun the command once for each", measures)
	}
	return measures[0], envelope.Supports(measures[0])
}

func addPoolFlag(cmd *cobra.Command, pool *envelope.Pool) {
	addChoiceFlag(cmd, pool, "pool", envelope.FixedPool, "whether documents that no run retrieved may turn out relevant too", envelope.FixedPool, envelope.OpenPool)
}
