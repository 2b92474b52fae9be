package spec_test

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/textbook"
)

// matchup is one query's two rankings, such as "a b". A ranking of "-" is a query that the run lacks.
type matchup struct{ a, b string }

// In a matchup, "good" is relevant, "bad" is not, and any other document is unjudged.
var (
	queryWon        = matchup{"good", "bad"}
	queryLost       = matchup{"bad", "good"}
	queryDrawn      = matchup{"good", "good"}
	queryMayBeLost  = matchup{"bad", "x"}
	queryMayBeWon   = matchup{"x", "bad"}
	queryUnanswered = matchup{}
)

func repeated(n int, m matchup) []matchup { return slices.Repeat([]matchup{m}, n) }

func better(margin float64) experiment.Requirement {
	return experiment.Requirement{Goal: experiment.Better, Margin: margin}
}

func notWorse(margin float64) experiment.Requirement {
	return experiment.Requirement{Goal: experiment.NotWorse, Margin: margin}
}

// gateOn compares by P@1, so that each query is worth +1, 0 or −1. The queries are q1, q2 and so on.
func gateOn(require experiment.Requirement, matchups ...matchup) experiment.Config {
	a, b, qrels := &rank.Run{Name: "new"}, &rank.Run{Name: "old"}, rank.Qrels{}
	for i, m := range matchups {
		id := fmt.Sprint("q", i+1)
		qrels[id] = rank.Judgments{"good": 1, "bad": 0}
		for run, ranking := range map[*rank.Run]string{a: m.a, b: m.b} {
			if ranking != "-" {
				run.Set(id, rank.InOrder(strings.Fields(ranking)...))
			}
		}
	}
	return experiment.Config{
		Collections: []labels.Collection{{Collection: rank.Collection{Qrels: qrels}}}, Grades: rank.Scale{0, 1},
		Runs: []experiment.Run{{Hits: a}, {Hits: b}}, Measures: []string{"P@1"}, Require: []experiment.Requirement{require},
	}
}

// peopleOf returns the judgments of a Config from gateOn, to change.
func peopleOf(c experiment.Config) rank.Qrels { return c.Collections[0].Qrels }

func withModelLabels(c experiment.Config, grades rank.Qrels) experiment.Config {
	c.Collections = append(slices.Clip(c.Collections), labels.Collection{Name: "a model", ByModel: true, Collection: rank.Collection{Qrels: grades}})
	return c
}

func accepting(weakest experiment.Evidence, c experiment.Config) experiment.Config {
	c.Accept = weakest
	return c
}

func gateResult(c experiment.Config) (*experiment.Result, error) {
	x, err := experiment.Open(c)
	if err != nil {
		return nil, err
	}
	return x.Compare()
}

func decision(c experiment.Config) *experiment.Decision {
	GinkgoHelper()
	result, err := gateResult(c)
	Expect(err).NotTo(HaveOccurred())
	return result.Gate
}

func outcomeOn(require experiment.Requirement, matchups ...matchup) experiment.Outcome {
	GinkgoHelper()
	return decision(gateOn(require, matchups...)).Outcome
}

func decided(outcome experiment.Outcome, by experiment.Evidence) OmegaMatcher {
	return And(HaveField("Outcome", outcome), HaveField("Evidence", by))
}

func refusal(words ...string) OmegaMatcher {
	var all []OmegaMatcher
	for _, word := range words {
		all = append(all, ContainSubstring(word))
	}
	return And(MatchError(And(all...)), Not(BeAssignableToTypeOf(&experiment.GateError{})))
}

// gateByEnumeration tries every grade from 0 to 2 on every unjudged document.
func gateByEnumeration(rule experiment.Requirement, m measure.Measure, a, b []string, judgments rank.Judgments) experiment.Outcome {
	pool := slices.Concat(a, b)
	if m.Cutoff > 0 {
		pool = slices.Concat(a[:min(len(a), m.Cutoff)], b[:min(len(b), m.Cutoff)])
	}
	next := slices.IndexFunc(pool, func(doc string) bool { _, judged := judgments[doc]; return !judged })
	if next < 0 {
		difference := textbook.Score(m, a, judgments) - textbook.Score(m, b, judgments)
		if rule.Goal == experiment.Better && difference > rule.Margin+1e-9 || rule.Goal == experiment.NotWorse && difference > -rule.Margin-1e-9 {
			return experiment.Passed
		}
		return experiment.Failed
	}
	defer delete(judgments, pool[next])
	var outcomes []experiment.Outcome
	for grade := range 3 {
		judgments[pool[next]] = float64(grade)
		outcomes = append(outcomes, gateByEnumeration(rule, m, a, b, judgments))
	}
	if len(slices.Compact(outcomes)) > 1 {
		return experiment.Undecided
	}
	return outcomes[0]
}
