package postings_test

import (
	"fmt"

	"github.com/rankspec/rankspec/impl/analysis"
	"github.com/rankspec/rankspec/impl/internal/postings"
	"github.com/rankspec/rankspec/impl/rank"
)

func Example() {
	index := postings.New([]string{"title", "text"}, analysis.Analyzer{Stemmer: "english"})
	if err := index.Add([]rank.Document{{ID: "a", Text: "dog"}, {ID: "b", Title: "Cats", Text: "cat, cats"}}, nil); err != nil {
		panic(err)
	}
	fmt.Printf("%v %+v\n", index.Terms(), index.AppendPostings(nil, "cat"))
	// Output: [cat dog] [{Doc:1 Field:0 Count:1} {Doc:1 Field:1 Count:2}]
}
