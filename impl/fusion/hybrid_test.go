package fusion_test

import (
	"runtime"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
)

var _ = Describe("A retriever", func() {
	It("runs its rankers at the same time", func() {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(2))
		meeting := make(chan bool)
		waitsForTheOther := fusion.Source{Searcher: searchFunc(func(string, int) []rank.Hit {
			select {
			case meeting <- true:
			case <-meeting:
			case <-time.After(10 * time.Second):
				return nil
			}
			return rank.InOrder("met")
		})}
		Expect(fusion.Retriever{Sources: []fusion.Source{waitsForTheOther, waitsForTheOther}}.Lists("q")).To(HaveEach(HaveLen(1)))
	})
})

// searchFunc is a ranker made of a function.
type searchFunc func(query string, k int) []rank.Hit

func (f searchFunc) Search(query string, k int) []rank.Hit { return f(query, k) }
