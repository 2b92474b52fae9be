package conformance_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/spec/testenv"
)

func start(t *testing.T, script string) *protocol.Process {
	t.Helper()
	process, err := protocol.Start(testenv.Program(t, "python3"), "-c", script)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Close() })
	return process
}

// edited starts the example adapter with some of its text replaced.
func edited(t *testing.T, oldAndNew ...string) *protocol.Process {
	t.Helper()
	source, err := os.ReadFile("adapters/bm25.py")
	if err != nil {
		t.Fatal(err)
	}
	for pair := range slices.Chunk(oldAndNew, 2) {
		if !strings.Contains(string(source), pair[0]) {
			t.Fatalf("the adapter lacks %q", pair[0])
		}
	}
	return start(t, strings.NewReplacer(oldAndNew...).Replace(string(source)))
}

func TestEachReportedFaultIsOneFindingInItsPart(t *testing.T) {
	for file, c := range map[string]struct {
		options conformance.Options
		want    string
	}{
		"add_overwrites_field": {want: "ranker/add [updates] "},
		"approximate_half_precision": {
			conformance.Options{Contract: "dense", MinRecall: 0.9, Level: conformance.SameScores, Settings: []string{"recall.documents=50"}},
			"dense/scores [] half-precision-vectors",
		},
		"block_max_exact_length":    {conformance.Options{Settings: []string{"length=one-byte"}}, "ranker/top-k-prefix [pruning] unsafe-pruning"},
		"cosine_nan_zero":           {conformance.Options{Contract: "dense", Settings: []string{"recall.documents=50"}}, "ranker/finite-scores [] nan-for-zero-vector"},
		"df_counts_occurrences":     {want: "bm25/scores [idf] df-counts-occurrences"},
		"idf_cache_after_delete":    {want: "ranker/delete [updates] statistics-cached"},
		"idf_parentheses":           {want: "bm25/scores [idf] idf-parentheses"},
		"mean_length_from_postings": {want: "bm25/scores [length] mean-length-from-postings"},
		"mean_length_keeps_deleted": {want: "ranker/delete [updates] stale-statistics"},
		"ndcg_discount_off_by_one":  {conformance.Options{Contract: "ndcg"}, "ndcg/value [discount] discount-off-by-one"},
		"rrf_zero_and_absent":       {conformance.Options{Contract: "rrf"}, "rrf/scores [vote absent] ranks-from-zero"},
		"stem_index_only":           {want: "ranker/own-words [analysis] stemmed-on-one-side"},
		"upsert_double_counts":      {want: "ranker/upsert [updates] stale-statistics"},
	} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			source, err := os.ReadFile(testenv.Data(t, "../cases/rankers/"+file+".py"))
			if err != nil {
				t.Fatal(err)
			}
			run := certify
			if strings.Contains(c.want, "pruning") {
				run = certifyInFull
			}
			c.options.Cases = 2
			got := run(t, start(t, string(source)), c.options)
			if got.Pass || len(got.Findings) != 1 || fmt.Sprint(got.Findings[0].ID, " ", got.Differs, " ", got.Findings[0].Fault) != c.want {
				t.Errorf("want %s, got %v: %v", c.want, got.Differs, got.Err())
			}
			if strings.Contains(fmt.Sprint(got.Err()), "does not offer") {
				t.Errorf("a missing operation is blamed: %v", got.Err())
			}
		})
	}
}

func TestAnAdapterNeedNotKnowTheFurtherOperations(t *testing.T) {
	for name, c := range map[string]struct {
		otherwise string
		warned    bool
	}{
		"crashes":  {`raise KeyError(request["op"])`, true},
		"pretends": {"pass", true},
		"refuses":  {`reply = {"error": "unknown operation"}`, false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := certify(t, edited(t, `reply = {"error": "unsupported"}`, c.otherwise), conformance.Options{Cases: 1, RequireAll: true})
			if wantStandings(t, got, "true []"); (got.Warnings != nil) != c.warned {
				t.Errorf("warnings: %q", got.Warnings)
			}
		})
	}
}

func TestACounterexampleHoldsTheIndexThatLeftStateBehind(t *testing.T) {
	cached := []string{"docs = {}", "docs, cache = {}, {}", "idf = math.log(1 + (len(docs) - len(counts) + 0.5) / (len(counts) + 0.5))",
		"idf = cache.setdefault(term, math.log(1 + (len(docs) - len(counts) + 0.5) / (len(counts) + 0.5)))"}
	options := conformance.Options{Cases: 1, Level: conformance.SameScores}
	f := findingOf(certify(t, edited(t, cached...), options), "bm25/scores")
	if f == nil || f.Fault != "state-kept-across-index" {
		t.Fatalf("got %+v", f)
	}
	with, without := f.Counterexample, f.Counterexample.Fresh()
	want, _ := without.Play(t.Context(), correct(t, "bm25"))
	for _, c := range []cases.Case{with, without} {
		got, err := c.Play(t.Context(), edited(t, cached...))
		if wrong := law.SameScores(got.Hits, want.Hits, 1e-9, "") != nil; err != nil || wrong != (c.Earlier != nil) {
			t.Errorf("%v: got %v, %v; right is %v", c.Lines(), got.Hits, err, want.Hits)
		}
	}
}

func TestAdviceIsGivenOnlyWhereItHolds(t *testing.T) {
	for name, c := range map[string]struct {
		from, to, advice, fault string
	}{
		// With k1 = 1.5, this is b = 0.5.
		"missing parentheses": {"(tf + K1 * norm)", "(tf + K1 * 1 - B + B * len(docs[id]) / mean)", "--contract bm25 --set b=0.5", ""},
		// On any one corpus, this fits another k1, b and factor.
		"a wrong mean": {"values())) / len(docs)", "values())) / (len(docs) + 1)", "", "mean-length-off-by-one"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			got := certify(t, edited(t, c.from, c.to), conformance.Options{Cases: 1})
			if strings.Join(got.Declaration, " ") != c.advice || got.Findings[0].Fault != c.fault || got.Identified != nil && !slices.Equal(got.Identified.Declaration, got.Declaration) {
				t.Error(got.Err())
			}
		})
	}
}

func TestHitsInReverseAreOneFinding(t *testing.T) {
	got := certify(t, edited(t, "reverse=True", "reverse=False"), conformance.Options{Cases: 5})
	if len(got.Findings) != 1 || got.Findings[0].ID != "ranker/best-first" || !slices.Contains(got.Findings[0].AlsoBreaks, "bm25/scores") {
		t.Error(got.Err())
	}
}

func TestHitsMayComeWithoutScores(t *testing.T) {
	bare := []string{`{"id": id, "score": scores[id]} for`, "id for"}
	wantStandings(t, certify(t, edited(t, bare...), conformance.Options{Contract: "lexical", Cases: 8, RequireAll: true}), "true []")
	wantStandings(t, certify(t, edited(t, bare...), conformance.Options{Level: conformance.SameOrder, Cases: 1}), "true []")
	longFirst := slices.Concat(bare, []string{"(tf + K1 * norm)", "(tf + K1 / norm)"})
	wantStandings(t, certify(t, edited(t, longFirst...), conformance.Options{Contract: "lexical", Cases: 8}), "false [lexical/length=fail!]")
}
