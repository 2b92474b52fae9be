package runcheck_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

func ExampleCheck() {
	probe, _ := fixtures.Load("probe", format.Options{})
	run, _ := format.ReadRun("../../fixtures/runs/opensearch.probe.run", format.Options{})
	lucene, _ := contract.Declare("lucene", nil, 0)
	result, _ := runcheck.Check(run, &probe.Collection, runcheck.Options{Contract: lucene})
	fmt.Println(result.Pass, result.Contract.Level.Meaning())
	// Output: true same scores
}

func TestCheckRefuses(t *testing.T) {
	collection := &rank.Collection{Documents: []rank.Document{{ID: "d", Text: "cat"}}, Queries: []rank.Query{{ID: "q", Text: "cat"}}}
	declared := func(name string) *contract.Contract {
		c, err := contract.Declare(name, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	run := new(rank.Run)
	for want, options := range map[string]runcheck.Options{
		"unknown level":         {Level: "none"},
		"cannot be negative":    {Depth: -1},
		"decimals cannot":       {Decimals: -1},
		"no queries":            {Queries: []rank.Query{}},
		"and not with bm25":     {Contract: declared("bm25"), Inputs: []*rank.Run{run, run}},
		"there are 1 input run": {Contract: declared("rrf"), Inputs: []*rank.Run{run}},
	} {
		if _, err := runcheck.Check(run, collection, options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}
