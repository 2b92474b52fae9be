package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/report"
)

type nextFlags struct {
	contestFlags
	sheet  sheetFlags
	format report.Format
	count  int
}

func newNextCommand() *cobra.Command {
	var f nextFlags
	cmd := &cobra.Command{
		Use:   "next QRELS A B",
		Short: "Say which documents to judge next",
		Long: `Say which unjudged documents to judge next: those that leave the range of A − B narrowest under
the least helpful answer.

` + qrelsHelp + ` With no judgments yet, give --queries and --grades, and leave
QRELS out or give an empty file.

-o writes a judging sheet: CSV in random order, with no ranker names or ranks. Fill in its grade
column and pass it back with --judgments.`,
		Example: `  verify next qrels.txt new.run old.run -m nDCG@10 -n 5
  verify next new.run old.run --queries queries.tsv --grades 0,1,2,3 -n 50 -o sheet.csv`,
		Args: cobra.RangeArgs(2, 3),
		RunE: f.run,
	}
	f.add(cmd)
	f.sheet.add(cmd)
	addFormatFlag(cmd, &f.format)
	cmd.Flags().IntVarP(&f.count, "count", "n", 1, "how many documents to pick")
	return cmd
}

func (f *nextFlags) run(cmd *cobra.Command, args []string) error {
	sources, paths := args[:len(args)-2], args[len(args)-2:]
	if f.count < 1 {
		return errors.New("-n must be 1 or more")
	}
	if len(sources) == 0 && f.judgments.queries == "" {
		return errors.New("give judgments and two runs or, with no judgments yet, two runs with --queries and --grades")
	}
	inputs := slices.Concat(args, f.judgments.further, []string{f.judgments.queries, f.sheet.corpus})
	if err := f.sheet.check(cmd, inputs); err != nil {
		return err
	}
	c, err := f.prepare(cmd, sources...)
	if err != nil {
		return err
	}
	if err := f.enter(cmd, c, paths); err != nil {
		return err
	}
	// These queries keep a gate undecided, so their documents must come up for judging.
	if c.set.count(c.strays); len(c.strays) > 0 {
		notef(cmd, "counted %s with no judgments as wholly unjudged: %s\n--judged-queries-only leaves them out.",
			report.Quantity(len(c.strays), "query"), report.Names(c.strays))
	}
	return f.pick(cmd, c, inputs)
}

func (f *nextFlags) pick(cmd *cobra.Command, c *contest, inputs []string) error {
	paired, err := c.pair(cmd)
	if err != nil {
		return err
	}
	mean := paired.Envelope.Mean()
	result := &nextResult{
		contestTerms: c.terms(), provenRange: newProvenRange(mean), Width: mean.Width(),
		Picks: paired.Envelope.Next(f.count, nil), Sheet: f.sheet.path,
	}
	if f.sheet.path != "" {
		if err := f.sheet.write(cmd, c.set, result.Picks, f.judgments.options(cmd), inputs); err != nil || isStdout(f.sheet.path) {
			return err
		}
	}
	return printResult(cmd, f.format, result, result.report)
}
