package locate_test

import (
	"path/filepath"
	"testing"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/spec/testenv"
)

func startReported(t *testing.T, name string) *protocol.Process {
	t.Helper()
	process, err := protocol.Start(testenv.Program(t, "python3"), testenv.Data(t, filepath.Join("..", "cases", "rankers", name+".py")))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Close() })
	return process
}

func TestFaultsFromBugReportsAreLocated(t *testing.T) {
	for name, want := range map[string][2]string{
		"idf_parentheses":           {"idf/idf-parentheses", "0.5/(df + 0.5)"},
		"df_counts_occurrences":     {"idf/df-counts-occurrences"},
		"mean_length_from_postings": {"length/mean-length-from-postings"},
		"block_max_exact_length":    {"pruning/unsafe-pruning"},
		"stem_index_only":           {"analysis/stemmed-on-one-side", "documents are stemmed"},
		"add_overwrites_field":      {"updates", "add counts the words of a document with a title"},
		"idf_cache_after_delete":    {"updates/statistics-cached", "delete leaves N and df stale"},
		"mean_length_keeps_deleted": {"updates/stale-statistics", "delete leaves the mean length stale"},
		"upsert_double_counts":      {"updates/stale-statistics", "upsert leaves N and the mean length stale"},
	} {
		t.Run(name, func(t *testing.T) {
			declared := dialect.Reference()
			if name == "block_max_exact_length" {
				declared.Length = dialect.OneByte
			}
			expect(t, locateText(t, startReported(t, name), declared), want[0], want[1])
		})
	}
	var rrf agree.Fusion
	rrf.K = 60
	found := must(t)(locate.Fusion(t.Context(), startReported(t, "rrf_zero_and_absent"), rrf, locate.Options{AnyLists: true}))
	expect(t, found, "vote/ranks-from-zero absent/credit-for-absence", "")
	found = must(t)(locate.Measure(t.Context(), startReported(t, "ndcg_discount_off_by_one"), protocol.NDCG, correctMeasurer().value, locate.Options{}))
	expect(t, found, "discount/discount-off-by-one", "1/log2(rank), with 1 for rank 1")
}
