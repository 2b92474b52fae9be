// Package store stores judgments in one SQLite file, as revisions that are only ever appended.
//
// A store also records its grade scale and query set. Any number of assessors and processes can
// share it; [Book.Grade] is the one rule that turns their answers into judgments.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Read returns the contents of a store, which a server may be writing to.
func Read(path string) (book *Book, err error) {
	defer nameFile(path, &err)
	if err := checkVersion(path); err != nil {
		return nil, err
	}
	db, err := connect(path, forReading)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	err = transact(db, func(tx *sql.Tx) (err error) {
		book, err = readBook(tx)
		return err
	})
	return book, err
}

// Store is a store that is open for writing. It is for one goroutine at a time.
type Store struct {
	*Book
	db *sql.DB
}

// Open opens the store for a collection, and makes it if the file is absent or empty. Any other
// file, a store for another collection and a store of another version are refused untouched.
func Open(path string, want Header) (_ *Store, err error) {
	defer nameFile(path, &err)
	if err := want.validate(); err != nil {
		return nil, err
	}
	if info, err := os.Stat(path); err == nil && (info.Size() > 0 || !info.Mode().IsRegular()) {
		if err := checkVersion(path); err != nil {
			return nil, err
		}
	}
	l := &Store{}
	if l.db, err = connect(path, forWriting); err != nil {
		return nil, err
	}
	err = transact(l.db, func(tx *sql.Tx) (err error) {
		if err = createIfEmpty(tx, want); err != nil {
			return err
		}
		if l.Book, err = readBook(tx); err != nil {
			return err
		}
		return l.admit(want)
	})
	if err != nil {
		return nil, errors.Join(err, l.Close())
	}
	return l, nil
}

func nameFile(path string, err *error) {
	if _, named := errors.AsType[*fs.PathError](*err); *err != nil && !named {
		*err = fmt.Errorf("%s: %w", path, *err)
	}
}

// Close releases the file. Nothing waits to be written.
func (l *Store) Close() error { return l.db.Close() }

// Refresh reads what other processes have appended.
func (l *Store) Refresh() error { return l.catchUp(l.db) }

// ErrStale marks an answer to a question that its assessor has since answered in another way.
var ErrStale = errors.New("this assessor's answer about this document has changed in the meantime")

// Record appends a person's entry and returns once it is on the disk.
//
// seen is the ID of what [Book.Latest] gave when the question was put. It makes retries safe: an
// entry that already stands is not stored twice, and a late one cannot override a newer answer.
func (l *Store) Record(entry Entry, seen int) (Revision, error) {
	if err := errors.Join(CheckAssessor(entry.Assessor), l.check(entry)); err != nil {
		return Revision{}, err
	}
	err := l.append(func() ([]Entry, error) {
		switch latest := l.Latest(entry.Item, entry.Assessor); {
		case latest.Entry == entry:
			return nil, nil
		case latest.ID != seen:
			return nil, ErrStale
		}
		return []Entry{entry}, nil
	})
	if err != nil {
		return Revision{}, err
	}
	return l.Latest(entry.Item, entry.Assessor), nil
}

// Import makes the imported grades equal to qrels, all at once, and returns the number of revisions
// that took. People's answers stay as they are. The source is kept as each revision's rationale.
func (l *Store) Import(qrels rank.Qrels, source string) (int, error) {
	var entries []Entry
	err := l.append(func() ([]Entry, error) {
		entries = l.importChanges(qrels, fmt.Sprintf("%.*s", MaxRationale, source))
		for _, entry := range entries {
			if err := l.check(entry); err != nil {
				return nil, err
			}
		}
		return entries, nil
	})
	if err != nil {
		return 0, err
	}
	return len(entries), nil
}

func (b *Book) importChanges(qrels rank.Qrels, source string) []Entry {
	var entries []Entry
	for _, r := range b.history {
		if _, kept := qrels[r.Query][r.Doc]; !kept && r.Assessor == Imported && b.Stands(r) {
			entries = append(entries, Entry{Item: r.Item, Answer: Withdrawn, Rationale: source})
		}
	}
	for _, query := range slices.Sorted(maps.Keys(qrels)) {
		for _, doc := range slices.Sorted(maps.Keys(qrels[query])) {
			entry := Entry{Item: Item{query, doc}, Answer: Graded, Grade: qrels[query][doc], Rationale: source}
			if old := b.Latest(entry.Item, Imported); old.Answer != Graded || old.Grade != entry.Grade {
				entries = append(entries, entry)
			}
		}
	}
	return entries
}

// append stores the entries that decide returns. No other writer can come between the two, and the
// book learns of them only by reading them back.
func (l *Store) append(decide func() ([]Entry, error)) error {
	err := transact(l.db, func(tx *sql.Tx) error {
		if err := l.catchUp(tx); err != nil {
			return err
		}
		entries, err := decide()
		if err != nil {
			return err
		}
		return appendEntries(tx, entries)
	})
	if err != nil {
		return err
	}
	return l.Refresh()
}
