package conformance

import (
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/impl/rank"
)

type (
	Level      = agree.Level
	RunOptions = runcheck.Options
	RunResult  = runcheck.Result
	Part       = runcheck.Part
)

const (
	SameScores   = agree.SameScores
	Scaled       = agree.Scaled
	SameOrder    = agree.SameOrder
	NotAttempted = identify.NotAttempted
	DefaultDepth = runcheck.DefaultDepth
	Form         = runcheck.Form
	Formula      = runcheck.Formula
)

// Levels lists the levels that can be demanded, strictest first.
func Levels() []Level { return agree.Levels() }

// Number writes a score as findings do.
func Number(x float64) string { return agree.Number(x) }

// Checks lists the checks of a run file.
func Checks() []runcheck.Statement { return runcheck.Checks() }

// CheckRun checks a run that any ranker made on a collection. A run that fails is no error.
func CheckRun(run *rank.Run, collection *rank.Collection, options RunOptions) (*RunResult, error) {
	return runcheck.Check(run, collection, options)
}
