package cases_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance/internal/cases"
)

func ExampleCase_Lines() {
	text := cases.Texts("a", "aaaabbbbb", "c:d", strings.Repeat("ab", 9))
	text.Earlier, text.Deleted, text.Added = text.Docs[:1], []string{"d2"}, text.Docs[1:2]
	for _, c := range []cases.Case{
		text,
		cases.Near([]float64{1, 0}, []float64{3, 4}),
		cases.Rotations(2, 3),
		cases.Graded(5, []float64{1, 0.5}, 2),
		{Cloud: cases.Cloud{Seed: 7, Documents: 100, Dimensions: 8}},
	} {
		fmt.Println(strings.Join(c.Lines(), "\n"))
	}
	// Output:
	// index   d1 = "gurdep gurdep gurdep gurdep nilpap×5"
	// search  "gurdep", k = 3
	// index   d1 = "gurdep gurdep gurdep gurdep nilpap×5"
	// index   d2 = title "momvub", text "damtev"
	// index   d3 = "gurdep nilpap gurdep nilpap gurdep nilpap gurdep nilpap gurdep nilpap gurdep nilpap gurdep nilpap gurdep…
	// search  "gurdep", k = 3
	// delete  d2
	// search  "gurdep", k = 3
	// add     d2 = title "momvub", text "damtev"
	// search  "gurdep", k = 3
	// index   d1 = [3 4]
	// search  [1 0], k = 1
	// fuse    [[d1 d2 d3] [d2 d3 d1]]
	// measure q1: run [d2], grades [d1:1 d2:0.5]
	// cutoff  5
	// index   100 vectors of 8 dimensions, from seed 7
}

func TestLinesCountTheDocumentsThatTheyLeaveOut(t *testing.T) {
	if lines := cases.Texts("a", slices.Repeat([]string{"a"}, 20)...).Lines(); len(lines) != 14 || lines[12] != "index   and 8 more" {
		t.Error(lines)
	}
}
