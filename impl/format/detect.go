package format

import (
	"bufio"
	"bytes"
	"errors"
	"io"
)

// opener opens a file by name, as [Open] does.
type opener func(name string) (io.ReadCloser, error)

// readTable opens a file, and passes its rows to use.
func readTable(open opener, name string, s schema, use func(table) error) error {
	file, err := open(name)
	if err != nil {
		return err
	}
	defer file.Close()
	rows, err := s.detect(file)
	if err == nil {
		err = use(rows)
	}
	return inFile(displayName(name), err)
}

// detect tells a file's form from its first lines.
func (s schema) detect(file io.Reader) (table, error) {
	raw := bufio.NewReader(file)
	magic, err := raw.Peek(len(parquetMagic))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case string(magic) == parquetMagic:
		return s.parquetTable(raw)
	case bytes.HasPrefix(magic, []byte(zipMagic)):
		return s.zipTable(raw)
	case bytes.HasPrefix(magic, []byte(oleMagic)):
		return nil, refuse("Save the sheet as CSV, or as .xlsx with no password.", "this workbook is older than .xlsx, or encrypted")
	}
	return s.detectText(raw)
}

func (s schema) detectText(raw io.Reader) (table, error) {
	in := newInput(raw)
	head, err := in.head(s.warnings.addComment)
	switch {
	case err != nil:
		return nil, err
	case len(head) == 0:
		return onePart(nil), nil
	case isJSON(head):
		return s.jsonTable(in, head), nil
	case s.kind == queriesKind && isTopics(head):
		return s.topicsTable(in), nil
	}
	return s.textTable(in, head)
}

// textTable reads anything but JSON and Parquet.
func (s schema) textTable(in *input, head []byte) (table, error) {
	found := s.findHeader(head)
	if found == nil {
		return s.headerlessTable(in, head), nil
	}
	if err := (block{data: head[:found.end], line: in.line}).checkText(); err != nil {
		return nil, err
	}
	line := in.line + bytes.Count(head[:found.start], newline)
	l, err := s.resolve(found.names)
	if err != nil {
		return nil, atLine(line, err)
	}
	separator := textSeparator(head[found.start:found.end])
	in.skip(head[:found.end])
	switch {
	case (found.separator == '\t' || found.separator == ' ') && len(l.names) == 2 && l.columns[IDColumn] == 1:
		return textLines(in, separator, true), nil
	case found.separator == ' ':
		return (&spaced{layout: l, width: len(l.names)}).table(in), nil
	}
	return newDelimited(l, found.separator).table(in), nil
}

// headerlessTable takes the first line that does not start with # as the pattern for all.
func (s schema) headerlessTable(in *input, head []byte) table {
	var first []byte
	for line := range bytes.Lines(head) {
		if text := bytes.TrimSpace(line); len(text) > 0 && text[0] != '#' {
			first = line
			break
		}
	}
	if s.holdsTexts() {
		return textLines(in, textSeparator(bytes.TrimLeft(first, " ")), false)
	}
	cells := splitSpaced(first)
	l, err := s.headerless(cells)
	if l == trecQrels {
		err = checkSecondColumn(linesOfWidth(head, len(cells)))
	}
	return (&spaced{layout: l, width: len(cells), unfit: err, kind: s.kind}).table(in)
}

// linesOfWidth splits the lines that have so many columns and are no comments.
func linesOfWidth(head []byte, width int) (lines [][][]byte) {
	const enough = 1000
	for line := range bytes.Lines(head) {
		if cells := splitSpaced(line); len(cells) == width && cells[0][0] != '#' {
			if lines = append(lines, cells); len(lines) == enough {
				break
			}
		}
	}
	return lines
}
