package collect_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/collect"
	"github.com/rankspec/rankspec/impl/format"
	_ "github.com/rankspec/rankspec/impl/format/parquet"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv/mock"
)

// queriesOf makes queries with the ids q0, q1 and so on.
func queriesOf(texts ...string) (queries []rank.Query) {
	for i, text := range texts {
		queries = append(queries, rank.Query{ID: fmt.Sprint("q", i), Text: text})
	}
	return queries
}

func runOf(t *testing.T, k int, lists ...[]rank.Hit) (*rank.Run, error) {
	source := func(context.Context, []rank.Query) ([][]rank.Hit, error) { return lists, nil }
	return collect.Job{Name: "mine", Source: source, K: k, Batch: len(lists)}.Run(t.Context(), queriesOf(make([]string, len(lists))...))
}

func TestTheRankersOrderSurvivesAnyScoresInEveryForm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	scores := []float64{math.NaN(), math.Inf(1), math.MaxFloat64, 1e300, 1, math.Nextafter(1, 0), 0, -1, -math.MaxFloat64, math.Inf(-1)}
	lists := make([][]rank.Hit, 300)
	for q := range lists {
		at := random.IntN(len(scores))
		for _, doc := range random.Perm(1 + random.IntN(6)) {
			lists[q] = append(lists[q], rank.Hit{ID: fmt.Sprint("d", doc), Score: scores[at]})
			at = (at + []int{0, 0, 1, 1, 1, 9}[random.IntN(6)]) % len(scores)
		}
	}
	run, path := mock.Must(runOf(t, 6, lists...)), filepath.Join(t.TempDir(), "run")
	for _, form := range format.RunForms() {
		var file bytes.Buffer
		if err := errors.Join(format.WriteRun(&file, run, form), os.WriteFile(path, file.Bytes(), 0o600)); err != nil {
			t.Fatal(form, err)
		}
		read := mock.Must(format.ReadRun(path, format.Options{}))
		for q, list := range lists {
			if got := rank.IDs(read.Top(fmt.Sprint("q", q), 0)); !slices.Equal(got, rank.IDs(list)) || len(read.Source.Stated) > 0 {
				t.Fatalf("%s: %v reads back as %v, with %d lists in doubt", form, list, got, len(read.Source.Stated))
			}
		}
	}
}

func TestFallingScoresAreKept(t *testing.T) {
	hits := []rank.Hit{{ID: "a", Score: 0.5}, {ID: "b", Score: 0.25}, {ID: "c", Score: 0.25}, {ID: "d", Score: -3}, {ID: "e", Score: 9}}
	want := []rank.Hit{hits[0], hits[1], {ID: "c", Score: 0.25 - 0x1p-55}, hits[3]}
	if got := mock.Must(runOf(t, 4, hits)).Top("q0", 0); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}

func TestListsThatStopAtOneLengthGetAWarning(t *testing.T) {
	for lengths, want := range map[string]string{
		"3 3 3": "3 of 3 lists stop at 3 hits", "3 0 3 1": "2 of 4 lists stop at 3 hits", "5 5 5": "", "5 3 3": "", "3 2 1": "", "3": "",
	} {
		var lists [][]rank.Hit
		for _, length := range strings.Fields(lengths) {
			lists = append(lists, rank.InOrder(strings.Split("abcde"[:length[0]-'0'], "")...))
		}
		if got := strings.Join(mock.Must(runOf(t, 5, lists...)).Source.Warnings, ""); !strings.HasPrefix(got, want) || (got == "") != (want == "") {
			t.Errorf("lengths %s: got %q, want %q", lengths, got, want)
		}
	}
}

func TestWhatCannotBeARun(t *testing.T) {
	_, err := runOf(t, 5, rank.InOrder("a"), rank.InOrder("a", "b", "a"))
	mock.WantError(t, err, `query "q1": document "a" came twice`)
	_, err = runOf(t, 5, nil, nil)
	mock.WantError(t, err, "none of the 2 queries has a hit")
	_, err = runOf(t, 0, rank.InOrder("a"))
	mock.WantError(t, err, "must be positive")
}
