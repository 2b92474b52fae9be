package workbench

import (
	"path/filepath"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/labels/store"
)

// judgingPage leads from a comparison to its desk.
type judgingPage struct {
	Plan     string
	Progress progress
	// Audit is nil without a plan.
	Audit *audit.Status
	// Desk is the desk's address, and Link the same with any token for assessors.
	Desk, Link string
	HasToken   bool
}

// progress says how far a desk has come, and nothing of who leads.
type progress struct {
	IsSettled bool
	// Remaining is an estimate. It is 0 for an open verdict only when nothing is left to ask.
	Done, Remaining int
	// Passed counts the unjudged documents of the pool about which someone could not tell.
	Passed int
}

// Roughly is Remaining to two digits, which is all that an estimate deserves.
func (p progress) Roughly() int {
	unit := 1
	for p.Remaining/unit >= 100 {
		unit *= 10
	}
	return (p.Remaining + unit/2) / unit * unit
}

// Total is the length of the bar.
func (p progress) Total() int { return p.Done + p.Remaining }

func (w *Workbench) judging(r request) (p judgingPage, err error) {
	a := w.assignment(r.Selection)
	id, err := w.deskID(a)
	if err != nil {
		return p, err
	}
	p.Desk, p.Link = "desk/"+id, "desk/"+id
	if token := assessorToken(r.Context()); token != "" {
		p.Link, p.HasToken = p.Desk+"?token="+token, true
	}
	if a.plan != "" {
		p.Plan = filepath.Base(a.plan)
	}
	err = w.withQueue(a, func(q *judgingQueue, stored *store.Store) error {
		if p.Progress = q.progress(stored.Contents); q.audit != nil {
			p.Audit = new(q.audit.Status())
		}
		return nil
	})
	return p, err
}

func (q *judgingQueue) progress(stored *store.Contents) progress {
	p, done, passed := progress{IsSettled: q.isSettled()}, map[store.Item]bool{}, map[store.Item]bool{}
	for _, r := range stored.History() {
		if isPersons(r) && r.Answer == store.Graded && stored.Stands(r) && q.retrieves(r.Item) {
			done[r.Item] = true
		}
	}
	for _, item := range stored.CannotTell() {
		if q.retrieves(item) {
			passed[item] = true
		}
	}
	if p.Done, p.Passed = len(done), len(passed); p.IsSettled {
		return p
	}
	if _, ok := q.next(func(item store.Item) bool { return passed[item] }, 0); !ok {
		return p
	}
	if q.audit != nil {
		p.Remaining = q.audit.Status().Remaining
	}
	if p.Remaining == 0 {
		p.Remaining = max(1, q.paired.Envelope.Remaining())
	}
	return p
}
