package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/report"
)

const trecFormat report.Format = "trec"

type evalFlags struct {
	experimentFlags
	options  experiment.EvalOptions
	format   report.Format
	complete bool
}

func newEvalCommand() *cobra.Command {
	var f evalFlags
	cmd := &cobra.Command{
		Use:   "eval QRELS RUN...",
		Short: "Score runs against judgments",
		Long: `Score runs against judgments, with the share of their hits that is judged.

` + qrelsHelp + ` Every judged query counts, also when a run lacks it.

-m is repeatable. Measures are named as in ir_measures (nDCG@10, 'P(rel=2)@5', AP, RR) or as in
trec_eval (ndcg_cut.10, map, recip_rank, recall.1000).`,
		Example: `  verify eval qrels.txt a.run b.run -m nDCG@10 -m AP --format latex
  verify eval -q -l2 -M100 -m recip_rank --format trec qrels.txt a.run`,
		Args: cobra.MinimumNArgs(2),
		RunE: f.run,
	}
	f.addSources(cmd)
	f.addMeasures(cmd)
	addFormatFlag(cmd, &f.format, report.HTML, report.CSV, report.LaTeX, trecFormat)
	flags, o := cmd.Flags(), &f.options
	flags.BoolVarP(&f.config.PerQuery, "per-query", "q", false, "add each query's scores")
	flags.BoolVar(&o.Bounds, "bounds", false, "add the lowest and highest score that the unjudged documents allow")
	flags.BoolVarP(&o.JudgedOnly, "judged-only", "J", false, "remove unjudged hits before scoring, which flatters a run")
	flags.BoolVarP(&f.complete, "complete", "c", true, "count the judged queries that a run lacks; always on")
	addParsedFlag(cmd, &o.Depth, "depth", "M", "discard each query's hits after rank `N`", positiveInt)
	addParsedFlag(cmd, &o.Baseline, "baseline", "", "mark what differs significantly from `RUN`; in csv and latex, by default the first", notEmpty)
	return cmd
}

func (f *evalFlags) validate() error {
	switch {
	case !f.complete:
		return errors.New("--complete cannot be turned off\nTo score some of the queries, use --queries with --listed-queries-only")
	case f.format == trecFormat && (f.options.Bounds || f.options.Baseline != ""):
		return errors.New("--bounds and --baseline cannot go with --format trec")
	case !f.options.Bounds && f.config.Pool == envelope.OpenPool:
		return errors.New("--pool needs --bounds")
	}
	return nil
}

func (f *evalFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.validate(); err != nil {
		return err
	}
	c, options := f.configure(cmd, args[:1], args[1:]), f.options
	if (f.format == report.CSV || f.format == report.LaTeX) && len(c.Runs) > 1 {
		options.Baseline = cmp.Or(options.Baseline, args[1])
	}
	x, err := openExperiment(c)
	if err != nil {
		return err
	}
	if !options.Bounds && !c.PerQuery {
		keepGCTight(args[1:])
	}
	e, err := x.Evaluate(options)
	switch {
	case err != nil:
		return err
	case f.format == trecFormat:
		noteAll(cmd, e.Warnings)
		return writeOutput(cmd, "", nil, e.WriteTREC)
	case f.format == report.CSV && c.PerQuery:
		noteAll(cmd, e.Warnings)
		return printReport(cmd, f.format, &report.Report{Blocks: []report.Block{e.QueryTable()}, Warnings: e.Warnings}, false)
	}
	return printWarned(cmd, f.format, e, e.Warnings, false)
}
