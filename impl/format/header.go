package format

import (
	"bytes"
	"slices"
)

// maxTitleLines is how far down a header may stand.
const maxTitleLines = 20

// header is a line that names columns.
type header struct {
	names []string
	// separator is a space for any run of blanks.
	separator byte
	// start and end are its offsets in the file's head.
	start, end int
}

// findHeader returns the line, and the separator, that name the most roles. Nothing is guessed from
// the data: a header must name at least two, and all that stands above it must be too sparse to be a row.
func (s schema) findHeader(head []byte) *header {
	var best *header
	most := 1
	for _, separator := range []byte{'\t', ',', ';', '|', ' '} {
		start, seen := 0, 0
		for line := range bytes.Lines(head) {
			if seen++; seen > maxTitleLines || s.isHeaderlessRow(line) {
				break
			}
			names := splitLine(line, separator)
			if s.holdsTexts() && isProse(line, names, separator) {
				break
			}
			if count := s.recognized(names); count > most && !isComment(line) && (len(names) > 1 || separator == ',') {
				best, most = &header{names: names, separator: separator, start: start, end: start + len(line)}, count
			}
			if !s.couldBeTitle(line, names) {
				break
			}
			start += len(line)
		}
	}
	return best
}

// isProse reports whether a separator cuts up a line's text, whose words may well be "id" and "title".
func isProse(line []byte, cells []string, separator byte) bool {
	if separator == ' ' {
		return len(cells) > 2
	}
	line = bytes.TrimSpace(line)
	return separator != '\t' && bytes.Contains(line, []byte(textSeparator(line))) && bytes.IndexByte(line, separator) > bytes.IndexAny(line, " \t")
}

func (s schema) couldBeTitle(line []byte, cells []string) bool {
	filled := len(slices.DeleteFunc(slices.Clone(cells), func(cell string) bool { return cell == "" }))
	if s.holdsTexts() {
		return filled < 2 || line[0] == '#' || filled == 2 && bytes.Contains(line, []byte(", "))
	}
	return filled < 3 || line[0] == '#'
}

// isHeaderlessRow reports whether a line is TREC or MS MARCO data, whose ids may well be "query" and "doc".
func (s schema) isHeaderlessRow(line []byte) bool {
	cells := splitSpaced(line)
	if s.holdsTexts() || len(cells) == 0 || cells[0][0] == '#' {
		return false
	}
	l, err := s.headerless(cells)
	// A title such as "Ratings for 2024" is no row of MS MARCO, which has tabs.
	return err == nil && (&row{layout: l, cells: cells}).holdsNumbers() && (l != msMarco && l != colbertRun || bytes.IndexByte(line, '\t') >= 0)
}

// splitLine returns the trimmed cells of a single line.
func splitLine(line []byte, separator byte) []string {
	var cells []string
	if separator == ' ' {
		for _, cell := range bytes.Fields(line) {
			cells = append(cells, string(cell))
		}
		return cells
	}
	reader := newCSVReader(line, separator)
	reader.LazyQuotes = true
	cells, _ = reader.Read() // With lazy quotes, only a blank line fails.
	for i, cell := range cells {
		cells[i] = trimBlanks(cell)
	}
	return cells
}
