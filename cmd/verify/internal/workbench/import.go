package workbench

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// readStore returns the store as it is, which is empty if there is none, and the header that it will have.
func (w *Workbench) readStore() (existing *store.Contents, header store.Header, err error) {
	c := &w.config
	existing = &store.Contents{Header: store.Header{Collection: c.Name, Scale: c.Labels.Stated}}
	if store.Is(c.Store) {
		if existing, err = store.Read(c.Store); err != nil {
			return nil, header, err
		}
	}
	given := store.Header{Corpus: w.catalog.corpusDigest, Scale: c.Labels.Stated, Queries: c.Labels.Queries}
	// With no list and no judgments, the first answer would leave its query the only one that counts.
	if len(c.Labels.Queries)+len(existing.Queries)+len(c.Labels.Model)+len(w.foreseen(existing).qrels) == 0 {
		for _, run := range c.Runs {
			for _, id := range run.Queries() {
				given.Queries = append(given.Queries, rank.Query{ID: id})
			}
		}
	}
	header, err = existing.Merge(given)
	return existing, header, err
}

func adviseOnMismatch(path string, err error) error {
	if errors.Is(err, store.ErrMismatch) {
		return fmt.Errorf("%s: %w\nName another file with --store. If this one's judgments still apply, --judgments copies them there", path, err)
	}
	return err
}

// checkCollection refuses a store whose judgments are about other documents than those at hand.
func (w *Workbench) checkCollection(existing *store.Contents, header store.Header, start [2]*rank.Run) error {
	header.Corpus, header.Queries = w.catalog.corpusDigest, w.config.Labels.Queries
	runs := start[:]
	for _, run := range w.config.Runs {
		runs = append(runs, run.Run)
	}
	return existing.CheckCollection(header, func(query string) map[string]bool {
		docs := map[string]bool{}
		for _, run := range runs {
			for _, hit := range run.Top(query, uncutDepth) {
				docs[hit.ID] = true
			}
		}
		for _, source := range w.config.Labels.Sources {
			for doc := range source.Qrels[query] {
				docs[doc] = true
			}
		}
		return docs
	})
}

func (w *Workbench) checkImports() error {
	if w.config.ReplaceImported && len(w.config.Labels.Sources) == 0 {
		return errors.New("--replace-imported needs judgments to put in their place")
	}
	for _, source := range w.config.Labels.Sources {
		if err := w.config.Labels.Stated.Check(source.Qrels); err != nil {
			return fmt.Errorf("%s: %w", source.Name, err)
		}
	}
	return nil
}

// foreseen returns the judgments as they will be after the imports, for the checks that come before any writing.
func (w *Workbench) foreseen(existing *store.Contents) judgments {
	j := judgments{qrels: existing.Qrels(), cannotTell: existing.CannotTell()}
	for _, source := range w.config.Labels.Sources {
		for query, grades := range source.Qrels {
			for doc, grade := range grades {
				votes := existing.Votes(store.Item{Query: query, Doc: doc})
				if len(votes) == 0 || !source.Default && !slices.ContainsFunc(votes, isPersons) {
					j.qrels.Set(query, doc, grade)
				}
			}
		}
	}
	maps.DeleteFunc(j.qrels, func(_ string, grades rank.Judgments) bool { return len(grades) == 0 })
	return j
}

func isPersons(r store.Revision) bool { return r.Assessor != store.Imported }

func (w *Workbench) openStore(header store.Header) error {
	s, err := store.Open(w.config.Store, header)
	if err != nil {
		return err
	}
	if err := w.importInto(s); err != nil {
		return errors.Join(fmt.Errorf("%s: %w", w.config.Store, err), s.Close())
	}
	w.store = newSharedStore(s)
	return nil
}

// imports puts other stores first. A collection's grades would otherwise be newer than a store's corrections of them.
func (w *Workbench) imports() (sources []labels.Source) {
	for _, wantStores := range []bool{true, false} {
		for _, source := range w.config.Labels.Sources {
			if (source.Store != nil) == wantStores {
				sources = append(sources, source)
			}
		}
	}
	return sources
}

func (w *Workbench) importInto(s *store.Store) (err error) {
	isNew := len(s.History()) == 0
	for _, source := range w.imports() {
		var changes int
		switch {
		case source.Store != nil:
			changes, err = s.Copy(source.Store)
		case source.Default:
			changes, err = s.ImportDefaults(source.Qrels, source.Name)
		default:
			changes, err = s.Import(source.Qrels, source.Name)
		}
		if err != nil {
			return err
		}
		if changes > 0 && !isNew {
			w.config.Note(fmt.Sprintf("%s added or corrected %s; the history keeps the old ones", source.Name, report.Quantity(changes, "grade")))
		}
	}
	if !w.config.ReplaceImported {
		return nil
	}
	withdrawn, err := s.WithdrawImported(w.isImported, "--replace-imported")
	if err == nil {
		w.config.Note(fmt.Sprintf("withdrew %s; people's answers stay", report.Quantity(withdrawn, "imported grade")))
	}
	return err
}

func (w *Workbench) isImported(item store.Item) bool {
	return slices.ContainsFunc(w.config.Labels.Sources, func(source labels.Source) bool {
		_, judged := source.Qrels[item.Query][item.Doc]
		return judged
	})
}
