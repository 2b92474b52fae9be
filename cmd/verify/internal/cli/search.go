package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/retrieve"
)

const (
	defaultRunDepth  = 100
	defaultViewDepth = 10
)

type searchCommand struct {
	collection collectionFlags
	ranker     ranker.Config
	embedding  embeddingFlags
	// k is nil unless it is given, since 0 asks for all hits.
	k       *int
	output  string
	form    format.Form
	explain bool
	format  report.Format
}

func newSearchCommand() *cobra.Command {
	var s searchCommand
	cmd := &cobra.Command{
		Use:   "search [QUERY] [-- COMMAND…]",
		Short: "Make a run from a search API, a program or a reference ranker",
		Long: `Ask a ranker the queries, and write its answers as a run. The ranker is a JSON search API (--url), an
OpenSearch index (--opensearch), a COMMAND that answers the protocol's search, or a reference ranker.
Its order is the run's order, whatever its scores say. If a query fails, no run is written.

With QUERY, a reference ranker shows its hits; --explain adds the arithmetic.

The reference rankers' settings, given as --set KEY=VALUE:
  bm25, bm25f          k1 (1.5), b (0.75); bm25f also takes b.FIELD
  bm25, bm25f, tfidf   weight.FIELD (title and text 1, others 0), query_terms (count, distinct),
                       stop (none, english), stop_words, stem (none, english, porter, french, ...)
  every single ranker  fields (title,text)
  hybrid               lists (bm25,dense), k (60), depth (1000), LIST.weight, LIST.depth, and the
                       settings of its lexical lists, for all or as LIST.k1. A list may name its
                       fields: bm25:summary, dense:title+text
  every ranker         suppress (false): move all but the best of each family to the end
                       collapse (false): replace chunks by their parent documents

Without supplied embeddings, dense uses a hash embedder that knows spelling, not meaning.`,
		Example: `  verify search --queries queries.tsv -o live.run \
    --url 'https://localhost:8443/search?q={{query}}&limit={{k}}' --hits '$.results[*]' --id '$.sku'
  verify search --queries queries.tsv -o mine.run -- python3 my_ranker.py
  verify search --fixture campus -o bm25.run
  verify search --fixture campus --set k1=1.2 --set weight.title=3 --explain "reset my password"
  verify search --fixture campus --ranker hybrid "printer offline"
  verify search --corpus docs.jsonl --queries queries.tsv --set stem=english -k 1000 -o stemmed.run
  verify search --opensearch https://localhost:9200 --index docs --queries queries.tsv -o live.run`,
		RunE: s.run,
	}
	s.collection.add(cmd)
	addServiceFlags(cmd, &s.ranker.Service)
	addClusterFlags(cmd, &s.ranker.Cluster)
	addLimitFlags(cmd, &s.ranker.Limits, collect.DefaultTimeout)
	s.embedding.add(cmd)
	addChoiceFlag(cmd, &s.ranker.Reference, "ranker", "", "reference ranker, by default "+retrieve.BM25, retrieve.Names()...)
	cmd.Flags().StringArrayVar(&s.ranker.Settings, "set", nil, "a setting of the reference ranker, as `KEY=VALUE`; repeatable")
	usage := fmt.Sprintf("`N` hits for each query, 0 for all of a reference ranker's (default %d in a run, %d for QUERY)", defaultRunDepth, defaultViewDepth)
	cmd.Flags().FuncP("top", "k", usage, func(text string) error {
		k, err := strconv.Atoi(text)
		if s.k = &k; err != nil || k < 0 {
			return errors.New("use a number of hits, or 0 for all")
		}
		return nil
	})
	cmd.Flags().StringVarP(&s.output, "output", "o", "", "write the run to this `file` (default: standard output)")
	addChoiceFlag(cmd, &s.form, "to", "", "the form of the run, by default that of -o's extension, or else trec", format.RunForms()...)
	cmd.Flags().BoolVar(&s.explain, "explain", false, "show the arithmetic of QUERY's hits, term by term")
	addFormatFlag(cmd, &s.format)
	return cmd
}

