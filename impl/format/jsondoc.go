package format

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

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
	var cellNames []string
	var hasToolMember bool
	// The head may end inside the object. Any real fault is found again when it is read.
	_ = eachMember(decoder, new([]byte), func(name []byte) error {
		if kind := decoder.PeekKind(); kind == '"' || kind == '0' {
			cellNames = append(cellNames, string(name))
		}
		hasToolMember = hasToolMember || isToolMember(string(name), head[decoder.InputOffset():], cellNames != nil)
		return decoder.SkipValue()
	})
	isOneLine := !bytes.Contains(head[:decoder.InputOffset()], newline)
	switch {
	case hasToolMember && !s.holdsTexts() && s.candidates(QueryColumn, cellNames, columnKeys(cellNames)) == nil:
		return s.jsonDocument(in, (*jsonDocument).readToolExport)
	case cellNames == nil && !s.holdsTexts():
		return s.jsonDocument(in, (*jsonDocument).readNested)
	case isOneLine:
		return s.jsonLines(in)
	}
	return s.jsonDocument(in, (*jsonDocument).readRecord)
}

// isToolMember tells a member of a [toolExport] from a query that has the same name, by how its value starts.
func isToolMember(name string, rest []byte, followsCells bool) bool {
	start := string(bytes.Join(bytes.Fields(rest[:min(len(rest), 200)]), nil))
	switch name {
	case workbenchKey, "query_doc_pairs", "query_groups":
		return strings.HasPrefix(start, ":[")
	case "queries", "topics":
		return strings.HasPrefix(start, ":[{") || followsCells && strings.HasPrefix(start, ":[")
	case "hits":
		return strings.HasPrefix(start, `:{"hits":[`) || strings.HasPrefix(start, `:{"total":`)
	}
	return name == "docs" && followsCells && strings.HasPrefix(start, ":{")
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
	if err := d.records.readCells(d.decoder); err != nil {
		return err
	}
	return d.records.emit(d.emitHere)
}

func (d *jsonDocument) readArray() error { return eachItem(d.decoder, '[', d.readRecord) }

// readNested reads {query: {doc: number}} and, as a run, {query: [hit]}.
func (d *jsonDocument) readNested() error {
	s := d.records.schema
	r := row{layout: layoutOf(QueryColumn, DocColumn, s.value)}
	r.keyedByText, r.assumed = true, s.value
	var queryText, text []byte
	var outer, inner firstNames
	lists := newListReader(s)
	err := eachMember(d.decoder, &queryText, func(query []byte) error {
		queryText = queryText[:0]
		outer.add(query)
		if d.decoder.PeekKind() == '[' {
			if s.kind != runKind {
				return refuse(swapRemedy+" Judgments need grades: {query: {doc: grade}}.", "expected judgments, but query %s has a list, as in a run", quote(query))
			}
			return lists.read(d.decoder, rankedList{query: query}, d.emitHere)
		}
		isEmpty := true
		err := eachMember(d.decoder, &text, func(doc []byte) error {
			isEmpty = false
			inner.add(doc)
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
	return cmp.Or(s.checkNotColumns(outer, err != nil), s.checkNotColumns(inner, err != nil), err)
}

// firstNames has the first names at one level of an object: more than a table has columns.
type firstNames []string

func (f *firstNames) add(name []byte) {
	if len(*f) < 32 {
		*f = append(*f, string(name))
	}
}

// checkNotColumns refuses the layouts of pandas' to_json, whose column names would pass for queries or documents.
// Where reading has failed already, a single such name explains why.
func (s schema) checkNotColumns(names firstNames, failed bool) error {
	keys := columnKeys(names)
	has := func(role Role) bool { return s.candidates(role, names, keys) != nil }
	hasKey := func(tests ...nameTest) bool {
		return slices.ContainsFunc(tests, func(test nameTest) bool { return slices.ContainsFunc(keys, test) })
	}
	// A query or two may well be words such as "query" and "score".
	isTable := has(QueryColumn) && has(DocColumn) && (has(s.value) || hasKey(queryIDNames, docNames[0], docNames[1]))
	isSplit := hasKey(oneOf("columns")) && hasKey(oneOf("data")) && len(keys) <= 3
	if isTable || isSplit || hasKey(queryIDNames) && (failed || has(s.value)) {
		return refuse(`Write an object for each row, as to_json(orient="records") does.`, "this is a table in a layout of pandas, with the keys %s", sample(names, 4))
	}
	return nil
}

// lineTracker keeps the text that the decoder has read but not yet been asked about, to turn offsets into lines.
type lineTracker struct {
	text    io.Reader
	pending bytes.Buffer
	offset  int64
	line    int
}

func (t *lineTracker) Read(p []byte) (int, error) {
	if t.pending.Len() > maxLine {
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
