package rank

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// MaxGrades is the most grades that a scale can have.
const MaxGrades = 1024

// Scale lists the grades that a document can get, rising from 0.
type Scale []float64

// ParseScale reads a stated scale, such as "0,1,2,3".
func ParseScale(text string) (Scale, error) {
	var scale Scale
	for field := range strings.SplitSeq(text, ",") {
		grade, err := strconv.ParseFloat(strings.TrimSpace(field), 64)
		if err != nil {
			return nil, fmt.Errorf("grade %q is not a number; list every grade, as in 0,1,2,3", field)
		}
		scale = append(scale, grade)
	}
	slices.Sort(scale)
	return scale, scale.Validate()
}

// InferScale returns 0, 1 and every grade in use, with the gaps filled when all are whole numbers
// up to 10. The true scale may be longer, so a gate must not rest on this one.
func InferScale(qrels Qrels) (Scale, error) {
	used := map[float64]bool{0: true, 1: true}
	for _, judgments := range qrels {
		for _, grade := range judgments {
			used[grade] = true
		}
	}
	scale := Scale(slices.Sorted(maps.Keys(used)))
	top := scale[len(scale)-1]
	if top <= 10 && !slices.ContainsFunc(scale, func(grade float64) bool { return grade != math.Trunc(grade) }) {
		scale = scale[:0]
		for grade := range int(top) + 1 {
			scale = append(scale, float64(grade))
		}
	}
	return scale, scale.Validate()
}

// Validate refuses a scale that does not rise from 0, or that is too long.
func (s Scale) Validate() error {
	if len(s) > MaxGrades {
		return fmt.Errorf("the scale has %d grades and the limit is %d; round the grades", len(s), MaxGrades)
	}
	if len(s) < 2 || s[0] != 0 {
		return fmt.Errorf("the scale %q needs 0 as its lowest grade and at least one above it, as in 0,1,2,3", s)
	}
	for i, grade := range s[1:] {
		if math.IsNaN(grade) || math.IsInf(grade, 0) || grade <= s[i] {
			return fmt.Errorf("the scale %q must list finite grades, each once, in rising order", s)
		}
	}
	return nil
}

// Check returns an error that names the first judgment outside the scale.
func (s Scale) Check(qrels Qrels) error {
	for _, query := range slices.Sorted(maps.Keys(qrels)) {
		if err := s.CheckQuery(query, qrels[query]); err != nil {
			return err
		}
	}
	return nil
}

// CheckQuery is [Scale.Check] for one query.
func (s Scale) CheckQuery(query string, judgments Judgments) error {
	var outside []string
	for doc, grade := range judgments {
		if _, ok := slices.BinarySearch(s, grade); !ok {
			outside = append(outside, doc)
		}
	}
	if len(outside) == 0 {
		return nil
	}
	doc := slices.Min(outside)
	return fmt.Errorf("query %q, document %q: grade %g is outside the scale %s", query, doc, judgments[doc], s)
}

// String returns the scale as [ParseScale] reads it.
func (s Scale) String() string {
	grades := make([]string, len(s))
	for i, grade := range s {
		grades[i] = strconv.FormatFloat(grade, 'g', -1, 64)
	}
	return strings.Join(grades, ",")
}
