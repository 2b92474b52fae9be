package store_test

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

// Three assessors give 3, 0 and 2, and the median stands.
func Example() {
	must := func(err error) {
		if err != nil {
			log.Fatal(err)
		}
	}
	dir, err := os.MkdirTemp("", "store")
	must(err)
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "judgments.db")

	opened, err := store.Open(path, store.Header{Scale: []float64{0, 1, 2, 3}, Queries: []rank.Query{{ID: "q1"}}})
	must(err)
	for assessor, grade := range map[string]float64{"first": 3, "second": 0, "third": 2} {
		item := store.Item{Query: "q1", Doc: "d1"}
		_, err := opened.Record(store.Entry{Item: item, Assessor: assessor, Answer: store.Graded, Grade: grade}, 0)
		must(err)
	}
	must(opened.Close())

	contents, err := store.Read(path)
	must(err)
	fmt.Println(contents.Qrels(), contents.Disagreements())
	// Output: map[q1:map[d1:2]] [{q1 d1}]
}
