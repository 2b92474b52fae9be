package envelope_test

import (
	"fmt"
	"log"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

func ExampleCompare() {
	comparison, err := envelope.Compare(
		envelope.Options{Measure: measure.Measure{Kind: measure.NDCG, Cutoff: 2}, Scale: rank.Scale{0, 1}},
		[]envelope.Pair{{Query: "q", A: rank.InOrder("x", "y"), B: rank.InOrder("y", "x"), Judgments: rank.Judgments{"x": 1}}},
	)
	if err != nil {
		log.Fatal(err)
	}
	mean := comparison.Mean()
	lowest, highest := comparison.Witnesses(0)
	fmt.Printf("%s: from %.6f if %v to %.6f if %v\n", mean.Verdict(), mean.Min, lowest, mean.Max, highest)
	fmt.Println("judge", comparison.Next(1, nil)[0].Doc)
	// Output:
	// unresolved: from 0.000000 if map[y:1] to 0.369070 if map[y:0]
	// judge y
}
