package workbench

import (
	"cmp"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

const recentAnswers = 5

// deskPage is all that the desk's template can see, so blinding is a property of this type: nothing
// in it depends on which ranker is which, on a rank or on a score. It says that there is a verdict,
// but not what it is.
type deskPage struct {
	assessorSession
	IsHistory bool
	// Problem says what is wrong with the name that was given.
	Problem string

	Instructions string
	Grades       []gradeButton
	Progress     progress
	// Question is nil when nothing is left for this assessor. IsWaiting says that others hold the rest.
	Question  *question
	IsWaiting bool

	// Last is the assessor's latest revision, and Recent their latest answers that stand, or a page of them.
	Last, Undo *pastAnswer
	Recent     []pastAnswer
	Answered   int
	Pager      pager
}

// assessorSession is who is at the desk, and what for.
type assessorSession struct {
	Assessor string
	// IsReview asks for second opinions in place of new judgments.
	IsReview bool
}

type question struct {
	Query       rank.Query
	Doc         string
	Title, Text string
	Fields      []namedText
	Rationale   string
	// Action is where to send the answer, and Key names the question's draft in the browser.
	Action, Key string
}

type gradeButton struct{ Grade, Meaning string }

type pastAnswer struct {
	store.Entry
	Title, QueryTitle string
	// Action is where to send its withdrawal.
	Action string
	HasKey bool
}

func sessionOf(r *http.Request) assessorSession {
	query := r.URL.Query()
	return assessorSession{Assessor: strings.TrimSpace(query.Get("assessor")), IsReview: query.Has("review")}
}

// Link returns the address of the same desk, with further names and values by turns.
func (s assessorSession) Link(pairs ...string) string {
	values := url.Values{"assessor": {s.Assessor}}
	if s.IsReview {
		values.Set("review", "1")
	}
	return "?" + withPairs(values, pairs).Encode()
}

// action is the address that takes the revision after this one. Ids travel in it and not in form
// fields, whose line ends a browser would change.
func (s assessorSession) action(latest store.Revision) string {
	return s.Link("query", latest.Query, "doc", latest.Doc, "seen", strconv.Itoa(latest.ID))
}

// firstDesk leads to the desk of the comparison that the server started with.
func (w *Workbench) firstDesk(response http.ResponseWriter, r *http.Request) {
	id, err := w.deskID(w.assignment(w.config.Start))
	if err != nil {
		w.showDeskProblem(response, err)
		return
	}
	redirect(response, (&url.URL{Path: "desk/" + id, RawQuery: r.URL.RawQuery}).String())
}

func (w *Workbench) desk(response http.ResponseWriter, r *http.Request) {
	p := deskPage{assessorSession: sessionOf(r), IsHistory: r.FormValue("history") != "", Instructions: w.config.Labels.Rubric.Instructions, Grades: w.gradeButtons()}
	if err := store.CheckAssessor(p.Assessor); err != nil && p.Assessor != "" {
		p.Assessor, p.Problem = "", err.Error()
	}
	a, err := w.assignmentOf(r.PathValue("id"))
	if err == nil && p.Assessor != "" {
		err = w.store.use(func(stored *store.Store) error {
			w.recount(&p, stored.Contents, r.FormValue("page"))
			return nil
		})
	}
	if err == nil && p.Assessor != "" && !p.IsHistory {
		err = w.withQueue(a, func(q *judgingQueue, stored *store.Store) error {
			p.Progress = q.progress(stored.Contents)
			w.askNext(&p, stored.Contents, q)
			return nil
		})
		// The undo may be what an audit's plan cannot take, and only a new answer mends that.
		if p.Question != nil {
			err = nil
		}
	}
	if err != nil {
		w.showDeskProblem(response, err)
		return
	}
	render(response, http.StatusOK, "desk", p)
}

// showDeskProblem leaves the reason to the terminal, since it might name a ranker.
func (w *Workbench) showDeskProblem(response http.ResponseWriter, err error) {
	if errors.Is(err, store.ErrNoDesk) {
		render(response, http.StatusNotFound, "deskProblem", "The desk cannot open: "+err.Error()+". Please ask whoever sent it for a new one.")
		return
	}
	w.config.Note("a desk cannot open: " + err.Error())
	render(response, statusOf(err), "deskProblem", "The desk cannot open. Please tell whoever sent you this link: their terminal shows why.")
}

// recount fills in the assessor's own answers, and puts the latest undone question again.
func (w *Workbench) recount(p *deskPage, stored *store.Contents, page string) {
	var standing []store.Revision
	for _, r := range slices.Backward(stored.History()) {
		if !isPersons(r) || !store.SameAssessor(r.Assessor, p.Assessor) {
			continue
		}
		if p.Last == nil {
			p.Last = new(w.pastAnswer(p.assessorSession, r))
		}
		if stored.Stands(r) {
			standing = append(standing, r)
		} else if p.Question == nil && isUndone(stored, r) {
			w.ask(p, stored, r.Item)
		}
	}
	p.Answered = len(standing)
	p.Pager = newPager(page, p.Answered, func(number string) string { return p.Link("history", "1", "page", number) })
	shown := standing[:min(recentAnswers, len(standing))]
	if p.IsHistory {
		shown = onPage(p.Pager, standing)
	}
	for _, r := range shown {
		p.Recent = append(p.Recent, w.pastAnswer(p.assessorSession, r))
	}
	if len(p.Recent) > 0 {
		p.Undo = new(p.Recent[0])
		p.Undo.HasKey = true
	}
}

func (w *Workbench) pastAnswer(s assessorSession, r store.Revision) pastAnswer {
	return pastAnswer{Entry: r.Entry, Title: w.catalog.caption(r.Doc), QueryTitle: excerpt(queryTitle(w.catalog.query(r.Query))), Action: s.action(r)}
}

func (w *Workbench) askNext(p *deskPage, stored *store.Contents, q *judgingQueue) {
	var item store.Item
	var ok bool
	switch {
	case p.Question != nil:
	case p.IsReview:
		item, ok = q.nextReview(stored, p.Assessor)
	default:
		item, ok, p.IsWaiting = w.pick(stored, q, p.Assessor)
	}
	if ok {
		w.ask(p, stored, item)
	}
}

func (w *Workbench) ask(p *deskPage, stored *store.Contents, item store.Item) {
	w.claims.set(p.Assessor, item)
	query, doc, latest := w.catalog.query(item.Query), w.catalog.document(item.Doc), stored.Latest(item, p.Assessor)
	p.Question = &question{
		Query: rank.Query{ID: query.ID, Text: query.Text}, Doc: item.Doc, Title: doc.Title, Text: doc.Text, Fields: otherFields(doc),
		Rationale: latest.Rationale, Action: p.action(latest), Key: p.Link("query", item.Query, "doc", item.Doc),
	}
}

// pick leaves to others what they have undone, and what they are reading unless there is nothing else.
func (w *Workbench) pick(stored *store.Contents, q *judgingQueue, assessor string) (item store.Item, ok, isWaiting bool) {
	undone, read := undoneByOthers(stored, assessor), w.claims.ofOthers(assessor)
	for _, avoided := range []map[store.Item]bool{read, nil} {
		item, ok = q.next(func(item store.Item) bool {
			isWaiting = isWaiting || undone[item]
			return undone[item] || avoided[item] || stored.Latest(item, assessor).Answer == store.CannotTell
		}, len(undone)+len(avoided))
		if ok {
			break
		}
	}
	return item, ok, isWaiting && !ok
}

func (w *Workbench) gradeButtons() []gradeButton {
	scale := w.config.Labels.Stated
	usual := map[int]string{0: "not relevant", len(scale) - 1: "most relevant"}
	if len(scale) == 2 {
		usual[1] = "relevant"
	}
	buttons := make([]gradeButton, len(scale))
	for i, grade := range scale {
		buttons[i] = gradeButton{report.Grade(grade), cmp.Or(w.config.Labels.Rubric.Meanings[grade], usual[i])}
	}
	return buttons
}
