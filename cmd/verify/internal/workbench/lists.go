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
	// Score is the measure's value. It is nil for a typed query, which has no judgments.
	Score *float64
	// Missing holds the query's terms that the corpus lacks.
	Missing []string
	// Cut is the number of hits that count but are not shown.
	Cut int
}

type row struct {
	retrieve.Hit
	Rank                   int
	Title, Excerpt, Family string
	// Move compares the rank with the other list's, and MoveInWords says the same for a screen reader.
	Move, MoveInWords string
	IsPastCutoff      bool
	State             state
	Grade             float64
	IsDisputed        bool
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
func (w *Workbench) sideBySide(r request, hits [2][]retrieve.Hit, shown int) [2]list {
	var lists [2]list
	for side, control := range r.frame.Sides() {
		otherRanks := map[string]int{}
		for i, hit := range hits[1-side] {
			otherRanks[hit.ID] = i + 1
		}
		lists[side].rankerControl = control
		for i, hit := range hits[side][:min(shown, len(hits[side]))] {
			doc := w.catalog.document(hit.ID)
			row := row{Hit: hit, Rank: i + 1, Title: excerpt(doc.Title), Excerpt: excerpt(doc.Text), Family: doc.Family}
			row.Move, row.MoveInWords = movement(row.Rank, otherRanks[hit.ID])
			row.IsPastCutoff = r.Measure.Cutoff > 0 && row.Rank > r.Measure.Cutoff
			lists[side].Rows = append(lists[side].Rows, row)
		}
	}
	return lists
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
	return w.store.read(func(book *store.Contents) error {
		for side := range lists {
			for i := range lists[side].Rows {
				row := &lists[side].Rows[i]
				row.State, row.IsDisputed = unjudged, book.IsDisputed(store.Item{Query: query, Doc: row.ID})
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
