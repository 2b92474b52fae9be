package fusion_test

import (
	"fmt"

	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
)

func ExampleRetriever() {
	docs := []rank.Document{{ID: "a", Title: "cat", Text: "dog"}, {ID: "b", Title: "cat dog", Text: "cat"}}
	retriever := fusion.Retriever{RRF: fusion.RRF{K: fusion.DefaultK}}
	for _, ignored := range []string{"text", "title"} {
		params := bm25.Defaults()
		params.Weights = map[string]float64{ignored: 0}
		index, err := bm25.New(docs, params)
		if err != nil {
			panic(err)
		}
		retriever.Sources = append(retriever.Sources, fusion.Source{Searcher: index, Depth: 100})
	}
	for _, hit := range retriever.Explain("cat", 10) {
		fmt.Printf("%s %.6f %v\n", hit.ID, hit.Score, hit.Ranks)
	}
	// Output:
	// b 0.032522 [2 1]
	// a 0.016393 [1 0]
}
