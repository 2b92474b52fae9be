package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/tune"
)

const defaultFolds = 5

// splitFlags say which queries choose the settings and which are held out.
type splitFlags struct {
	dev, heldOut string
	folds        int
	dropShared   bool
}

// splitNames records what the flags came to: two splits, or a number of folds.
type splitNames struct {
	DevSplit     string `json:"dev_split,omitzero"`
	HeldOutSplit string `json:"held_out_split,omitzero"`
	Folds        int    `json:"folds,omitzero"`
}

func (f *splitFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.dev, "dev", "", "the `split` that chooses (default dev)")
	cmd.Flags().StringVar(&f.heldOut, "held-out", "", "the `split` that measures the choice (default test)")
	cmd.Flags().BoolVar(&f.dropShared, "drop-shared", false, "leave out development queries that overlap with held-out ones")
	addParsedFlag(cmd, &f.folds, "folds", "", "cross-validate in `N` folds; a collection without those splits gets 5", positiveInt)
	for _, other := range []string{"dev", "held-out", "drop-shared"} {
		cmd.MarkFlagsMutuallyExclusive("folds", other)
	}
}

func (f *splitFlags) plan(cmd *cobra.Command, fixture *fixtures.Fixture, names *splitNames) (tune.Plan, error) {
	named := f.dev != "" || f.heldOut != "" || f.dropShared
	f.dev, f.heldOut = cmp.Or(f.dev, "dev"), cmp.Or(f.heldOut, "test")
	dev, heldOut := fixture.Split(f.dev), fixture.Split(f.heldOut)
	complete := len(dev) > 0 && len(heldOut) > 0
	switch {
	case f.folds > 0 || !complete && !named:
		names.Folds = cmp.Or(f.folds, defaultFolds)
		return f.crossValidate(cmd, fixture)
	case !complete:
		return tune.Plan{}, fmt.Errorf("%s has %d queries in the split %q and %d in %q; tuning needs both\nName others with --dev and --held-out, or use --folds",
			fixture.Name, len(dev), f.dev, len(heldOut), f.heldOut)
	}
	names.DevSplit, names.HeldOutSplit = f.dev, f.heldOut
	if clean, leaks := tune.Separate(dev, heldOut); f.dropShared && leaks != nil {
		notef(cmd, "left out %d of the %d development queries, which overlap with held-out ones", len(leaks), len(dev))
		dev = clean
	}
	plan, err := tune.Split(dev, heldOut)
	if _, leaking := errors.AsType[*tune.LeakError](err); leaking {
		err = fmt.Errorf("%w\nMove them to one side, or leave them out with --drop-shared", err)
	}
	return plan, err
}

func (f *splitFlags) crossValidate(cmd *cobra.Command, fixture *fixtures.Fixture) (tune.Plan, error) {
	queries := slices.DeleteFunc(slices.Clone(fixture.Queries), func(query rank.Query) bool {
		return query.Splits == nil && len(fixture.Qrels[query.ID]) == 0
	})
	if unused := len(fixture.Queries) - len(queries); unused > 0 {
		notef(cmd, "left out %d of the %d queries, which have neither a split nor judgments", unused, len(fixture.Queries))
	}
	if f.folds == 0 && len(fixture.Split("train")) > 0 && len(fixture.Split(f.heldOut)) > 0 {
		notef(cmd, "there is no dev split, so the folds hold all queries; --dev train chooses on the train split alone")
	}
	return tune.Folds(queries, cmp.Or(f.folds, defaultFolds))
}
