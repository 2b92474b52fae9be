package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/gate"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/significance"
)

type compareFlags struct {
	contestFlags
	format   report.Format
	perQuery bool
	// gate.Test also serves the tests that are only shown.
	gate gate.Gate
}

func newCompareCommand() *cobra.Command {
	var f compareFlags
	cmd := &cobra.Command{
		Use:   "compare QRELS A B [RUN...]",
		Short: "Say what the judgments prove about two or more runs, and gate on it",
		Long: `Say what the judgments prove about two runs: the range that A − B can take whatever the unjudged
documents turn out to be, and how few of them could erase the lead. Three or more runs make a
leaderboard.

` + qrelsHelp + `

With --require, A is the candidate and B the baseline. The exit status is 0 when the requirement
holds under every grading of the unjudged documents, 1 when it fails under every one or --alpha is
not met, and 3 when more judgments would decide it. A gate needs the grade scale stated.`,
		Example: `  verify compare qrels.txt new.run old.run -m nDCG@10
  verify compare qrels.txt new.run old.run --grades 0,1,2,3 --require not-worse --margin 0.01
  verify compare qrels.txt runs/*.run -m nDCG@10 --format markdown`,
		Args: cobra.MinimumNArgs(3),
		RunE: f.run,
	}
	f.add(cmd)
	addFormatFlag(cmd, &f.format)
	addChoiceFlag(cmd, &f.gate.Require, "require", "", "gate on A against B", gate.Better, gate.NotWorse)
	flags := cmd.Flags()
	flags.BoolVarP(&f.perQuery, "per-query", "q", false, "add each query's envelope and witnesses; in a leaderboard, every pair")
	flags.Float64Var(&f.gate.Margin, "margin", 0, "the `DIFFERENCE` that better must exceed, or that not-worse may lose")
	flags.IntVar(&f.gate.MinFlip, "min-flip", 0, "relax the gate: pass without proof if undoing the result takes `N` relevant documents")
	flags.Float64Var(&f.gate.Alpha, "alpha", 0, "also require significance at this `LEVEL`, such as 0.05")
	flags.IntVar(&f.gate.Test.Trials, "trials", significance.DefaultTrials, "trials of the randomisation test")
	flags.Uint64Var(&f.gate.Test.Seed, "seed", 1, "seed of the randomisation test")
	return cmd
}

func (f *compareFlags) gated() bool { return f.gate.Require != "" }

func (f *compareFlags) validate(cmd *cobra.Command, runs int) error {
	changed := cmd.Flags().Changed
	switch {
	case f.gate.Test.Trials < 1 || f.gate.Test.Trials > significance.MaxTrials:
		return fmt.Errorf("--trials must be from 1 to %d", significance.MaxTrials)
	case !f.gated() && (changed("margin") || changed("min-flip") || changed("alpha")):
		return errors.New("--margin, --min-flip and --alpha need --require better or --require not-worse")
	case !f.gated():
		return nil
	case runs > 2:
		return fmt.Errorf("--require takes one candidate and one baseline, not %d runs", runs)
	case changed("min-flip") && f.gate.MinFlip < 1:
		return errors.New("--min-flip must be 1 or more")
	case changed("alpha") && f.gate.Alpha == 0:
		return errors.New("--alpha must be above 0")
	}
	return f.gate.Validate()
}

func (f *compareFlags) run(cmd *cobra.Command, args []string) error {
	if err := f.validate(cmd, len(args)-1); err != nil {
		return err
	}
	c, err := f.prepare(cmd, args[0])
	if err != nil {
		return err
	}
	if f.gated() && c.set.stated == nil {
		return fmt.Errorf("a gate needs the grade scale stated: one inferred from the judgments may be too short, and prove too much\n"+
			"List every grade that a document can get; the judgments suggest at least --grades %s", c.options.Scale)
	}
	if err := f.enter(cmd, c, args[1:]); err != nil {
		return err
	}
	noteLeftOut(cmd, c.strays)
	if len(c.runs) > 2 {
		return f.rankAll(cmd, c)
	}
	return f.comparePair(cmd, c, args)
}

func (f *compareFlags) comparePair(cmd *cobra.Command, c *contest, args []string) error {
	paired, err := c.pair(cmd)
	if err != nil {
		return err
	}
	result, err := newPairResult(c, paired, f.gate.Test, f.perQuery)
	if err != nil {
		return err
	}
	if f.gated() {
		if result.Gate, err = newGateResult(f.gate, c, paired, nextCommandLine(cmd, args)); err != nil {
			return err
		}
	}
	if err := printResult(cmd, f.format, result, result.report); err != nil || !f.gated() {
		return err
	}
	return result.Gate.exit()
}
