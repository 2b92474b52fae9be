// Package spreadsheet keeps the cells of a CSV file as text when a spreadsheet opens it.
package spreadsheet

import (
	"regexp"
	"strings"
	"sync"
)

// A spreadsheet takes a cell that starts with an apostrophe as text. The writers put one before
// the cells that need it, and the readers take it off those cells only.
const textMark = "'"

// IsFormula reports whether a spreadsheet would run a cell.
func IsFormula(cell string) bool { return cell != "" && strings.IndexByte("=+-@\t\r", cell[0]) >= 0 }

var retypedCells = sync.OnceValues(func() (retyped, kept *regexp.Regexp) {
	const month = `(jan(uary)?|feb(ruary)?|mar(ch)?|apr(il)?|may|june?|july?|aug(ust)?|sep(t|tember)?|oct(ober)?|nov(ember)?|dec(ember)?)`
	const number = `[\d .,:/%$€£()+-]`
	return regexp.MustCompile(`(?i)^(true|false|` + number + `*\d` + number + `*(e[+-]?\d+|[ap]m?|` + month + number + `*)?|` + month + number + `+)$`),
		regexp.MustCompile(`^(0|[1-9]\d{0,10})$`)
})

// isRetyped reports whether a spreadsheet would take a cell for a number, date or truth value and save it
// otherwise: 007 as 7, 1e5 as 1.00E+05, 1-2 as 02-Jan.
func isRetyped(cell string) bool {
	retyped, kept := retypedCells()
	return retyped.MatchString(cell) && !kept.MatchString(cell)
}

// isGuarded reports whether a cell starts with an apostrophe that a writer may have put there.
func isGuarded(cell string) bool {
	if !strings.HasPrefix(cell, textMark) {
		return false
	}
	bare := strings.TrimLeft(cell, textMark)
	return IsFormula(bare) || strings.HasPrefix(bare, "#") || isRetyped(bare)
}

// Guard keeps a cell from being run as a formula, or read as a comment.
func Guard(cell string) string {
	if IsFormula(cell) || isGuarded(cell) || strings.HasPrefix(cell, "#") {
		return textMark + cell
	}
	return cell
}

// GuardID also keeps an id as it is through a spreadsheet's load and save.
func GuardID(id string) string {
	if isRetyped(id) {
		return textMark + id
	}
	return Guard(id)
}

// Unguard takes off the mark that Guard or GuardID put on.
func Unguard(cell string) string {
	if isGuarded(cell) {
		return cell[len(textMark):]
	}
	return cell
}
