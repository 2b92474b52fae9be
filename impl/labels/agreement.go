package labels

import (
	"slices"

	"github.com/rankspec/rankspec/impl/rank"
)

// Agreement compares a model with people, on the documents that both graded.
type Agreement struct {
	Documents int `json:"documents"`
	// Kappa is Cohen's, unweighted. It is nil when both gave one and the same grade throughout.
	Kappa *float64 `json:"kappa"`
	// Confusion[i][j] counts the documents with Grades[i] from people and Grades[j] from the model.
	Grades    rank.Scale `json:"grades"`
	Confusion [][]int    `json:"confusion"`
}

// Agreement returns nil when no document has both a person's grade and a model's.
func (s *Set) Agreement() *Agreement {
	counts, a := map[[2]float64]int{}, &Agreement{}
	for query, labels := range s.Model {
		for doc, label := range labels {
			if grade, judged := s.People[query][doc]; judged {
				counts[[2]float64{grade, label}]++
				a.Documents++
			}
		}
	}
	if a.Documents == 0 {
		return nil
	}
	for pair := range counts {
		a.Grades = append(a.Grades, pair[:]...)
	}
	slices.Sort(a.Grades)
	a.Grades = slices.Compact(a.Grades)
	agreeing, byChance := 0, 0
	for _, grade := range a.Grades {
		row, byPeople, byModel := make([]int, len(a.Grades)), 0, 0
		for j, other := range a.Grades {
			row[j] = counts[[2]float64{grade, other}]
			byPeople, byModel = byPeople+row[j], byModel+counts[[2]float64{other, grade}]
		}
		a.Confusion = append(a.Confusion, row)
		agreeing, byChance = agreeing+counts[[2]float64{grade, grade}], byChance+byPeople*byModel
	}
	if n := a.Documents; byChance < n*n {
		a.Kappa = new(float64(n*agreeing-byChance) / float64(n*n-byChance))
	}
	return a
}
