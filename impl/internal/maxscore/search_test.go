package maxscore_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/internal/maxscore"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// impactLists draws lists of impacts, from nearly empty to full, and each document's contributions.
// With few distinct impacts there are many ties, and with a lopsided one, windows worth skipping.
func impactLists(t *rapid.T, size int) (terms []maxscore.Term, contributions [][]float64) {
	random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
	contributions = make([][]float64, size)
	for range rapid.IntRange(1, 6).Draw(t, "terms") {
		share := rapid.SampledFrom([]float64{0.01, 0.3, 0.001, 0.12, 1}).Draw(t, "share of the documents")
		distinct := rapid.SampledFrom([]int{1000, 3, 1}).Draw(t, "distinct impacts")
		unit := math.Ldexp(1, rapid.IntRange(-12, -9).Draw(t, "exponent")) * float64(1000/distinct) * math.Ceil(1-math.Log(share))
		times, lopsided := rapid.IntRange(1, 3).Draw(t, "times"), rapid.Bool().Draw(t, "lopsided")
		var docs []uint32
		var impacts []float64
		for doc := range size {
			if random.Float64() < share {
				impact := unit * float64(1+random.IntN(distinct))
				if lopsided && doc < size/4 {
					impact *= 2
				}
				docs, impacts = append(docs, uint32(doc)), append(impacts, impact)
				contributions[doc] = append(contributions[doc], float64(times)*impact)
			}
		}
		terms = append(terms, maxscore.Term{List: maxscore.NewList(docs, impacts, size), Times: times})
	}
	return terms, contributions
}

func documentIDs(size int) []string {
	ids := make([]string, size)
	for i := range ids {
		ids[i] = fmt.Sprint("d", i)
	}
	return ids
}

func TestMaxScore(t *testing.T) { RunContracts(t, "maxscore") }

