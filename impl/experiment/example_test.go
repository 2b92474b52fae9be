package experiment_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
)

// The candidate puts the relevant x above the unjudged y. If y is relevant too, the two runs tie.
func ExampleGate() {
	var candidate, baseline rank.Run
	candidate.Set("q1", rank.InOrder("x", "y"))
	baseline.Set("q1", rank.InOrder("y", "x"))
	for _, goal := range []experiment.Goal{experiment.NotWorse, experiment.Better} {
		err := experiment.Gate(experiment.Config{
			Collections: []labels.Collection{{Collection: rank.Collection{Qrels: rank.Qrels{"q1": {"x": 1}}}}},
			Grades:      rank.Scale{0, 1},
			Runs:        []experiment.Run{{Hits: &candidate}, {Hits: &baseline}},
			Require:     []experiment.Requirement{{Goal: goal}},
		})
		if open, ok := errors.AsType[*experiment.GateError](err); ok {
			fmt.Println(goal, open.Gate.Outcome, "until", open.Gate.Picks[0].Doc, "is judged")
		} else {
			fmt.Println(goal, err)
		}
	}
	// Output:
	// not-worse <nil>
	// better undecided until y is judged
}

// The deepest measure decides how far down documents need a grade.
func ExampleExperiment_Unjudged() {
	var run rank.Run
	run.Set("q1", rank.InOrder("x", "y", "z", "too-deep"))
	x, err := experiment.Open(experiment.Config{
		Collections: []labels.Collection{{Collection: rank.Collection{Qrels: rank.Qrels{"q1": {"x": 1}}}}},
		Runs:        []experiment.Run{{Hits: &run}},
		Measures:    []string{"P@1", "nDCG@3"},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(x.Unjudged())
	// Output: [query "q1", document "y" query "q1", document "z"]
}
