package cli

import (
	"errors"
	"fmt"
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
)

const (
	defaultRunDepth  = 100
	defaultViewDepth = 10
	// typedQueryID stands for QUERY in a run file.
	typedQueryID = "query"
)

type searchCommand struct {
	collection collectionFlags
	embedding  embeddingFlags
	ranker     string
	settings   []string
	k          int
	output     string
	explain    bool
	format     report.Format
	cluster    openSearchRunFlags
}

func newSearchCommand() *cobra.Command {
	var s searchCommand
	cmd := &cobra.Command{
		Use:   "search [QUERY]",
		Short: "Run a reference ranker on a collection, or show and explain one query",
		Long: `Run a reference ranker. Without QUERY it answers the collection's queries and writes a TREC run.
With QUERY it shows the hits, and for a hybrid the lists side by side; --explain adds the arithmetic.

Settings, given as --set KEY=VALUE:
  bm25, bm25f          k1 (1.5), b (0.75); bm25f also takes b.FIELD
  bm25, bm25f, tfidf   weight.FIELD (title and text 1, others 0), query_terms (count, distinct),
                       stop (none, english), stop_words, stem (none, english, porter, french, ...)
  every single ranker  fields (title,text)
  hybrid               lists (bm25,dense), k (60), depth (1000), LIST.weight, LIST.depth, and the
                       settings of its lexical lists, for all or as LIST.k1. A list may name its
                       fields: bm25:summary, dense:title+text
  every ranker         suppress (false): move all but the best of each family to the end
                       collapse (false): replace chunks by their parent documents

Without supplied embeddings, dense uses a hash embedder that knows spelling, not meaning.

With --opensearch and --index, the run comes from that index in place of a reference ranker.`,
		Example: `  verify search --fixture campus -o bm25.run
  verify search --fixture campus --set k1=1.2 --set weight.title=3 --explain "reset my password"
  verify search --fixture campus --ranker hybrid "printer offline"
  verify search --corpus docs.jsonl --queries queries.tsv --set stem=english -k 1000 -o stemmed.run
  verify search --opensearch https://localhost:9200 --index docs --queries queries.tsv -o live.run`,
		Args: func(_ *cobra.Command, args []string) error {
			if len(args) > 1 {
				return errors.New("search takes one QUERY: put its words in quotes")
			}
			return nil
		},
		RunE: s.run,
	}
	s.collection.add(cmd)
	s.embedding.add(cmd)
	addChoiceFlag(cmd, &s.ranker, "ranker", retrieve.BM25, "ranker", retrieve.Names()...)
	cmd.Flags().StringArrayVar(&s.settings, "set", nil, "a setting of the ranker, as `KEY=VALUE`; repeatable")
	cmd.Flags().IntVarP(&s.k, "top", "k", 0,
		fmt.Sprintf("hits for each query, 0 for all (default %d in a run, %d for QUERY)", defaultRunDepth, defaultViewDepth))
	cmd.Flags().StringVarP(&s.output, "output", "o", "", "write the run to this `file` (default: standard output)")
	cmd.Flags().BoolVar(&s.explain, "explain", false, "show the arithmetic of QUERY's hits, term by term")
	addFormatFlag(cmd, &s.format)
	s.cluster.add(cmd)
	return cmd
}

func (s *searchCommand) run(cmd *cobra.Command, args []string) error {
	if err := s.cluster.validate(); err != nil {
		return err
	}
	if s.cluster.chosen() {
		return s.searchCluster(cmd, args)
	}
	viewing := len(args) == 1 && s.output == ""
	if err := s.checkFlags(cmd, viewing); err != nil {
		return err
	}
	inputs := append(s.collection.inputs(), s.embedding.inputs()...)
	if err := checkOutput(s.output, inputs); err != nil {
		return err
	}
	// A corpus and its index are mostly bytes and numbers, so collecting sooner costs little and keeps the peak low.
	defer debug.SetGCPercent(debug.SetGCPercent(40))
	if viewing {
		return s.view(cmd, args[0])
	}
	run, err := s.referenceRun(cmd, args)
	if err != nil {
		return err
	}
	return writeOutput(cmd, s.output, inputs, func(w io.Writer) error { return format.WriteRun(w, run, format.TREC) })
}

func (s *searchCommand) checkFlags(cmd *cobra.Command, viewing bool) error {
	switch {
	case s.k < 0:
		return fmt.Errorf("-k %d: use a number of hits, or 0 for all", s.k)
	case !viewing && s.explain:
		return errors.New("--explain needs a QUERY, and does not go into a run file")
	case !viewing && s.format != report.Text:
		return errors.New("--format applies to the view of one QUERY; a run is written in TREC form, which verify convert can change")
	case cmd.Flags().Changed("top"):
	case viewing:
		s.k = defaultViewDepth
	default:
		s.k = defaultRunDepth
	}
	return nil
}

// build reads the collection and indexes it. Typed holds QUERY, if there is one.
func (s *searchCommand) build(cmd *cobra.Command, typed []string) (*retrieve.Ranker, *rank.Collection, error) {
	given, err := settings.Parse(s.settings)
	if err != nil {
		return nil, nil, err
	}
	config, err := retrieve.Configure(s.ranker, given)
	if err != nil {
		return nil, nil, err
	}
	collection, err := s.collection.load(cmd, typed)
	if err != nil {
		return nil, nil, err
	}
	if err := s.embedding.supply(cmd, &config, s.collection.allQueries, collection.Queries); err != nil {
		return nil, nil, err
	}
	config.Progress = progressOf(cmd)
	ranker, err := retrieve.New(collection.Documents, config)
	if err == nil {
		noteIdleSettings(cmd, config, collection.Documents)
	}
	return ranker, collection, err
}

func (s *searchCommand) referenceRun(cmd *cobra.Command, typed []string) (*rank.Run, error) {
	ranker, collection, err := s.build(cmd, typed)
	if err != nil {
		return nil, err
	}
	queries := collection.Queries
	if len(typed) > 0 {
		queries[0].ID = typedQueryID
	}
	run := ranker.Run(queries, s.k)
	noteUnanswered(cmd, run, queries)
	return run, nil
}

func (s *searchCommand) view(cmd *cobra.Command, query string) error {
	ranker, collection, err := s.build(cmd, []string{query})
	if err != nil {
		return err
	}
	result, err := ranker.Explain(query, s.k)
	if err != nil {
		return err
	}
	return printResult(cmd, s.format, result, func() *report.Report {
		return searchReport(result, collection.Documents, s.explain)
	})
}
