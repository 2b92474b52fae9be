package store

import (
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Book is a store's contents in memory.
type Book struct {
	Header
	history []Revision
	// items holds, by query and document, the id of each assessor's latest revision.
	items map[string]map[string][]int
}

func newBook(header Header) *Book {
	b := &Book{Header: header, items: make(map[string]map[string][]int, len(header.Queries))}
	for _, query := range header.Queries {
		b.items[query.ID] = map[string][]int{}
	}
	return b
}

func (b *Book) add(r Revision) {
	b.history = append(b.history, r)
	others := slices.DeleteFunc(b.items[r.Query][r.Doc], func(id int) bool { return b.history[id-1].Assessor == r.Assessor })
	b.items[r.Query][r.Doc] = append(others, r.ID)
}

// History returns every revision, oldest first. Callers must not change the slice.
func (b *Book) History() []Revision { return slices.Clip(b.history) }

// Latest returns an assessor's last revision of an item, or one with ID 0 and the answer Withdrawn.
func (b *Book) Latest(item Item, assessor string) Revision {
	for _, id := range b.items[item.Query][item.Doc] {
		if b.history[id-1].Assessor == assessor {
			return b.history[id-1]
		}
	}
	return Revision{Entry: Entry{Item: item, Assessor: assessor, Answer: Withdrawn}}
}

// Stands reports whether a revision is its assessor's present answer about its item.
func (b *Book) Stands(r Revision) bool {
	return r.Answer != Withdrawn && slices.Contains(b.items[r.Query][r.Doc], r.ID)
}

// Votes returns the grades that stand on an item, at most one for each assessor, oldest first.
func (b *Book) Votes(item Item) []Revision {
	var votes []Revision
	for _, id := range b.items[item.Query][item.Doc] {
		if b.history[id-1].Answer == Graded {
			votes = append(votes, b.history[id-1])
		}
	}
	return votes
}

// Grade settles an item: the median of people's grades, the lower one of two middle grades.
// An imported grade counts only where no person has given one.
func (b *Book) Grade(item Item) (grade float64, judged bool) {
	people := make([]float64, 0, 8)
	for _, id := range b.items[item.Query][item.Doc] {
		switch r := &b.history[id-1]; {
		case r.Answer != Graded:
		case r.Assessor == Imported:
			grade, judged = r.Grade, true
		default:
			people = append(people, r.Grade)
		}
	}
	if len(people) == 0 {
		return grade, judged
	}
	slices.Sort(people)
	return people[(len(people)-1)/2], true
}

// Judgments returns one query's settled grades.
func (b *Book) Judgments(query string) rank.Judgments {
	judgments := make(rank.Judgments, len(b.items[query]))
	for doc := range b.items[query] {
		if grade, judged := b.Grade(Item{query, doc}); judged {
			judgments[doc] = grade
		}
	}
	return judgments
}

// Qrels returns the settled grades of every query that has any.
func (b *Book) Qrels() rank.Qrels {
	qrels := make(rank.Qrels, len(b.items))
	for query := range b.items {
		if judgments := b.Judgments(query); len(judgments) > 0 {
			qrels[query] = judgments
		}
	}
	return qrels
}

// IsDisputed reports whether an item's standing grades differ.
func (b *Book) IsDisputed(item Item) bool {
	if len(b.items[item.Query][item.Doc]) < 2 {
		return false
	}
	votes := b.Votes(item)
	return slices.ContainsFunc(votes, func(vote Revision) bool { return vote.Grade != votes[0].Grade })
}

// Disagreements returns the disputed items, the most recently graded first.
func (b *Book) Disagreements() []Item {
	var items []Item
	for _, r := range slices.Backward(b.history) {
		if !b.IsDisputed(r.Item) {
			continue
		}
		if votes := b.Votes(r.Item); votes[len(votes)-1].ID == r.ID {
			items = append(items, r.Item)
		}
	}
	return items
}
