package mutants

import (
	"cmp"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/rank"
)

func fusionFaults() []Mutant {
	scores := []string{"rrf/scores", "hybrid/scores"}
	return under("rrf", Mutant{
		Name: "ranks-from-zero", Laws: scores,
		Cause:  "Ranks are counted from 0, which is the same as a k that is lower by 1.",
		Remedy: "Count from 1, or declare the lower k.",
		mutate: func(r *ranker, _ float64) { r.Fusion.K-- },
	}, Mutant{
		Name: "k-ignored", Laws: scores, Settings: []string{"k=10"},
		Knob:   Knob{Name: "k", High: 1000, Usual: 60},
		Cause:  "The declared k is ignored.",
		Remedy: "Pass k through to the fusion, or declare the value in use with --set k=….",
		mutate: func(r *ranker, k float64) { r.Fusion.K = k },
	}, Mutant{
		Name: "weights-ignored", Laws: scores[:1], Settings: []string{"weights=2,1"},
		Cause:  "The declared weights are ignored: every list counts the same.",
		Remedy: "Multiply each list's votes by its weight.",
		mutate: func(r *ranker, _ float64) { r.Fusion.Weights = slices.Repeat([]float64{1}, len(r.Fusion.Weights)) },
	}, Mutant{
		Name: "credit-for-absence", Laws: scores[:1],
		Cause:  "A list votes for a document that it does not hold.",
		Remedy: "Give an absent document nothing, not the rank after the last.",
		mutate: creditAbsence,
	}, Mutant{
		Name: "repeat-counted-twice", Laws: []string{"rrf/one-vote"},
		Cause:  "A document that is twice in one list gets two votes from it.",
		Remedy: "Count only its first place.",
		mutate: countRepeats,
	}, Mutant{
		Name: "keyed-by-text", Laws: []string{"hybrid/equal-documents"}, Contract: "hybrid",
		Cause:  "Documents are told apart by their text, so two with the same text merge into one.",
		Remedy: "Key the fusion by document id.",
		mutate: keyByText,
	}, Mutant{
		Name: "ranks-per-shard", Laws: []string{"rrf/scores", "rrf/ranks-alone"},
		Cause:  "Ranks are counted within each shard, so several documents of one list are all first.",
		Remedy: "Merge each list across the shards before fusing.",
		mutate: rankByShard,
	}, Mutant{
		Name: "unstable-ties", Laws: []string{"ranker/repeatable"},
		Cause:  "Tied documents change places between calls, as when they come out of a hash map.",
		Remedy: "Break ties by document id.",
		mutate: alternateTies,
	}, Mutant{
		Name: "first-list-favoured", Laws: []string{"rrf/list-order"},
		Cause: "The first list counts for more than the others.",
		mutate: func(r *ranker, _ float64) {
			r.fuse = func(f agree.Fusion, lists [][]rank.Hit) []rank.Hit {
				f.Weights = append([]float64{1.5}, f.Weights[1:]...)
				return fuse(f, lists)
			}
		},
	})
}

// tally fuses with a mutant's own idea of the votes that a list gives a document.
func tally(r *ranker, votes func(f agree.Fusion, list int, ids []string, id string) float64) {
	r.fuse = func(f agree.Fusion, lists [][]rank.Hit) []rank.Hit {
		return rescored(fuse(f, lists), func(hit rank.Hit) (sum float64) {
			for i, list := range lists {
				sum += votes(f, i, rank.IDs(list), hit.ID)
			}
			return sum
		})
	}
}

func creditAbsence(r *ranker, _ float64) {
	tally(r, func(f agree.Fusion, list int, ids []string, id string) float64 {
		return f.Vote(list, slices.Index(append(ids, id), id)+1)
	})
}

func countRepeats(r *ranker, _ float64) {
	tally(r, func(f agree.Fusion, list int, ids []string, id string) (sum float64) {
		for i := range ids {
			if ids[i] == id {
				sum += f.Vote(list, i+1)
			}
		}
		return sum
	})
}

func rankByShard(r *ranker, _ float64) {
	tally(r, func(f agree.Fusion, list int, ids []string, id string) float64 {
		return f.Vote(list, slices.Index(inShard(ids, shardOf(id), func(id string) string { return id }), id)+1)
	})
}

func keyByText(r *ranker, _ float64) {
	r.afterSearch(func(hits []rank.Hit, docs []rank.Document) []rank.Hit {
		texts, seen := map[string]string{}, map[string]bool{}
		for _, d := range docs {
			texts[d.ID] = d.Title + "\n" + d.Text
		}
		return slices.DeleteFunc(hits, func(hit rank.Hit) bool {
			again := seen[texts[hit.ID]]
			seen[texts[hit.ID]] = true
			return again
		})
	})
}

func alternateTies(r *ranker, _ float64) {
	flip := false
	r.afterTop(func(hits []rank.Hit) []rank.Hit {
		if flip = !flip; flip {
			slices.Reverse(hits)
			slices.SortStableFunc(hits, func(a, b rank.Hit) int { return cmp.Compare(b.Score, a.Score) })
		}
		return hits
	})
}
