package format

import (
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
)

// Repeated names pass the decoder, so that the readers can say which document or column is repeated.
var jsonOptions = jsontext.AllowDuplicateNames(true)

// jsonLines reads one object from each line.
func (s schema) jsonLines(in *input) table {
	return in.blocks(afterLastLine).table(func(b block, emit func(*row) error) error {
		records := jsonRecords{schema: s}
		var decoder jsontext.Decoder
		var source bytes.Buffer
		return b.eachLine(func(number int, line []byte) error {
			if line = bytes.TrimSpace(line); len(line) == 0 || line[0] == '#' {
				return nil
			}
			source = *bytes.NewBuffer(line)
			decoder.Reset(&source, jsonOptions)
			if err := records.readCells(&decoder); err != nil {
				return jsonError(err)
			}
			if int(decoder.InputOffset()) < len(line) {
				return refuse("JSON Lines has one object on each line, and no commas between them.", "%s follows the object", quote(line[decoder.InputOffset():]))
			}
			return records.emit(func(r *row) error {
				r.line = number
				return emit(r)
			})
		})
	})
}

// jsonRecords turns objects into rows, whose header is the object's names.
type jsonRecords struct {
	schema schema
	row    row
	names  [][]byte
	// text holds the names and cells, since the decoder reuses its own buffer.
	text []byte
	// lists has the arrays of a run's record, as JSON.
	listNames, lists [][]byte
	listRecords      *listRecords
}

func (j *jsonRecords) readCells(decoder *jsontext.Decoder) error {
	j.names, j.row.cells, j.text, j.listNames, j.lists = j.names[:0], j.row.cells[:0], j.text[:0], j.listNames[:0], j.lists[:0]
	return j.readMembers(decoder)
}

// emit passes on the record just read: as a row, or else as the rows of its ranked list.
func (j *jsonRecords) emit(emit func(*row) error) error {
	if j.listRecords == nil {
		err := j.resolve()
		if err == nil {
			return emit(&j.row)
		}
		names := j.nameStrings()
		if len(j.lists) == 0 || j.schema.candidates(DocColumn, names, columnKeys(names)) != nil {
			return err
		}
		j.listRecords = newListRecords(j.schema)
	}
	return j.listRecords.emit(j, emit)
}

func (j *jsonRecords) resolve() (err error) {
	if j.row.layout != nil && j.hasNames(j.row.names) {
		return nil
	}
	j.row.layout, err = j.schema.resolve(j.nameStrings())
	return err
}

func (j *jsonRecords) nameStrings() []string {
	names := make([]string, len(j.names))
	for i, name := range j.names {
		names[i] = string(name)
	}
	return names
}

func (j *jsonRecords) hasNames(names []string) bool {
	if len(names) != len(j.names) {
		return false
	}
	for i, name := range names {
		if name != string(j.names[i]) {
			return false
		}
	}
	return true
}

func (j *jsonRecords) readMembers(decoder *jsontext.Decoder) error {
	return eachMember(decoder, &j.text, func(name []byte) error {
		if len(j.names) == maxColumns {
			return errManyColumns()
		}
		kind := decoder.PeekKind()
		if kind == '{' && string(name) == "fields" { // As a rank.Document is marshalled.
			return j.readMembers(decoder)
		}
		cell, err := readCell(decoder, &j.text)
		if kind != '{' && kind != '[' {
			j.names, j.row.cells = append(j.names, name), append(j.row.cells, cell)
		} else if kind == '[' && j.schema.kind == runKind {
			j.listNames, j.lists = append(j.listNames, name), append(j.lists, cell)
		}
		return err
	})
}

// eachMember reads an object, and has read consume the value of each name. It appends the names to text.
func eachMember(decoder *jsontext.Decoder, text *[]byte, read func(name []byte) error) error {
	return eachItem(decoder, '{', func() error {
		name, err := readCell(decoder, text)
		if err != nil {
			return err
		}
		return read(name)
	})
}

// eachItem reads an object or an array, and calls read until its end.
func eachItem(decoder *jsontext.Decoder, open jsontext.Kind, read func() error) error {
	token, err := decoder.ReadToken()
	if err != nil {
		return err
	}
	if token.Kind() != open {
		return refuse(`Write {query: {doc: number}}, {query: [doc]}, or objects with named fields, one on each line or in an array.`, "expected %s, found %s", open, token.Kind())
	}
	for kind := decoder.PeekKind(); kind != '}' && kind != ']'; kind = decoder.PeekKind() {
		if err := read(); err != nil {
			return err
		}
	}
	_, err = decoder.ReadToken()
	return err
}

// readCell appends a value to text as a table would have it, and returns that part.
func readCell(decoder *jsontext.Decoder, text *[]byte) ([]byte, error) {
	value, err := decoder.ReadValue()
	if err != nil {
		return nil, err
	}
	start := len(*text)
	switch {
	case value[0] == 'n':
	case value[0] != '"':
		// The number 7.0 is the id 7: pandas writes whole numbers so once a column has had a gap.
		*text = append(*text, bytes.TrimSuffix(value, []byte(".0"))...)
	case bytes.IndexByte(value, '\\') < 0:
		*text = append(*text, value[1:len(value)-1]...)
	default:
		*text, err = jsontext.AppendUnquote(*text, value)
	}
	return (*text)[start:], err
}

// jsonError rewords the decoder's errors.
func jsonError(err error) error {
	if _, ours := errors.AsType[*Error](err); ours {
		return err
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return refuse("Copy or write the file again. In JSON Lines, each object must be on one line.", "the JSON is cut off")
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	switch {
	case !ok:
		return err
	case strings.Contains(syntax.Err.Error(), "UTF-8"):
		return refuse(encodingRemedy, "%w", syntax.Err)
	}
	return refuse("Mend the JSON. It has no NaN, Infinity, comments or trailing commas, and nests at most 10,000 deep.", "not valid JSON: %w", syntax.Err)
}
