package conformance_test

import (
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// withoutScores keeps only the order of a subject's hits.
func withoutScores(subject conformance.Subject) protocol.Func {
	return func(ctx context.Context, r protocol.Request) (protocol.Result, error) {
		result, err := r.Call(ctx, subject)
		for i := range result.Hits {
			result.Hits[i].Score = 0
		}
		return result, err
	}
}

func TestEveryFormulaKeepsTheLawsOfNone(t *testing.T) {
	for i, declaration := range []string{"bleve", "minisearch", "tfidf norm=cosine tf=raw idf=sklearn", "bm25 factor=-1", "dense"} {
		t.Run(declaration, func(t *testing.T) {
			t.Parallel()
			words := strings.Fields(declaration)
			options := conformance.Options{Contract: "lexical", Cases: 10, Seed: baseSeed() + uint64(i), RequireAll: true}
			switch words[0] {
			case "dense":
				options.Contract = "any"
			case "bm25":
				options.Settings = []string{"better=lower"}
			}
			wantStandings(t, certify(t, correct(t, words[0], words[1:]...), options), "true []")
			wantStandings(t, certify(t, withoutScores(correct(t, words[0], words[1:]...)), options), "true []")
		})
	}
}

func TestEachAxiomFailsAlone(t *testing.T) {
	for name, id := range map[string]string{
		"frequency-inverted": "lexical/term-frequency", "length-rewarded": "lexical/length", "idf-inverted": "lexical/rarity",
	} {
		options := conformance.Options{Contract: "lexical", Cases: 3}
		wantStandings(t, certify(t, mutant(t, name, "lexical"), options), "false ["+id+"=fail!]")
		wantStandings(t, certify(t, withoutScores(mutant(t, name, "lexical")), options), "false ["+id+"=fail!]")
	}
}

func TestFaultsShowWithoutScores(t *testing.T) {
	for _, m := range declare(t, "any").Mutants {
		if m.Name == "unstable-ties" || m.Name == "heap-order" {
			m.Laws = nil // Which law sees it depends on the scores.
		}
		t.Run(m.Name, func(t *testing.T) {
			t.Parallel()
			got := certify(t, withoutScores(mutant(t, m.Name, "any")), conformance.Options{Contract: "any", Cases: 12})
			if got.Pass {
				t.Error("it passed")
			}
			wantCaught(t, law.Mutant{Laws: m.Laws[:min(1, len(m.Laws))]}, got)
		})
	}
}

func TestARankerThatIgnoresTheQueryIsNoRanker(t *testing.T) {
	for name, change := range map[string]change{
		"nothing": func([]rank.Hit) ([]rank.Hit, error) { return nil, nil },
		"by id": func(hits []rank.Hit) ([]rank.Hit, error) {
			return rank.InOrder(slices.Sorted(slices.Values(rank.IDs(hits)))...), nil
		},
	} {
		got := certify(t, altered{correct(t, "dense"), change}, conformance.Options{Contract: "any", Cases: 1})
		if findingOf(got, "ranker/own-words") == nil || slices.Contains(got.Differs, "analysis") {
			t.Errorf("%s: %v differ: %v", name, got.Differs, got.Err())
		}
	}
}
