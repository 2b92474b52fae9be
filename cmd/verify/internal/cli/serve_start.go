package cli

import (
	"cmp"
	"errors"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rankspec/rankspec/cmd/verify/internal/workbench"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/measure"
)

// startFlags choose the comparison that the workbench starts with.
type startFlags struct {
	candidate, baseline startRanker
	plan                string
}

type startRanker struct {
	name     string
	settings []string
}

func (f *startFlags) add(cmd *cobra.Command) {
	f.candidate.add(cmd, "candidate", "the first run, or hybrid")
	f.baseline.add(cmd, "baseline", "another run, or bm25")
	addParsedFlag(cmd, &f.plan, "plan", "", "judge in the order of the audit in `FILE`", notEmpty)
}

func (r *startRanker) add(cmd *cobra.Command, role, initial string) {
	cmd.Flags().StringVar(&r.name, role, "", "`NAME` of the run or reference ranker to start with as the "+role+" (default: "+initial+")")
	cmd.Flags().StringArrayVar(&r.settings, role+"-set", nil, "a setting of the "+role+", as `KEY=VALUE`; repeatable")
}

func (r *startRanker) ranker() workbench.Ranker {
	return workbench.Ranker{Name: r.name, Settings: strings.Join(r.settings, " ")}
}

func (f *startFlags) fill(c *workbench.Config, given experiment.Config) error {
	if len(given.Measures) > 1 {
		return errors.New("the workbench starts on one measure; its rail can choose another")
	}
	s := &c.Start
	*s = workbench.Selection{
		A: f.candidate.ranker(), B: f.baseline.ranker(), Measure: cmp.Or(given.Measures...), Level: given.Level, Split: given.Split, Pool: cmp.Or(given.Pool, envelope.FixedPool),
	}
	if f.plan != "" {
		plan, err := experiment.ReadPlan(f.plan)
		if err != nil {
			return err
		}
		if s.Measure != "" {
			return errors.New("--plan states the measure: leave out -m")
		}
		c.Plan, s.Measure, s.Level, s.Pool = absolute(f.plan), plan.Measure, 0, plan.Pool
	}
	s.Measure = cmp.Or(s.Measure, measure.Default.String())
	switch {
	case given.JudgedOnly:
		s.Queries = workbench.JudgedQueries
	case given.ListedOnly:
		s.Queries = workbench.ListedQueries
	case given.CountUnjudged, f.plan != "": // as a gate does
		s.Queries = workbench.AllQueries
	}
	return nil
}
