package main

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestAStoreGivesJudgmentsQueriesAndScale(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	path, a, b := filepath.Join(dir, "store.db"), filepath.Join(dir, "a.run"), filepath.Join(dir, "b.run")
	book, err := store.Open(path, store.Header{Scale: []float64{0, 1, 2}, Queries: []rank.Query{{ID: "q1"}, {ID: "q2"}}})
	succeed(t, err)
	_, err = book.Import(rank.Qrels{"q1": {"x": 1, "y": 0}}, "test")
	succeed(t, err)
	succeed(t, book.Close())
	succeed(t, os.WriteFile(a, []byte("q1 Q0 x 1 1 a\nq2 Q0 u 1 1 a\n"), 0o600))
	succeed(t, os.WriteFile(b, []byte("q1 Q0 y 1 1 b\nq2 Q0 v 1 1 b\n"), 0o600))

	// A wins q1 by 1. No judgment of q2 is stored, so it can go either way by the top grade, 2.
	got := reportOf[reportedPair](t, "compare", path, a, b, "-m", "DCG@1", "--require", "not-worse", "--margin", "0.5")
	want := reportedPair{Provisional: 0.5, Min: -0.5, Max: 1.5, Exact: true, Verdict: "unresolved", Unjudged: 2, Flip: new(1)}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
