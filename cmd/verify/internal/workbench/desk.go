package workbench

import (
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
)

const (
	deskView       = "desk"
	assessorCookie = "rankspec-assessor"
	recentAnswers  = 5
)

// deskPage is all that the desk's template can see, so blinding is a property of this type: nothing
// in it depends on which ranker is which, on a rank or on a score. In particular it has the
// envelope's width but neither end, and says that there is a verdict but not what it is.
type deskPage struct {
	sitting
	// Problem says what is wrong with the name that was given.
	Problem string

	Width     float64
	Unjudged  int
	IsSettled bool
	IsExact   bool

	// Question is nil when nothing is left for this assessor.
	Question *question
	Grades   []gradeKey
	// Last is the assessor's latest revision, and Recent their latest answers that stand.
	Last     *pastAnswer
	Recent   []pastAnswer
	Answered int
}

// sitting is who is at the desk, and what for.
type sitting struct {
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
	Action      string
}

type namedText struct{ Name, Text string }

type gradeKey struct{ Grade, Key, Hint string }

type pastAnswer struct {
	store.Revision
	Title string
	// Action is where to send its withdrawal.
	Action string
}

func sittingOf(query url.Values) sitting {
	return sitting{Assessor: strings.TrimSpace(query.Get("assessor")), IsReview: query.Has("review")}
}

func (s sitting) values() url.Values {
	values := url.Values{"assessor": {s.Assessor}}
	if s.IsReview {
		values.Set("review", "1")
	}
	return values
}

func (w *Workbench) desk(r request) (p deskPage, err error) {
	p.sitting = sittingOf(r.URL.Query())
	if !r.URL.Query().Has("assessor") {
		p.Assessor, _ = recall(r.Request, assessorCookie)
	}
	if err := store.CheckAssessor(p.Assessor); err != nil {
		if p.Assessor != "" {
			p.Assessor, p.Problem = "", err.Error()
		}
		return p, nil
	}
	remember(r.response, assessorCookie, p.Assessor)
	r.frame.Kept, p.Grades = p.values(), gradeKeys(w.config.Scale)
	agenda, err := w.agenda(r.Selection)
	if err != nil {
		return p, err
	}
	err = w.store.read(func(book *store.Contents) error {
		if err := agenda.catchUp(book); err != nil {
			return err
		}
		mean := agenda.comparison.Mean()
		p.Width, p.Unjudged, p.IsExact, p.IsSettled = mean.Width(), mean.Unjudged, mean.Exact, mean.Verdict() != envelope.Unresolved
		w.recount(&p, book)
		w.ask(&p, book, agenda)
		return nil
	})
	return p, err
}

func (w *Workbench) recount(p *deskPage, book *store.Contents) {
	for _, r := range slices.Backward(book.History()) {
		if r.Assessor != p.Assessor {
			continue
		}
		if p.Last == nil {
			p.Last = new(w.pastAnswer(p.sitting, r))
		}
		if !book.Stands(r) {
			continue
		}
		if p.Answered++; p.Answered <= recentAnswers {
			p.Recent = append(p.Recent, w.pastAnswer(p.sitting, r))
		}
	}
}

func (w *Workbench) pastAnswer(s sitting, r store.Revision) pastAnswer {
	return pastAnswer{r, w.catalog.caption(r.Doc), w.action(s, r)}
}

func (w *Workbench) ask(p *deskPage, book *store.Contents, agenda *agenda) {
	var item store.Item
	var ok bool
	switch {
	case p.Last != nil && p.Last.Answer == store.Withdrawn: // an undo puts the same question again
		item, ok = p.Last.Item, true
	case p.IsReview:
		item, ok = agenda.nextReview(book, p.Assessor)
	default:
		item, ok = agenda.next(book, p.Assessor)
	}
	if !ok {
		return
	}
	query, latest := w.catalog.queries[placeOf(w.catalog.queries, item.Query)], book.Latest(item, p.Assessor)
	doc := w.catalog.document(item.Doc)
	p.Question = &question{
		Query: rank.Query{ID: query.ID, Text: query.Text}, Doc: item.Doc, Title: doc.Title, Text: doc.Text,
		Rationale: latest.Rationale, Action: w.action(p.sitting, latest),
	}
	for _, name := range slices.Sorted(maps.Keys(doc.Fields)) {
		p.Question.Fields = append(p.Question.Fields, namedText{name, doc.Fields[name]})
	}
}

// action is the address that takes the revision after this one. Ids travel in it and not in form
// fields, whose line ends a browser would change.
func (w *Workbench) action(s sitting, latest store.Revision) string {
	values := s.values()
	values.Set("store", w.store.id)
	values.Set("query", latest.Query)
	values.Set("doc", latest.Doc)
	values.Set("seen", strconv.Itoa(latest.ID))
	return "/desk?" + values.Encode()
}

// gradeKeys gives a grade its own digit as a key. Other grades get none: a key that stood for
// another number would invite mistakes.
func gradeKeys(scale rank.Scale) []gradeKey {
	keys := make([]gradeKey, len(scale))
	for i, grade := range scale {
		if keys[i].Grade = exact(grade); len(keys[i].Grade) == 1 {
			keys[i].Key = keys[i].Grade
		}
	}
	keys[0].Hint, keys[len(keys)-1].Hint = "not relevant", "most relevant"
	if len(keys) == 2 {
		keys[1].Hint = "relevant"
	}
	return keys
}
