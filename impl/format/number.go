package format

import (
	"bytes"
	"math"
	"strconv"
	"sync/atomic"
	"unicode"
)

// exactDigits is how many decimal digits always fit a float64 exactly.
const exactDigits = 15

var powersOfTen = [exactDigits + 1]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// parseNumber reads a finite decimal number, to the same float64 as strconv.
func parseNumber(text []byte) (float64, bool) {
	if value, length := leadingDecimal(text); length == len(text) && length > 0 {
		return value, true
	}
	return parseAnyNumber(text)
}

// leadingDecimal reads the short and plain number that text starts with, or returns a length of 0. Its digits and
// its power of ten are exact, so one division rounds correctly, in a third of the time that strconv takes.
func leadingDecimal(text []byte) (value float64, length int) {
	sign := 1.0
	if len(text) > 0 && text[0] == '-' {
		sign, length = -1, 1
	}
	whole, digits := leadingDigits(text[length:], 0)
	decimals := 0
	if length += digits; length < len(text) && text[length] == '.' {
		whole, decimals = leadingDigits(text[length+1:], whole)
		length += 1 + decimals
	}
	if digits == 0 || digits+decimals > exactDigits {
		return 0, 0
	}
	return sign * float64(whole) / powersOfTen[decimals], length
}

// leadingDigits appends the digits that text starts with to value, and counts them.
func leadingDigits(text []byte, value int64) (int64, int) {
	for i, c := range text {
		if c-'0' > 9 {
			return value, i
		}
		value = value*10 + int64(c-'0')
	}
	return value, len(text)
}

func parseAnyNumber(text []byte) (float64, bool) {
	value, err := strconv.ParseFloat(string(text), 64)
	// strconv also takes Go's own spellings, 1_000 and 0x1p4.
	isGoSyntax := bytes.IndexByte(text, '_') >= 0 || bytes.IndexByte(text, 'x') >= 0 || bytes.IndexByte(text, 'X') >= 0
	return value, err == nil && !isGoSyntax && !math.IsNaN(value) && !math.IsInf(value, 0)
}

func isNumber(text []byte) bool {
	_, ok := parseNumber(text)
	return ok
}

// isWord is false for NaN and Inf, which are numbers gone wrong.
func isWord(cell []byte) bool {
	_, err := strconv.ParseFloat(string(cell), 64)
	return err != nil && bytes.ContainsFunc(cell, unicode.IsLetter)
}

func badNumber(role Role, cell []byte) error {
	value, _ := strconv.ParseFloat(string(cell), 64)
	switch {
	case len(cell) == 0:
		return refuse("Fill it in or remove the line.", "the %s is empty", role)
	case math.IsNaN(value) || math.IsInf(value, 0):
		return refuse("Fix the program that wrote it, or remove the line.", "the %s %s is not a finite number", role, quote(cell))
	case isNumber(bytes.ReplaceAll(cell, []byte(","), nil)):
		return refuse("Write a decimal point and no thousands separators. Decimal commas are read only where semicolons separate the columns.",
			"the %s %s has a comma", role, quote(cell))
	}
	return refuse("Write a plain number, and check that no column is shifted or missing. "+headerRemedy, "the %s %s is not a number", role, quote(cell))
}

// decimalMarks reads the numbers of a table with semicolons, where either mark may be the decimal one.
// A table that uses both is refused: one of them separates thousands.
type decimalMarks struct{ point, comma atomic.Bool }

func (d *decimalMarks) parse(role Role, cell []byte) (float64, error) {
	text := cell
	if bytes.IndexByte(cell, '.') >= 0 && !d.point.Load() {
		d.point.Store(true)
	}
	if bytes.IndexByte(cell, ',') >= 0 {
		d.comma.Store(true)
		text = bytes.Replace(cell, []byte(","), []byte("."), 1)
	}
	if d.point.Load() && d.comma.Load() {
		return 0, refuse("Save the numbers with one decimal mark and no thousands separators.", "the %s %s is ambiguous: this table's numbers have both points and commas", role, quote(cell))
	}
	if value, ok := parseNumber(text); ok {
		return value, nil
	}
	return 0, badNumber(role, cell)
}
