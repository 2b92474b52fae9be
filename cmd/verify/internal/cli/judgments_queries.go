package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// list adds a stated list of queries.
func (s *judgmentSet) list(queries []rank.Query) {
	s.listed = true
	known := querySet(s.queries)
	for _, query := range queries {
		if !known[query.ID] {
			s.queries = append(s.queries, query)
		}
	}
}

// count makes further queries count.
func (s *judgmentSet) count(ids []string) {
	s.queries = slices.Grow(s.queries, len(ids))
	for _, id := range ids {
		s.queries = append(s.queries, rank.Query{ID: id})
	}
}

// chooseQueries adds the judged queries that no list has, unless a flag narrows the set.
func (f *judgmentFlags) chooseQueries(cmd *cobra.Command, set *judgmentSet, listed []rank.Query) error {
	if f.listedOnly {
		if listed == nil {
			return errors.New("--listed-queries-only needs --queries")
		}
		wanted := querySet(listed)
		set.queries = slices.DeleteFunc(set.queries, func(query rank.Query) bool { return !wanted[query.ID] })
	}
	if cmd.Flags().Changed("split") {
		var err error
		set.queries, err = rank.SelectSplit(set.queries, f.split)
		return err
	}
	if !f.listedOnly {
		known := querySet(set.queries)
		unlisted := slices.DeleteFunc(evaluate.JudgedQueries(set.qrels), func(id string) bool { return known[id] })
		if set.count(unlisted); set.listed && len(unlisted) > 0 {
			notef(cmd, "the list of queries lacks %s, counted all the same: %s\n--listed-queries-only keeps to --queries.",
				report.Quantity(len(unlisted), "judged query"), report.Names(unlisted))
		}
	}
	return nil
}

// strays returns the runs' queries that are neither listed nor judged.
func (s *judgmentSet) strays(runs []*rank.Run) []string {
	var ids []string
	known := querySet(s.queries)
	for _, run := range runs {
		for _, id := range run.Queries() {
			if !known[id] && len(s.qrels[id]) == 0 {
				ids, known[id] = append(ids, id), true
			}
		}
	}
	return ids
}

// readRunsFor reads runs, and refuses one that has nothing to do with the judgments or the queries.
func (f *judgmentFlags) readRunsFor(cmd *cobra.Command, set *judgmentSet, paths []string) ([]*rank.Run, error) {
	if err := checkStdinOnce(slices.Concat(set.paths, paths)); err != nil {
		return nil, err
	}
	runs, err := f.readRuns(cmd, paths)
	if err != nil {
		return nil, err
	}
	counted := set.qrels
	if set.listed {
		counted = make(rank.Qrels, len(set.queries))
		for _, query := range set.queries {
			counted[query.ID] = rank.Judgments{}
		}
	}
	for _, run := range runs {
		if err := format.CheckOverlap(run, counted); err != nil {
			return nil, err
		}
	}
	// One run may lack the few queries judged so far, but not all of them.
	if slices.ContainsFunc(runs, func(run *rank.Run) bool { return format.CheckOverlap(run, set.qrels) == nil }) {
		return runs, nil
	}
	return nil, format.CheckOverlap(runs[0], set.qrels)
}

func querySet(queries []rank.Query) map[string]bool {
	set := make(map[string]bool, len(queries))
	for _, query := range queries {
		set[query.ID] = true
	}
	return set
}
