package maxscore_test

import (
	"fmt"

	"github.com/rankspec/rankspec/impl/internal/maxscore"
)

func Example() {
	searcher := new(maxscore.Searcher).Extend([]string{"a", "b", "c"})
	common := maxscore.NewList([]uint32{0, 1, 2}, []float64{0.5, 0.25, 0.5}, 3)
	rare := maxscore.NewList([]uint32{1}, []float64{2}, 3)
	hits, _ := searcher.Top([]maxscore.Term{{List: common, Times: 1}, {List: rare, Times: 2}}, 2)
	fmt.Println(hits)
	// Output: [{b 4.25} {c 0.5}]
}
