package workbench

import (
	"maps"
	"sync"

	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

// sharedStore shares one store among requests.
type sharedStore struct {
	mutex  sync.Mutex
	store  *store.Store
	latest judgments
}

// judgments are the settled grades after a number of revisions. They never change, so slow work on
// them needs no lock and does not hold up the desk.
type judgments struct {
	qrels      rank.Qrels
	cannotTell []store.Item
	revisions  int
}

func newSharedStore(s *store.Store) *sharedStore {
	return &sharedStore{store: s, latest: judgments{s.Qrels(), s.CannotTell(), len(s.History())}}
}

// use calls visit with the store as it is on the disk now. No other request touches it until visit returns.
func (s *sharedStore) use(visit func(*store.Store) error) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if err := s.store.Refresh(); err != nil {
		return err
	}
	return visit(s.store)
}

func (s *sharedStore) judgments() (now judgments, err error) {
	err = s.use(func(stored *store.Store) error {
		if changed := changedQueries(stored.Contents, s.latest.revisions); len(changed) > 0 {
			s.latest = judgments{maps.Clone(s.latest.qrels), stored.CannotTell(), len(stored.History())}
			for query := range changed {
				s.latest.qrels[query] = stored.Judgments(query)
				if len(s.latest.qrels[query]) == 0 {
					delete(s.latest.qrels, query)
				}
			}
		}
		now = s.latest
		return nil
	})
	return now, err
}

// changedQueries returns the queries that were revised after the given number of revisions.
func changedQueries(stored *store.Contents, since int) map[string]bool {
	changed := map[string]bool{}
	for _, revision := range stored.History()[since:] {
		changed[revision.Query] = true
	}
	return changed
}

func (s *sharedStore) close() error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.store.Close()
}
