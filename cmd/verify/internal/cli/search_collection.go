package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// collectionFlags name the documents to search and the queries to ask.
type collectionFlags struct {
	fixture, corpus, queries, split string
	input                           inputFlags
	// allQueries are the queries that load read, before --split or a typed query narrowed them.
	allQueries []rank.Query
}

func (f *collectionFlags) add(cmd *cobra.Command) {
	addFixtureFlag(cmd, &f.fixture, "")
	cmd.Flags().StringVar(&f.corpus, "corpus", "", "search the documents of this `file` instead of a fixture's")
	cmd.Flags().StringVar(&f.queries, "queries", "", "ask the queries of this `file` instead of the fixture's")
	cmd.Flags().StringVar(&f.split, "split", "", "ask only the queries of this split, such as dev or test")
	cmd.MarkFlagsMutuallyExclusive("fixture", "corpus")
	f.input.add(cmd)
}

// inputs returns the paths that an output must not replace.
func (f *collectionFlags) inputs() []string {
	paths := []string{f.corpus, f.queries}
	if !fixtures.IsBuiltIn(f.fixture) {
		paths = append(paths, f.fixture)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" })
}

// load reads the documents, if any are named, and the queries. A typed query, which has no id, replaces the queries.
func (f *collectionFlags) load(cmd *cobra.Command, typed []string) (*rank.Collection, error) {
	if len(typed) > 0 && (f.queries != "" || f.split != "") {
		return nil, errors.New("--queries and --split choose queries, so they do not go with a QUERY")
	}
	collection, err := f.loadDocuments(cmd)
	if err != nil {
		return nil, err
	}
	if len(typed) > 0 {
		collection.Queries = []rank.Query{{Text: typed[0]}}
		return collection, nil
	}
	collection.Queries, err = f.chooseQueries(cmd, collection.Queries)
	return collection, err
}

func (f *collectionFlags) loadDocuments(cmd *cobra.Command) (*rank.Collection, error) {
	if f.corpus+f.fixture == "" {
		return &rank.Collection{}, nil
	}
	if f.corpus != "" {
		docs, err := format.ReadCorpus(f.corpus, f.input.options(cmd))
		return &rank.Collection{Documents: docs}, err
	}
	fixture, err := loadFixture(f.fixture, f.input.options(cmd))
	if err != nil {
		return nil, err
	}
	f.allQueries = fixture.Queries
	return &fixture.Collection, nil
}

// chooseQueries applies --queries and --split to a fixture's own queries, of which there may be none.
func (f *collectionFlags) chooseQueries(cmd *cobra.Command, queries []rank.Query) (_ []rank.Query, err error) {
	if f.queries != "" {
		if queries, err = format.ReadQueries(f.queries, f.input.options(cmd)); err != nil {
			return nil, err
		}
		f.allQueries = queries
	}
	if len(queries) == 0 {
		return nil, errors.New("there are no queries to ask\nGive a QUERY, or a file of them with --queries")
	}
	return rank.SelectSplit(queries, f.split)
}
