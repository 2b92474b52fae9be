package format

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
)

// unjudgedGrade marks, in TREC's files, a document that was pooled and never judged.
const unjudgedGrade = -1

// Labels gives the grade that each word stands for, in any letter case. A number can be a label too.
type Labels map[string]float64

// ParseLabels reads labels such as "Exact=2,Partial=1,Irrelevant=0".
func ParseLabels(text string) (Labels, error) {
	labels := Labels{}
	for pair := range strings.SplitSeq(text, ",") {
		word, number, _ := strings.Cut(pair, "=")
		word = strings.TrimSpace(word)
		grade, ok := parseNumber([]byte(strings.TrimSpace(number)))
		if !ok || word == "" {
			return nil, fmt.Errorf("%s is not a word and its grade, as in Exact=2,Partial=1,Irrelevant=0", quote(pair))
		}
		if _, twice := labels.find([]byte(word)); twice {
			return nil, fmt.Errorf("the label %s is given twice", quote(word))
		}
		labels[word] = grade
	}
	return labels, nil
}

func (l Labels) find(cell []byte) (float64, bool) {
	if grade, ok := l[string(cell)]; ok || len(l) == 0 {
		return grade, ok
	}
	value, isNumeric := parseNumber(cell)
	for word, grade := range l {
		if strings.EqualFold(word, string(cell)) {
			return grade, true
		}
		if isNumeric && isNumber([]byte(word)) {
			if number, _ := parseNumber([]byte(word)); number == value {
				return grade, true
			}
		}
	}
	return 0, false
}

// grade reads a row's label, truth value or number.
func (l Labels) grade(r *row) (float64, error) {
	cell := r.cell(GradeColumn)
	if grade, ok := l.find(cell); ok {
		return grade, nil
	}
	grade, err := r.number(GradeColumn)
	switch {
	case err == nil || !isWord(cell):
		return grade, err
	case bytes.EqualFold(cell, []byte("true")):
		return 1, nil
	case bytes.EqualFold(cell, []byte("false")):
		return 0, nil
	}
	return 0, refuse("Give each word its grade, as in --labels Exact=2,Partial=1,Irrelevant=0. If it is no grade, check that no column is shifted and that a table has a header row.",
		"the grade %s is not a number", quote(cell))
}

// Combine says what becomes of a document that has several grades in one file. With the zero value
// they must agree, except in Quepid's books and cases, where it means [MedianGrade].
type Combine string

// The ways to combine grades. Of two middle grades the median is the lower, as in the workbench.
const (
	LowestGrade  Combine = "min"
	MedianGrade  Combine = "median"
	HighestGrade Combine = "max"
)

// apply gives each of a pair's judgments their combined grade, and counts the pairs whose grades differed.
func (c Combine) apply(judgments []lined[judgment]) (disputed int) {
	type pair struct{ query, doc, model string }
	votes := map[pair][]*float64{}
	for i := range judgments {
		if j := &judgments[i].item; j.judged {
			key := pair{j.query, j.doc, j.model}
			votes[key] = append(votes[key], &j.grade)
		}
	}
	var grades []float64
	for _, group := range votes {
		grades = grades[:0]
		for _, grade := range group {
			grades = append(grades, *grade)
		}
		slices.Sort(grades)
		last := len(grades) - 1
		if grades[0] == grades[last] {
			continue
		}
		disputed++
		for _, grade := range group {
			*grade = grades[map[Combine]int{MedianGrade: last / 2, HighestGrade: last}[c]]
		}
	}
	return disputed
}

// eachJudge repeats a row for each of the grade columns that the user named.
func eachJudge(rows table) table {
	return func(buf *[]byte) (part, error) {
		next, err := rows(buf)
		if next == nil {
			return nil, err
		}
		return func(emit func(*row) error) error {
			return next(func(r *row) error {
				if len(r.judges) < 2 {
					return emit(r)
				}
				l := *r.layout
				for _, column := range r.judges {
					l.columns[GradeColumn] = column + 1
					if err := emit(&row{layout: &l, line: r.line, cells: r.cells}); err != nil {
						return err
					}
				}
				return nil
			})
		}, err
	}
}
