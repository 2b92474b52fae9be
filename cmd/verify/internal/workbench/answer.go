package workbench

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/labels/store"
)

var errOtherStore = errors.New("this page was made for another collection")

// answer saves what the desk sends. It redirects to the next question only once the answer is on the disk.
func (w *Workbench) answer(response http.ResponseWriter, r *http.Request) {
	s := sittingOf(r.URL.Query())
	entry, seen, err := w.readAnswer(r, s.Assessor)
	if err == nil {
		err = w.store.record(entry, seen)
	}
	if err == nil {
		http.Redirect(response, r, "/desk?"+s.values().Encode(), http.StatusSeeOther)
		return
	}
	status, advice := http.StatusInternalServerError, " Give the answer again once the store can be written."
	_, isTooLarge := errors.AsType[*http.MaxBytesError](err)
	switch {
	case isTooLarge:
		status, advice = http.StatusRequestEntityTooLarge, ""
	case errors.Is(err, store.ErrStale), errors.Is(err, errOtherStore):
		status, advice = http.StatusConflict, " Reload the desk to see how things stand."
	case errors.Is(err, store.ErrInvalid):
		status, advice = http.StatusBadRequest, ""
	default:
		w.config.Note("a judgment was not saved: " + err.Error())
	}
	f := w.newFrame(deskView, w.fields(r, url.Values{}))
	render(response, status, "problem", page[string]{f, fmt.Sprintf("Not saved: %v.%s", err, advice)})
}

func (w *Workbench) readAnswer(r *http.Request, assessor string) (entry store.Entry, seen int, err error) {
	if err := r.ParseForm(); err != nil {
		return entry, 0, fmt.Errorf("%w: %w", store.ErrInvalid, err)
	}
	if r.Form.Get("store") != w.store.id {
		return entry, 0, errOtherStore
	}
	entry = store.Entry{
		Item: store.Item{Query: r.Form.Get("query"), Doc: r.Form.Get("doc")}, Assessor: assessor, Answer: store.Answer(r.PostForm.Get("answer")),
		Rationale: strings.TrimSpace(strings.ReplaceAll(r.PostForm.Get("rationale"), "\r\n", "\n")),
	}
	if seen, err = strconv.Atoi(r.Form.Get("seen")); err == nil && entry.Answer != store.CannotTell && entry.Answer != store.Withdrawn {
		entry.Grade, err = strconv.ParseFloat(string(entry.Answer), 64)
		entry.Answer = store.Graded
	}
	if err != nil {
		return entry, 0, fmt.Errorf("%w: the form is incomplete", store.ErrInvalid)
	}
	// An assessor's own earlier answer may be about a document of a run that is no longer loaded.
	if seen == 0 && !w.knows(entry.Item) {
		return entry, 0, fmt.Errorf("%w: there is no document %q for this query", store.ErrInvalid, entry.Doc)
	}
	return entry, seen, nil
}
