package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/cmd/verify/internal/ranker"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

// checkConfig is a check of a run file, as the flags or a project file give it.
type checkConfig struct {
	Run, Fixture string
	// Contract is empty where no formula is demanded.
	Contract string
	// Settings are the contract's, and Inputs the runs that were fused into Run.
	Settings, Inputs []string
	Split, Grades    string
	// Options give the level, depth, decimals, detail and progress. The others follow from the fields above.
	Options   runcheck.Options
	Reading   format.Options
	Embedding ranker.Embedding
}

func (c checkConfig) run(ctx context.Context) (*checkResult, error) {
	if err := c.declare(); err != nil {
		return nil, err
	}
	fixture, err := c.load(ctx)
	if err != nil {
		return nil, err
	}
	run, err := c.readRuns()
	if err != nil {
		return nil, err
	}
	checked, err := runcheck.Check(run, &fixture.Collection, c.Options)
	if err != nil {
		return nil, err
	}
	result, scored := newCheckResult(checked, c.Run, fixture, c.Options), evaluate.Scored{Run: run}
	if checked.Quality != nil {
		scored.Scores = []evaluate.Scores{checked.Quality.Paired.A}
		scoring := evaluate.Scoring{Measures: []measure.Measure{measure.Default}, Queries: c.Options.Queries}
		if warning := scoring.Contradicted(scored); warning != "" {
			result.Warnings = []string{run.Name + " " + warning}
		}
	} else if warning := contradiction(run); warning != "" {
		result.Warnings = []string{warning}
	}
	return result, nil
}

const maxDecimals = 15

// declare reads the contract, and refuses options that would otherwise demand nothing without a word.
func (c *checkConfig) declare() error {
	switch o := c.Options; {
	case o.Decimals > maxDecimals:
		return fmt.Errorf("--decimals must be from 1 to %d", maxDecimals)
	case c.Contract == "" && (c.Settings != nil || o.Level != "" || o.Depth != 0):
		return errors.New("--set, --level and --depth describe a contract\nName one with --contract, such as --contract bm25")
	case c.Contract == "":
		return nil
	}
	given, err := settings.Parse(c.Settings)
	if err == nil {
		c.Options.Contract, err = contract.Declare(c.Contract, given, len(c.Inputs))
	}
	return err
}

func (c *checkConfig) load(ctx context.Context) (*fixtures.Fixture, error) {
	fixture, err := loadFixture(c.Fixture, c.Reading)
	if err != nil {
		return nil, err
	}
	if c.Options.Scale, err = statedScale(c.Grades, fixture.Grades, fixture.Qrels); err != nil {
		return nil, err
	}
	if c.Options.Queries, err = rank.SelectSplit(fixture.Queries, c.Split); err != nil {
		return nil, err
	}
	if declared := c.Options.Contract; declared != nil && declared.Ranker.HasDense() && c.Inputs == nil {
		input := ranker.Input{Queries: c.Options.Queries, AllQueries: fixture.Queries}
		return fixture, c.Embedding.Supply(ctx, &declared.Ranker, input, ranker.Feedback{Note: c.Reading.Note, Progress: c.Options.Progress})
	}
	if len(c.Embedding.Inputs()) > 0 || c.Embedding.URL != "" {
		return nil, errors.New("embeddings are used only with --contract dense, or hybrid with a dense list")
	}
	return fixture, c.Embedding.Validate()
}

// readRuns returns the run, and puts its inputs and its repeats into the options.
func (c *checkConfig) readRuns() (_ *rank.Run, err error) {
	if err := format.CheckStdinOnce(slices.Concat(c.Inputs, c.Embedding.Inputs(), []string{c.Run})); err != nil {
		return nil, err
	}
	if c.Inputs != nil {
		if c.Options.Inputs, err = format.ReadRuns(c.Inputs, c.Reading); err != nil {
			return nil, err
		}
	}
	c.Reading.OnDuplicate = func(d *format.DuplicateError) { c.Options.Duplicates = append(c.Options.Duplicates, d) }
	return format.ReadRun(c.Run, c.Reading)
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
