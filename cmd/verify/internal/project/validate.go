package project

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"os"
	"reflect"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// Rankers gives the candidate and then the baseline, where they are declared, by their tables' names.
func (p *Project) Rankers() iter.Seq2[string, *Ranker] {
	return func(yield func(string, *Ranker) bool) {
		if p.Candidate != nil && yield("candidate", p.Candidate) && p.Baseline != nil {
			yield("baseline", p.Baseline)
		}
	}
}

// validate checks how the tables fit together. What a flag's value may be is checked where the flag's is.
func (p *Project) validate() error {
	switch {
	case len(p.Require)+len(p.Certify)+len(p.Check) == 0:
		return errors.New("nothing is required, so the gate could not fail\nAdd a [[require]], [[certify]] or [[check]] table")
	case len(p.Require) == 0 && (p.Candidate != nil || p.Baseline != nil):
		return errors.New("nothing is required of the rankers\nAdd a [[require]] table")
	case len(p.Require) > 0 && p.Candidate == nil:
		return errors.New("[[require]] needs a [candidate] table")
	case p.Baseline != nil && p.Candidate.identity() == p.Baseline.identity():
		return errors.New("[candidate] and [baseline] are the same ranker, so the gate could not fail")
	}
	if err := cmp.Or(
		oneOf("accept", p.Accept, experiment.Kinds()...), oneOf("pool", p.Pool, envelope.FixedPool, envelope.OpenPool),
		oneOf("order", p.Order, rank.ByScore, rank.ByRank), oneOf("missing", p.Missing, "empty"),
		oneOf("combine", p.Combine, format.LowestGrade, format.MedianGrade, format.HighestGrade),
	); err != nil {
		return err
	}
	for name, ranker := range p.Rankers() {
		if err := ranker.validate(); err != nil {
			return fmt.Errorf("[%s]: %w", name, err)
		}
	}
	for i, r := range p.Require {
		if err := r.validate(p.Baseline != nil); err != nil {
			return fmt.Errorf("[[require]] number %d: %w", i+1, err)
		}
	}
	if _, err := p.Depth(); err != nil {
		return err
	}
	if slices.ContainsFunc(p.Certify, func(c Certify) bool { return len(c.Command) == 0 }) {
		return errors.New("[[certify]] needs a command")
	}
	if slices.ContainsFunc(p.Check, func(c Check) bool { return c.Run == "" || c.Fixture == "" }) {
		return errors.New("[[check]] needs a run and a fixture")
	}
	return nil
}

func oneOf[T ~string](key string, value T, allowed ...T) error {
	if value == "" || slices.Contains(allowed, value) {
		return nil
	}
	return fmt.Errorf("%s is %q, which is not one of %q", key, value, allowed)
}

func (r *Ranker) validate() error {
	kinds := slices.DeleteFunc([]string{r.Run, r.URL, r.OpenSearch, strings.Join(r.Command, ""), r.Ranker}, func(kind string) bool { return kind == "" })
	switch {
	case len(kinds) != 1:
		return errors.New("give exactly one of run, url, opensearch, command and ranker")
	case r.Run != "" && !reflect.DeepEqual(*r, Ranker{Name: r.Name, Run: r.Run}):
		return errors.New("a run file takes no other key")
	case !(r.Rate >= 0):
		return errors.New("rate must be above 0")
	}
	return nil
}

// identity is all that decides the ranker's hits, with the environment filled in.
func (r *Ranker) identity() string {
	same := *r
	same.Name, same.Batch, same.Parallel, same.Rate, same.Retries, same.RequestTimeout = "", 0, 0, 0, nil, Duration{}
	return os.Expand(fmt.Sprintf("%#v", same), func(name string) string { return cmp.Or(strings.TrimSpace(os.Getenv(name)), "$"+name) })
}

func (r Requirement) goal() experiment.Goal {
	switch {
	case r.Goal != "":
		return r.Goal
	case r.AtLeast != nil:
		return experiment.AtLeast
	case r.Query != "" || r.Doc != "" || r.Top != 0:
		return experiment.Pinned
	}
	return ""
}

func (r Requirement) validate(hasBaseline bool) error {
	switch goal := r.goal(); {
	case goal == "":
		return errors.New(`say what is required: goal = "not-worse" or "better"; at_least = 0.8; or query, doc and top`)
	case (goal == experiment.Better || goal == experiment.NotWorse) && !hasBaseline:
		return fmt.Errorf("%s needs a [baseline] table", goal)
	case r.Alpha != nil && *r.Alpha == 0:
		return errors.New("alpha must be above 0")
	}
	return nil
}
