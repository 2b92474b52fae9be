package report

import (
	"cmp"
	"slices"
	"strconv"
)

// SideBySide shows two rankers' lists for one query.
type SideBySide struct {
	// Caption names the query.
	Caption string
	A, B    Ranking
}

// Ranking is the top of one ranker's list, best first.
type Ranking struct {
	Name string
	Docs []RankedDoc
}

// RankedDoc is a document with what is known of its relevance.
type RankedDoc struct {
	ID, Title string
	// Grade is nil for an unjudged document.
	Grade *float64
	// Relevant says that the grade reaches the relevance level.
	Relevant bool
	// ByModel says that the grade is a model's, and no person's.
	ByModel bool
}

func (d RankedDoc) gradeText() string {
	switch {
	case d.Grade == nil:
		return "unjudged"
	case d.ByModel:
		return Grade(*d.Grade) + " (model)"
	}
	return Grade(*d.Grade)
}

// place is a document's rank in the list, or 0.
func (r Ranking) place(id string) int {
	return 1 + slices.IndexFunc(r.Docs, func(doc RankedDoc) bool { return doc.ID == id })
}

func (s SideBySide) plain() []plainBlock {
	const titleLength = 60
	table := Table{Header: []string{"rank", s.A.Name, "grade", s.B.Name, "grade"}}
	for i := range max(len(s.A.Docs), len(s.B.Docs)) {
		row := []string{strconv.Itoa(i + 1)}
		for _, docs := range [][]RankedDoc{s.A.Docs, s.B.Docs} {
			if i < len(docs) {
				row = append(row, cmp.Or(Excerpt(docs[i].Title, titleLength), docs[i].ID), docs[i].gradeText())
			} else {
				row = append(row, "", "")
			}
		}
		table.Rows = append(table.Rows, row)
	}
	if s.Caption == "" {
		return []plainBlock{table}
	}
	return []plainBlock{Heading(s.Caption), table}
}
