package cli

import (
	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/significance"
)

type compareFlags struct {
	experimentFlags
	require requirementFlags
	format  report.Format
}

func newCompareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare QRELS A B [RUN...]",
		Short: "Say what the judgments prove about two or more runs, and gate on it",
		Long: `Say what the judgments prove about two runs: the range that A − B can take whatever the unjudged
documents turn out to be. Three or more runs make a leaderboard.

` + qrelsHelp + `

With --require, --floor or --pin it is a gate: A is the candidate, B the baseline, and the scale must
be stated. It exits 0 for a pass, 1 for a failure, and 3 while the accepted evidence decides neither.`,
		Example: `  verify compare qrels.txt new.run old.run -m nDCG@10
  verify compare qrels.txt new.run old.run --grades 0,1,2,3 --require not-worse --margin 0.01`,
		Args: cobra.MinimumNArgs(3),
		RunE: f.run,
	}
	f.addComparison(cmd)
	f.require.add(cmd)
	f.require.addEvidence(cmd)
	addFormatFlag(cmd, &f.format, report.HTML)
	c := &f.config
	addChoiceFlag(cmd, &c.Accept, "accept", experiment.Proof, "the weakest evidence that may decide", experiment.Kinds()...)
	addParsedFlag(cmd, &f.require.compared.MinFlip, "min-flip", "", "pass without proof if undoing the result takes `N` relevant documents", positiveInt)
	addParsedFlag(cmd, &f.require.compared.Alpha, "alpha", "", "also require significance at this `LEVEL`, such as 0.05", positiveNumber)
	c.Test.Trials = significance.DefaultTrials
	addParsedFlag(cmd, &c.Test.Trials, "trials", "", "`N` trials of the randomisation test (default 10000)", positiveInt)
	cmd.Flags().Uint64Var(&c.Test.Seed, "seed", 1, "seed of the randomisation test")
	cmd.Flags().BoolVar(&c.CountUnjudged, "all-queries", false, "count the runs' unjudged queries too, as a gate does")
	cmd.Flags().BoolVarP(&c.PerQuery, "per-query", "q", false, "add every table and each query; in a leaderboard, every pair")
	return cmd
}

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	c := f.configure(cmd, args[:1], args[1:])
	if err := f.require.fill(&c); err != nil {
		return err
	}
	leaderboard := len(c.Runs) > 2
	c.Commands, c.PerQuery = followUps(cmd, args, c), c.PerQuery || leaderboard && f.format == report.JSON
	x, err := openExperiment(c)
	if err != nil {
		return err
	}
	if leaderboard {
		board, err := x.Leaderboard()
		if err != nil {
			return err
		}
		return printWarned(cmd, f.format, board, board.Warnings, false)
	}
	result, err := x.Compare()
	if err != nil {
		return err
	}
	if err := printWarned(cmd, f.format, result, result.Warnings, c.PerQuery); err != nil || result.Gate == nil {
		return err
	}
	return exitOf(result.Gate.Outcome)
}