func (s *searchCommand) run(cmd *cobra.Command, args []string) error {
	typed, err := s.splitArgs(args, cmd.ArgsLenAtDash())
	if err != nil {
		return err
	}
	viewing := len(typed) == 1 && s.output == "" && s.form == "" && s.ranker.IsReference()
	switch {
	case !viewing && s.explain:
		return errors.New("--explain needs a QUERY and a reference ranker, and does not go into a run file")
	case !viewing && s.format != report.Text:
		return errors.New("--format applies to the view of one QUERY; --to gives the form of a run")
	}
	s.ranker.K, s.ranker.Embedding, s.ranker.Feedback = s.depth(viewing), s.embedding.Embedding, feedbackOf(cmd)
	inputs := append(s.collection.inputs(), s.ranker.Inputs()...)
	if err := cmp.Or(s.ranker.Validate(), format.CheckStdinOnce(inputs), checkOutput(s.output, inputs)); err != nil {
		return err
	}
	// A corpus and its index are mostly bytes and numbers, so collecting sooner costs little and keeps the peak low.
	if s.ranker.IsReference() {
		defer debug.SetGCPercent(debug.SetGCPercent(40))
	}
	collection, err := s.load(cmd, typed)
	if err != nil {
		return err
	}
	input := ranker.Input{Documents: collection.Documents, Queries: collection.Queries, AllQueries: s.collection.allQueries}
	if viewing {
		return s.view(cmd, input)
	}
	run, err := ranker.Run(cmd.Context(), s.ranker, input)
	if err != nil {
		return err
	}
	for _, warning := range run.Source.Warnings {
		notef(cmd, "%s", warning)
	}
	return writeRun(cmd, s.output, inputs, run, s.chooseForm(cmd, run))
}

// splitArgs takes the command from behind the dash, and returns the QUERY, if there is one.
func (s *searchCommand) splitArgs(args []string, dash int) ([]string, error) {
	// One argument behind the dash, with no other queries named, is a QUERY, which must never be run as a program.
	if dash == 0 && len(args) == 1 && s.collection.queries+s.collection.split == "" {
		if _, err := exec.LookPath(args[0]); err == nil && (s.output != "" || strings.ContainsAny(args[0], `/\`)) {
			return nil, fmt.Errorf("%q could be a QUERY or a COMMAND\nFor a QUERY leave out --, and for a COMMAND add --queries or write: -- env %[1]s", args[0])
		}
	} else if dash >= 0 {
		if args, s.ranker.Command = args[:dash], args[dash:]; len(args)+len(s.ranker.Command) == 0 {
			return nil, errors.New("no COMMAND follows --")
		}
	}
	if len(args) > 1 {
		return nil, errors.New("search takes one QUERY: put its words in quotes")
	}
	return args, nil
}

// chooseForm goes by --to, then by the extension. Failing those it is TREC, unless that would waste the answers.
func (s *searchCommand) chooseForm(cmd *cobra.Command, run *rank.Run) format.Form {
	if s.form != "" {
		return s.form
	}
	extension := filepath.Ext(strings.TrimSuffix(strings.TrimSuffix(s.output, ".gz"), ".zst"))
	for _, form := range []format.Form{format.JSON, format.JSONLines, format.CSV, format.Parquet} {
		if extension == "."+string(form) {
			return form
		}
	}
	// A writer checks every id before its first byte, at which a closed pipe stops it.
	closed, probe := io.Pipe()
	_ = closed.Close()
	if err := format.WriteRun(probe, run, format.TREC); err != nil && !errors.Is(err, io.ErrClosedPipe) {
		cause, _, _ := strings.Cut(err.Error(), "\n")
		notef(cmd, "the run is written as JSON Lines: %s", cause)
		return format.JSONLines
	}
	return format.TREC
}

func (s *searchCommand) depth(viewing bool) int {
	switch {
	case s.k != nil:
		return *s.k
	case viewing:
		return defaultViewDepth
	}
	return defaultRunDepth
}

func (s *searchCommand) load(cmd *cobra.Command, typed []string) (*rank.Collection, error) {
	switch c := s.collection; {
	case s.ranker.IsReference() && c.fixture+c.corpus == "":
		return nil, fmt.Errorf("name the documents with --corpus FILE, or with --fixture: %s\nOr name another ranker: --url, --opensearch or -- COMMAND", fixtureChoices())
	case s.ranker.IsRemote() && c.corpus != "":
		return nil, errors.New("--corpus does not go with --url or --opensearch, which have their own documents")
	case s.ranker.IsRemote() && c.fixture != "" && len(typed) > 0:
		return nil, errors.New("--fixture, --queries and --split choose queries, so they do not go with a QUERY")
	}
	return s.collection.load(cmd, typed)
}

func (s *searchCommand) view(cmd *cobra.Command, input ranker.Input) error {
	opened, err := ranker.Open(cmd.Context(), s.ranker, input)
	if err != nil {
		return err
	}
	result, err := opened.Reference().Explain(input.Queries[0].Text, s.ranker.K)
	if err != nil {
		return err
	}
	return printResult(cmd, s.format, result, func() *report.Report {
		return searchReport(result, input.Documents, s.explain)
	})
}
