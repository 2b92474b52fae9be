package cli

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/report"
)

type nextFlags struct {
	experimentFlags
	require requirementFlags
	sheet   sheetFlags
	format  report.Format
	count   int
}

func newNextCommand() *cobra.Command {
	var f nextFlags
	cmd := &cobra.Command{
		Use:   "next QRELS A B",
		Short: "Say which documents to judge next, for a proof",
		Long: `Say which unjudged documents to judge next: those that leave the range of A − B narrowest under
the least helpful answer. Given a gate's requirements, it serves the first that is open. With no
judgments yet, give --queries and --grades, and leave QRELS out.

` + qrelsHelp + " " + projectHelp + `

-o writes a judging sheet: CSV in random order, with no ranker names or ranks. Fill in its grade
column and pass it back with --judgments.`,
		Example: `  verify next new.run old.run --queries queries.tsv --grades 0,1,2,3 -n 50 -o sheet.csv`,
		Args:    projectOr(cobra.RangeArgs(2, 3)),
		RunE:    f.run,
	}
	f.addComparison(cmd)
	f.require.add(cmd)
	f.sheet.add(cmd)
	addFormatFlag(cmd, &f.format)
	cmd.Flags().Uint64Var(&f.sheet.seed, "seed", 1, "seed of the sheet's order")
	cmd.Flags().IntVarP(&f.count, "count", "n", 1, "how many documents to pick")
	return cmd
}

func (f *nextFlags) run(cmd *cobra.Command, args []string) error {
	c, p, err := f.configureOrLoad(cmd, args)
	if err != nil {
		return err
	}
	if len(c.Judgments)+len(c.Collections) == 0 && c.Queries == "" {
		return errors.New("give judgments and two runs or, with no judgments yet, two runs with --queries and --grades")
	}
	// These queries keep a gate undecided, so their documents must come up for judging.
	c.CountUnjudged = true
	if err := cmp.Or(f.require.fillWithout(p, &c), f.sheet.check(c)); err != nil {
		return err
	}
	x, err := openExperiment(c)
	if err != nil {
		return err
	}
	result, err := x.Next(f.count)
	if err != nil {
		return err
	}
	if result.Sheet = f.sheet.path; result.Sheet != "" {
		if err := f.sheet.write(cmd, x, result.Questions()); err != nil {
			return err
		}
	}
	if f.sheet.path == "-" {
		noteAll(cmd, result.Warnings)
		return nil
	}
	return printFor(p, cmd, f.format, result, result.Warnings)
}
