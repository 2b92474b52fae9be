package evaluate_test

import (
	"fmt"
	"log"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

func ExampleCompare() {
	var a, b rank.Run
	a.Set("q1", rank.InOrder("x", "y"))
	b.Set("q1", rank.InOrder("y", "x"))
	options := envelope.Options{Measure: measure.Default, Scale: rank.Scale{0, 1}}
	paired, err := evaluate.Compare(options, &a, &b, rank.Qrels{"q1": {"x": 1}}, []rank.Query{{ID: "q1"}})
	if err != nil {
		log.Fatal(err)
	}
	mean := paired.Envelope.Mean()
	fmt.Printf("A %.4f, B %.4f; A − B is from %.4f to %.4f\n", paired.A.Mean, paired.B.Mean, mean.Min, mean.Max)
	// Output: A 1.0000, B 0.6309; A − B is from 0.0000 to 0.3691
}
