package audit_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

var ndcg10 = measure.Measure{Kind: measure.NDCG, Cutoff: 10}

// track is a TREC track's official runs, with the assessors' grades as the truth and 0 for what they lack.
type track struct {
	runs  []*rank.Run
	truth rank.Qrels
	scale rank.Scale
}

func readTrack(tb testing.TB, name, qrels string, scale rank.Scale) track {
	tb.Helper()
	paths, err := filepath.Glob(filepath.Join(testenv.Data(tb, name+"/runs"), "*.run.gz"))
	must(tb, err)
	runs, err := format.ReadRuns(paths, format.Options{})
	must(tb, err)
	return track{runs: runs, truth: readGrades(tb, name+"/"+qrels), scale: scale}
}

func readDL19(tb testing.TB) track { return readTrack(tb, "dl19", "qrels.txt", rank.Scale{0, 1, 2, 3}) }

func readGrades(tb testing.TB, name string) rank.Qrels {
	tb.Helper()
	qrels, err := format.ReadQrels([]string{testenv.Data(tb, name)}, format.Options{})
	must(tb, err)
	return qrels
}

// trial is an audit's input with the answers that it will get.
type trial struct {
	audit.Input
	truth rank.Qrels
}

// trials draws pairs of runs, with no judgments, to be audited for "better" at nDCG@10.
func (t track) trials(n int, seed uint64) []trial {
	var queries []rank.Query
	for _, id := range slices.Sorted(maps.Keys(t.truth)) {
		if len(t.runs[0].Top(id, 1)) > 0 {
			queries = append(queries, rank.Query{ID: id})
		}
	}
	random, trials := rand.New(rand.NewPCG(seed, 0)), make([]trial, n)
	for i := range trials {
		order := random.Perm(len(t.runs))
		trials[i] = trial{truth: t.truth, Input: audit.Input{
			Options: envelope.Options{Measure: ndcg10, Scale: t.scale},
			Pairs:   envelope.NewPairs(t.runs[order[0]], t.runs[order[1]], nil, queries, ndcg10.Cutoff),
			Goal:    envelope.Goal{Strict: true}, Risk: audit.DefaultRisk, Seed: random.Uint64(),
		}}
	}
	return trials
}

// judged returns the trial with some of each query's hits judged from the start.
func (t trial) judged(hits func(envelope.Pair) []rank.Hit) trial {
	t.Pairs = slices.Clone(t.Pairs)
	for i, pair := range t.Pairs {
		t.Pairs[i].Judgments = rank.Judgments{}
		maps.Copy(t.Pairs[i].Judgments, pair.Judgments)
		for _, hit := range hits(pair) {
			t.Pairs[i].Judgments[hit.ID] = t.truth[pair.Query][hit.ID]
		}
	}
	return t
}

func (t trial) baselineJudged() trial {
	return t.judged(func(p envelope.Pair) []rank.Hit { return p.B })
}

// repeated returns the trial with each query there so many times, under new ids.
func (t trial) repeated(times int) trial {
	pairs, truth, labels := t.Pairs, t.truth, t.ModelLabels
	t.Pairs, t.truth, t.ModelLabels = nil, rank.Qrels{}, rank.Qrels{}
	for n := range times {
		for _, pair := range pairs {
			id := fmt.Sprint(pair.Query, "/", n)
			t.truth[id], t.ModelLabels[id] = truth[pair.Query], labels[pair.Query]
			pair.Query = id
			t.Pairs = append(t.Pairs, pair)
		}
	}
	return t
}

// delta is the mean Δ once the whole pool is judged.
func (t trial) delta(tb testing.TB) float64 {
	tb.Helper()
	c, err := envelope.Compare(t.Options, t.judged(func(p envelope.Pair) []rank.Hit { return slices.Concat(p.A, p.B) }).Pairs)
	must(tb, err)
	return c.Mean().Provisional
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
