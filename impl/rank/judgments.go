package rank

import "slices"

// Judgments maps one query's judged documents to their grades. A document that is absent is
// unjudged, which is not the same as grade 0. Grades are never negative.
type Judgments map[string]float64

// Qrels maps query ids to their judgments.
type Qrels map[string]Judgments

// Set records a grade.
func (q Qrels) Set(query, doc string, grade float64) {
	if q[query] == nil {
		q[query] = Judgments{}
	}
	q[query][doc] = grade
}

// Judged returns the ids of the queries that have a judgment, sorted.
func (q Qrels) Judged() []string {
	ids := make([]string, 0, len(q))
	for id, judgments := range q {
		if len(judgments) > 0 {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids
}
