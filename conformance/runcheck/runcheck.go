// Package runcheck checks a run that any ranker made on a collection: whether it is well formed,
// which formula it computes, and how good it is.
package runcheck

import (
	"errors"
	"fmt"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// DefaultDepth is how long a list must be, while more documents match.
const DefaultDepth = 10

// Options says what a run is held to. The zero value checks its form, identifies its formula and
// measures its quality by nDCG@5.
type Options struct {
	// Contract, unless nil, is the formula that the run must compute.
	Contract *contract.Contract
	// Level is the agreement demanded of it: [agree.Scaled] when empty.
	Level agree.Level
	// Depth is [DefaultDepth] when 0.
	Depth int
	// Decimals, unless 0, says that scores are right only to that many decimals, however many are printed.
	Decimals int
	// Inputs are the runs that were fused into this one.
	Inputs []*rank.Run
	// Duplicates are the repeats that were dropped as the run was read.
	Duplicates []*format.DuplicateError
	// Queries, unless nil, are those of the collection's queries that the run must answer.
	Queries []rank.Query
	// Scale lists the grades of the judgments. When nil it is inferred.
	Scale rank.Scale
	// PerQuery asks for [Result.PerQuery].
	PerQuery bool
	// Progress, unless nil, is told of each long job.
	Progress retrieve.Progress
}

// checker holds what the three parts of a check share.
type checker struct {
	Options
	run        *rank.Run
	collection *rank.Collection
	// reference describes the reference BM25 at its defaults.
	reference retrieve.Config
	// ranker has the corpus indexed as the contract says, and lends that index to other rankers.
	ranker *retrieve.Ranker
	corpus *dialect.Corpus
	// answers has the run's hits, if any, for each of Queries.
	answers   []identify.Answer
	precision agree.Precision
	// factor is the run's scores over the contract's, as far as there is one.
	factor float64
	result Result
}

// Check checks a run. A run that fails is no error: see [Result.Pass].
func Check(run *rank.Run, collection *rank.Collection, options Options) (*Result, error) {
	c := &checker{Options: options, run: run, collection: collection}
	if err := c.prepare(); err != nil {
		return nil, err
	}
	oracle, err := c.newOracle()
	if err != nil {
		return nil, err
	}
	var lists []agree.List
	if c.Contract != nil {
		lists = oracle.lists(c.answers)
	}
	c.checkForm(lists)
	c.result.Result = oracle.identify(c.answers)
	if c.Contract != nil {
		c.checkFormula(oracle, lists)
	}
	if err := c.measureQuality(); err != nil {
		return nil, err
	}
	if c.PerQuery {
		c.describeQueries(lists)
	}
	c.result.Pass = len(c.result.Findings) == 0
	return &c.result, nil
}

func (c *checker) prepare() (err error) {
	if err := c.applyDefaults(); err != nil {
		return err
	}
	if c.reference, err = retrieve.Configure(retrieve.BM25, nil); err != nil {
		return err
	}
	c.reference.Progress = c.Progress
	config := c.reference
	if c.Contract != nil && c.Contract.Lexical() {
		config.Lists = c.Contract.Ranker.Lists
	}
	if c.ranker, err = retrieve.New(c.collection.Documents, config); err != nil {
		return err
	}
	c.corpus = dialect.Over(c.ranker.Index(), config.Lists[0].Params.Analyzer)
	for _, query := range c.Queries {
		c.answers = append(c.answers, identify.Answer{Query: query, Hits: c.run.Top(query.ID, 0)})
	}
	c.precision = c.inferPrecision()
	return nil
}

func (c *checker) applyDefaults() error {
	if c.Level == "" {
		c.Level = agree.Scaled
	}
	if c.Depth == 0 {
		c.Depth = DefaultDepth
	}
	if c.Queries == nil {
		c.Queries = c.collection.Queries
	}
	switch {
	case !c.Level.Valid():
		return fmt.Errorf("unknown level %q: use one of %v", c.Level, agree.Levels())
	case c.Depth < 0 || c.Decimals < 0:
		return errors.New("depth and decimals cannot be negative")
	case len(c.Queries) == 0:
		return errors.New("the collection has no queries to check the run on")
	case c.Inputs != nil && c.Contract != nil && c.Contract.Family != contract.RRF:
		return fmt.Errorf("input runs go with the rrf contract, or with none, and not with %s", c.Contract.Name)
	case c.Inputs != nil && c.Contract != nil && len(c.Inputs) != len(c.Contract.Fusion.Weights):
		return fmt.Errorf("the contract fuses %d lists, and there are %d input runs", len(c.Contract.Fusion.Weights), len(c.Inputs))
	}
	return nil
}

func (c *checker) start(job string, steps int) func(int) {
	if c.Progress == nil {
		return func(int) {}
	}
	return c.Progress(job, steps)
}

func (c *checker) inferPrecision() agree.Precision {
	precision := agree.InferPrecision(func(yield func(float64) bool) {
		for _, answer := range c.answers {
			for _, hit := range answer.Hits {
				if !yield(hit.Score) {
					return
				}
			}
		}
	})
	if c.Decimals > 0 {
		precision = precision.Within(c.Decimals)
	}
	return precision
}
