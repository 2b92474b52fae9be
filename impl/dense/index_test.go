package dense

import (
	"runtime"
	"slices"
	"testing"
)

func TestEachCoreGetsAsManyGroupsOfOneSize(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
	for _, c := range []struct {
		queries, k int
		want       []int
	}{
		{0, 10, nil},
		{31, 10, []int{31}},
		{33, 10, []int{17, 16}},
		{1000, 10, []int{500, 500}},
		{1200, 10, []int{300, 300, 300, 300}},
		{300, 5999, []int{75, 75, 75, 75}}, // A group has room for 101 such shortlists.
	} {
		var sizes []int
		for _, group := range evenGroups(make([]int, c.queries), c.k) {
			sizes = append(sizes, len(group))
		}
		if !slices.Equal(sizes, c.want) {
			t.Errorf("%d queries for %d hits: groups of %v, want %v", c.queries, c.k, sizes, c.want)
		}
	}
}
