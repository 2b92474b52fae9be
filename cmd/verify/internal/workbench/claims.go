package workbench

import (
	"slices"
	"time"

	"github.com/rankspec/rankspec/impl/labels/store"
)

// claimTime is how long a document that one assessor was shown, or has undone, is kept from the others.
const claimTime = 5 * time.Minute

// claims are the questions that assessors have before them, at any desk.
type claims []claim

type claim struct {
	store.Item
	assessor string
	since    time.Time
}

func (c *claims) set(assessor string, item store.Item) {
	*c = slices.DeleteFunc(*c, func(old claim) bool { return store.SameAssessor(old.assessor, assessor) })
	*c = append(*c, claim{item, assessor, time.Now()})
}

func (c *claims) holds(assessor string, item store.Item) bool {
	return slices.ContainsFunc(*c, func(own claim) bool { return own.Item == item && store.SameAssessor(own.assessor, assessor) })
}

// ofOthers also drops the claims that have lapsed.
func (c *claims) ofOthers(assessor string) map[store.Item]bool {
	*c = slices.DeleteFunc(*c, func(old claim) bool { return time.Since(old.since) > claimTime })
	items := map[store.Item]bool{}
	for _, other := range *c {
		if !store.SameAssessor(other.assessor, assessor) {
			items[other.Item] = true
		}
	}
	return items
}

// undoneByOthers comes from the history, so that it holds from the moment of the undo and across servers.
func undoneByOthers(stored *store.Contents, assessor string) map[store.Item]bool {
	items := map[store.Item]bool{}
	for _, r := range slices.Backward(stored.History()) {
		if time.Since(r.Time) > claimTime {
			break
		}
		if isPersons(r) && isUndone(stored, r) && !store.SameAssessor(r.Assessor, assessor) {
			items[r.Item] = true
		}
	}
	return items
}

// isUndone reports whether a revision is an undo that its assessor has not answered again.
func isUndone(stored *store.Contents, r store.Revision) bool {
	return r.Answer == store.Withdrawn && stored.Latest(r.Item, r.Assessor).ID == r.ID
}
