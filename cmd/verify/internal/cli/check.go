package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/settings"
)

type checkCommand struct {
	input         inputFlags
	grades, split string
	embeddings    embeddingFlags
	options       conformance.RunOptions
	fixture       string
	contract      string
	pairs         []string
	inputs        []string
	format        report.Format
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
		RunE: c.run,
	}
	flags := cmd.Flags()
	addFixtureFlag(cmd, &c.fixture, "")
	flags.StringVar(&c.contract, "contract", "", "the formula that the run must compute, by `name`")
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc("contract", cobra.FixedCompletions(contract.Names(), cobra.ShellCompDirectiveNoFileComp)))
	flags.StringArrayVar(&c.pairs, "set", nil, "a setting of the contract, as `key=value`; repeatable")
	addChoiceFlag(cmd, &c.options.Level, "level", conformance.Scaled, "the least agreement that passes", conformance.Levels()...)
	flags.IntVar(&c.options.Depth, "depth", conformance.DefaultDepth, "hits that a list must have while more documents match")
	flags.IntVar(&c.options.Decimals, "decimals", 0, "trust only `N` decimals of each score, as when they were cut off or nudged to break ties")
	flags.StringArrayVar(&c.inputs, "input", nil, "a `RUN` that was fused into this one; once for each, in the order of the weights")
	flags.StringVar(&c.split, "split", "", "check only the queries of the split `NAME`, such as test")
	flags.StringVar(&c.grades, "grades", "", "every grade that a folder's judgments can give, a `LIST` such as 0,1,2,3")
	flags.BoolVarP(&c.options.PerQuery, "per-query", "q", false, "add each query's result")
	c.input.add(cmd)
	c.embeddings.add(cmd)
	addFormatFlag(cmd, &c.format)
	return cmd
}

func (c *checkCommand) run(cmd *cobra.Command, args []string) error {
	if err := c.declare(cmd); err != nil {
		return err
	}
	fixture, err := c.load(cmd)
	if err != nil {
		return err
	}
	result, err := c.check(cmd, fixture, args[0])
	if err != nil {
		return err
	}
	view := newCheckResult(result, args[0], fixture, c.options)
	if err := printResult(cmd, c.format, view, view.report); err != nil || result.Pass {
		return err
	}
	return errFailed
}

const maxDecimals = 15

// declare reads the contract, and refuses flags that would otherwise demand nothing without a word.
func (c *checkCommand) declare(cmd *cobra.Command) error {
	switch changed := cmd.Flags().Changed; {
	case c.options.Depth < 1:
		return errors.New("--depth must be 1 or more")
	case changed("decimals") && (c.options.Decimals < 1 || c.options.Decimals > maxDecimals):
		return fmt.Errorf("--decimals must be from 1 to %d", maxDecimals)
	case !changed("contract") && slices.ContainsFunc([]string{"set", "level", "depth"}, changed):
		return errors.New("--set, --level and --depth describe a contract\nName one with --contract, such as --contract bm25")
	case !changed("contract"):
		return nil
	}
	given, err := settings.Parse(c.pairs)
	if err == nil {
		c.options.Contract, err = contract.Declare(c.contract, given, len(c.inputs))
	}
	return err
}

func (c *checkCommand) load(cmd *cobra.Command) (*fixtures.Fixture, error) {
	fixture, err := loadFixture(c.fixture, c.input.options(cmd))
	if err != nil {
		return nil, err
	}
	if c.options.Scale, err = statedScale(c.grades, fixture.Grades, fixture.Qrels); err != nil {
		return nil, err
	}
	if c.options.Queries, err = rank.SelectSplit(fixture.Queries, c.split); err != nil {
		return nil, err
	}
	c.options.Progress = progressOf(cmd)
	return fixture, c.supplyEmbeddings(cmd, fixture)
}

func (c *checkCommand) supplyEmbeddings(cmd *cobra.Command, fixture *fixtures.Fixture) error {
	if declared := c.options.Contract; declared != nil && declared.Ranker.HasDense() && c.inputs == nil {
		return c.embeddings.supply(cmd, &declared.Ranker, fixture.Queries, c.options.Queries)
	}
	if len(c.embeddings.Inputs()) > 0 || c.embeddings.URL != "" {
		return errors.New("embeddings are used only with --contract dense, or hybrid with a dense list")
	}
	return c.embeddings.Validate()
}

func (c *checkCommand) check(cmd *cobra.Command, fixture *fixtures.Fixture, path string) (*conformance.RunResult, error) {
	if err := checkStdinOnce(slices.Concat(c.inputs, c.embeddings.Inputs(), []string{path})); err != nil {
		return nil, err
	}
	var err error
	if c.inputs != nil {
		if c.options.Inputs, err = c.input.readRuns(cmd, c.inputs); err != nil {
			return nil, err
		}
	}
	reading := c.input.options(cmd)
	reading.OnDuplicate = func(d *format.DuplicateError) { c.options.Duplicates = append(c.options.Duplicates, d) }
	run, err := format.ReadRun(path, reading)
	if err != nil {
		return nil, err
	}
	result, err := conformance.CheckRun(run, &fixture.Collection, c.options)
	if err == nil && result.Quality != nil {
		scoring := evaluate.Scoring{Measures: []measure.Measure{measure.Default}, Queries: c.options.Queries}
		if warning := scoring.Contradicted(evaluate.Scored{Run: run, Scores: []evaluate.Scores{result.Quality.Paired.A}}); warning != "" {
			notef(cmd, "%s %s", run.Name, warning)
		}
	} else if err == nil {
		noteContradiction(cmd, run)
	}
	return result, err
}

// statedScale applies --grades, and holds the judgments to whichever scale is stated.
func statedScale(grades string, own rank.Scale, qrels rank.Qrels) (given rank.Scale, err error) {
	if grades != "" {
		if given, err = rank.ParseScale(grades); err != nil {
			return nil, fmt.Errorf("--grades: %w", err)
		}
	}
	return labels.StatedScale(given, own, qrels)
}
