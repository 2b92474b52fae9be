// Package conformance holds a ranker to a contract. [TestRanker] and [Certify] drive a live ranker
// through the contract's laws, shrink what fails and say which part is wrong. [CheckRun] checks a run file.
package conformance

import (
	"context"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/internal/kind"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/settings"
)

type (
	// Subject is a ranker under test.
	Subject = protocol.Subject
	// Unsupported is a [Subject] that offers nothing. Embed it, and override what the ranker does offer.
	Unsupported = protocol.Unsupported
	// Finding is a law that a ranker or a run breaks.
	Finding = law.Finding
	// Case is one input to a ranker, such as a finding's counterexample.
	Case = cases.Case
	// Level is a degree of agreement with a formula.
	Level = agree.Level
)

// The levels, from the strictest down.
const (
	SameScores = agree.SameScores
	Scaled     = agree.Scaled
	SameOrder  = agree.SameOrder
)

// NotAttempted is the outcome of identification under a contract that has no family of formulas to fit.
const NotAttempted = identify.NotAttempted

// Levels lists the levels that can be demanded, strictest first.
func Levels() []Level { return agree.Levels() }

// Contracts lists the names that [Options.Contract] takes.
func Contracts() []string { return kind.Names() }

// Number writes a score as findings do.
func Number(x float64) string { return agree.Number(x) }

// TestRanker certifies a subject against a contract, such as "bm25" with "k1=1.2", and returns an
// error that describes every fault with its smallest counterexample. Typical use in a test is:
//
//	if err := conformance.TestRanker(myRanker, "bm25", "k1=1.2"); err != nil {
//		t.Fatal(err)
//	}
//
// It changes no flag and writes no file, so tests that call it may run in parallel. [Certify] has more options.
func TestRanker(subject Subject, contract string, settings ...string) error {
	certificate, err := Certify(context.Background(), subject, Options{Contract: contract, Settings: settings})
	if err != nil {
		return err
	}
	return certificate.Err()
}

// CheckRun holds a run that any ranker made on a collection to a contract. A run that fails is no
// error: see the result's Pass. [runcheck.Check] has more options.
func CheckRun(run *rank.Run, collection *rank.Collection, name string, pairs ...string) (*runcheck.Result, error) {
	set, err := settings.Parse(pairs)
	if err != nil {
		return nil, err
	}
	declared, err := contract.Declare(name, set, 0)
	if err != nil {
		return nil, err
	}
	return runcheck.Check(run, collection, runcheck.Options{Contract: declared})
}

// Indexer makes a subject of a ranker's constructor.
func Indexer[S rank.Searcher](build func(docs []rank.Document) (S, error)) Subject {
	return &indexer[S]{build: build}
}

type indexer[S rank.Searcher] struct {
	Unsupported
	build    func([]rank.Document) (S, error)
	searcher S
}

func (x *indexer[S]) Index(_ context.Context, docs []rank.Document) (err error) {
	x.searcher, err = x.build(docs)
	return err
}

func (x *indexer[S]) Search(_ context.Context, query string, k int) ([]rank.Hit, error) {
	return x.searcher.Search(query, k), nil
}
