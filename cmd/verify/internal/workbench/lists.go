package workbench

import (
	"fmt"

	"github.com/rankspec/rankspec/impl/labels/store"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// list is one ranker's hits for one query.
type list struct {
	rankerControl
	Rows []row
	// Score is the measure's value. It is nil for a query that does not count.
	Score *float64
	// Missing holds the query's terms that the corpus lacks.
	Missing []string
	// Cut is the number of hits that count but are not shown.
	Cut int
}

type row struct {
	retrieve.Hit
	Rank            int
	Title           []span
	Texts           []markedText
	Excerpt, Family string
	// HasScore is false where scores only keep the order. IsTied says that a neighbour has the same score.
	HasScore, IsTied bool
	// Move compares the rank with the other list's, and MoveInWords says the same for a screen reader.
	Move, MoveInWords string
	IsPastCutoff      bool
	State             state
	Grade             float64
	IsDisputed        bool
	ModelLabel        *float64
}

type markedText struct {
	Name  string
	Spans []span
}

// IsFused reports whether the score is a sum of votes, and not one list's own.
func (r row) IsFused() bool { return len(r.Votes) > 0 && r.Votes[0].Contribution != r.Votes[0].Score }

// state is what is known of a hit's relevance.
type state string

const (
	judged       state = "judged"
	unjudged     state = "unjudged"
	hypothetical state = "hypothetical"
)

// sideBySide lays out the first hits of A and B. Hits past shown only serve to find rank movement.
func (w *Workbench) sideBySide(r request, query rank.Query, hits [2][]retrieve.Hit, shown int) [2]list {
	var lists [2]list
	for side, control := range r.Sides() {
		own, otherRanks := hits[side], map[string]int{}
		for i, hit := range hits[1-side] {
			otherRanks[hit.ID] = i + 1
		}
		lists[side].rankerControl = control
		marker := newMarker(query.Text, w.rankers.analyzers(r.rankers()[side]))
		for i, hit := range own[:min(shown, len(own))] {
			row := newRow(hit, w.catalog.document(hit.ID), marker)
			row.Rank, row.HasScore = i+1, hit.SuppressedBy == "" && !r.runs[side].Source.RankOnly
			row.IsTied = i > 0 && own[i-1].Score == hit.Score || i+1 < len(own) && own[i+1].Score == hit.Score
			row.Move, row.MoveInWords = movement(row.Rank, otherRanks[hit.ID])
			row.IsPastCutoff = r.paired.Options.Measure.Cutoff > 0 && row.Rank > r.paired.Options.Measure.Cutoff
			lists[side].Rows = append(lists[side].Rows, row)
		}
	}
	return lists
}

func newRow(hit retrieve.Hit, doc *rank.Document, m *marker) row {
	r := row{Hit: hit, Title: m.mark(doc.Title), Excerpt: excerpt(doc.Text), Family: doc.Family}
	for _, field := range append([]namedText{{"", doc.Text}}, otherFields(doc)...) {
		if field.Text != "" {
			r.Texts = append(r.Texts, markedText{field.Name, m.mark(field.Text)})
		}
	}
	return r
}

// score gives both lists the measure's value on query i, under the given grades.
func (c *comparison) score(lists *[2]list, i int, grades rank.Judgments) {
	for side, hits := range [2][]rank.Hit{c.paired.Pairs[i].A, c.paired.Pairs[i].B} {
		lists[side].Score, lists[side].Cut = new(c.paired.Options.Measure.Score(hits, grades)), max(0, len(hits)-len(lists[side].Rows))
	}
}

func movement(here, there int) (short, long string) {
	switch {
	case there == 0:
		return "only", "not among the other ranker's hits at this depth"
	case here == there:
		return "=", "the same rank in the other list"
	case here < there:
		short = fmt.Sprint("▲", there-here)
	default:
		short = fmt.Sprint("▼", here-there)
	}
	return short, fmt.Sprintf("rank %d in the other list", there)
}

// markJudgments gives each row its real grade, or else the one that is supposed for it.
func (w *Workbench) markJudgments(lists *[2]list, query string, given, supposed rank.Judgments) error {
	return w.store.use(func(stored *store.Store) error {
		for side := range lists {
			for i := range lists[side].Rows {
				row := &lists[side].Rows[i]
				row.State, row.IsDisputed = unjudged, stored.IsDisputed(store.Item{Query: query, Doc: row.ID})
				if label, ok := w.config.Labels.Model[query][row.ID]; ok {
					row.ModelLabel = &label
				}
				if grade, ok := given[row.ID]; ok {
					row.State, row.Grade = judged, grade
				} else if grade, ok := supposed[row.ID]; ok {
					row.State, row.Grade = hypothetical, grade
				}
			}
		}
		return nil
	})
}
