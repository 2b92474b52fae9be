package store

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/impl/rank"
)

var item = Item{Query: "q1", Doc: "d1"}

func testHeader() Header {
	return Header{
		Collection: "pets", Corpus: "abc", Scale: []float64{0, 1, 2, 3},
		Queries: []rank.Query{{ID: "q1", Text: "cat", Intent: "cats", Splits: []string{"test", "dev"}, Weight: 2.5}, {ID: "007", Text: "Zoë"}},
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, want, got T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got)\n%s", diff)
	}
}

func open(t *testing.T, path string) *Store {
	t.Helper()
	l, err := Open(path, testHeader())
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	return l
}

// newStore's file name holds what a URI or the driver could take for syntax.
func newStore(t *testing.T) (*Store, string) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "a #1 %20&mode=memory.db")
	return open(t, path), path
}

func graded(assessor string, grade float64) Entry {
	return Entry{Item: item, Assessor: assessor, Answer: Graded, Grade: grade}
}

func ungraded(assessor string, answer Answer) Entry {
	return Entry{Item: item, Assessor: assessor, Answer: answer}
}

func TestAStoreReadsBackWhatWasRecorded(t *testing.T) {
	l, path := newStore(t)
	entry := Entry{Item: Item{"007", "1e3"}, Assessor: "Zoë", Answer: Graded, Grade: 2, Rationale: "'); DROP TABLE revisions; --\n"}
	saved, err := l.Record(entry, 0)
	must(t, err)
	contents, err := Read(path)
	must(t, err)
	equal(t, testHeader(), contents.Header)
	equal(t, []Revision{{ID: 1, Entry: entry, Time: saved.Time}}, contents.History())
	equal(t, rank.Qrels{"007": {"1e3": 2}}, contents.Qrels())
	equal(t, true, time.Since(saved.Time).Abs() < time.Minute)
}

func TestTheDisagreementRule(t *testing.T) {
	for name, c := range map[string]struct {
		entries  []Entry
		want     rank.Judgments
		disputed bool
	}{
		"two take the lower":           {[]Entry{graded("a", 3), graded("b", 1)}, rank.Judgments{"d1": 1}, true},
		"three take the middle":        {[]Entry{graded("a", 3), graded("b", 0), graded("c", 2)}, rank.Judgments{"d1": 2}, true},
		"four take the lower middle":   {[]Entry{graded("a", 3), graded("b", 0), graded("c", 2), graded("d", 1)}, rank.Judgments{"d1": 1}, true},
		"agreement is no dispute":      {[]Entry{graded("a", 2), graded("b", 2)}, rank.Judgments{"d1": 2}, false},
		"an assessor votes once":       {[]Entry{graded("a", 0), graded("a", 3)}, rank.Judgments{"d1": 3}, false},
		"in any letter case":           {[]Entry{graded("Zoë", 0), graded("ZOE\u0308", 3)}, rank.Judgments{"d1": 3}, false},
		"a person outranks an import":  {[]Entry{graded("a", 3), graded(Imported, 0)}, rank.Judgments{"d1": 3}, true},
		"undoing restores the import":  {[]Entry{graded(Imported, 1), graded("a", 3), ungraded("a", Withdrawn)}, rank.Judgments{"d1": 1}, false},
		"cannot tell is not a grade":   {[]Entry{ungraded("a", CannotTell)}, rank.Judgments{}, false},
		"cannot tell is not a vote":    {[]Entry{graded("a", 3), ungraded("b", CannotTell)}, rank.Judgments{"d1": 3}, false},
		"cannot tell replaces a grade": {[]Entry{graded("a", 3), ungraded("a", CannotTell)}, rank.Judgments{}, false},
	} {
		t.Run(name, func(t *testing.T) {
			contents := newContents(testHeader())
			for i, entry := range c.entries {
				must(t, contents.add(Revision{ID: i + 1, Entry: entry}))
			}
			equal(t, c.want, contents.Judgments("q1"))
			equal(t, map[bool][]Item{true: {item}}[c.disputed], contents.Disagreements())
		})
	}
}

func TestRetriesAreSafe(t *testing.T) {
	l, _ := newStore(t)
	for _, step := range []struct {
		why          string
		entry        Entry
		seen, wantID int
		wantErr      error
	}{
		{"a first answer", graded("a", 1), 0, 1, nil},
		{"the same again", graded("a", 1), 0, 1, nil},
		{"the same in capitals", graded("A", 1), 0, 1, nil},
		{"another answer to the same question", graded("a", 2), 0, 0, ErrStale},
		{"an undo", ungraded("a", Withdrawn), 1, 2, nil},
		{"the undo again", ungraded("a", Withdrawn), 1, 2, nil},
		{"the first answer, arriving late", graded("a", 1), 0, 0, ErrStale},
		{"a new answer", graded("a", 2), 2, 3, nil},
		{"the undo, arriving late", ungraded("a", Withdrawn), 1, 0, ErrStale},
		{"another assessor", graded("b", 0), 0, 4, nil},
	} {
		if saved, err := l.Record(step.entry, step.seen); saved.ID != step.wantID || !errors.Is(err, step.wantErr) {
			t.Errorf("%s: revision %d, %v; want %d, %v", step.why, saved.ID, err, step.wantID, step.wantErr)
		}
	}
	equal(t, 4, len(l.History()))
}

