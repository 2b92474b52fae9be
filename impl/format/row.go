package format

import (
	"bytes"
	"fmt"
	"math"
)

// row is one record, whatever form it came in. Its cells are valid only while it is being handled.
type row struct {
	*layout
	line  int
	cells [][]byte
	// similar is set in a TREC run. Whoever takes the row may read on, and advance its text and the line.
	similar similarLines
}

// cell returns nil for a role that the row lacks.
func (r *row) cell(role Role) []byte {
	if column := r.columns[role]; column > 0 {
		return r.cells[column-1]
	}
	return nil
}

func isID(cell []byte) bool { return len(cell) > 0 && len(cell) <= maxID }

// checkIDs refuses an id that is empty or past the limit.
func (r *row) checkIDs(roles ...Role) error {
	for _, role := range roles {
		switch id := r.cell(role); {
		case len(id) == 0:
			return refuse("Fill it in or remove the line.", "the %s column is empty", role)
		case !isID(id):
			return refuse(fmt.Sprintf("If that is not the id, name its column with --column %s=NAME.", role), "an id of %d bytes is past the limit of %d KiB", len(id), maxID>>10)
		}
	}
	return nil
}

// number returns the finite number in a cell.
func (r *row) number(role Role) (float64, error) {
	cell := r.cell(role)
	if r.commaDecimals != nil {
		return r.commaDecimals.parse(role, cell)
	}
	if value, ok := parseNumber(cell); ok {
		return value, nil
	}
	return 0, badNumber(role, cell)
}

// rank returns 0 for a row that has none.
func (r *row) rank() (int, error) {
	const alwaysFit = 9
	cell := r.cell(RankColumn)
	if value, digits := leadingDigits(cell, 0); digits == len(cell) && digits <= alwaysFit && (digits > 0 || !r.has(RankColumn)) {
		return int(value), nil
	}
	value, err := r.number(RankColumn)
	if err == nil && (!isWhole(value) || math.Abs(value) > math.MaxInt32) {
		return 0, refuse("Check the order of the columns. If this one holds scores, add a header row that says so.",
			"the rank %s is not a whole number below 2^31", quote(cell))
	}
	return int(value), err
}

// holdsNumbers reports whether the row's score, rank and grade, where it has them, are numbers.
func (r *row) holdsNumbers() bool {
	for _, role := range []Role{ScoreColumn, RankColumn, GradeColumn} {
		if r.has(role) && !isNumber(bytes.Replace(r.cell(role), []byte(","), []byte("."), 1)) {
			return false
		}
	}
	return true
}
