package rank_test

import (
	"fmt"

	"github.com/rankspec/rankspec/impl/rank"
)

func ExampleSuppress() {
	families := map[string]string{"vpn": "v", "vpn-copy": "v"}
	hits := rank.Suppress(rank.InOrder("vpn", "vpn-copy", "wifi"), func(id string) string { return families[id] })
	fmt.Println(rank.IDs(rank.Unmarked(hits)), hits[2].SuppressedBy)
	// Output: [vpn wifi vpn-copy] vpn
}
