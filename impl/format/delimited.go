package format

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/internal/spreadsheet"
)

// delimited reads the rows under a header of CSV or TSV.
type delimited struct {
	layout    *layout
	separator byte
	// fewest is the number of cells up to the last named column.
	fewest int
}

func newDelimited(l *layout, separator byte) *delimited {
	if separator == ';' {
		l.commaDecimals = &decimalMarks{}
	}
	d := &delimited{layout: l, separator: separator, fewest: len(l.names)}
	for d.fewest > 0 && l.names[d.fewest-1] == "" {
		d.fewest--
	}
	return d
}

// newCSVReader is lenient about quotes in TSV, which most programs write without quoting.
func newCSVReader(data []byte, separator byte) *csv.Reader {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = rune(separator), -1, true
	reader.LazyQuotes, reader.TrimLeadingSpace = separator == '\t', separator != '\t'
	return reader
}

func trimBlanks(cell string) string { return strings.TrimSpace(strings.TrimPrefix(cell, bom)) }

func (d *delimited) table(in *input) table {
	if d.separator == '\t' {
		return in.blocks(afterLastLine).table(d.parse)
	}
	return in.blocks(afterLastRecord).table(d.parse)
}

// afterLastRecord finds the last line end that is outside quotes.
func afterLastRecord(data []byte) int {
	if bytes.IndexByte(data, '"') < 0 {
		return afterLastLine(data)
	}
	end, offset, quoted := 0, 0, false
	for line := range bytes.Lines(data[:afterLastLine(data)]) {
		if bytes.Count(line, []byte(`"`))%2 == 1 && (quoted || !isComment(line)) {
			quoted = !quoted
		}
		if offset += len(line); !quoted {
			end = offset
		}
	}
	return end
}

// parse starts a new CSV reader after each comment, which may hold anything, even an open quote.
func (d *delimited) parse(b block, emit func(*row) error) error {
	// Only a long record makes a block this large. The CSV reader would spend 40 bytes on each empty cell.
	if len(b.data) > maxSeparators && bytes.Count(b.data, []byte{d.separator}) > maxSeparators {
		return atLine(b.line, refuse("Check that the file has kept its line ends.", "a record is past the limit of %d separators", maxSeparators))
	}
	for len(b.data) > 0 {
		used, err := d.parseUntilComment(b, emit)
		if err != nil {
			return err
		}
		b = block{data: b.data[used:], line: b.line + bytes.Count(b.data[:used], newline)}
	}
	return nil
}

func (d *delimited) parseUntilComment(b block, emit func(*row) error) (used int, err error) {
	reader := newCSVReader(b.data, d.separator)
	r := row{layout: d.layout}
	var text []byte
	for {
		rest := b.data[reader.InputOffset():]
		for len(rest) > 0 && (rest[0] == '\n' || rest[0] == '\r') {
			rest = rest[1:]
		}
		if len(rest) > 0 && rest[0] == '#' {
			start := len(b.data) - len(rest)
			line, _, _ := bytes.Cut(rest, newline)
			if skip, err := d.isComment(line); err != nil {
				return 0, atLine(b.line+bytes.Count(b.data[:start], newline), err)
			} else if skip {
				return start + len(line), nil
			}
		}
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return len(b.data), nil
		}
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			return 0, atLine(b.line+syntax.StartLine-1, refuse("Put a cell that holds a quote in quotes, and double the quote. If this is the last line, the file may be cut off.", "%w", syntax.Err))
		}
		line, _ := reader.FieldPos(0)
		r.line = b.line + line - 1
		if err := d.emitRecord(&r, record, &text, emit); err != nil {
			return 0, atLine(r.line, err)
		}
	}
}

// isComment decides on a line that starts with #, as a query such as "#metoo" or "# of seats" does too.
func (d *delimited) isComment(line []byte) (bool, error) {
	cells := splitLine(line, d.separator)
	if len(cells) < d.fewest || !slices.ContainsFunc(cells[1:], isFilled) {
		return true, nil
	}
	r := row{layout: d.layout}
	for _, cell := range cells {
		r.cells = append(r.cells, []byte(cell))
	}
	if isComment(line) && d.layout.keyedByText && d.layout.columns[QueryColumn] == 1 && r.holdsNumbers() {
		return false, refuse("If it is a query, put it in quotes; if not, remove the line.", "%s could be a query or the start of a comment", quote(cells[0]))
	}
	return isComment(line), nil
}

func isFilled(cell string) bool { return cell != "" }

// emitRecord passes over empty rows, and the header where joined files repeat it. The cells are kept in text.
func (d *delimited) emitRecord(r *row, record []string, text *[]byte, emit func(*row) error) error {
	for i, cell := range record {
		if d.separator == '\t' && strings.IndexByte(cell, '\n') >= 0 {
			return refuse("Close the quote, or save the table as CSV.", "a quoted cell runs past the end of its line")
		}
		record[i] = trimBlanks(cell)
	}
	switch {
	case !slices.ContainsFunc(record, isFilled) || slices.Equal(record, d.layout.names):
		return nil
	case len(record) < d.fewest:
		return refuse("Fill in the missing cells. If this is the last line, the file may be cut off.", "%s, where the header has %d", countColumns(len(record)), d.fewest)
	case slices.ContainsFunc(record[d.fewest:], isFilled):
		return refuse("Put a cell that holds the separator in quotes, and write numbers with a decimal point.", "%s, where the header has %d", countColumns(len(record)), d.fewest)
	}
	*text, r.cells = (*text)[:0], r.cells[:0]
	for _, cell := range record[:d.fewest] {
		start := len(*text)
		*text = append(*text, spreadsheet.Unguard(cell)...)
		r.cells = append(r.cells, (*text)[start:])
	}
	return emit(r)
}
