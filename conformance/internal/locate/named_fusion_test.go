package locate_test

import (
	"context"
	"hash/crc32"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestATableHasTheArithmetic(t *testing.T) {
	f := correctFusion()
	f.k = 59
	// 60/61 against 61/62, and so on.
	want := `vote: counts ranks from 0, which is the same as k = 59.
  rank in every list  measured  expected  (score, relative to the first)
  1                   1         1
  2                   0.9836    0.9839
  3                   0.9677    0.9683
  10                  0.8696    0.8714
  100                 0.3774    0.3813
Fault ranks-from-zero. Count from 1.`
	if got := strings.Join(locateFusion(t, f, 60, nil)[0].Lines(), "\n"); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestFusionFaultsAreNamed(t *testing.T) {
	weights := []float64{2, 1}
	for _, c := range []struct {
		want    string
		weights []float64
		change  func(f *fusion)
	}{
		{"", nil, func(*fusion) {}},
		{"", weights, func(f *fusion) { f.weights = weights }},
		{"vote/ranks-from-two", nil, func(f *fusion) { f.k = 61 }},
		{"vote/k-ignored", nil, func(f *fusion) { f.k = 10 }},
		{"vote/weights-ignored", weights, func(*fusion) {}},
		{"vote/repeat-counted-twice", nil, func(f *fusion) { f.countsTwice = true }},
		{"absent/credit-for-absence", nil, func(f *fusion) { f.absent = "1/(k + 1000)" }},
		{"vote/ranks-from-zero absent/credit-for-absence", nil, func(f *fusion) { f.k, f.absent = 59, "1/(k + length + 1)" }},
		{"vote/k-ignored combine/best-vote-only", nil, func(f *fusion) {
			f.k, f.combine = 1, func(votes []float64, _ float64) float64 { return slices.Max(votes) }
		}},
	} {
		f := correctFusion()
		c.change(f)
		expect(t, locateFusion(t, f, 60, c.weights), c.want, "")
	}
}

// shardedFusion counts ranks within each of two shards.
type shardedFusion struct{ *fusion }

func (f shardedFusion) Fuse(ctx context.Context, rankings [][]string) (all []rank.Hit, _ error) {
	for shard := range uint32(2) {
		var own [][]string
		for _, ids := range rankings {
			own = append(own, slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return crc32.ChecksumIEEE([]byte(id))%2 != shard }))
		}
		hits, _ := f.fusion.Fuse(ctx, own)
		all = append(all, hits...)
	}
	return best(all, len(all)), nil
}

func TestRanksPerShardAreAFaultOfTheVote(t *testing.T) {
	var declared agree.Fusion
	declared.K = 60
	expect(t, must(t)(locate.Fusion(t.Context(), shardedFusion{correctFusion()}, declared, locate.Options{AnyLists: true})), "vote/ranks-per-shard", "")
}

// placesOnly keeps a fusion's order, and makes up its scores.
type placesOnly struct{ *fusion }

func (f placesOnly) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	hits, err := f.fusion.Fuse(ctx, rankings)
	return rank.InOrder(rank.IDs(hits)...), err
}

// timesHits multiplies each score by the number of hits.
type timesHits struct{ *fusion }

func (f timesHits) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	hits, err := f.fusion.Fuse(ctx, rankings)
	for i := range hits {
		hits[i].Score *= float64(len(hits))
	}
	return hits, err
}

func TestAScaleIsNoCreditForAbsence(t *testing.T) {
	var declared agree.Fusion
	declared.K = 60
	expect(t, must(t)(locate.Fusion(t.Context(), timesHits{correctFusion()}, declared, locate.Options{AnyLists: true})), "combine", "")
}

func TestMadeUpScoresBlameNoPart(t *testing.T) {
	expect(t, must(t)(locate.Fusion(t.Context(), placesOnly{correctFusion()}, agree.Fusion{}, locate.Options{AnyLists: true})), "", "")
}
