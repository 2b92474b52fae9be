package rrf

import (
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/rank"
)

type mutation = func(*reference.Ranker)

// ConstantMutants returns the faults in k, for the law of a fusion. With puts another k into a ranker.
func ConstantMutants(id string, declared float64, with func(k float64) func(*reference.Ranker)) []law.Mutant {
	return []law.Mutant{{
		Name: "ranks-from-zero", Laws: []string{id}, Mutate: with(declared - 1), Declare: []string{dialect.Param("k", declared-1)},
		Cause: "Ranks are counted from 0, which is the same as a k that is lower by 1.", Remedy: "Count from 1.",
	}, {
		Name: "k-ignored", Laws: []string{id}, Under: []string{"k=10"}, Mutate: with(fusion.DefaultK), Declare: []string{dialect.Param("k", fusion.DefaultK)},
		Cause: "The scores are those of the usual k = 60, and not of the declared one.", Remedy: "Pass k through to the fusion.",
	}}
}

func (f formula) mutants() []law.Mutant {
	withK := func(k float64) mutation {
		changed := f
		changed.fusion.K = k
		return func(r *reference.Ranker) { r.Fuse = changed.fuse }
	}
	return append(ConstantMutants(scores, f.fusion.K, withK), []law.Mutant{{
		Name: "weights-ignored", Laws: []string{scores}, Under: []string{"weights=2,1"},
		Cause:  "The declared weights are ignored: every list counts the same.",
		Remedy: "Multiply each list's votes by its weight.",
		Mutate: f.voting(func(rrf agree.Fusion, list int, ids []string, id string) float64 {
			return rrf.Vote(list, slices.Index(ids, id)+1) / rrf.Weights[list]
		}),
	}, {
		Name: "credit-for-absence", Laws: []string{scores},
		Cause:  "A list votes for a document that it does not hold.",
		Remedy: "Give an absent document nothing, not the rank after the last.",
		Mutate: f.voting(func(rrf agree.Fusion, list int, ids []string, id string) float64 {
			return rrf.Vote(list, slices.Index(append(slices.Clip(ids), id), id)+1)
		}),
	}, {
		Name: "repeat-counted-twice", Laws: []string{"rrf/one-vote"},
		Cause: "A document that is twice in one list gets two votes from it.", Remedy: "Count only its first place.",
		Mutate: f.voting(func(rrf agree.Fusion, list int, ids []string, id string) (sum float64) {
			for i := range ids {
				if ids[i] == id {
					sum += rrf.Vote(list, i+1)
				}
			}
			return sum
		}),
	}, {
		Name: "ranks-per-shard", Laws: []string{scores, "rrf/ranks-alone"}, Shows: f.ranksRestart,
		Cause:  "Ranks are counted within each shard, so several documents of one list are all first.",
		Remedy: "Merge each list across the shards before fusing.",
		Mutate: f.voting(func(rrf agree.Fusion, list int, ids []string, id string) float64 {
			own := slices.DeleteFunc(slices.Clone(ids), func(other string) bool { return reference.ShardOf(other) != reference.ShardOf(id) })
			return rrf.Vote(list, slices.Index(own, id)+1)
		}),
	}, {
		Name: "first-list-favoured", Laws: []string{"rrf/list-order"},
		Cause: "The first list counts for more than the others.",
		Mutate: f.voting(func(rrf agree.Fusion, list int, ids []string, id string) float64 {
			return rrf.Vote(list, slices.Index(ids, id)+1) * max(1.5-float64(list), 1)
		}),
	}, law.SizeLimitIn(scores, ranker.KeepFirstHits)}...)
}

// voting fuses with a mutant's own idea of the votes that a list gives a document.
func (f formula) voting(votes func(rrf agree.Fusion, list int, ids []string, id string) float64) mutation {
	return func(r *reference.Ranker) {
		r.Fuse = func(rankings [][]string) []rank.Hit {
			rrf := f.of(len(rankings))
			return reference.Rescored(f.fuse(rankings), func(hit rank.Hit) (sum float64) {
				for i, ids := range rankings {
					sum += votes(rrf, i, ids, hit.ID)
				}
				return sum
			})
		}
	}
}

// ranksRestart fuses one list: each document must have the score of the next rank in some shard.
func (f formula) ranksRestart(s *law.Session, _ *law.Finding) (bool, error) {
	const length = 23
	c := cases.Rotations(1, length)
	c.Rankings = append(c.Rankings, make([][]string, f.usualLists()-1)...)
	hits, err := s.Hits(c)
	if err != nil {
		return false, err
	}
	var reached []int // by shard
	got, rrf := law.ScoresOf(hits), f.of(len(c.Rankings))
	for _, id := range c.Rankings[0] {
		reached = append(slices.DeleteFunc(reached, func(rank int) bool { return rank == 0 }), 0)
		shard := slices.IndexFunc(reached, func(rank int) bool { return s.Near(got[id], s.Factor()*rrf.Vote(0, rank+1)) })
		if shard < 0 {
			return false, nil
		}
		reached[shard]++
	}
	return slices.Max(reached) < length && slices.Max(reached) > 1, nil
}
