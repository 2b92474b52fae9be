package conformance

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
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
	// Contract is one of [claim.Names], and Settings are its settings as key=value.
	Contract string
	Settings []string
	// Level is the agreement demanded. The default allows one positive factor on every score, except for a measure.
	Level agree.Level
	// Seed picks the generated cases, of which each law gets Cases beside its fixed ones.
	Seed  uint64
	Cases int
	// Timeout is the deadline on the context of each call.
	Timeout time.Duration
	// MinRecall, above 0 and up to 1, declares a dense index approximate and sets the recall that it must reach.
	MinRecall float64
	// RequireAll makes the optional laws required.
	RequireAll bool
	// KnownFailures are laws that must fail.
	KnownFailures []KnownFailure
	// Replay, unless nil, holds findings whose counterexamples are tried in place of any other cases.
	Replay []Finding
	// Progress, unless nil, is told how many laws there are, and advance when each is done.
	Progress func(job string, steps int) (advance func(steps int))
}

// declare fills in the defaults, and refuses options that are out of range.
func (o *Options) declare() (claim.Claim, error) {
	o.Contract = cmp.Or(o.Contract, string(contract.BM25))
	c, err := claim.Declare(o.Contract, o.Settings...)
	if err != nil {
		return c, err
	}
	if c.Is(claim.NDCG) {
		o.Level = cmp.Or(o.Level, agree.SameScores)
	}
	o.Level, o.Seed = cmp.Or(o.Level, agree.Scaled), cmp.Or(o.Seed, DefaultSeed)
	o.Cases, o.Timeout = cmp.Or(o.Cases, DefaultCases), cmp.Or(o.Timeout, DefaultTimeout)
	switch {
	case !slices.Contains(agree.Levels(), o.Level):
		return c, fmt.Errorf("unknown level %q: use one of %s", o.Level, agree.Levels())
	case c.Is(claim.NDCG) && o.Level != agree.SameScores:
		return c, errors.New("a measure has one value, so its only level is scores")
	case o.Cases < 1 || o.Cases > MaxCases:
		return c, fmt.Errorf("the number of cases must be from 1 to %d", MaxCases)
	case o.Timeout < 0:
		return c, errors.New("the timeout must be above 0")
	case !(o.MinRecall >= 0 && o.MinRecall <= 1):
		return c, errors.New("the least recall must be above 0 and at most 1")
	case o.MinRecall > 0 && !c.Is(contract.Dense):
		return c, errors.New("recall is measured for the dense contract only")
	}
	return c, nil
}

func (o *Options) recallThreshold() float64 { return cmp.Or(o.MinRecall, 1) }
