package envelope_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

var binary = rank.Scale{0, 1}

func TestAComparisonThatCouldProveNothingIsRefused(t *testing.T) {
	ndcg := envelope.Options{Measure: measure.Default, Scale: binary}
	pair := func(options envelope.Options, pairs ...envelope.Pair) error {
		_, err := envelope.Compare(options, pairs)
		return err
	}
	options := func(m measure.Measure, scale rank.Scale, pool envelope.Pool) error {
		return pair(envelope.Options{Measure: m, Scale: scale, Pool: pool}, envelope.Pair{Query: "q", A: rank.InOrder("a")})
	}
	runSet := func(qrels rank.Qrels, queries ...rank.Query) error {
		_, err := envelope.NewRunSet(ndcg, nil, qrels, queries)
		return err
	}
	for i, c := range []struct {
		err   error
		cause string
	}{
		{pair(ndcg), "no queries"},
		{pair(ndcg, envelope.Pair{A: rank.InOrder("a"), B: rank.InOrder("a", "a")}), "twice"},
		{pair(ndcg, envelope.Pair{Judgments: rank.Judgments{"a": 2}}), "outside the scale"},
		{pair(ndcg, envelope.Pair{Judgments: rank.Judgments{"a": math.NaN()}}), "outside the scale"},
		{pair(ndcg, envelope.Pair{Weight: -1}), "must be a positive number"},
		{pair(ndcg, envelope.Pair{Weight: math.Inf(1)}), "must be a positive number"},
		{options(measure.Default, nil, ""), "needs 0"},
		{options(measure.Default, binary, "deep"), "unknown pool"},
		{options(measure.Measure{Kind: measure.Bpref}, binary, ""), "no envelope"},
		{options(measure.Measure{Kind: measure.RR, Level: 2}, binary, ""), "counts as relevant"},
		{options(measure.Measure{Exponential: true}, rank.Scale{0, 2000}, ""), "gain above"},
		{runSet(nil), "no queries"},
		{runSet(rank.Qrels{"q": {"a": 2}}, rank.Query{ID: "q"}), "outside the scale"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.cause) {
			t.Errorf("case %d: got %v, want an error with %q", i, c.err, c.cause)
		}
	}
}

func TestRemainingIsNearWhatThePicksTake(t *testing.T) {
	for _, lead := range []int{1, 3, 6} {
		// Of each ten hits, A has 3 + lead relevant and B 3.
		pairs, mirror, truth := make([]envelope.Pair, 10), make([]envelope.Pair, 10), rank.Judgments{}
		var a, b []string
		for r := range 10 {
			a, b = append(a, fmt.Sprint("a", r)), append(b, fmt.Sprint("b", r))
			truth[a[r]], truth[b[r]] = float64(min(1, max(0, 3+lead-r))), float64(min(1, max(0, 3-r)))
		}
		for i := range pairs {
			pairs[i] = envelope.Pair{Query: fmt.Sprint(i), A: rank.InOrder(a...), B: rank.InOrder(b...), Judgments: rank.Judgments{}}
			mirror[i] = envelope.Pair{Query: pairs[i].Query, A: pairs[i].B, B: pairs[i].A, Judgments: pairs[i].Judgments}
		}
		var estimates []int
		for {
			options := envelope.Options{Measure: measure.Measure{Kind: measure.NDCG, Cutoff: 10}, Scale: binary}
			c, err := envelope.Compare(options, pairs)
			must(t, err)
			swapped, err := envelope.Compare(options, mirror)
			must(t, err)
			if settled := c.Mean().Verdict() != envelope.Unresolved; c.Remaining() != swapped.Remaining() || settled != (c.Remaining() == 0) {
				t.Fatalf("%d remain, and %d after a swap, with the verdict %s", c.Remaining(), swapped.Remaining(), c.Mean().Verdict())
			}
			if c.Remaining() == 0 {
				break
			}
			estimates = append(estimates, c.Remaining())
			pick := c.Next(1, nil)[0]
			pairs[pick.Query[0]-'0'].Judgments[pick.Doc] = truth[pick.Doc]
		}
		half := len(estimates) / 2
		if ratio := float64(estimates[half]) / float64(len(estimates)-half); ratio < 0.4 || ratio > 2.5 {
			t.Errorf("lead %d: halfway, %d were said to remain and %d did", lead, estimates[half], len(estimates)-half)
		}
	}
}
