package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

const trecFormat report.Format = "trec"

type evalFlags struct {
	judgments  judgmentFlags
	names      measureFlags
	format     report.Format
	pool       envelope.Pool
	perQuery   bool
	bounds     bool
	judgedOnly bool
	depth      int
}

func newEvalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval QRELS RUN...",
		Short: "Score runs against judgments",
		Long: `Score runs against judgments, with the share of their hits that is judged.

` + qrelsHelp + ` Every judged query counts, also when a run lacks it.

Measures: nDCG, DCG, P, R, AP, RR, Success, Rprec, Bpref, RBP, RBPResidual and Judged, named as in
ir_measures (nDCG@10, 'P(rel=2)@5') or as in trec_eval (ndcg_cut.10, map, recip_rank, recall.1000).`,
		Example: `  verify eval qrels.txt a.run b.run -m nDCG@10 -m AP
  verify eval campus a.run --split test --bounds
  verify eval -q -l2 -M100 -m recip_rank --format trec qrels.txt a.run`,
		Args: cobra.MinimumNArgs(2),
		RunE: f.run,
	}
	f.judgments.add(cmd)
	f.names.add(cmd, "`NAME` of a measure; repeatable")
	addFormatFlag(cmd, &f.format, trecFormat)
	addPoolFlag(cmd, &f.pool)
	flags := cmd.Flags()
	flags.BoolVarP(&f.perQuery, "per-query", "q", false, "add each query's scores")
	flags.BoolVar(&f.bounds, "bounds", false, "add the lowest and highest score that the unjudged documents allow")
	flags.BoolVarP(&f.judgedOnly, "judged-only", "J", false, "remove unjudged hits before scoring, which flatters a run")
	flags.IntVarP(&f.depth, "depth", "M", 0, "discard each query's hits after rank `N`")
	flags.BoolP("complete", "c", true, "count the judged queries that a run lacks; always on")
	return cmd
}

func (f *evalFlags) validate(cmd *cobra.Command) error {
	complete, _ := cmd.Flags().GetBool("complete")
	switch {
	case !complete:
		return errors.New("--complete cannot be turned off\nTo score some of the queries, use --queries with --listed-queries-only")
	case cmd.Flags().Changed("depth") && (f.depth < 1 || f.depth > measure.MaxCutoff):
		return fmt.Errorf("--depth must be from 1 to %d", measure.MaxCutoff)
	case f.bounds && (f.judgedOnly || f.depth > 0 || f.format == trecFormat):
		return errors.New("--bounds cannot go with -J, -M or --format trec")
	case !f.bounds && cmd.Flags().Changed("pool"):
		return errors.New("--pool needs --bounds")
	}
	return nil
}

func (f *evalFlags) run(cmd *cobra.Command, args []string) error {
	measures, err := f.names.all()
	if err := errors.Join(err, f.validate(cmd)); err != nil {
		return err
	}
	if f.format == trecFormat {
		measure.SortAsTREC(measures, f.names.level)
	}
	set, runs, err := f.read(cmd, args)
	if err != nil {
		return err
	}
	e := &evaluation{evalFlags: f, set: set, measures: measures, queries: rank.QueryIDs(set.queries)}
	if err := e.score(runs); err != nil {
		return err
	}
	runNotes{set, measures, f.judgments.dropSelfHits}.print(cmd, e.runs...)
	switch f.format {
	case trecFormat:
		return writeOutput(cmd, "", nil, e.writeTREC)
	case report.JSON:
		return report.WriteJSON(cmd.OutOrStdout(), e.result())
	default:
		return printResult(cmd, f.format, e, e.report)
	}
}

// read loads the inputs, and keeps the judged queries alone: the others have no score.
func (f *evalFlags) read(cmd *cobra.Command, args []string) (*judgmentSet, []*rank.Run, error) {
	set, err := f.judgments.load(cmd, args[0])
	if err != nil {
		return nil, nil, err
	}
	if !slices.ContainsFunc(set.queries, set.isJudged) {
		return nil, nil, fmt.Errorf("%s has no judgments for the queries\n'verify next' says what to judge first", args[0])
	}
	runs, err := f.judgments.readRunsFor(cmd, set, args[1:])
	if err != nil {
		return nil, nil, err
	}
	set.queries = slices.DeleteFunc(set.queries, func(query rank.Query) bool { return !set.isJudged(query) })
	noteLeftOut(cmd, set.strays(runs))
	return set, runs, nil
}

// evaluation is the runs' scores.
type evaluation struct {
	*evalFlags
	set      *judgmentSet
	measures []measure.Measure
	queries  []string
	runs     []scoredRun
	// With --bounds, ranges[r][m] has run r's envelope for each query, or nil if measure m has none.
	ranges [][][]envelope.Envelope
	scale  rank.Scale
}

func (e *evaluation) score(runs []*rank.Run) error {
	options := evaluate.Options{Measures: e.measures, Depth: e.depth, JudgedOnly: e.judgedOnly}
	table, err := evaluate.Score(options, runs, e.set.qrels, e.queries)
	if err != nil {
		return err
	}
	for r, run := range runs {
		e.runs = append(e.runs, scoredRun{run, table[r]})
		e.ranges = append(e.ranges, make([][]envelope.Envelope, len(e.measures)))
	}
	if e.bounds {
		return e.bound()
	}
	return nil
}

func (e *evaluation) bound() (err error) {
	if e.scale, err = e.set.scale(); err != nil {
		return err
	}
	for m, named := range e.measures {
		if envelope.Supports(named) != nil {
			continue
		}
		for r, run := range e.runs {
			own, err := evaluate.Bounds(envelope.Options{Measure: named, Scale: e.scale, Pool: e.pool}, run.Run, e.set.qrels, e.queries)
			if err != nil {
				return err
			}
			e.ranges[r][m] = own.Queries()
		}
	}
	return nil
}
