package conformance_test

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// capped silently drops what lies past each of its limits that is not 0.
type capped struct {
	conformance.Subject
	docs, words, queryWords, hits, dimensions, queries, grade int
}

func first[T any](items []T, limit int) []T {
	if limit == 0 {
		return items
	}
	return items[:min(limit, len(items))]
}

func firstWords(text string, limit int) string {
	return strings.Join(first(strings.Fields(text), limit), " ")
}

func (c capped) Index(ctx context.Context, docs []rank.Document) error {
	docs = slices.Clone(first(docs, c.docs))
	for i := range docs {
		docs[i].Text = firstWords(docs[i].Text, c.words)
	}
	return c.Subject.Index(ctx, docs)
}

func (c capped) Search(ctx context.Context, query string, k int) ([]rank.Hit, error) {
	hits, err := c.Subject.Search(ctx, firstWords(query, c.queryWords), k)
	return first(hits, c.hits), err
}

func (c capped) IndexVectors(ctx context.Context, vectors []protocol.Vector) error {
	vectors = slices.Clone(vectors)
	for i := range vectors {
		vectors[i].Values = first(vectors[i].Values, c.dimensions)
	}
	return c.Subject.IndexVectors(ctx, vectors)
}

func (c capped) SearchVector(ctx context.Context, query []float64, k int) ([]rank.Hit, error) {
	hits, err := c.Subject.SearchVector(ctx, first(query, c.dimensions), k)
	return first(hits, c.hits), err
}

func (c capped) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	hits, err := c.Subject.Fuse(ctx, rankings)
	return first(hits, c.hits), err
}

func (c capped) Measure(ctx context.Context, e protocol.Evaluation) (float64, error) {
	seen := protocol.Evaluation{Measure: e.Measure, K: e.K, Run: map[string][]string{}, Qrels: rank.Qrels{}}
	for _, query := range first(slices.Sorted(maps.Keys(e.Qrels)), c.queries) {
		seen.Run[query] = first(e.Run[query], c.hits)
		for _, id := range first(slices.Sorted(maps.Keys(e.Qrels[query])), c.docs) {
			if seen.Qrels.Set(query, id, e.Qrels[query][id]); c.grade > 0 {
				seen.Qrels.Set(query, id, min(e.Qrels[query][id], float64(c.grade)))
			}
		}
	}
	return c.Subject.Measure(ctx, seen)
}

func TestARankerThatIsRightOnlyOnSmallInputsFails(t *testing.T) {
	for name, c := range map[string]struct {
		limits    capped
		contracts string
	}{
		"2,048 documents":    {capped{docs: 2048}, "bm25"},
		"10,000 words":       {capped{words: 10_000}, "tfidf"},
		"512 words":          {capped{words: 512}, "dense hybrid"},
		"64 query words":     {capped{queryWords: 64}, "bm25 dense"},
		"1,024 hits":         {capped{hits: 1024}, "bm25 rrf ndcg"},
		"1,024 near vectors": {capped{hits: 1024}, "dense"},
		"whole lanes of 4":   {capped{dimensions: 1020}, "dense"},
		"256 queries":        {capped{queries: 256}, "ndcg"},
		"1,024 judgments":    {capped{docs: 1024}, "ndcg"},
	} {
		for _, contract := range strings.Fields(c.contracts) {
			t.Run(name+"/"+contract, func(t *testing.T) {
				t.Parallel()
				options := conformance.Options{Contract: contract, Cases: 1}
				if contract == "dense" {
					options.Settings = []string{"recall.documents=20", "embedder=" + map[bool]string{true: "hash", false: "supplied"}[strings.Contains(name, "words")]}
				}
				subject := c.limits
				subject.Subject = correct(t, contract, options.Settings...)
				got := certifyInFull(t, subject, options)
				if got.Pass || len(got.Findings) != 1 || got.Findings[0].Fault != "size-limit" {
					t.Fatalf("want the one fault size-limit: %v", got.Err())
				}
				if lines := got.Findings[0].Counterexample.Lines(); len(lines) > 20 {
					t.Errorf("the counterexample takes %d lines", len(lines))
				}
			})
		}
	}
}

