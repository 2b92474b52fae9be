package experiment

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// refuseSureInputs refuses a gate that could not have gone the other way, whatever the judgments.
func (x *Experiment) refuseSureInputs() error {
	for _, r := range x.rules {
		if r.Goal == AtLeast && r.Floor > 1 && r.measure.Kind != measure.DCG {
			return fmt.Errorf("%s is 1 at most, so no run could reach a floor of %s\nThe floor is in the measure's own units: 80%% is 0.8", r.measure, report.Grade(r.Floor))
		}
	}
	if !slices.ContainsFunc(x.rules, func(r rule) bool { return r.comparative() }) {
		return nil
	}
	if sameRun(x.config.Runs[0], x.config.Runs[1]) {
		return fmt.Errorf("the candidate and the baseline are one and the same, %s, so the gate would show nothing\nGive the new run first and the old one second", x.runs[0].Name)
	}
	if longest(x.runs[1], x.queries) == 0 && len(x.queries) > 0 {
		return fmt.Errorf("the baseline, %s, has no hit for any query, so no candidate could lose to it\nMend the baseline, or hold the candidate to a floor with --floor", x.runs[1].Name)
	}
	for _, r := range x.rules {
		if r.Goal != NotWorse {
			continue
		}
		if reach := x.reach(r.measure.Measure); !envelope.Exceeds(reach, r.Margin) {
			return fmt.Errorf("%s can fall by %s at most, so with a margin of %s the gate could never fail\nThe margin is in the measure's own units: one point in a hundred is --margin 0.01",
				r.measure, report.Grade(reach), report.Grade(r.Margin))
		}
	}
	return nil
}

func sameRun(a, b Run) bool {
	if a.Hits != nil || b.Hits != nil {
		return a.Hits == b.Hits
	}
	infoA, errA := os.Stat(a.Path)
	infoB, errB := os.Stat(b.Path)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// longest returns the length of the run's longest list for the queries.
func longest(run *rank.Run, queries []rank.Query) int {
	most := 0
	for _, query := range queries {
		most = max(most, run.Len(query.ID))
	}
	return most
}

// reach is the highest score that the baseline could have.
func (x *Experiment) reach(m measure.Measure) float64 {
	if m.Kind != measure.DCG {
		return 1
	}
	depth := longest(x.runs[1], x.queries)
	if m.Cutoff > 0 {
		depth = min(depth, m.Cutoff)
	}
	reach := 0.0
	for place := 1; place <= depth; place++ {
		reach += m.Weight(place) * m.Gain(slices.Max(x.labels.Stated))
	}
	return reach
}

// refuseForeignIDs refuses a run that no judgment could ever meet.
func (x *Experiment) refuseForeignIDs(c *comparison) error {
	for i, run := range []*rank.Run{c.a, c.b} {
		if judged := []float64{c.merged.A.Judged, c.merged.B.Judged}; judged[i] > 0 {
			continue
		}
		if cause := x.foreignIDs(run, c.measure.Cutoff); cause != "" {
			return errors.New(cause)
		}
	}
	return nil
}

// refuseBlindDecision refuses a decision that the judgments had no part in.
func (x *Experiment) refuseBlindDecision(d *Decision) error {
	c := d.comparison
	grades := x.gradesInUse(c.queries)
	switch {
	case slices.ContainsFunc(grades, func(grade float64) bool { return c.measure.Gain(grade) > 0 }):
		return nil
	case grades == nil && d.Evidence == Provisional:
		return errors.New("no query has a judgment, so every run provisionally scores 0\n'verify next' says what to judge first, and 'verify judge' has a model label it")
	case grades != nil && d.Pass:
		return fmt.Errorf("no judged document counts as relevant for %s, so all runs would tie: the highest grade in use is %s\nLower the relevance level with -l, or judge more documents",
			c.measure, report.Grade(slices.Max(grades)))
	}
	return nil
}

// gradesInUse returns the grades that the queries' judgments have, rising.
func (x *Experiment) gradesInUse(queries []rank.Query) []float64 {
	var grades []float64
	for _, query := range queries {
		for _, grade := range x.accepted()[query.ID] {
			if i, found := slices.BinarySearch(grades, grade); !found {
				grades = slices.Insert(grades, i, grade)
			}
		}
	}
	return grades
}

// accepted returns the grades that may take part in a decision.
func (x *Experiment) accepted() rank.Qrels {
	if Model.weakerThan(x.config.Accept) {
		return x.labels.People
	}
	return x.merged()
}
