package store

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/rank"
)

func refusedUntouched(t *testing.T, path string, header Header, cause string) {
	t.Helper()
	before, err := os.ReadFile(path)
	must(t, err)
	if _, err := Open(path, header); err == nil || !strings.Contains(err.Error(), cause) || !strings.Contains(err.Error(), path) {
		t.Errorf("got %v, want the path and %q", err, cause)
	}
	after, err := os.ReadFile(path)
	must(t, err)
	equal(t, before, after)
	files, err := os.ReadDir(filepath.Dir(path))
	must(t, err)
	equal(t, 1, len(files))
}

func TestAnotherCollectionIsRefusedUntouched(t *testing.T) {
	_, path := newStore(t)
	for cause, change := range map[string]func(*Header){
		"its documents differ":                func(h *Header) { h.Corpus = "" },
		"its grades are [0 1 2 3], not [0 1]": func(h *Header) { h.Scale = h.Scale[:2] },
		`it lacks query "7"`:                  func(h *Header) { h.Queries[1].ID = "7" },
		`reads "cat", not "dog"`:              func(h *Header) { h.Queries[0].Text = "dog" },
		"another split":                       func(h *Header) { h.Queries[0].Splits = []string{"test"} },
		"it has 2 queries, not 1":             func(h *Header) { h.Queries = h.Queries[:1] },
	} {
		header := testHeader()
		change(&header)
		refusedUntouched(t, path, header, cause)
	}
}

func TestNameAndQueryOrderDoNotMakeAnotherCollection(t *testing.T) {
	_, path := newStore(t)
	header := testHeader()
	header.Collection = "renamed"
	slices.Reverse(header.Queries)
	l, err := Open(path, header)
	must(t, err)
	must(t, l.Close())
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	for cause, statement := range map[string]string{
		"format version 2":      "PRAGMA user_version = 2",
		"not a judgment store":  "PRAGMA application_id = 0",
		"revision 1 is missing": "INSERT INTO revisions VALUES (2, 'q1', 'd1', 'a', 'graded', 1, '', 0)",
		"damaged: revision 1":   "INSERT INTO revisions VALUES (1, 'q1', 'd1', 'a', 'graded', 9, '', 0)",
	} {
		l, path := newStore(t)
		_, err := l.db.Exec(statement)
		must(t, err)
		refusedUntouched(t, path, testHeader(), cause)
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("Read: got %v, want %q", err, cause)
		}
		equal(t, cause != "not a judgment store", Is(path))
	}
	text := filepath.Join(t.TempDir(), "qrels.txt")
	must(t, os.WriteFile(text, []byte("q1 0 d1 1\n"), 0o600))
	refusedUntouched(t, text, testHeader(), "not a judgment store")
	equal(t, false, Is(text) || Is(filepath.Dir(text)) || Is("-"))
}

func TestAStoreNeedsAScaleAndQueries(t *testing.T) {
	path, queries := filepath.Join(t.TempDir(), "new.db"), []rank.Query{{ID: "q"}}
	headers := []Header{{Scale: []float64{0, 1}}}
	for _, scale := range [][]float64{nil, {0}, {1, 2}, {0, 1, 1}, {0, math.NaN()}, {0, math.Inf(1)}} {
		headers = append(headers, Header{Scale: scale, Queries: queries})
	}
	for _, header := range headers {
		if _, err := Open(path, header); err == nil {
			t.Errorf("%v was taken", header)
		}
	}
	if _, err := Read(path); !os.IsNotExist(err) {
		t.Errorf("a file was left: %v", err)
	}
}
