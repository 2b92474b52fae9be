package envelope_test

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// BenchmarkLeaderboard compares all pairs of TREC Deep Learning 2019's runs, with neighbours' flip numbers.
func BenchmarkLeaderboard(b *testing.B) {
	runs, qrels, queries := readDL19(b)
	for _, m := range []measure.Measure{{Kind: measure.NDCG, Cutoff: 100}, {Kind: measure.AP}} {
		b.Run(m.String(), func(b *testing.B) {
			for b.Loop() {
				set, err := envelope.NewRunSet(envelope.Options{Measure: m, Scale: rank.Scale{0, 1, 2, 3}}, runs, qrels, queries)
				must(b, err)
				var pairs, exact, exactFlips float64
				for i := range runs {
					for j := range i {
						c := set.Compare(i, j)
						if pairs++; c.Mean().Exact {
							exact++
						}
						if j == i-1 && c.Flip().Exact() {
							exactFlips++
						}
					}
				}
				b.ReportMetric(100*exact/pairs, "%exact")
				b.ReportMetric(100*exactFlips/float64(len(runs)-1), "%exact-flips")
			}
		})
	}
}

// BenchmarkSettings works out an envelope, its open pool, the flip number and picks under extreme settings.
func BenchmarkSettings(b *testing.B) {
	runs, qrels, queries := readDL19(b)
	fine, scale, random := rank.Qrels{}, rank.Scale{}, rand.New(rand.NewPCG(1, 2))
	for grade := range 1024 {
		scale = append(scale, float64(grade))
	}
	for _, query := range queries {
		for _, doc := range slices.Sorted(maps.Keys(qrels[query.ID])) {
			fine.Set(query.ID, doc, 256*qrels[query.ID][doc]+float64(random.IntN(256)))
		}
	}
	for _, c := range []struct {
		name    string
		measure measure.Measure
		scale   rank.Scale
		qrels   rank.Qrels
		picks   int
	}{
		{"usual", measure.Measure{Kind: measure.NDCG, Cutoff: 100}, scale[:4], qrels, 10},
		{"cutoff=10000000", measure.Measure{Kind: measure.NDCG, Cutoff: 10_000_000}, scale[:4], qrels, 10},
		{"grades=1024", measure.Measure{Kind: measure.NDCG, Cutoff: 100}, scale, fine, 10},
		{"grades=1024/cold", measure.Measure{Kind: measure.NDCG, Cutoff: 100}, scale, nil, 10},
		{"picks=100000", measure.Measure{Kind: measure.NDCG, Cutoff: 100}, scale[:4], nil, 100_000},
		{"picks=100000/AP", measure.Measure{Kind: measure.AP}, scale[:4], qrels, 100_000},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				comparison, err := envelope.Compare(envelope.Options{Measure: c.measure, Scale: c.scale}, envelope.NewPairs(runs[13], runs[26], c.qrels, queries, 0))
				must(b, err)
				_, err = comparison.WithPool(envelope.OpenPool)
				must(b, err)
				comparison.Flip()
				comparison.Next(c.picks, nil)
			}
		})
	}
}

func readDL19(b *testing.B) ([]*rank.Run, rank.Qrels, []rank.Query) {
	b.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Data(b, "dl19/runs"), "*.run.gz"))
	must(b, err)
	runs, err := format.ReadRuns(paths, format.Options{})
	must(b, err)
	qrels, err := format.ReadQrels([]string{testenv.Data(b, "dl19/qrels.txt")}, format.Options{})
	must(b, err)
	var queries []rank.Query
	for _, id := range slices.Sorted(maps.Keys(qrels)) {
		queries = append(queries, rank.Query{ID: id})
	}
	return runs, qrels, queries
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
