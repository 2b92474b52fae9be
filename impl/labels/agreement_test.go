package labels_test

import (
	"fmt"
	"testing"

	"github.com/rankspec/rankspec/impl/labels"
	"github.com/rankspec/rankspec/impl/rank"
)

// They agree on 7 of 10 documents, and would by chance on (7·6 + 3·4)/100: κ = (0.7 − 0.54) / (1 − 0.54).
func TestKappaOfAWorkedExample(t *testing.T) {
	const people, model = "1111111000", "1111100100"
	set := labels.Set{People: rank.Qrels{}, Model: rank.Qrels{}}
	for i := range people {
		set.People.Set("q", fmt.Sprint(i), float64(people[i]-'0'))
		set.Model.Set("q", fmt.Sprint(i), float64(model[i]-'0'))
	}
	same(t, "agreement", set.Agreement(), &labels.Agreement{
		Documents: 10, Kappa: new(16.0 / 46), Grades: rank.Scale{0, 1}, Confusion: [][]int{{2, 1}, {2, 5}},
	})
}
