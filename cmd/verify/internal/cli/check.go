package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/impl/report"
)

type checkCommand struct {
	checkConfig
	input      inputFlags
	embeddings embeddingFlags
	format     report.Format
}

func newCheckCommand() *cobra.Command {
	var c checkCommand
	cmd := &cobra.Command{
		Use:   "check RUN --fixture F",
		Short: "Check a run file: its form, its formula and its quality",
		Long: `Check a run that any engine made on a fixture's documents and queries ("verify export" writes them).

  1. Is it well formed?
  2. Which formula does it compute? With --contract: is it that one?
  3. How good is it, beside the reference BM25?

The probe fixture tells formulas apart best. A contract holds at one of three levels: the same
scores, the same up to one positive factor (scaled), or only the same order. Tolerance follows
from float32 and from the digits in the file. Quality never fails a run: "verify compare" does that.

Contracts: ` + strings.Join(contract.Names(), ", ") + `.`,
		Example: `  verify check engine.run --fixture probe
  verify check engine.run --fixture probe --contract bm25 --set k1=1.2
  verify check fused.run --fixture probe --contract rrf --input bm25.run --input dense.run
  verify check scifact.run --fixture ./scifact --split test --contract lucene --set stem=porter`,
		Args: cobra.ExactArgs(1),
		RunE: c.execute,
	}
	flags, o := cmd.Flags(), &c.Options
	addFixtureFlag(cmd, &c.Fixture, "")
	addParsedFlag(cmd, &c.Contract, "contract", "", "the formula that the run must compute, by `name`", notEmpty)
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("contract", cobra.FixedCompletions(contract.Names(), cobra.ShellCompDirectiveNoFileComp)))
	flags.StringArrayVar(&c.Settings, "set", nil, "a setting of the contract, as `key=value`; repeatable")
	addLevelFlag(cmd, &o.Level)
	addParsedFlag(cmd, &o.Depth, "depth", "", fmt.Sprintf("a list must have `N` hits while more documents match (default %d)", runcheck.DefaultDepth), positiveInt)
	addParsedFlag(cmd, &o.Decimals, "decimals", "", "trust only `N` decimals of each score, as when they were cut off or nudged to break ties", positiveInt)
	flags.StringArrayVar(&c.Inputs, "input", nil, "a `RUN` that was fused into this one; once for each, in the order of the weights")
	flags.StringVar(&c.Split, "split", "", "check only the queries of the split `NAME`, such as test")
	flags.StringVar(&c.Grades, "grades", "", "every grade that a folder's judgments can give, a `LIST` such as 0,1,2,3")
	flags.BoolVarP(&o.PerQuery, "per-query", "q", false, "add each query's result")
	c.input.add(cmd)
	c.input.addRunFlags(cmd)
	c.embeddings.add(cmd)
	addFormatFlag(cmd, &c.format)
	return cmd
}

func (c *checkCommand) execute(cmd *cobra.Command, args []string) error {
	c.Run, c.Reading, c.Embedding = args[0], c.input.options(cmd), c.embeddings.Embedding
	c.Options.Progress = progressOf(cmd)
	result, err := c.run(cmd.Context())
	if err != nil {
		return err
	}
	if err := printWarned(cmd, c.format, result, result.Warnings, false); err != nil || result.Pass {
		return err
	}
	return errFailed
}
