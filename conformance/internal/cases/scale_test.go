package cases_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/conformance/internal/cases"
)

// The sizes are those that the manual promises.
func TestLargeCasesHaveTheirStatedSizes(t *testing.T) {
	var got []string
	for _, c := range slices.Concat(cases.LargeTexts(), cases.LargeVectors(), cases.LargeEvaluations(), cases.LargeFusions(3)) {
		if err := c.Check(); err != nil || !c.Sizeable() {
			t.Errorf("%v: %v", c.Lines(), err)
		}
		size := fmt.Sprintf("%d documents, k = %d, ", len(c.IDs()), c.K)
		switch c.Form() {
		case cases.VectorForm:
			size += fmt.Sprint(len(c.Vector), " dimensions")
			if slices.Min(c.Vector) > -10 || slices.Max(c.Vector) < 10 || slices.ContainsFunc(c.Vector, func(x float64) bool { return x*x < 100 }) {
				t.Errorf("every dimension must count, and either way: %v", c.Vector)
			}
		case cases.FusionForm:
			size += fmt.Sprint(len(c.Rankings), " lists")
		case cases.MeasureForm:
			size += fmt.Sprint(len(c.Run), " queries")
		default:
			longest := 0
			for _, d := range c.Docs {
				longest = max(longest, len(cases.Words(d)))
			}
			size += fmt.Sprint(longest, " words at most, ", len(slices.Compact(slices.Sorted(strings.FieldsSeq(c.Query)))), " asked")
		}
		got = append(got, size)
	}
	if diff := cmp.Diff([]string{
		"4 documents, k = 4, 72 words at most, 72 asked",
		"5 documents, k = 5, 10501 words at most, 1 asked",
		"5 documents, k = 5, 10501 words at most, 1 asked",
		"2100 documents, k = 10, 21 words at most, 2 asked",
		"2100 documents, k = 100, 21 words at most, 4 asked",
		"2100 documents, k = 2100, 21 words at most, 4 asked",
		"4 documents, k = 4, 1021 dimensions",
		"1100 documents, k = 1100, 8 dimensions",
		"4 documents, k = 4, 300 queries",
		"1100 documents, k = 1100, 1 queries",
		"1100 documents, k = 0, 3 lists",
	}, got); diff != "" {
		t.Error(diff)
	}
}

func TestTheLargestEverydayCasesAreNotSizeable(t *testing.T) {
	for _, c := range []cases.Case{cases.Rotations(2, 12), cases.Texts(strings.Repeat("a", 12), strings.Repeat("a", 120))} {
		if c.Sizeable() {
			t.Error(c.Lines())
		}
	}
}
