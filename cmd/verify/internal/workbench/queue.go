package workbench

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/evaluate"
	"github.com/rankspec/rankspec/impl/experiment"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

// judgingQueue decides what a desk asks. It follows the store query by query, under the store's lock.
type judgingQueue struct {
	// paired is its own, since it changes the envelope.
	paired *evaluate.Paired
	places map[string]int
	// countsIfJudged reports whether a query's first judgment, or the loss of its last, may change the set of queries.
	countsIfJudged func(query string) bool
	wasJudged      func(query string) bool
	// seen is the number of revisions that it has taken in.
	seen int
	// audit is nil without a plan. passed holds what it was told that someone could not tell.
	audit  *audit.Audit
	passed map[store.Item]bool
}

type queueKey struct {
	assignment
	runs        [2]*rank.Run
	planVersion time.Time
}

func (w *Workbench) newQueue(a assignment, runs [2]*rank.Run, on judgments) (*judgingQueue, error) {
	x, pair, err := w.compare(a.Selection, runs, on)
	if err != nil {
		return nil, err
	}
	q := &judgingQueue{paired: pair.People, places: map[string]int{}, seen: on.revisions, passed: map[store.Item]bool{}}
	for i, query := range q.paired.Queries {
		q.places[query.ID] = i
	}
	q.wasJudged = func(query string) bool { return len(on.qrels[query]) > 0 }
	q.countsIfJudged = func(query string) bool {
		if a.Queries == AllQueries && len(w.catalog.queries) == 0 {
			return !runs[0].Has(query) && !runs[1].Has(query)
		}
		return a.Queries == JudgedQueries || placeOf(w.catalog.queries, query) < 0
	}
	for _, item := range on.cannotTell {
		q.passed[item] = true
	}
	if a.plan == "" {
		return q, nil
	}
	plan, err := experiment.ReadPlan(a.plan)
	if err != nil {
		return nil, badRequest{err}
	}
	if q.audit, err = x.Replay(plan); err != nil {
		return nil, badRequestf("%s: %w\nGive the runs, judgments and flags of 'verify audit'", a.plan, err)
	}
	return q, nil
}

// errOutdated marks a change that a queue cannot follow, so that it must be made anew.
var errOutdated = errors.New("the judgments keep changing: try again")

// withQueue calls visit with an assignment's queue and the store, both as they are now.
func (w *Workbench) withQueue(a assignment, visit func(*judgingQueue, *store.Store) error) (err error) {
	key := queueKey{assignment: a}
	if key.runs, err = w.runs(a.Selection); err != nil {
		return err
	}
	if info, err := os.Stat(a.plan); err == nil {
		key.planVersion = info.ModTime()
	}
	const tries = 20
	for range tries {
		q, err := w.queues.get(key, func() (*judgingQueue, error) {
			now, err := w.store.judgments()
			if err != nil {
				return nil, err
			}
			return w.newQueue(a, key.runs, now)
		})
		if err != nil {
			return err
		}
		err = w.store.use(func(stored *store.Store) error {
			if err := q.catchUp(stored.Contents); err != nil {
				w.queues.forget(func(other queueKey) bool { return other == key })
				return err
			}
			return visit(q, stored)
		})
		if !errors.Is(err, errOutdated) {
			return err
		}
	}
	return errOutdated
}

func (q *judgingQueue) catchUp(stored *store.Contents) error {
	for _, r := range stored.History()[q.seen:] {
		if q.audit != nil && !q.tellAudit(stored, r) {
			return errOutdated
		}
	}
	for query := range changedQueries(stored, q.seen) {
		grades := stored.Judgments(query)
		if (len(grades) > 0) != q.wasJudged(query) && q.countsIfJudged(query) {
			return errOutdated
		}
		if i, ok := q.places[query]; ok {
			if err := q.paired.Envelope.Rejudge(i, grades); err != nil {
				return err
			}
		}
	}
	q.seen = len(stored.History())
	return nil
}

// tellAudit passes on a first answer. Any other needs the plan replayed, as verify audit would do it.
func (q *judgingQueue) tellAudit(stored *store.Contents, r store.Revision) bool {
	question := audit.Question{Query: r.Query, Doc: r.Doc}
	grade, judged := stored.Grade(r.Item)
	switch {
	case r.Answer == store.Withdrawn, judged && q.passed[r.Item]:
		return false
	case judged:
		return q.audit.Answer(question, grade) == nil
	}
	q.passed[r.Item] = true
	return q.audit.CannotTell(question) == nil
}

// next returns the audit's question, or else the minimax pick, among those that are not skipped.
func (q *judgingQueue) next(skip func(store.Item) bool, assessors int) (store.Item, bool) {
	if q.audit != nil {
		// A sheet takes longer than one question, and is only needed when others are at work.
		for _, size := range []int{1, 1 + assessors} {
			for _, question := range q.audit.Sheet(size) {
				if item := (store.Item{Query: question.Query, Doc: question.Doc}); !skip(item) {
					return item, true
				}
			}
		}
		if q.isSettled() {
			return store.Item{}, false
		}
	}
	picks := q.paired.Envelope.Next(1, func(query, doc string) bool { return skip(store.Item{Query: query, Doc: doc}) })
	if len(picks) == 0 {
		return store.Item{}, false
	}
	return store.Item{Query: picks[0].Query, Doc: picks[0].Doc}, true
}

// nextReview returns a retrieved document that someone else has graded and the assessor has not
// answered: people's grades before imported ones, oldest first.
func (q *judgingQueue) nextReview(stored *store.Contents, assessor string) (store.Item, bool) {
	for _, wantPersons := range []bool{true, false} {
		for _, r := range stored.History() {
			isOpen := isPersons(r) == wantPersons && r.Answer == store.Graded && stored.Stands(r) && stored.Latest(r.Item, assessor).Answer == store.Withdrawn
			if isOpen && q.retrieves(r.Item) {
				return r.Item, true
			}
		}
	}
	return store.Item{}, false
}

func (q *judgingQueue) retrieves(item store.Item) bool {
	i, ok := q.places[item.Query]
	isDoc := func(hit rank.Hit) bool { return hit.ID == item.Doc }
	return ok && (slices.ContainsFunc(q.paired.Pairs[i].A, isDoc) || slices.ContainsFunc(q.paired.Pairs[i].B, isDoc))
}

func (q *judgingQueue) isSettled() bool {
	if q.audit != nil {
		return q.audit.Status().Outcome != audit.Undecided
	}
	return q.paired.Envelope.Mean().Verdict() != envelope.Unresolved
}
