package gate_test

import (
	"fmt"
	"log"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/gate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// The candidate puts the relevant x above the unjudged y. If y is relevant too, the two runs tie.
func ExampleGate_Decide() {
	var candidate, baseline rank.Run
	candidate.Set("q1", rank.InOrder("x", "y"))
	baseline.Set("q1", rank.InOrder("y", "x"))
	options := envelope.Options{Measure: measure.Default, Scale: rank.Scale{0, 1}}
	paired, err := evaluate.Compare(options, &candidate, &baseline, rank.Qrels{"q1": {"x": 1}}, []rank.Query{{ID: "q1"}})
	if err != nil {
		log.Fatal(err)
	}
	for _, goal := range []gate.Goal{gate.NotWorse, gate.Better} {
		decision, err := gate.Gate{Require: goal}.Decide(paired, 0)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(goal, decision.Outcome)
	}
	// Output:
	// not-worse passed
	// better undecided
}
