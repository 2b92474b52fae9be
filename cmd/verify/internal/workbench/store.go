package workbench

import (
	"maps"
	"sync"

	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

// sharedStore shares one ledger among requests.
type sharedStore struct {
	// id names what the judgments are about, so that a page left open cannot answer for another collection.
	id string

	mutex   sync.Mutex
	ledger  *store.Store
	settled evidence
}

// evidence is the settled judgments after a number of revisions. It never changes, so slow work
// on it needs no lock and does not hold up the desk.
type evidence struct {
	qrels     rank.Qrels
	revisions int
}

func newStore(l *store.Store) *sharedStore {
	return &sharedStore{id: fingerprint(l.Header), ledger: l, settled: evidence{l.Qrels(), len(l.History())}}
}

// read calls visit with the book as it is on the disk now. Nothing changes it until visit returns.
func (s *sharedStore) read(visit func(*store.Contents) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.ledger.Refresh(); err != nil {
		return err
	}
	return visit(s.ledger.Contents)
}

func (s *sharedStore) evidence() (now evidence, err error) {
	err = s.read(func(book *store.Contents) error {
		if changed := changedQueries(book, s.settled.revisions); len(changed) > 0 {
			s.settled = evidence{maps.Clone(s.settled.qrels), len(book.History())}
			for query := range changed {
				if s.settled.qrels[query] = book.Judgments(query); len(s.settled.qrels[query]) == 0 {
					delete(s.settled.qrels, query)
				}
			}
		}
		now = s.settled
		return nil
	})
	return now, err
}

// lastEvidence may be out of date, and cannot fail.
func (s *sharedStore) lastEvidence() evidence {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.settled
}

// changedQueries returns the queries that were revised after the given number of revisions.
func changedQueries(book *store.Contents, since int) map[string]bool {
	changed := map[string]bool{}
	for _, revision := range book.History()[since:] {
		changed[revision.Query] = true
	}
	return changed
}

func (s *sharedStore) record(entry store.Entry, seen int) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	_, err := s.ledger.Record(entry, seen)
	return err
}

func (s *sharedStore) close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.ledger.Close()
}
