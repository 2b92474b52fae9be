package cli

import (
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

type fuseCommand struct {
	input  inputFlags
	pairs  []string
	top    uint32
	output string
	name   string
	form   format.Form
}

func newFuseCommand() *cobra.Command {
	var c fuseCommand
	cmd := &cobra.Command{
		Use:   "fuse RUN RUN...",
		Short: "Fuse runs into one, by reciprocal rank or by score",
		Long: `Fuse two or more runs into one. By default a document scores the sum of
weight / (k + rank) over the runs that hold it: reciprocal rank fusion.

Settings:
  method    rrf (the default), interpolation, combsum, combmnz or borda
  k         RRF's constant, 60 by default
  norm      for the three methods that add scores: min-max (the default), z-score or none
  weights   one for each run, such as 2,1; or weight.2=0.5 for the second run alone
  depth     how many hits of each run vote; all by default`,
		Example: `  verify fuse bm25.run dense.run -o hybrid.run
  verify fuse bm25.run dense.run --set k=10 --set weights=2,1 -k 100
  verify fuse bm25.run dense.run --set method=interpolation --set weights=0.7,0.3`,
		Args: cobra.MinimumNArgs(2),
		RunE: c.run,
	}
	c.input.addColumnFlag(cmd)
	c.input.addRunFlags(cmd)
	addChoiceFlag(cmd, &c.form, "to", format.TREC, "the form to write", format.RunForms()...)
	cmd.Flags().StringArrayVar(&c.pairs, "set", nil, "a setting, as key=value; repeatable")
	cmd.Flags().Uint32VarP(&c.top, "top", "k", 0, "keep this many hits for each query (default all)")
	cmd.Flags().StringVarP(&c.output, "output", "o", "", "write the run to this file (default standard output)")
	cmd.Flags().StringVar(&c.name, "name", "fused", "the run's name, in its last column")
	return cmd
}

func (c *fuseCommand) run(cmd *cobra.Command, paths []string) error {
	given, err := settings.Parse(c.pairs)
	if err != nil {
		return err
	}
	config, err := fusion.Configure(given, len(paths))
	if err != nil {
		return err
	}
	if err := checkOutput(c.output, paths); err != nil {
		return err
	}
	runs, err := c.input.readRuns(cmd, paths)
	if err != nil {
		return err
	}
	queries := fusion.Queries(runs)
	if err := checkFusable(cmd, runs, queries); err != nil {
		return err
	}
	fused, err := config.Runs(runs, queries, int(c.top))
	if err != nil {
		return err
	}
	fused.Name = c.name
	return writeRun(cmd, c.output, paths, fused, c.form)
}

// checkFusable refuses a run that is about other queries than the rest, and notes what else may surprise.
func checkFusable(cmd *cobra.Command, runs []*rank.Run, queries []string) error {
	for i, run := range runs {
		others := slices.Delete(slices.Clone(runs), i, i+1)
		if !slices.ContainsFunc(others, func(other *rank.Run) bool { return slices.ContainsFunc(run.Queries(), other.Has) }) {
			return fmt.Errorf("%s has no query in common with the other runs: it starts with %q, and %s with %q\nUse the same query ids in every run",
				run.Name, run.Queries()[0], others[0].Name, others[0].Queries()[0])
		}
	}
	for _, run := range runs {
		if lacking := slices.DeleteFunc(slices.Clone(queries), run.Has); len(lacking) > 0 {
			notef(cmd, "%s lacks %d of the %d queries, such as %q, and gives them an empty list", run.Name, len(lacking), len(queries), lacking[0])
		}
		noteContradiction(cmd, run)
	}
	return nil
}
