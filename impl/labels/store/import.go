package store

import (
	"fmt"
	"maps"
	"path/filepath"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Import adds grades, and corrects imported ones that differ. It removes nothing and leaves
// people's answers alone. The source's name becomes each revision's rationale. Like the other
// imports, it stores all or nothing, and returns the number of revisions that it took.
func (s *Store) Import(qrels rank.Qrels, source string) (int, error) {
	return s.importGrades(qrels, source, func(Revision) bool { return true })
}

// ImportDefaults is [Store.Import] for the grades that come with a collection, and so at every
// start. It corrects only what the same source gave, and never undoes another's correction.
func (s *Store) ImportDefaults(qrels rank.Qrels, source string) (int, error) {
	return s.importGrades(qrels, source, func(old Revision) bool { return filepath.Base(old.Rationale) == filepath.Base(source) })
}

func (s *Store) importGrades(qrels rank.Qrels, source string, mayCorrect func(old Revision) bool) (int, error) {
	source = fmt.Sprintf("%.*s", MaxRationale, source)
	return s.append(func() (changes []Revision, _ error) {
		for _, query := range slices.Sorted(maps.Keys(qrels)) {
			for _, doc := range slices.Sorted(maps.Keys(qrels[query])) {
				entry := Entry{Item: Item{query, doc}, Answer: Graded, Grade: qrels[query][doc], Rationale: source}
				old := s.Latest(entry.Item, Imported)
				// A grade that already stands may be a person's, come back by way of an export. Stored as
				// imported, it would outlive their undo.
				standing, judged := s.Grade(entry.Item)
				if (!judged || standing != entry.Grade) && (old.Answer != Graded || old.Grade != entry.Grade && mayCorrect(old)) {
					changes = append(changes, Revision{Entry: entry})
				}
			}
		}
		return changes, nil
	})
}

// Copy takes over another store's history, with each revision's assessor, rationale and time, so
// that people's answers stay people's. It skips what this store has superseded, or has already.
func (s *Store) Copy(from *Contents) (int, error) {
	return s.append(func() (changes []Revision, _ error) {
		for _, r := range from.history {
			own := s.Latest(r.Item, r.Assessor)
			// The other store's withdrawal of an imported grade is no reason to drop one of this store's.
			isRemoval := r.Assessor == Imported && own.Answer == Graded && from.Latest(r.Item, Imported).Answer != Graded
			if r.Time.After(own.Time) && !isRemoval {
				changes = append(changes, r)
			}
		}
		return changes, nil
	})
}

// WithdrawImported withdraws each imported grade whose item keep does not want.
func (s *Store) WithdrawImported(keep func(Item) bool, reason string) (int, error) {
	return s.append(func() (changes []Revision, _ error) {
		for _, r := range s.history {
			if r.Assessor == Imported && s.Stands(r) && !keep(r.Item) {
				changes = append(changes, Revision{Entry: Entry{Item: r.Item, Answer: Withdrawn, Rationale: reason}})
			}
		}
		return changes, nil
	})
}
