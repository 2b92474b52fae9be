//go:build linux

package bench

import (
	"maps"
	"slices"
	"testing"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// BenchmarkJudgingEffort hides the labels of TREC Deep Learning 2019, reveals them as they are asked
// for, and reports the mean share of the unjudged pool that settles a verdict, over all pairs of runs.
func BenchmarkJudgingEffort(b *testing.B) {
	truth, err := format.ReadQrels([]string{testenv.Data(b, "dl19/qrels.txt")}, format.Options{})
	must(b, err)
	var runs []*rank.Run
	for _, path := range officialRuns(b, "dl19") {
		run, err := format.ReadRun(path, format.Options{})
		must(b, err)
		runs = append(runs, run)
	}
	for _, start := range []string{"cold", "baseline-judged"} {
		b.Run(start, func(b *testing.B) {
			for b.Loop() {
				reportEffort(b, runs, truth, start != "cold")
			}
		})
	}
}

func reportEffort(b *testing.B, runs []*rank.Run, truth rank.Qrels, baselineJudged bool) {
	b.Helper()
	var minimax, byRank, unjudged, pairs float64
	for i, candidate := range runs {
		for _, baseline := range runs[:i] {
			desk := newHiddenLabels(b, candidate, baseline, truth, baselineJudged)
			pool := float64(desk.comparison.Mean().Unjudged)
			if pool == 0 {
				continue
			}
			minimax += desk.settleByMinimax() / pool
			byRank += newHiddenLabels(b, candidate, baseline, truth, baselineJudged).settleByRank() / pool
			unjudged, pairs = unjudged+pool, pairs+1
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(pairs, "pairs")
	b.ReportMetric(unjudged/pairs, "unjudged/pair")
	b.ReportMetric(100*minimax/pairs, "%minimax")
	b.ReportMetric(100*byRank/pairs, "%rank-order")
}

const effortCutoff = 10

// hiddenLabels is a comparison whose judge answers from the truth, with 0 for what that lacks.
type hiddenLabels struct {
	b          *testing.B
	truth      rank.Qrels
	queries    []string
	pairs      []envelope.Pair
	comparison *envelope.Comparison
	revealed   float64
}

func newHiddenLabels(b *testing.B, candidate, baseline *rank.Run, truth rank.Qrels, baselineJudged bool) *hiddenLabels {
	b.Helper()
	h := &hiddenLabels{b: b, truth: truth, queries: truth.Judged()}
	queries := make([]rank.Query, len(h.queries))
	for i, id := range h.queries {
		queries[i].ID = id
	}
	h.pairs = envelope.NewPairs(candidate, baseline, nil, queries, effortCutoff)
	for i, pair := range h.pairs {
		h.pairs[i].Judgments = rank.Judgments{}
		for _, hit := range pair.B {
			if baselineJudged {
				h.pairs[i].Judgments[hit.ID] = truth[pair.Query][hit.ID]
			}
		}
	}
	var err error
	h.comparison, err = envelope.Compare(envelope.Options{Measure: measure.Measure{Kind: measure.NDCG, Cutoff: effortCutoff}, Scale: rank.Scale{0, 1, 2, 3}}, h.pairs)
	must(b, err)
	return h
}

func (h *hiddenLabels) open() bool { return h.comparison.Mean().Verdict() == envelope.Unresolved }

func (h *hiddenLabels) reveal(i int, doc string) {
	pair := &h.pairs[i]
	pair.Judgments = maps.Clone(pair.Judgments)
	pair.Judgments[doc] = h.truth[pair.Query][doc]
	must(h.b, h.comparison.Rejudge(i, pair.Judgments))
	h.revealed++
}

func (h *hiddenLabels) settleByMinimax() float64 {
	for h.open() {
		pick := h.comparison.Next(1, nil)[0]
		h.reveal(slices.Index(h.queries, pick.Query), pick.Doc)
	}
	return h.revealed
}

// settleByRank judges both runs' first hits for every query, then their second hits, and so on.
func (h *hiddenLabels) settleByRank() float64 {
	for position := range effortCutoff {
		for i, pair := range h.pairs {
			for _, hits := range [][]rank.Hit{pair.A, pair.B} {
				if position >= len(hits) {
					continue
				}
				if _, judged := h.pairs[i].Judgments[hits[position].ID]; !judged && h.open() {
					h.reveal(i, hits[position].ID)
				}
			}
		}
	}
	return h.revealed
}
