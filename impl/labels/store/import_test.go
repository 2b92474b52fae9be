package store

import (
	"bytes"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/rankspec/rankspec/impl/rank"
)

func record(t *testing.T, s *Store, doc string, entry Entry) {
	t.Helper()
	entry.Doc = doc
	_, err := s.Record(entry, s.Latest(entry.Item, entry.Assessor).ID)
	must(t, err)
}

func TestAnImportAddsAndCorrectsAndRemovesNothing(t *testing.T) {
	s, _ := newStore(t)
	record(t, s, "d1", graded("a", 3))
	took := func(want int) func(int, error) {
		return func(got int, err error) { t.Helper(); must(t, err); equal(t, want, got) }
	}
	own := rank.Qrels{"q1": {"d1": 0, "d2": 1, "d3": 0}}
	took(3)(s.ImportDefaults(own, "./pets"))
	took(2)(s.Import(rank.Qrels{"q1": {"d2": 2, "d3": 0}, "new": {"d1": 1}}, "file"))
	took(0)(s.ImportDefaults(own, "pets"))
	own["q1"]["d3"] = 1
	took(1)(s.ImportDefaults(own, "pets/"))
	if _, err := s.Import(rank.Qrels{"q1": {"d4": 1, "d5": 9}}, "file"); !errors.Is(err, ErrInvalid) {
		t.Errorf("a grade off the scale: %v", err)
	}
	must(t, s.Refresh())
	equal(t, rank.Qrels{"q1": {"d1": 3, "d2": 2, "d3": 1}, "new": {"d1": 1}}, s.Qrels())

	took(3)(s.WithdrawImported(func(item Item) bool { return item.Doc == "d2" }, "asked for"))
	equal(t, rank.Qrels{"q1": {"d1": 3, "d2": 2}}, s.Qrels())
}

// eventful has an import, an override, a dispute, an undo and a "cannot tell".
func eventful(t *testing.T) *Store {
	s, _ := newStore(t)
	_, err := s.Import(rank.Qrels{"q1": {"d1": 0, "d2": 1}}, "file")
	must(t, err)
	record(t, s, "d1", graded("a", 3))
	record(t, s, "d1", graded("b", 2))
	record(t, s, "d3", graded("a", 1))
	record(t, s, "d3", ungraded("a", Withdrawn))
	record(t, s, "d4", ungraded("b", CannotTell))
	equal(t, rank.Qrels{"q1": {"d1": 2, "d2": 1}}, s.Qrels())
	return s
}

func TestACopyKeepsWhoSaidWhatAndUndoesNothingLater(t *testing.T) {
	old := eventful(t)
	s, _ := newStore(t)
	_, err := s.Copy(old.Contents)
	must(t, err)
	equal(t, old.History(), s.History())

	time.Sleep(2 * time.Millisecond)
	record(t, s, "d1", ungraded("b", Withdrawn))
	record(t, old, "d5", graded("b", 1))
	_, err = old.WithdrawImported(func(Item) bool { return false }, "")
	must(t, err)
	copied, err := s.Copy(old.Contents)
	must(t, err)
	equal(t, 1, copied)
	equal(t, rank.Qrels{"q1": {"d1": 3, "d2": 1, "d5": 1}}, s.Qrels())
}

func TestAnExportedHistoryReadsBackAsTheStore(t *testing.T) {
	s, path := eventful(t), filepath.Join(t.TempDir(), "history.jsonl")
	var lines bytes.Buffer
	must(t, WriteHistory(&lines, s.History()))
	equal(t, 5, strings.Count(lines.String(), `"grade":`))
	withZeros := strings.NewReplacer(`"withdrawn",`, `"withdrawn","grade":0,`, `"cannot-tell",`, `"cannot-tell","grade":0,`)
	for _, text := range []string{lines.String(), withZeros.Replace(lines.String())} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		equal(t, true, Is(path))
		equal(t, s.History(), read(t, path).History())
	}
	refusedUntouched(t, path, testHeader(), "not a judgment store")

	for cause, text := range map[string]string{
		"revision 7:":           lines.String()[:lines.Len()-9],
		"revision 1 is missing": strings.SplitN(lines.String(), "\n", 2)[1],
		"revision 3: it lacks":  strings.Replace(lines.String(), `"grade":3,`, "", 1),
	} {
		must(t, os.WriteFile(path, []byte(text), 0o600))
		if _, err := Read(path); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want %q", err, cause)
		}
	}
	must(t, os.WriteFile(path, []byte(`{"id":1,"query":"q","doc":"d","grade":1}`), 0o600))
	equal(t, false, Is(path))
}

// Both collections number queries and documents from 1. A ranker of the right one finds a third of the stored documents.
func TestCollectionsThatShareOnlyTheirNumberingAreToldApart(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, size := range []struct{ queries, docs, depth int }{{200, 1400, 10}, {200, 1400, 100}, {30, 300, 100}, {30, 100, 10}, {5, 10_000, 100}} {
		for range 10 {
			stored, right, wrong := newContents(Header{}), map[string]map[string]bool{}, map[string]map[string]bool{}
			for q := range size.queries {
				query := fmt.Sprint(q)
				right[query], wrong[query] = map[string]bool{}, map[string]bool{}
				for i := range 9 {
					doc := fmt.Sprint(random.IntN(size.docs))
					must(t, stored.add(Revision{ID: len(stored.history) + 1, Entry: Entry{Item: Item{query, doc}, Answer: Graded}}))
					if i%3 == 0 {
						right[query][doc] = true
					}
				}
				for range size.depth {
					right[query][fmt.Sprint(random.IntN(size.docs))], wrong[query][fmt.Sprint(random.IntN(size.docs))] = true, true
				}
			}
			must(t, stored.CheckCollection(Header{}, func(query string) map[string]bool { return right[query] }))
			if err := stored.CheckCollection(Header{}, func(query string) map[string]bool { return wrong[query] }); !errors.Is(err, ErrMismatch) {
				t.Fatalf("%+v: another collection was taken: %v", size, err)
			}
		}
	}
}
