package workbench

import (
	"time"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

// claimTime is how long a document that one assessor was shown is kept from the others.
const claimTime = 5 * time.Minute

// agenda decides what the desk asks. It is brought up to date query by query, and is used only
// within [store.read], whose lock guards it.
type agenda struct {
	comparison *envelope.Comparison
	pairs      []envelope.Pair
	places     map[string]int
	revisions  int
	claims     map[string]claim
}

type claim struct {
	store.Item
	since time.Time
}

func (w *Workbench) agenda(s Selection) (*agenda, error) {
	return w.desks.get(s, func() (*agenda, error) {
		runs, err := w.runs(s)
		if err != nil {
			return nil, err
		}
		now := w.store.lastEvidence()
		ids := rank.QueryIDs(w.catalog.split(s.Split))
		a := &agenda{places: make(map[string]int, len(ids)), revisions: now.revisions, claims: map[string]claim{}}
		for i, id := range ids {
			a.places[id] = i
		}
		a.pairs = envelope.Pairs(runs[0].Run, runs[1].Run, now.qrels, ids, s.Measure.Cutoff)
		a.comparison, err = envelope.Compare(w.options(s), a.pairs)
		return a, err
	})
}

func (a *agenda) catchUp(book *store.Contents) error {
	for query := range changedQueries(book, a.revisions) {
		if i, ok := a.places[query]; ok {
			if err := a.comparison.Rejudge(i, book.Judgments(query)); err != nil {
				return err
			}
		}
	}
	a.revisions = len(book.History())
	return nil
}

// next returns the minimax pick among the documents that the assessor has not passed on. It leaves
// those that others are reading to them, unless there is nothing else.
func (a *agenda) next(book *store.Contents, assessor string) (store.Item, bool) {
	taken := map[store.Item]bool{}
	for other, claim := range a.claims {
		if time.Since(claim.since) > claimTime {
			delete(a.claims, other)
		} else if other != assessor {
			taken[claim.Item] = true
		}
	}
	for _, avoided := range []map[store.Item]bool{taken, nil} {
		picks := a.comparison.Next(1, func(query, doc string) bool {
			item := store.Item{Query: query, Doc: doc}
			return avoided[item] || book.Latest(item, assessor).Answer == store.CannotTell
		})
		if len(picks) > 0 {
			item := store.Item{Query: picks[0].Query, Doc: picks[0].Doc}
			a.claims[assessor] = claim{item, time.Now()}
			return item, true
		}
	}
	return store.Item{}, false
}

// nextReview returns a retrieved document that someone else has graded and the assessor has not
// answered: people's grades before imported ones, oldest first.
func (a *agenda) nextReview(book *store.Contents, assessor string) (store.Item, bool) {
	for _, wantImported := range []bool{false, true} {
		for _, r := range book.History() {
			isOpen := (r.Assessor == store.Imported) == wantImported && r.Answer == store.Graded &&
				book.Stands(r) && book.Latest(r.Item, assessor).Answer == store.Withdrawn
			if isOpen && a.retrieves(r.Item) {
				return r.Item, true
			}
		}
	}
	return store.Item{}, false
}

func (a *agenda) retrieves(item store.Item) bool {
	i, ok := a.places[item.Query]
	return ok && (holds(a.pairs[i].A, item.Doc) || holds(a.pairs[i].B, item.Doc))
}
