package format

import (
	"bytes"
	"errors"
	"io"

	"github.com/go-json-experiment/json/jsontext"
)

// workbenchKey holds the judgments in a file for OpenSearch's Search Relevance Workbench.
const workbenchKey = "judgmentRatings"

// isJSON tells JSON from a table whose first id starts with a bracket. JSON under a comment or a
// Markdown fence counts, so that the message about it is the right one.
func isJSON(head []byte) bool {
	if bytes.HasPrefix(head, []byte("//")) || bytes.HasPrefix(head, []byte("```")) {
		_, head, _ = bytes.Cut(head, newline)
	}
	head = bytes.TrimSpace(head)
	if len(head) == 0 || head[0] != '{' && head[0] != '[' {
		return false
	}
	rest := bytes.TrimSpace(head[1:])
	return len(rest) == 0 || bytes.IndexByte([]byte(`"'{}[]/`), rest[0]) >= 0
}

// jsonTable tells the JSON forms apart by the members of the first object.
func (s schema) jsonTable(in *input, head []byte) table {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(head), jsonOptions)
	if decoder.PeekKind() == '[' {
		return s.jsonDocument(in, (*jsonDocument).readArray)
	}
	var isWorkbench, hasCells bool
	// The head may end inside the object. Any real fault is found again when it is read.
	_ = eachMember(decoder, new([]byte), func(name []byte) error {
		kind := decoder.PeekKind()
		isWorkbench = isWorkbench || kind == '[' && string(name) == workbenchKey
		hasCells = hasCells || kind == '"' || kind == '0'
		return decoder.SkipValue()
	})
	isOneLine := !bytes.Contains(head[:decoder.InputOffset()], newline)
	switch {
	case isWorkbench:
		return s.jsonDocument(in, (*jsonDocument).readWorkbench)
	case !hasCells && !s.holdsTexts():
		return s.jsonDocument(in, (*jsonDocument).readNested)
	case isOneLine:
		return s.jsonLines(in)
	}
	return s.jsonDocument(in, (*jsonDocument).readRecord)
}

// jsonDocument streams JSON that may be laid out in any way, and all on one line.
type jsonDocument struct {
	decoder *jsontext.Decoder
	lines   lineTracker
	records jsonRecords
	emit    func(*row) error
}

// jsonDocument calls read for each top-level value.
func (s schema) jsonDocument(in *input, read func(*jsonDocument) error) table {
	return onePart(func(emit func(*row) error) error {
		d := &jsonDocument{lines: lineTracker{text: in.text, line: in.line}, records: jsonRecords{schema: s}, emit: emit}
		d.decoder = jsontext.NewDecoder(&d.lines, jsonOptions)
		var err error
		for err == nil && d.decoder.PeekKind() != 0 {
			err = read(d)
		}
		if err == nil {
			if _, err = d.decoder.ReadToken(); errors.Is(err, io.EOF) {
				return nil
			}
		}
		offset := d.decoder.InputOffset()
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			offset = max(offset, syntax.ByteOffset)
		}
		return atLine(d.lines.lineAt(offset), jsonError(err))
	})
}

func (d *jsonDocument) emitHere(r *row) error {
	r.line = d.lines.lineAt(d.decoder.InputOffset())
	return d.emit(r)
}

func (d *jsonDocument) readRecord() error {
	if err := d.records.read(d.decoder); err != nil {
		return err
	}
	return d.emitHere(&d.records.row)
}

func (d *jsonDocument) readArray() error { return eachItem(d.decoder, '[', d.readRecord) }

// readNested reads {query: {doc: number}}.
func (d *jsonDocument) readNested() error {
	r := row{layout: layoutOf(QueryColumn, DocColumn, d.records.schema.value)}
	r.keyedByText = true
	var queryText, text []byte
	return eachMember(d.decoder, &queryText, func(query []byte) error {
		queryText = queryText[:0]
		isEmpty := true
		err := eachMember(d.decoder, &text, func(doc []byte) error {
			isEmpty = false
			value, err := readCell(d.decoder, &text)
			if err != nil {
				return err
			}
			r.cells, text = append(r.cells[:0], query, doc, value), text[:0]
			return d.emitHere(&r)
		})
		if err != nil || !isEmpty {
			return err
		}
		r.cells = append(r.cells[:0], query, nil, nil)
		return d.emitHere(&r)
	})
}

// readWorkbench reads {"judgmentRatings": [{"query": …, "ratings": [{"docId": …, "rating": …}]}]}.
func (d *jsonDocument) readWorkbench() error {
	if d.records.schema.kind != qrelsKind {
		return refuse(swapRemedy, "this file holds OpenSearch judgments")
	}
	return eachMember(d.decoder, new([]byte), func(name []byte) error {
		if string(name) != workbenchKey {
			return d.decoder.SkipValue()
		}
		return eachItem(d.decoder, '[', d.readRatedQuery)
	})
}

// readRatedQuery holds the ratings back, as the query may follow them.
func (d *jsonDocument) readRatedQuery() error {
	l := layoutOf(QueryColumn, DocColumn, GradeColumn)
	l.keyedByText = true
	var query, text []byte
	var rows []row
	rated := false
	err := eachMember(d.decoder, &text, func(name []byte) (err error) {
		switch string(name) {
		case "query":
			query, err = readCell(d.decoder, &text)
			return err
		case "ratings":
			rated = true
			return eachItem(d.decoder, '[', func() error {
				doc, rating, err := d.readRating(&text)
				rows = append(rows, row{layout: l, line: d.lines.lineAt(d.decoder.InputOffset()), cells: [][]byte{nil, doc, rating}})
				return err
			})
		}
		return d.decoder.SkipValue()
	})
	if err == nil && !rated {
		return refuse(`Each entry needs "query" and "ratings".`, `query %s has no "ratings"`, quote(query))
	}
	for i := 0; err == nil && i < len(rows); i++ {
		rows[i].cells[0] = query
		err = atLine(rows[i].line, d.emit(&rows[i]))
	}
	return err
}

func (d *jsonDocument) readRating(text *[]byte) (doc, rating []byte, err error) {
	rated := false
	err = eachMember(d.decoder, text, func(name []byte) error {
		cell, err := readCell(d.decoder, text)
		switch string(name) {
		case "docId":
			doc = cell
		case "rating":
			rating, rated = cell, true
		}
		return err
	})
	if err == nil && !rated {
		err = refuse(`Each needs "docId" and "rating".`, `document %s has no "rating"`, quote(doc))
	}
	return doc, rating, err
}

// lineTracker keeps the text that the decoder has read but not yet been asked about, to turn offsets into lines.
type lineTracker struct {
	text    io.Reader
	pending bytes.Buffer
	offset  int64
	line    int
}

func (t *lineTracker) Read(p []byte) (int, error) {
	if t.pending.Len() > MaxLine {
		return 0, errLongLine()
	}
	// Filling p spares the decoder from moving a long value about after every few kilobytes.
	n, err := io.ReadFull(t.text, p)
	if err == io.ErrUnexpectedEOF { // Wrapped, it tells of a damaged stream.
		err = nil
	}
	t.pending.Write(p[:n])
	return n, err
}

// lineAt must be called with offsets that never fall.
func (t *lineTracker) lineAt(offset int64) int {
	t.line += bytes.Count(t.pending.Next(int(offset-t.offset)), newline)
	t.offset = offset
	return t.line
}