func TestInvalidEntriesAreRefused(t *testing.T) {
	l, _ := newStore(t)
	for name, spoil := range map[string]func(*Entry){
		"off the scale":     func(e *Entry) { e.Grade = 4 },
		"no query":          func(e *Entry) { e.Query = "" },
		"no document":       func(e *Entry) { e.Doc = "" },
		"no assessor":       func(e *Entry) { e.Assessor = Imported },
		"padded name":       func(e *Entry) { e.Assessor = "a " },
		"name of two lines": func(e *Entry) { e.Assessor = "a\nb" },
		"long name":         func(e *Entry) { e.Assessor = strings.Repeat("é", MaxAssessor+1) },
		"long rationale":    func(e *Entry) { e.Rationale = strings.Repeat("é", MaxRationale+1) },
		"broken text":       func(e *Entry) { e.Rationale = "\xff" },
		"unknown answer":    func(e *Entry) { e.Answer, e.Grade = "maybe", 0 },
		"graded doubt":      func(e *Entry) { e.Answer = CannotTell },
	} {
		entry := graded("a", 1)
		spoil(&entry)
		if _, err := l.Record(entry, 0); !errors.Is(err, ErrInvalid) {
			t.Errorf("%s: %v", name, err)
		}
	}
	longest := graded(strings.Repeat("é", MaxAssessor), 1)
	longest.Rationale = strings.Repeat("é", MaxRationale)
	saved, err := l.Record(longest, 0)
	must(t, err)
	equal(t, 1, saved.ID)
}

func TestCannotTellListsOnlyWhatHasNoGrade(t *testing.T) {
	contents := newContents(testHeader())
	on := func(doc string, e Entry) Entry { e.Doc = doc; return e }
	for i, entry := range []Entry{
		on("twice", ungraded("a", CannotTell)), on("twice", ungraded("b", CannotTell)), on("once", ungraded("a", CannotTell)),
		on("graded", ungraded("a", CannotTell)), on("graded", graded("b", 0)), on("undone", ungraded("a", CannotTell)), on("undone", ungraded("a", Withdrawn)),
	} {
		must(t, contents.add(Revision{ID: i + 1, Entry: entry}))
	}
	equal(t, []Item{{"q1", "once"}, {"q1", "twice"}}, contents.CannotTell())
}

func TestADeskKeepsItsID(t *testing.T) {
	s, path := newStore(t)
	first, err := s.DeskID("a=x")
	must(t, err)
	second, err := s.DeskID("a=y")
	must(t, err)
	reopened := open(t, path)
	again, err := reopened.DeskID("a=x")
	must(t, err)
	comparison, err := reopened.Desk(second)
	must(t, err)
	equal(t, []string{first, "a=y"}, []string{again, comparison})
	other, _ := newStore(t)
	_, err = other.Desk(first)
	equal(t, true, errors.Is(err, ErrNoDesk))
}

func TestTwoWritersSeeEachOther(t *testing.T) {
	first, path := newStore(t)
	second := open(t, path)
	_, err := first.Record(graded("a", 3), 0)
	must(t, err)
	if _, err := second.Record(graded("a", 1), 0); !errors.Is(err, ErrStale) {
		t.Errorf("an answer that ignores the other writer's: %v", err)
	}
	_, err = second.Record(graded("b", 2), 0)
	must(t, err)
	must(t, first.Refresh())
	equal(t, rank.Qrels{"q1": {"d1": 2}}, first.Qrels())
}

func TestTheFileItselfIsAppendOnly(t *testing.T) {
	l, _ := newStore(t)
	_, err := l.Record(graded("a", 3), 0)
	must(t, err)
	for _, statement := range []string{"UPDATE revisions SET grade = 0", "DELETE FROM revisions"} {
		if _, err := l.db.Exec(statement); err == nil || !strings.Contains(err.Error(), "append-only") {
			t.Errorf("%s: %v", statement, err)
		}
	}
}

func TestASaveToAFileThatIsGoneFails(t *testing.T) {
	l, path := newStore(t)
	if os.Remove(path) != nil {
		t.Skip("this system does not delete open files")
	}
	if _, err := l.Record(graded("a", 3), 0); err == nil {
		t.Error("the save was confirmed")
	}
	equal(t, 0, len(l.History()))
}
