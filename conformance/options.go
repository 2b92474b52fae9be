package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/kind"
	"github.com/rankspec/rankspec/conformance/internal/law"
)

// Defaults and limits of [Options].
const (
	DefaultSeed    = 1
	DefaultCases   = 50
	MaxCases       = 100_000
	DefaultTimeout = 30 * time.Second
)

// Options say what a subject is held to. The zero value is BM25 at its defaults.
type Options struct {
	// Contract is one of [Contracts], and Settings are its settings as key=value.
	Contract string
	Settings []string
	// Level is the agreement demanded. The default allows one positive factor on every score, except for a measure.
	Level Level
	// Seed picks the generated cases, of which each law gets Cases beside its fixed ones.
	Seed  uint64
	Cases int
	// Timeout is the deadline on the context of each call.
	Timeout time.Duration
	// MinRecall, above 0 and up to 1, declares a dense index approximate and sets the recall that it must reach.
	MinRecall float64
	// RequireAll makes the optional laws of the basic operations required, and Require the laws with those ids.
	RequireAll bool
	Require    []string
	// KnownFailures are laws that must fail.
	KnownFailures []KnownFailure
	// Replay, unless nil, holds findings whose counterexamples are tried in place of any other cases.
	Replay []Finding
	// Progress, unless nil, is told how many laws there are, and advance when each is done.
	Progress func(job string, steps int) (advance func(steps int))
}

// declare fills in the defaults, and refuses options that are out of range.
func (o *Options) declare() (*law.Claim, error) {
	o.Contract, o.Seed = cmp.Or(o.Contract, string(contract.BM25)), cmp.Or(o.Seed, DefaultSeed)
	o.Cases, o.Timeout = cmp.Or(o.Cases, DefaultCases), cmp.Or(o.Timeout, DefaultTimeout)
	claim, err := kind.Declare(o.Contract, o.Settings, law.Demand{Level: o.Level, MinRecall: o.MinRecall})
	switch {
	case err != nil:
		return nil, err
	case o.Cases < 1 || o.Cases > MaxCases:
		return nil, fmt.Errorf("the number of cases must be from 1 to %d", MaxCases)
	case o.Timeout < 0:
		return nil, errors.New("the timeout must be above 0")
	}
	o.Level = claim.Level
	return claim, o.checkLaws(claim)
}

// checkLaws refuses options that name a law which would not be tested.
func (o *Options) checkLaws(claim *law.Claim) error {
	tested := func(id string) bool {
		return slices.ContainsFunc(claim.Tested(), func(l law.Law) bool { return l.ID == id })
	}
	const untested = "under this contract and its settings no law is tested with the id %q\nSee 'verify contracts'"
	for _, k := range o.KnownFailures {
		if !tested(k.Law) {
			return fmt.Errorf("known failures: "+untested, k.Law)
		}
		if err := k.check(); err != nil {
			return fmt.Errorf("known failures: %w", err)
		}
	}
	for _, id := range o.Require {
		if !tested(id) {
			return fmt.Errorf("required laws: "+untested, id)
		}
	}
	if o.Replay != nil && len(o.Replay) == 0 {
		return errors.New("there is no counterexample to replay")
	}
	for _, f := range o.Replay {
		if err := f.Counterexample.Check(); err != nil {
			return fmt.Errorf("the counterexample of %s cannot be replayed: %w", f.ID, err)
		}
		if !tested(f.Checker()) || !claim.Covers(f.Counterexample) {
			return fmt.Errorf("the counterexample of %q is not a case of this contract and its settings", f.ID)
		}
	}
	return nil
}
