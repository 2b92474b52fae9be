package measure

import (
	"slices"
	"sort"

	"github.com/rankspec/rankspec/impl/rank"
)

// Ranking is all that a measure needs to know of one query: where its judged documents stand.
// Each hit is looked up once, however many measures follow. A Ranking reuses its memory.
type Ranking struct {
	judgments rank.Judgments
	filter    judgedFilter
	// ideal is the positive grades of all judged documents, highest first.
	ideal     []float64
	retrieved int
	found     []judgedHit
}

type judgedHit struct {
	rank  int
	grade float64
}

// Reset starts on a query with these judgments, and no hits.
func (r *Ranking) Reset(judgments rank.Judgments) {
	r.judgments, r.ideal = judgments, r.ideal[:0]
	r.filter.reset(len(judgments))
	for id, grade := range judgments {
		r.filter.add(id)
		if grade > 0 {
			r.ideal = append(r.ideal, grade)
		}
	}
	slices.Sort(r.ideal)
	slices.Reverse(r.ideal)
	r.Place(nil)
}

// Place puts hits, which are in order, in place of any earlier ones.
func (r *Ranking) Place(hits []rank.Hit) {
	r.retrieved, r.found = len(hits), r.found[:0]
	for i := range hits {
		if !r.filter.mayHold(hits[i].ID) {
			continue
		}
		if grade, ok := r.judgments[hits[i].ID]; ok {
			r.found = append(r.found, judgedHit{rank: i + 1, grade: grade})
		}
	}
}

// Condense removes the unjudged hits and closes the gaps, as trec_eval -J does.
// Like [Ranking.Cut], it leaves copies of r as they were.
func (r *Ranking) Condense() {
	r.retrieved, r.found = len(r.found), slices.Clone(r.found)
	for i := range r.found {
		r.found[i].rank = i + 1
	}
}

// Cut removes the hits after rank k, as trec_eval -M does. A k of 0 removes none.
func (r *Ranking) Cut(k int) {
	if k > 0 {
		r.retrieved, r.found = min(k, r.retrieved), r.found[:countThrough(r.found, k)]
	}
}

// top is [Ranking.Cut] on a copy.
func (r *Ranking) top(k int) Ranking {
	cut := *r
	cut.Cut(k)
	return cut
}

// countThrough counts the hits at or above a rank.
func countThrough(found []judgedHit, last int) int {
	return sort.Search(len(found), func(i int) bool { return found[i].rank > last })
}

// relevantJudged counts the query's relevant documents, retrieved or not.
func (r *Ranking) relevantJudged(m Measure) int {
	return sort.Search(len(r.ideal), func(i int) bool { return !m.relevant(r.ideal[i]) })
}

func (r *Ranking) relevantRetrieved(m Measure) int {
	count := 0
	for _, hit := range r.found {
		if m.relevant(hit.grade) {
			count++
		}
	}
	return count
}

// bestGrade is the highest grade of the query's judged documents, retrieved or not.
func (r *Ranking) bestGrade() float64 {
	if len(r.ideal) == 0 {
		return 0
	}
	return r.ideal[0]
}
