package cli

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

const qrelsHelp = `QRELS is a judgments file, a workbench store, a built-in fixture's name or a folder in BEIR
layout; --judgments adds more.`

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

// statedScale applies --grades, and holds the judgments to whichever scale is stated.
func statedScale(grades string, own rank.Scale, qrels rank.Qrels) (rank.Scale, error) {
	if grades != "" {
		scale, err := rank.ParseScale(grades)
		if err != nil {
			return nil, fmt.Errorf("--grades: %w", err)
		}
		if slices.ContainsFunc(own, func(grade float64) bool { return !slices.Contains(scale, grade) }) {
			return nil, fmt.Errorf("--grades %s omits part of the judgments' own scale, %s, and would prove too much\nLeave --grades out", scale, own)
		}
		own = scale
	}
	if own == nil {
		return nil, nil
	}
	return own, own.Check(qrels)
}

// scale returns the stated scale, or else infers one.
func (s *judgmentSet) scale() (rank.Scale, error) {
	if s.stated != nil {
		return s.stated, nil
	}
	if !slices.ContainsFunc(s.queries, s.isJudged) {
		return nil, errors.New("there are no judgments to infer the grade scale from\nState it, as in --grades 0,1,2,3")
	}
	return rank.InferScale(s.qrels)
}

func (s *judgmentSet) isJudged(query rank.Query) bool { return len(s.qrels[query.ID]) > 0 }