func TestAMeasureThatClipsGradesFails(t *testing.T) {
	got := certify(t, capped{Subject: correct(t, "ndcg"), grade: 4}, conformance.Options{Contract: "ndcg", Cases: 1})
	if f := findingOf(got, "ndcg/value"); f == nil || f.Fault != "" || len(f.Counterexample.IDs()) > cases.Small {
		t.Errorf("want a small counterexample, and no fault named: %v", got.Err())
	}
}

func TestASizeLimitCanBeExcusedWithoutExcusingTheFormula(t *testing.T) {
	options := conformance.Options{Contract: "bm25", Cases: 1, KnownFailures: []conformance.KnownFailure{{Law: "bm25/scores", Fault: "size-limit"}}}
	if got := certifyInFull(t, capped{Subject: correct(t, "bm25"), words: 512}, options); !got.Pass {
		t.Error(got.Err())
	}
	if certifyInFull(t, capped{Subject: correct(t, "bm25", "k1=1.4"), words: 512}, options).Pass {
		t.Error("a wrong k1 passed behind the size limit")
	}
}

func TestAKnownFailureDoesNotHideItsLawsLargeCases(t *testing.T) {
	for name, c := range map[string]struct {
		subject       capped
		contract, law string
	}{
		"under a formula that fits": {capped{Subject: correct(t, "bm25", "k1=1.4"), queryWords: 64}, "bm25", "bm25/scores"},
		"where none fits":           {capped{Subject: mutant(t, "mean-length-off-by-one", "bm25"), hits: 1024}, "bm25", "bm25/scores"},
		"a measure":                 {capped{Subject: altered{correct(t, "rr"), scaling(0.5)}, queries: 256}, "rr", "rr/value"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := conformance.Options{Contract: c.contract, Cases: 1}
			for _, o := range certify(t, c.subject.Subject, options).Laws {
				if o.Status == conformance.Failed {
					options.KnownFailures = append(options.KnownFailures, conformance.KnownFailure{Law: o.ID})
				}
			}
			if err := certifyInFull(t, c.subject.Subject, options).Err(); err != nil {
				t.Errorf("with no limit: %v", err)
			}
			got := certifyInFull(t, c.subject, options)
			if f := findingOf(got, c.law); got.Pass || f.Fault != "size-limit" {
				t.Errorf("got %s", standings(got))
			}
		})
	}
}

func TestAKnownRefusalDoesNotHideOneOfALargeCase(t *testing.T) {
	subject := protocol.Func(func(ctx context.Context, r protocol.Request) (protocol.Result, error) {
		if len(r.Rankings) == 1 || len(r.Rankings[0]) > 1000 {
			return protocol.Result{}, protocol.Refusal("too few lists, or too long")
		}
		return r.Call(ctx, correct(t, "rrf"))
	})
	options := conformance.Options{Contract: "rrf", Cases: 20, KnownFailures: []conformance.KnownFailure{{Law: "ranker/answers"}}}
	wantStandings(t, certifyInFull(t, subject, options), "false [ranker/answers=known-failure! rrf/scores=skip!]")
}

func TestScoresAreCheckedWhereOnlyALargeIndexQuantises(t *testing.T) {
	exact, large := correct(t, "dense"), false
	subject := protocol.Func(func(ctx context.Context, r protocol.Request) (protocol.Result, error) {
		if r.Op == protocol.OpIndexVectors {
			large = len(r.Vectors) > 100
		}
		result, err := r.Call(ctx, exact)
		if large && err == nil {
			result.Hits, err = rounding(3)(result.Hits)
		}
		return result, err
	})
	options := conformance.Options{Contract: "dense", MinRecall: 0.9, Cases: 1, Settings: []string{"recall.documents=200", "embedder=supplied"}}
	if f := findingOf(certify(t, subject, options), "dense/scores"); f == nil || f.FoundBy != "dense/recall" {
		t.Errorf("got %+v", f)
	}
}
