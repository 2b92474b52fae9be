package identify_test

import (
	"fmt"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/format"
)

func ExampleLexical() {
	probe, _ := fixtures.Load("probe", format.Options{})
	ranker, _ := bm25.New(probe.Documents, bm25.Params{K1: 0.9, B: 0.4})
	var answers []identify.Answer
	for _, query := range probe.Queries {
		answers = append(answers, identify.Answer{Query: query, Hits: ranker.Search(query.Text, 10)})
	}
	corpus, _ := dialect.NewCorpus(probe.Documents, bm25.Defaults())
	fmt.Println(identify.Lexical(corpus, answers, agree.Precision{}).Identified)
	// Output: bm25 (k1=0.9, b=0.4, idf=rsj-plus-one)
}
