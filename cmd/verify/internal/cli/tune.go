package cli

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
	"github.com/rankspec/rankspec/impl/tune"
)

type tuneCommand struct {
	collection      collectionFlags
	splits          splitFlags
	embedding       embeddingFlags
	ranker          string
	settings, grid  []string
	measure, grades string
	svg, runFile    string
	format          report.Format
}

// tuneResult is the public JSON of tune.
type tuneResult struct {
	Fixture string `json:"fixture"`
	Digest  string `json:"digest"`
	Ranker  string `json:"ranker"`
	// Settings are those of --set.
	Settings       []string      `json:"settings"`
	Measure        string        `json:"measure"`
	Grades         rank.Scale    `json:"grades"`
	GradesInferred bool          `json:"grades_inferred"`
	Pool           envelope.Pool `json:"pool"`
	splitNames
	*tune.Result
}

func newTuneCommand() *cobra.Command {
	var t tuneCommand
	cmd := &cobra.Command{
		Use:   "tune",
		Short: "Choose a ranker's settings on the development split, and measure the choice on the held-out one",
		Long: `Score every combination of the --grid values on the development split, freeze the best, and then
compare it with the default on the held-out split, with the envelope over the unjudged documents.
A collection without dev and test splits is cross-validated in folds. Splits that share a query or
an intent family are refused.

The default is the ranker under --set alone, and it stays unless the grid beats it. Both flags take
the settings of 'verify search'. Without --grid, bm25 and bm25f sweep k1 and b, tfidf sweeps
weight.title, and hybrid sweeps k.`,
		Example: `  verify tune --fixture campus
  verify tune --fixture campus --grid k1=0.9,1.2,1.5 --grid weight.title=1,2,3 -m nDCG@10
  verify tune --fixture campus --ranker hybrid --grid k=10,30,60,100,200 -m Recall@10 --svg curve.svg`,
		Args: cobra.NoArgs,
		RunE: t.run,
	}
	flags := cmd.Flags()
	addFixtureFlag(cmd, &t.collection.fixture, "campus")
	t.collection.input.add(cmd)
	t.splits.add(cmd)
	t.embedding.add(cmd)
	addChoiceFlag(cmd, &t.ranker, "ranker", retrieve.BM25, "ranker", retrieve.Names()...)
	flags.StringArrayVar(&t.settings, "set", nil, "a setting of the default and of every candidate, as `KEY=VALUE`; repeatable")
	flags.StringArrayVar(&t.grid, "grid", nil, "a setting to sweep, as `KEY=VALUE,VALUE,...`; repeatable")
	flags.StringVarP(&t.measure, "measure", "m", measure.Default.String(), "the measure to raise")
	flags.StringVar(&t.grades, "grades", "", "the grade scale, such as 0,1,2,3 (default: the fixture's, or else inferred)")
	flags.StringVar(&t.svg, "svg", "", "draw the curve in this `file`")
	flags.StringVar(&t.runFile, "run", "", "write the choice's run on the held-out queries to this `file`")
	addFormatFlag(cmd, &t.format)
	return cmd
}

func (t *tuneCommand) run(cmd *cobra.Command, _ []string) error {
	inputs := append(t.collection.inputs(), t.embedding.Inputs()...)
	if err := t.checkOutputs(inputs); err != nil {
		return err
	}
	tuner, err := t.newTuner()
	if err != nil {
		return err
	}
	result, err := t.tune(cmd, tuner)
	if err != nil {
		return err
	}
	if t.svg != "" {
		if err := writeOutput(cmd, t.svg, inputs, func(w io.Writer) error { return writeCurves(w, result) }); err != nil {
			return err
		}
	}
	if t.runFile != "" {
		if err := writeOutput(cmd, t.runFile, inputs, func(w io.Writer) error { return format.WriteRun(w, result.HeldOut.Run, format.TREC) }); err != nil {
			return err
		}
	}
	return printResult(cmd, t.format, result, func() *report.Report { return tuneReport(result) })
}

func (t *tuneCommand) checkOutputs(inputs []string) error {
	svg, _ := filepath.Abs(t.svg)
	run, _ := filepath.Abs(t.runFile)
	if t.svg == "-" || t.runFile == "-" || t.svg != "" && svg == run {
		return errors.New("--svg and --run each need a file of their own; standard output is for the report")
	}
	return errors.Join(checkOutput(t.svg, inputs), checkOutput(t.runFile, inputs))
}

func (t *tuneCommand) newTuner() (*tune.Tuner, error) {
	fixed, err := settings.Parse(t.settings)
	if err != nil {
		return nil, err
	}
	grid, err := tune.ParseGrid(t.grid)
	if err != nil {
		return nil, err
	}
	if grid == nil {
		grid = tune.DefaultGrid(t.ranker, fixed)
	}
	if len(grid) == 0 {
		return nil, errors.New("there is no setting to sweep\nName one, as --grid KEY=VALUE,VALUE")
	}
	return tune.New(t.ranker, fixed, grid)
}

func (t *tuneCommand) tune(cmd *cobra.Command, tuner *tune.Tuner) (*tuneResult, error) {
	m, err := measure.Parse(t.measure)
	if err != nil {
		return nil, err
	}
	fixture, err := loadFixture(t.collection.fixture, t.collection.input.options(cmd))
	if err != nil {
		return nil, err
	}
	result := &tuneResult{
		Fixture: fixture.Name, Digest: fixture.Digest, Ranker: t.ranker, Settings: t.settings,
		Measure: m.String(), Pool: envelope.FixedPool, GradesInferred: t.grades == "" && fixture.Grades == nil,
	}
	if result.Grades, err = t.scale(fixture); err != nil {
		return nil, err
	}
	plan, err := t.splits.plan(cmd, fixture, &result.splitNames)
	if err != nil {
		return nil, err
	}
	tuner.Default.Progress = progressOf(cmd)
	if err := t.embedding.supply(cmd, &tuner.Default, fixture.Queries, plan.Queries()); err != nil {
		return nil, err
	}
	result.Result, err = tuner.Run(&fixture.Collection, plan, envelope.Options{Measure: m, Scale: result.Grades, Pool: result.Pool})
	return result, err
}

func (t *tuneCommand) scale(fixture *fixtures.Fixture) (rank.Scale, error) {
	switch {
	case len(fixture.Qrels) == 0:
		return nil, fmt.Errorf("%s has no judgments to tune by\nPut them in qrels/dev.tsv and qrels/test.tsv", fixture.Name)
	case t.grades != "":
		return rank.ParseScale(t.grades)
	case fixture.Grades != nil:
		return fixture.Grades, nil
	}
	return rank.InferScale(fixture.Qrels)
}
