package format_test

import (
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

var byCount = format.Options{Columns: format.Columns{format.WeightColumn: {"count"}}}

func TestALogAddsUpItsRepeats(t *testing.T) {
	eachSaving(t, map[string]string{
		"CSV":         "query,count\nred shoes,5\nhat,1\n,7\nred  shoes,2.5\n",
		"count first": "Count\tSearch term\n5\tred shoes\n1\that\n2.5\tred shoes\n",
		"JSON Lines":  `{"query": "red shoes", "count": 7.5}` + "\n" + `{"query": "hat", "count": 1}` + "\n",
	}, func(t *testing.T, content string) {
		queries, err := format.ReadQueries(file(t, content), byCount)
		must(t, err)
		equal(t, queries, []rank.Query{{ID: "red shoes", Text: "red shoes", Weight: 7.5}, {ID: "hat", Text: "hat", Weight: 1}})
	})
}

func TestWeightsAreAskedFor(t *testing.T) {
	for content, wantNote := range map[string]bool{"query,count\nhat,5\nhat,2\n": true, "query\nhat\nhat\n": false, "time,user,query\n1,2,hat\n": false} {
		var notes string
		queries, err := format.ReadQueries(file(t, content), format.Options{Note: func(note string) { notes += note }})
		must(t, err)
		equal(t, queries, []rank.Query{{ID: "hat", Text: "hat"}})
		equal(t, strings.Contains(notes, "--column weight=count"), wantNote)
	}
}

func TestAQueryMayBeTheWordQuery(t *testing.T) {
	queries, err := format.ReadQueries(file(t, "q1\tquery\n"), format.Options{})
	must(t, err)
	equal(t, queries, []rank.Query{{ID: "q1", Text: "query"}})
}

func TestBrokenQueriesAreRefused(t *testing.T) {
	for content, want := range map[string]struct {
		line  int
		cause string
	}{
		"query,count\nhat,0\n":                           {2, "not above 0"},
		"query;count\nhat;1.200\n":                       {2, "in thousands"},
		"query,count\nhat,\n":                            {2, "the weight is empty"},
		"query,total\nhat,1\n":                           {0, `no weight column named "count"`},
		"q1\that\n":                                      {0, `no weight column named "count"`},
		"id,query,count\n1,a,1\n1,b,2\n":                 {3, "appears twice"},
		"query,count\na,1e308\na,1e308\n":                {3, "overflow"},
		`[{"id":1,"text":"a"},{"text":""},{"text":"b"}]`: {1, "has the id column"},
	} {
		_, err := format.ReadQueries(file(t, content), byCount)
		refused(t, err, want.line, want.cause)
	}
}
