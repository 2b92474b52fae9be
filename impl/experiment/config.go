// Package experiment compares runs on judgments, and gates on the result.
//
// Every way to compare fills one [Config] and reads one [Result]: the command line, the project
// file, the workbench and a Go test. The rules live here: which queries count, the scale, the
// evidence, the readings that a pass must survive, and the warnings. In a test, [Gate] is all it takes.
package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
)

// Config says what to compare, and what to require. Messages name a field by its flag.
type Config struct {
	// Judgments are files, folders of them, folders in BEIR layout and workbench stores.
	Judgments []string
	// Collections are judgments that are in memory, such as a fixture's.
	Collections []labels.Collection
	// ModelLabels are files of a model's grades (--model-labels).
	ModelLabels []string
	// Grades is every grade that a document can get. A gate needs it, unless the judgments state it.
	Grades rank.Scale

	// Corpus is a file of documents, by whose titles reports name them.
	Corpus string

	// Queries is a file of queries that count, judged or not.
	Queries string
	// Split keeps the queries of one split.
	Split string
	// ListedOnly leaves out the judged queries that Queries lacks (--listed-queries-only).
	ListedOnly bool
	// JudgedOnly leaves out the queries that have no judgments (--judged-queries-only).
	JudgedOnly bool
	// CountUnjudged makes the runs' queries count though they are neither listed nor judged. A gate always does.
	CountUnjudged bool

	// Runs has the candidate, A, first and the baseline, B, second.
	Runs []Run
	// Input says how to read the files. Its Order settles a doubt about the runs' order (--order).
	Input format.Options
	// MissingEmpty says that the baseline really found nothing where it lacks a query or stops short (--missing empty).
	MissingEmpty bool

	// Measures are names such as "nDCG@10". Comparisons report on the first. The default is nDCG@5,
	// unless every requirement has a measure of its own.
	Measures []string
	// Level is the lowest grade that is relevant (-l). Left at 0 it is 1, which a gate may doubt.
	Level float64
	Pool  envelope.Pool

	Require []Requirement
	// Accept is the weakest kind of evidence that may decide. The default is [Proof].
	Accept Evidence
	// Plans are the files of audits to replay, at most one for each requirement (--plan).
	Plans []string

	// Test is the randomisation test. The zero value is 10,000 trials from seed 1.
	Test significance.Randomisation
	// PerQuery adds each query's figures to a result (-q).
	PerQuery bool
	// Warnings are the caller's own, to travel with the result.
	Warnings []string
	// Commands are those that a report names for what to do next.
	Commands Commands
	// Progress, if set, is told of a long job, and returns what to call as steps get done.
	Progress func(job string, steps int) (advance func(steps int))
}

// Run is a run in a file, or else in memory.
type Run struct {
	Path string
	Hits *rank.Run
	// Name, if set, is what reports call it.
	Name string
}

// Commands are command lines that write a judging sheet for these inputs. Either may be empty.
type Commands struct{ Next, Audit string }

// Files returns the runs at the given paths.
func Files(paths ...string) []Run {
	runs := make([]Run, len(paths))
	for i, path := range paths {
		runs[i].Path = path
	}
	return runs
}

// withDefaults fills in what was left at zero, and refuses what is out of range.
func (c Config) withDefaults() (Config, error) {
	c.Pool, c.Accept = cmp.Or(c.Pool, envelope.FixedPool), cmp.Or(c.Accept, Proof)
	c.Test = cmp.Or(c.Test, significance.Randomisation{Seed: 1})
	c.Test.Trials = cmp.Or(c.Test.Trials, significance.DefaultTrials)
	if len(c.Measures) == 0 {
		c.Measures = []string{measure.Default.String()}
		scored := keep(c.Require, func(r Requirement) bool { return r.Goal != Pinned })
		if len(scored) > 0 && !slices.ContainsFunc(scored, func(r Requirement) bool { return r.Measure == "" }) {
			c.Measures = []string{scored[max(0, slices.IndexFunc(scored, Requirement.comparative))].Measure}
		}
	}
	switch {
	case len(c.Runs) == 0:
		return c, errors.New("there is no run to score")
	case !(c.Level >= 0) || math.IsInf(c.Level, 1):
		return c, errors.New("--level must be a number above 0")
	case c.Test.Trials < 1 || c.Test.Trials > significance.MaxTrials:
		return c, fmt.Errorf("--trials must be from 1 to %d", significance.MaxTrials)
	case !slices.Contains(Kinds(), c.Accept):
		return c, fmt.Errorf("--accept %s: use one of %v", c.Accept, Kinds())
	case !slices.Contains([]rank.Order{"", rank.ByScore, rank.ByRank}, c.Input.Order):
		return c, fmt.Errorf("--order %s: use %s or %s", c.Input.Order, rank.ByScore, rank.ByRank)
	case c.ListedOnly && c.Queries == "":
		return c, errors.New("--listed-queries-only needs --queries")
	}
	return c, nil
}

// namedMeasure remembers whether its relevance level was chosen or is only the default.
type namedMeasure struct {
	measure.Measure
	levelStated bool
}

// parseMeasures returns the measures named, each once.
func (c Config) parseMeasures(names ...string) ([]namedMeasure, error) {
	var measures []namedMeasure
	for _, name := range names {
		parsed, err := measure.ParseAll(name, cmp.Or(c.Level, 1))
		if err != nil {
			return nil, err
		}
		for _, m := range parsed {
			if !slices.ContainsFunc(measures, func(known namedMeasure) bool { return known.Measure == m }) {
				measures = append(measures, namedMeasure{m, c.Level != 0 || strings.Contains(strings.ToLower(name), "rel")})
			}
		}
	}
	return measures, nil
}
