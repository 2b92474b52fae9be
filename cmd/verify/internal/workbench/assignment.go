package workbench

import (
	"net/url"

	"github.com/rankspec/rankspec/impl/labels/store"
)

// assignment is what a desk judges: a comparison, in the order of its audit if it has a plan.
type assignment struct {
	Selection
	plan string
}

func (w *Workbench) assignment(s Selection) assignment {
	if s == w.config.Start {
		return assignment{s, w.config.Plan}
	}
	return assignment{Selection: s}
}

// deskID returns the id under which the store keeps an assignment.
func (w *Workbench) deskID(a assignment) (id string, err error) {
	err = w.store.use(func(stored *store.Store) (err error) {
		id, err = stored.DeskID(withPairs(a.values(), []string{"plan", a.plan}).Encode())
		return err
	})
	return id, err
}

func (w *Workbench) assignmentOf(deskID string) (a assignment, err error) {
	var text string
	if err := w.store.use(func(stored *store.Store) (err error) {
		text, err = stored.Desk(deskID)
		return err
	}); err != nil {
		return a, err
	}
	values, err := url.ParseQuery(text)
	if err == nil {
		a.Selection, err = Selection{}.with(values)
	}
	a.plan = values.Get("plan")
	return a, err
}
