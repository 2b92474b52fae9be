package store

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Contents is a store as read into memory.
type Contents struct {
	Header
	history []Revision
	// items holds, by query and document, the id of each assessor's latest revision.
	items map[string]map[string][]int
}

func newContents(header Header) *Contents {
	return &Contents{Header: header, items: map[string]map[string][]int{}}
}

// add takes the next revision of a file, unless it shows that the file is damaged.
func (c *Contents) add(r Revision) error {
	if r.ID != len(c.history)+1 {
		return fmt.Errorf("the history is damaged: revision %d is missing", len(c.history)+1)
	}
	if err := c.check(r.Entry); err != nil {
		return fmt.Errorf("the history is damaged: revision %d: %s", r.ID, err.Error())
	}
	if c.items[r.Query] == nil {
		c.items[r.Query] = map[string][]int{}
	}
	c.history = append(c.history, r)
	others := slices.DeleteFunc(c.items[r.Query][r.Doc], func(id int) bool { return SameAssessor(c.history[id-1].Assessor, r.Assessor) })
	c.items[r.Query][r.Doc] = append(others, r.ID)
	return nil
}

// History returns every revision, oldest first. Callers must not change the slice.
func (c *Contents) History() []Revision { return slices.Clip(c.history) }

// Latest returns an assessor's last revision of an item, or one with ID 0 and the answer Withdrawn.
func (c *Contents) Latest(item Item, assessor string) Revision {
	for _, id := range c.items[item.Query][item.Doc] {
		if SameAssessor(c.history[id-1].Assessor, assessor) {
			return c.history[id-1]
		}
	}
	return Revision{Entry: Entry{Item: item, Assessor: assessor, Answer: Withdrawn}}
}

// Stands reports whether a revision is its assessor's present answer about its item.
func (c *Contents) Stands(r Revision) bool {
	return r.Answer != Withdrawn && slices.Contains(c.items[r.Query][r.Doc], r.ID)
}

// Votes returns the grades that stand on an item, at most one for each assessor, oldest first.
func (c *Contents) Votes(item Item) []Revision {
	var votes []Revision
	for _, id := range c.items[item.Query][item.Doc] {
		if c.history[id-1].Answer == Graded {
			votes = append(votes, c.history[id-1])
		}
	}
	return votes
}

// Grade settles an item: the median of people's grades, the lower one of two middle grades.
// An imported grade counts only where no person has given one.
func (c *Contents) Grade(item Item) (grade float64, judged bool) {
	people := make([]float64, 0, 8)
	for _, id := range c.items[item.Query][item.Doc] {
		switch r := &c.history[id-1]; {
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
func (c *Contents) Judgments(query string) rank.Judgments {
	judgments := make(rank.Judgments, len(c.items[query]))
	for doc := range c.items[query] {
		if grade, judged := c.Grade(Item{query, doc}); judged {
			judgments[doc] = grade
		}
	}
	return judgments
}

// Qrels returns the settled grades of every query that has any.
func (c *Contents) Qrels() rank.Qrels {
	qrels := make(rank.Qrels, len(c.items))
	for query := range c.items {
		if judgments := c.Judgments(query); len(judgments) > 0 {
			qrels[query] = judgments
		}
	}
	return qrels
}

// CannotTell returns the items, sorted, that have no grade and about which someone could not tell.
func (c *Contents) CannotTell() []Item {
	var items []Item
	for _, r := range c.history {
		if r.Answer == CannotTell && c.Stands(r) && len(c.Votes(r.Item)) == 0 {
			items = append(items, r.Item)
		}
	}
	slices.SortFunc(items, func(a, b Item) int { return cmp.Or(cmp.Compare(a.Query, b.Query), cmp.Compare(a.Doc, b.Doc)) })
	return slices.Compact(items)
}

// IsDisputed reports whether an item's standing grades differ.
func (c *Contents) IsDisputed(item Item) bool {
	if len(c.items[item.Query][item.Doc]) < 2 {
		return false
	}
	votes := c.Votes(item)
	return slices.ContainsFunc(votes, func(vote Revision) bool { return vote.Grade != votes[0].Grade })
}

// Disagreements returns the disputed items, the most recently graded first.
func (c *Contents) Disagreements() []Item {
	var items []Item
	for _, r := range slices.Backward(c.history) {
		if !c.IsDisputed(r.Item) {
			continue
		}
		if votes := c.Votes(r.Item); votes[len(votes)-1].ID == r.ID {
			items = append(items, r.Item)
		}
	}
	return items
}
