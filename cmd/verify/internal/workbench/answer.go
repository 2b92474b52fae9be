package workbench

import (
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/labels/store"
)

// answer saves what the desk sends. It redirects to the next question only once the answer is on the disk.
func (w *Workbench) answer(response http.ResponseWriter, r *http.Request) {
	s := sessionOf(r)
	err := w.save(r, s.Assessor)
	if err == nil {
		redirect(response, s.Link())
		return
	}
	status, reason := http.StatusBadRequest, err.Error()+"."
	_, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isTooLarge:
		status = http.StatusRequestEntityTooLarge
	case errors.Is(err, store.ErrStale), errors.Is(err, store.ErrNoDesk):
		status, reason = http.StatusConflict, reason+" Reload the desk to see how things stand."
	case !errors.Is(err, store.ErrInvalid):
		w.config.Note("a judgment was not saved: " + err.Error())
		status, reason = http.StatusInternalServerError, "the server could not store it, as when its disk is full. Give the answer again; if that fails too, tell whoever sent you this link."
	}
	render(response, status, "deskProblem", "Not saved: "+reason)
}

func (w *Workbench) save(r *http.Request, assessor string) error {
	entry, seen, err := readAnswer(r, assessor)
	if err != nil {
		return err
	}
	a, err := w.assignmentOf(r.PathValue("id"))
	if err != nil {
		return err
	}
	// What this server has asked, or the assessor has answered before, is saved whatever has become of the runs.
	isAsked := false
	err = w.store.use(func(stored *store.Store) (err error) {
		if isAsked = seen != 0 || w.claims.holds(assessor, entry.Item); isAsked {
			_, err = stored.Record(entry, seen)
		}
		return err
	})
	if isAsked || err != nil {
		return err
	}
	return w.withQueue(a, func(q *judgingQueue, stored *store.Store) error {
		if !q.retrieves(entry.Item) {
			return fmt.Errorf("%w: this desk has no document %q for this query", store.ErrInvalid, entry.Doc)
		}
		_, err := stored.Record(entry, seen)
		return err
	})
}

func readAnswer(r *http.Request, assessor string) (entry store.Entry, seen int, err error) {
	if err := r.ParseForm(); err != nil {
		return entry, 0, fmt.Errorf("%w: %w", store.ErrInvalid, err)
	}
	entry = store.Entry{
		Item: store.Item{Query: r.Form.Get("query"), Doc: r.Form.Get("doc")}, Assessor: assessor, Answer: store.Answer(r.PostForm.Get("answer")),
		Rationale: strings.TrimSpace(strings.ReplaceAll(r.PostForm.Get("rationale"), "\r\n", "\n")),
	}
	seen, err = strconv.Atoi(r.Form.Get("seen"))
	if err == nil && entry.Answer != store.CannotTell && entry.Answer != store.Withdrawn {
		entry.Grade, err = strconv.ParseFloat(string(entry.Answer), 64)
		entry.Answer = store.Graded
	}
	if err != nil {
		return entry, 0, fmt.Errorf("%w: the form is incomplete", store.ErrInvalid)
	}
	return entry, seen, nil
}
