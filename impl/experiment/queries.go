package experiment

import (
	"errors"
	"slices"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

var errNoQueries = errors.New("no query has a judgment\nName the queries with --queries, and 'verify next' says what to judge first")

// chooseQueries takes the listed queries and then the other judged ones, unless the Config narrows the set.
func (x *Experiment) chooseQueries() (err error) {
	c, listed := x.config, x.labels.Queries
	if c.ListedOnly {
		chosen := idSet(x.labels.Chosen)
		listed = keep(listed, func(query rank.Query) bool { return chosen[query.ID] })
	}
	if x.queries, err = rank.SelectSplit(listed, c.Split); err != nil {
		return err
	}
	if !c.ListedOnly && c.Split == "" {
		x.addJudgedQueries()
	}
	if rank.Weights(x.queries) != nil {
		x.dropUnweighted()
	}
	if c.JudgedOnly {
		judged := keep(x.queries, func(query rank.Query) bool { return x.labels.Labelled(query.ID) })
		x.queries, x.excluded = judged, len(x.queries)-len(judged)
	}
	return nil
}

func (x *Experiment) addJudgedQueries() {
	known := idSet(x.queries)
	unlisted := keep(x.merged().Judged(), func(id string) bool { return !known[id] })
	if x.listed() && len(unlisted) > 0 && rank.Weights(x.queries) == nil {
		x.warnf("the list of queries lacks %s, counted all the same: %s\n--listed-queries-only keeps to --queries.",
			report.Quantity(len(unlisted), "judged query"), report.Names(unlisted))
	}
	x.count(unlisted)
}

// dropUnweighted leaves out the queries that a weighted list lacks: beside weights that are shares, a 1 would swamp the rest.
func (x *Experiment) dropUnweighted() {
	unweighted := rank.QueryIDs(keep(x.queries, func(query rank.Query) bool { return query.Weight == 0 }))
	if len(unweighted) > 0 {
		x.warnf("left out %s with no weight in the list of queries: %s", report.Quantity(len(unweighted), "query"), report.Names(unweighted))
		x.queries = keep(x.queries, func(query rank.Query) bool { return query.Weight != 0 })
	}
}

// addRunQueries deals with the runs' queries that are neither listed nor judged.
func (x *Experiment) addRunQueries() {
	var ids []string
	known := idSet(x.labels.Queries)
	for _, r := range x.rules {
		// A query that a list lacks may have been run for its pin alone.
		known[r.Query] = known[r.Query] || x.listed()
	}
	for _, run := range x.runs {
		for _, id := range run.Queries() {
			if !x.labels.Labelled(id) && !known[id] {
				ids, known[id] = append(ids, id), true
			}
		}
	}
	if len(ids) == 0 || x.config.Split != "" {
		return
	}
	count, names := report.Quantity(len(ids), "query"), report.Names(ids)
	switch {
	case x.listed():
		x.warnf("left out %s of the runs, neither listed nor judged: %s", count, names)
	case x.config.JudgedOnly:
		x.excluded += len(ids)
		x.warnf("left out %s with no judgments: %s", count, names)
	case x.config.CountUnjudged || len(x.rules) > 0:
		x.unjudged = ids
		x.count(ids)
		if len(x.queries) > len(ids) {
			x.warnf("counted %s with no judgments as wholly unjudged: %s\n--judged-queries-only leaves them out.", count, names)
		}
	default:
		x.unjudged = ids
		x.warnf("left out %s with no judgments: %s", count, names)
	}
}

func (x *Experiment) listed() bool { return len(x.labels.Queries) > 0 }

func (x *Experiment) count(ids []string) {
	x.queries = slices.Grow(x.queries, len(ids))
	for _, id := range ids {
		x.queries = append(x.queries, rank.Query{ID: id})
	}
}

// checkOverlap refuses a run that has nothing to do with the queries or the judgments.
func (x *Experiment) checkOverlap() error {
	counted := x.merged()
	if x.listed() {
		counted = make(rank.Qrels, len(x.queries))
		for _, query := range x.queries {
			counted[query.ID] = rank.Judgments{}
		}
	}
	for _, run := range x.runs {
		if err := format.CheckOverlap(run, counted); err != nil {
			return err
		}
	}
	// One run may lack the few queries judged so far, but not all of them.
	if slices.ContainsFunc(x.runs, func(run *rank.Run) bool { return format.CheckOverlap(run, x.merged()) == nil }) {
		return nil
	}
	return format.CheckOverlap(x.runs[0], x.merged())
}

func idSet(queries []rank.Query) map[string]bool {
	set := make(map[string]bool, len(queries))
	for _, query := range queries {
		set[query.ID] = true
	}
	return set
}

// keep returns the items that are wanted, and leaves the slice alone. It copies only if some are not.
func keep[T any](items []T, wanted func(T) bool) []T {
	unwanted := func(item T) bool { return !wanted(item) }
	if !slices.ContainsFunc(items, unwanted) {
		return slices.Clip(items)
	}
	return slices.DeleteFunc(slices.Clone(items), unwanted)
}
