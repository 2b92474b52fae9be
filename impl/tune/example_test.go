package tune_test

import (
	"fmt"
	"log"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/tune"
)

func Example() {
	collection := &rank.Collection{
		Documents: []rank.Document{{ID: "a", Title: "printer", Text: "wifi wifi"}, {ID: "b", Title: "wifi", Text: "printer printer"}},
		Queries:   []rank.Query{{ID: "q1", Text: "printer"}, {ID: "q2", Text: "wifi"}},
		Qrels:     rank.Qrels{"q1": {"a": 1, "b": 0}, "q2": {"a": 0, "b": 1}},
	}
	plan, err := tune.Split(collection.Queries[:1], collection.Queries[1:])
	if err != nil {
		log.Fatal(err)
	}
	tuner, err := tune.New("bm25", nil, tune.Grid{{Key: "weight.title", Values: []string{"1", "3"}}})
	if err != nil {
		log.Fatal(err)
	}
	result, err := tuner.Run(collection, plan, envelope.Options{Measure: measure.Default, Scale: rank.Scale{0, 1}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Choice.Settings, result.HeldOut.Verdict)
	// Output: [weight.title=3] a-wins
}
