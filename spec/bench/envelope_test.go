//go:build linux

package bench

import (
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/textbook"
)

// BenchmarkEnvelopeBesideEnumeration times one query with 12 unjudged documents at nDCG@10.
func BenchmarkEnvelopeBesideEnumeration(b *testing.B) {
	for _, scale := range []rank.Scale{{0, 1}, {0, 1, 2}} {
		d := textbook.Duel{
			Measure: measure.Measure{Kind: measure.NDCG, Cutoff: 10}, Scale: scale,
			A:         []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"},
			B:         []string{"k", "c", "l", "a", "m", "j", "n", "e", "o", "b"},
			Judgments: rank.Judgments{"a": 1, "l": 0, "e": 1},
		}
		options := envelope.Options{Measure: d.Measure, Scale: scale}
		pairs := []envelope.Pair{{A: rank.InOrder(d.A...), B: rank.InOrder(d.B...), Judgments: d.Judgments}}
		b.Run(fmt.Sprint("grades=", len(scale)), func(b *testing.B) {
			const repeats = 10_000
			for b.Loop() {
				start := time.Now()
				d.Envelope()
				theirs := time.Since(start).Seconds()
				start = time.Now()
				for range repeats {
					_, err := envelope.Compare(options, pairs)
					must(b, err)
				}
				ours := time.Since(start).Seconds() / repeats
				b.ReportMetric(0, "ns/op")
				b.ReportMetric(ours, "s")
				b.ReportMetric(theirs, "peer-s")
				b.ReportMetric(theirs/ours, "x-peer")
			}
		})
	}
}

// BenchmarkEnvelopeAPI times the envelope, the flip number and ten picks, on sparsely judged queries.
func BenchmarkEnvelopeAPI(b *testing.B) {
	for _, size := range []struct{ queries, depth int }{{50, 10}, {7000, 10}, {7000, 100}, {700, 1000}, {1, 100_000}} {
		pairs := sparsePairs(size.queries, size.depth)
		for _, kind := range []measure.Kind{measure.NDCG, measure.Precision, measure.RR, measure.AP} {
			options := envelope.Options{Measure: measure.Measure{Kind: kind, Cutoff: size.depth}, Scale: rank.Scale{0, 1, 2, 3}}
			b.Run(fmt.Sprintf("%s/queries=%d", options.Measure, size.queries), func(b *testing.B) {
				for b.Loop() {
					start := time.Now()
					lap := func(unit string) {
						b.ReportMetric(time.Since(start).Seconds(), unit)
						start = time.Now()
					}
					c, err := envelope.Compare(options, pairs)
					must(b, err)
					lap("envelope-s")
					flip := c.Flip()
					lap("flip-s")
					c.Next(10, nil)
					lap("next-s")
					b.ReportMetric(0, "ns/op")
					b.ReportMetric(float64(flip.AtLeast), "flip-at-least")
					b.ReportMetric(float64(flip.AtMost), "flip-at-most")
				}
			})
		}
	}
}

// sparsePairs draws both rankings from twice as many documents, and judges a few, in A's favour.
func sparsePairs(queries, depth int) []envelope.Pair {
	random := rand.New(rand.NewPCG(1, 2))
	ids := make([]string, 2*depth)
	for i := range ids {
		ids[i] = fmt.Sprint("d", i)
	}
	ranking := func() []rank.Hit {
		random.Shuffle(len(ids), func(i, j int) { ids[i], ids[j] = ids[j], ids[i] })
		return rank.InOrder(ids[:depth]...)
	}
	pairs := make([]envelope.Pair, queries)
	for q := range pairs {
		pair := envelope.Pair{Query: fmt.Sprint("q", q), A: ranking(), B: ranking(), Judgments: rank.Judgments{}}
		for _, hits := range [][]rank.Hit{pair.A, pair.A, pair.A, pair.B, pair.B} {
			pair.Judgments[hits[random.IntN(10)].ID] = float64(random.IntN(4))
		}
		pairs[q] = pair
	}
	return pairs
}
