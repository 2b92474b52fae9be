package format

import (
	"bytes"
	"io"
	"slices"
	"unicode/utf8"
)

// blockSize keeps a block and what is made from it inside a core's own cache.
const blockSize = 256 << 10

const bom = "\ufeff"

var newline = []byte("\n")

// block is a stretch of whole records.
type block struct {
	data []byte
	// line is the number of its first line.
	line int
}

// blocks cuts text into blocks, which can be parsed side by side.
type blocks struct {
	text io.Reader
	// cut returns where the last whole record in data ends, or 0.
	cut   func(data []byte) int
	carry []byte
	line  int
	ended bool
}

func afterLastLine(data []byte) int { return bytes.LastIndexByte(data, '\n') + 1 }

// table hands each block to parse, once it is known to be text.
func (b *blocks) table(parse func(block, func(*row) error) error) table {
	return func(buf *[]byte) (part, error) {
		if b.ended {
			return nil, nil
		}
		next, err := b.read(buf)
		return func(emit func(*row) error) error {
			if err := next.checkText(); err != nil {
				return err
			}
			return parse(next, emit)
		}, err
	}
}

func (b *blocks) read(buf *[]byte) (block, error) {
	*buf = append((*buf)[:0], b.carry...)
	data, end := *buf, 0
	for end == 0 && !b.ended {
		if len(data) > maxLine {
			return block{}, atLine(b.line, errLongLine())
		}
		// Doubling keeps the work on a long record in step with its length.
		size := min(max(blockSize, 2*len(data)), maxLine+1)
		data = slices.Grow(data, size-len(data))
		n, err := io.ReadFull(b.text, data[len(data):size])
		data = data[:len(data)+n]
		if err != nil && err != io.EOF && err != io.ErrUnexpectedEOF { // Wrapped, they tell of a damaged stream.
			return block{}, atLine(b.line+bytes.Count(data, newline), err)
		}
		if b.ended = err != nil; b.ended {
			end = len(data)
		} else {
			end = b.cut(data)
		}
	}
	next := block{data: data[:end], line: b.line}
	*buf, b.carry = data, append(b.carry[:0], data[end:]...)
	b.line += bytes.Count(next.data, newline)
	return next, nil
}

func errLongLine() error {
	return refuse("Check that this is the right file, and that no quote is left open.", "a line or value is longer than the limit of %d MiB", maxLine>>20)
}

const encodingRemedy = "Save the file as UTF-8."

func (b block) checkText() error {
	if utf8.Valid(b.data) && bytes.IndexByte(b.data, 0) < 0 {
		return nil
	}
	at := 0
	for i, r := range string(b.data) {
		if _, size := utf8.DecodeRune(b.data[i:]); r == 0 || r == utf8.RuneError && size == 1 {
			at = i
			break
		}
	}
	return atLine(b.line+bytes.Count(b.data[:at], newline), refuse(encodingRemedy, "byte 0x%02X is not UTF-8 text", b.data[at]))
}

// eachLine calls do for each line that is not blank, without its line end.
func (b block) eachLine(do func(number int, line []byte) error) error {
	number := b.line
	for line := range bytes.Lines(b.data) {
		if len(bytes.TrimSpace(line)) > 0 {
			if err := do(number, trimBOM(bytes.TrimRight(line, "\r\n"))); err != nil {
				return atLine(number, err)
			}
		}
		number++
	}
	return nil
}

// trimBOM drops the byte-order mark that joining two files leaves at the start of a line.
func trimBOM(line []byte) []byte { return bytes.TrimPrefix(line, []byte(bom)) }

// isComment reports whether a line is marked as a comment beyond doubt. Others that start with #
// are comments only if they do not fit the file's columns, as an id may start with # too.
func isComment(line []byte) bool {
	rest, hashed := bytes.CutPrefix(bytes.TrimSpace(line), []byte("#"))
	return hashed && (len(rest) == 0 || rest[0] == ' ' || rest[0] == '#')
}