var _ = Describe("Pruning, which finds the top k without scoring every match", Label("maxscore"), func() {
	const size = 9000 // three windows of documents
	list := func(impact func(doc int) float64) maxscore.Term {
		var docs []uint32
		var impacts []float64
		for doc := range size {
			if impact(doc) > 0 {
				docs, impacts = append(docs, uint32(doc)), append(impacts, impact(doc))
			}
		}
		return maxscore.Term{List: maxscore.NewList(docs, impacts, size), Times: 1}
	}
	only := func(impacts map[int]float64) func(int) float64 { return func(doc int) float64 { return impacts[doc] } }

	It("skips a common term worth 1 once a rare one gives two documents 5: it only looks those two up", func() {
		common, rare := list(func(int) float64 { return 1 }), list(only(map[int]float64{7: 5, 8999: 5}))
		hits, work := new(maxscore.Searcher).Extend(documentIDs(size)).Top([]maxscore.Term{common, rare}, 2)
		Expect(hits).To(Equal([]rank.Hit{{ID: "d8999", Score: 6}, {ID: "d7", Score: 6}}))
		Expect(work).To(Equal(maxscore.Work{Summed: 2, Probed: 2, SkippedWindows: 1, Finalists: 2}))
	})

	It("raises the bar as it goes: after a document with 3 + 3, none with a single 3 is worth reading", func() {
		first := list(only(map[int]float64{0: 3, 5000: 3}))
		second := list(only(map[int]float64{0: 3, 8500: 3}))
		hits, work := new(maxscore.Searcher).Extend(documentIDs(size)).Top([]maxscore.Term{first, second}, 1)
		Expect(hits).To(Equal([]rank.Hit{{ID: "d0", Score: 6}}))
		Expect(work).To(Equal(maxscore.Work{Summed: 2, SkippedWindows: 2, Finalists: 1}))
	})

	It("reads a common term as one byte a document, and scores exactly only those near the top", func() {
		// The levels of impacts 1 to 9,000 are 9000/127 = 70.9 wide, so the top one holds 71 documents.
		rising := list(func(doc int) float64 { return float64(doc + 1) })
		hits, work := new(maxscore.Searcher).Extend(documentIDs(size)).Top([]maxscore.Term{rising}, 2)
		Expect(hits).To(Equal([]rank.Hit{{ID: "d8999", Score: 9000}, {ID: "d8998", Score: 8999}}))
		Expect(work).To(And(HaveField("Scanned", 1), HaveField("SkippedWindows", 2), HaveField("Finalists", BeNumerically("~", 107, 36))))
	})

	It("allows for those bytes being rounded up: 1.01 + 1.01 is estimated at 2 + 2, yet 2.99, estimated at 3, wins", func() {
		// Both lists top out at 127, so a level is 1 wide.
		common := func(impacts map[int]float64) maxscore.Term {
			return list(func(doc int) float64 { return impacts[doc] + float64(doc/4000%2)/100 })
		}
		first, second := common(map[int]float64{0: 127, 1: 1.01, 8999: 2.99}), common(map[int]float64{0: 127, 1: 1.01})
		hits, _ := new(maxscore.Searcher).Extend(documentIDs(size)).Top([]maxscore.Term{first, second}, 2)
		Expect(hits).To(CloseTo([]rank.Hit{{ID: "d0", Score: 254}, {ID: "d8999", Score: 2.99}}))
	})

	It("passes over the longest list when it can pass over only one, in whatever order they come", func() {
		common, rare := list(func(int) float64 { return 3 }), list(only(map[int]float64{0: 5}))
		middling := list(only(map[int]float64{1: 3, 2: 3}))
		for _, terms := range [][]maxscore.Term{{common, middling, rare}, {rare, middling, common}} {
			_, work := new(maxscore.Searcher).Extend(documentIDs(size)).Top(terms, 1)
			Expect(work).To(And(HaveField("Summed", 3), HaveField("Scanned", 0)))
		}
	})

	It("starts from what one list alone promises: the top 500 of a rising list are all in its last window", func() {
		_, work := new(maxscore.Searcher).Extend(documentIDs(size)).Top([]maxscore.Term{list(func(doc int) float64 { return float64(doc) })}, 500)
		Expect(work.SkippedWindows).To(Equal(2))
	})

	DescribeTable("reads bytes for a term in one document of 10 or more, once there is a second window of 4,096",
		func(total, holders int, want maxscore.Work) {
			docs := make([]uint32, holders)
			for i := range docs {
				docs[i] = uint32(i)
			}
			term := maxscore.Term{List: maxscore.NewList(docs, slices.Repeat([]float64{1}, holders), total), Times: 1}
			_, work := new(maxscore.Searcher).Extend(documentIDs(total)).Top([]maxscore.Term{term}, 0)
			Expect(work).To(Equal(want))
		},
		Entry(nil, 8190, 819, maxscore.Work{Scanned: 1, Probed: 819, SkippedWindows: 1, Finalists: 819}),
		Entry(nil, 8190, 818, maxscore.Work{Summed: 818, SkippedWindows: 1, Finalists: 818}),
		Entry(nil, 4096, 819, maxscore.Work{Summed: 819, Finalists: 819}),
	)

	It("loses no document whose impact is too small for the fixed point beside another's", func() {
		terms := []maxscore.Term{list(only(map[int]float64{0: 1})), list(only(map[int]float64{1: 1e-30}))}
		hits, _ := new(maxscore.Searcher).Extend(documentIDs(size)).Top(terms, 5)
		Expect(rank.IDs(hits)).To(HaveExactElements("d0", "d1"))
	})

	It("stays exact where a level is worth about as little as the fixed point's last bit", func() {
		searcher := new(maxscore.Searcher).Extend(documentIDs(size))
		for _, bits := range []float64{50, 127, 300, 1000} {
			rare := list(only(map[int]float64{0: 1, 8973: 1001 * bits * 0x1p-61})) // just ahead of the common term's best
			terms := []maxscore.Term{rare, list(func(doc int) float64 { return bits * 0x1p-61 * float64(doc%997) / 996 })}
			terms[1].Times = 1000
			all, _ := searcher.Top(terms, 0)
			Expect(all).To(HaveLen(size - 8)) // documents 997, 1994, … 7976 are on neither list
			for _, k := range []int{2, 300} {
				best, _ := searcher.Top(terms, k)
				Expect(best).To(Equal(all[:k]))
			}
		}
	})

	It("gives one document the score that it has in a search, from dense and sparse lists alike", func() {
		even := list(func(doc int) float64 { return float64((1 - doc%2) * doc) })
		terms := []maxscore.Term{{List: even.List, Times: 3}, list(only(map[int]float64{5: 0.5, 8998: 0.25}))}
		for doc, want := range map[int]float64{8998: 3*8998 + 0.25, 64: 3 * 64, 5: 0.5, 7: 0} {
			Expect(maxscore.Score(terms, doc)).To(Equal(want))
		}
	})

	It("settles ties by id among documents that were added at different times", func() {
		searcher := new(maxscore.Searcher).Extend([]string{"b", "d"}).Extend([]string{"e", "a", "c"})
		hits, _ := searcher.Top([]maxscore.Term{{List: maxscore.NewList([]uint32{0, 1, 2, 3, 4}, []float64{1, 1, 1, 2, 1}, 5), Times: 1}}, 0)
		Expect(rank.IDs(hits)).To(HaveExactElements("a", "e", "d", "c", "b"))
	})

	It("keeps a later document that only ties the k-th, also when the sums differ below a float64's last bit", func() {
		large, tiny := list(only(map[int]float64{1: 1, 8999: 1 - 0x1p-53})), list(only(map[int]float64{8999: 0x1.8p-54}))
		hits, _ := new(maxscore.Searcher).Extend(documentIDs(size)).Top([]maxscore.Term{large, tiny}, 1)
		Expect(hits).To(Equal([]rank.Hit{{ID: "d8999", Score: 1}}))
	})

	It("equals adding everything up, ties included, on cases that reach each of its shortcuts", func() {
		ids := documentIDs(8300)
		searcher := new(maxscore.Searcher).Extend(ids)
		cases, reaching := 0, map[string]int{}
		ForAll(func(t *rapid.T, g Gomega) {
			terms, contributions := impactLists(t, len(ids))
			want := textbook.RankBySum(ids, contributions)
			for _, k := range []int{1, 10, rapid.IntRange(0, 1500).Draw(t, "k")} {
				got, work := searcher.Top(terms, k)
				if !slices.Equal(got, rank.Top(want, k)) {
					g.Expect(got).To(Equal(rank.Top(want, k)))
				}
				cases++
				for path, count := range map[string]int{
					"summed": work.Summed, "walked": work.Walked, "scanned": work.Scanned, "probed": work.Probed,
					"skipped a window": work.SkippedWindows, "left matches unscored": len(want) - work.Finalists,
				} {
					reaching[path] += min(1, count)
				}
				if 0 < k && k < len(want) && want[k-1].Score == want[k].Score {
					reaching["tied at the cutoff"]++
				}
			}
		})
		Expect(reaching).To(And(HaveLen(7), HaveEach(BeNumerically(">=", cases/30))))
	})
})
