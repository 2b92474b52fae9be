// Package store stores judgments in one SQLite file, as revisions that are only ever appended.
//
// A store also records its grade scale and any list of queries. Any number of assessors and processes can
// share it; [Contents.Grade] is the one rule that turns their answers into judgments.
package store

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
)

// Read returns the contents of a store, which a server may be writing to, or of an exported
// history. It leaves a store of an older format as it is.
func Read(path string) (contents *Contents, err error) {
	defer nameFile(path, &err)
	if isHistory(path) {
		return readHistory(path)
	}
	err = view(path, func(tx *sql.Tx) (err error) {
		contents, err = readContents(tx)
		return err
	})
	return contents, err
}

// ReadHeader returns a store's header without reading its revisions.
func ReadHeader(path string) (header Header, err error) {
	defer nameFile(path, &err)
	err = view(path, func(tx *sql.Tx) (err error) {
		header, err = readHeader(tx)
		return err
	})
	return header, err
}

func view(path string, read func(*sql.Tx) error) error {
	if err := checkVersion(path); err != nil {
		return err
	}
	db, err := connect(path, forReading)
	if err != nil {
		return err
	}
	defer db.Close()
	return transact(db, read)
}

// Store is a store that is open for writing. It is for one goroutine at a time.
type Store struct {
	*Contents
	db *sql.DB
}

// Open opens the store for a collection, and makes it if the file is absent or empty. It migrates
// an older format, and adds what the header says beyond the stored one. Any other file, a store
// whose header contradicts this one and a store of a newer format are refused untouched.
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
	s := &Store{}
	if s.db, err = connect(path, forWriting); err != nil {
		return nil, err
	}
	err = transact(s.db, func(tx *sql.Tx) (err error) {
		if err = migrate(tx, want); err != nil {
			return err
		}
		if s.Contents, err = readContents(tx); err != nil {
			return err
		}
		return s.extend(tx, want)
	})
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) extend(tx *sql.Tx, want Header) error {
	merged, err := s.Merge(want)
	if err != nil || reflect.DeepEqual(merged, s.Header) {
		return err
	}
	s.Header = merged
	return writeHeader(tx, merged)
}

func nameFile(path string, err *error) {
	if _, named := errors.AsType[*fs.PathError](*err); *err != nil && !named {
		*err = fmt.Errorf("%s: %w", path, *err)
	}
}

// Close releases the file. Nothing waits to be written.
func (s *Store) Close() error { return s.db.Close() }

// Refresh reads what other processes have appended.
func (s *Store) Refresh() error { return s.catchUp(s.db) }

// ErrStale marks an answer to a question that its assessor has since answered in another way.
var ErrStale = errors.New("this assessor's answer about this document has changed in the meantime")

// Record appends a person's entry and returns once it is on the disk.
//
// seen is the ID of what [Contents.Latest] gave when the question was put. It makes retries safe: an
// entry that already stands is not stored twice, and a late one cannot override a newer answer.
func (s *Store) Record(entry Entry, seen int) (Revision, error) {
	if err := errors.Join(CheckAssessor(entry.Assessor), s.check(entry)); err != nil {
		return Revision{}, err
	}
	_, err := s.append(func() ([]Revision, error) {
		latest := s.Latest(entry.Item, entry.Assessor)
		latest.Assessor = entry.Assessor // its letter case is no change of answer
		switch {
		case latest.Entry == entry:
			return nil, nil
		case latest.ID != seen:
			return nil, ErrStale
		}
		return []Revision{{Entry: entry}}, nil
	})
	if err != nil {
		return Revision{}, err
	}
	return s.Latest(entry.Item, entry.Assessor), nil
}

// append stores the revisions that decide returns, all or none, and counts them. No other writer
// can come between the two, and the contents learn of them only by reading them back.
func (s *Store) append(decide func() ([]Revision, error)) (int, error) {
	var revisions []Revision
	err := transact(s.db, func(tx *sql.Tx) (err error) {
		if err := s.catchUp(tx); err != nil {
			return err
		}
		if revisions, err = decide(); err != nil {
			return err
		}
		for _, r := range revisions {
			if err := s.check(r.Entry); err != nil {
				return err
			}
		}
		return appendRevisions(tx, revisions)
	})
	if err != nil {
		return 0, err
	}
	return len(revisions), s.Refresh()
}
