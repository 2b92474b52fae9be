package agree

import (
	"fmt"
	"math"
	"slices"
	"strconv"
)

// Kind is a way in which a list can disagree with a formula.
type Kind string

// The kinds of fault.
const (
	WrongScore Kind = "wrong-score"
	Stray      Kind = "stray"
	Misordered Kind = "misordered"
	Missing    Kind = "missing"
	Short      Kind = "short"
)

// Fault is one disagreement.
type Fault struct {
	Kind  Kind   `json:"kind"`
	Query string `json:"query"`
	Doc   string `json:"doc"`
	// Expected is Doc's score by the formula, and Actual the ranker's, if it listed Doc.
	Expected float64  `json:"expected"`
	Actual   *float64 `json:"actual"`
	// Other is the worse document that the ranker preferred to Doc.
	Other         string  `json:"other,omitempty"`
	OtherExpected float64 `json:"other_expected,omitzero"`
	// Listed is the number of hits in the list.
	Listed int `json:"listed"`
	// Gap is the size of the fault: the share of the score that is amiss, or the hits that a list lacks.
	Gap float64 `json:"-"`
}

// String names the query, the document, and what was expected beside what came.
func (f Fault) String() string {
	where := fmt.Sprintf("query %s, document %s: ", f.Query, f.Doc)
	switch f.Kind {
	case WrongScore:
		actual, expected := apart(*f.Actual, f.Expected)
		return where + fmt.Sprintf("score %s, expected %s", actual, expected)
	case Stray:
		return where + fmt.Sprintf("score %s, but the formula does not return it", Number(*f.Actual))
	case Short:
		return where + fmt.Sprintf("expected with score %s, but the list stops after %d", Number(f.Expected), f.Listed)
	}
	expected, other := apart(f.Expected, f.OtherExpected)
	if f.Kind == Missing {
		return where + fmt.Sprintf("not listed, though its expected score %s beats %s of %s, which is", expected, other, f.Other)
	}
	return where + fmt.Sprintf("listed below %s, though its expected score %s beats %s", f.Other, expected, other)
}

// Number prints a score as reports do, to six significant digits.
func Number(x float64) string { return strconv.FormatFloat(x+0, 'g', 6, 64) }

// apart prints two numbers with enough digits to differ.
func apart(a, b float64) (string, string) {
	if Number(a) != Number(b) {
		return Number(a), Number(b)
	}
	return strconv.FormatFloat(a, 'g', 10, 64), strconv.FormatFloat(b, 'g', 10, 64)
}

// Faults counts the faults of one kind and keeps a few examples.
type Faults struct {
	Count int
	// Worst holds the largest fault, relative to the score, of each of up to three queries, the largest first.
	Worst []Fault
}

const faultsKept = 3

func (f *Faults) add(query string, gap float64, describe func() Fault) {
	f.Count++
	if math.IsNaN(gap) {
		gap = math.Inf(1)
	}
	at := 0
	for ; at < len(f.Worst) && gap <= f.Worst[at].Gap; at++ {
		if f.Worst[at].Query == query {
			return
		}
	}
	if at < faultsKept {
		fault := describe()
		fault.Gap = gap
		others := slices.DeleteFunc(f.Worst, func(kept Fault) bool { return kept.Query == query })
		f.Worst = slices.Insert(others, at, fault)[:min(len(others)+1, faultsKept)]
	}
}
