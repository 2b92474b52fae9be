package store

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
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
		"its documents differ":            func(h *Header) { h.Corpus = "xyz" },
		"its grades are 0,1,2,3, not 0,1": func(h *Header) { h.Scale = h.Scale[:2] },
		`reads "cat", not "dog"`:          func(h *Header) { h.Queries[0].Text = "dog" },
	} {
		header := testHeader()
		change(&header)
		refusedUntouched(t, path, header, cause)
	}
}

func TestAStoreGainsACorpusQueriesAndTheirText(t *testing.T) {
	path, scale := filepath.Join(t.TempDir(), "new.db"), rank.Scale{0, 1}
	both := []rank.Query{{ID: "q1", Text: "cat", Splits: []string{"dev", "test"}}, {ID: "q2", Text: "dog", Weight: 3}}
	for _, step := range []struct{ given, want Header }{
		{Header{Collection: "first"}, Header{}},
		{Header{Queries: []rank.Query{{ID: "q1", Splits: []string{"dev"}}}}, Header{Queries: []rank.Query{{ID: "q1", Splits: []string{"dev"}}}}},
		{Header{Corpus: "abc", Queries: []rank.Query{both[1], both[0]}}, Header{Corpus: "abc", Queries: both}},
		{Header{Queries: []rank.Query{{ID: "q2"}, {ID: "q1", Text: "cat"}}}, Header{Corpus: "abc", Queries: both}},
	} {
		step.given.Scale, step.want.Scale, step.want.Collection = scale, scale, "first"
		s, err := Open(path, step.given)
		must(t, err)
		must(t, s.Close())
		equal(t, step.want, read(t, path).Header)
	}
}

func read(t *testing.T, path string) *Contents {
	t.Helper()
	contents, err := Read(path)
	must(t, err)
	return contents
}

func TestFormat1IsReadUnchangedAndMigratedWhole(t *testing.T) {
	original, err := os.ReadFile(testenv.Data(t, "stores/campus-v1.db"))
	must(t, err)
	path := filepath.Join(t.TempDir(), "old.db")
	must(t, os.WriteFile(path, original, 0o600))
	old := read(t, path)
	exported, err := format.ReadQrels([]string{testenv.Data(t, "stores/campus-v1.qrels.txt")}, format.Options{})
	must(t, err)
	equal(t, exported, old.Qrels())
	equal(t, []int{142, 30}, []int{len(old.History()), len(old.Queries)})
	equal(t, []string{"dev", "test"}, rank.Splits(old.Queries))
	refusedUntouched(t, path, testHeader(), "its documents differ")
	after, err := os.ReadFile(path)
	must(t, err)
	equal(t, true, bytes.Equal(original, after))

	s, err := Open(path, Header{Scale: old.Scale})
	must(t, err)
	_, err = s.DeskID("any")
	must(t, errors.Join(err, s.Close()))
	version, err := storedVersion(path)
	must(t, err)
	equal(t, 2, version)
	equal(t, old.Header, read(t, path).Header)
	equal(t, old.History(), read(t, path).History())
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	for cause, statement := range map[string]string{
		"format version 3":      "PRAGMA user_version = 3",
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

func TestAStoreNeedsAScale(t *testing.T) {
	path, queries := filepath.Join(t.TempDir(), "new.db"), []rank.Query{{ID: "q"}}
	var headers []Header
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
