package format

import (
	"bufio"
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// input is text of which some lines have been consumed.
type input struct {
	text *bufio.Reader
	line int
}

// newInput drops a byte-order mark, and decodes UTF-16 if the mark says so.
func newInput(raw io.Reader) *input {
	text := bufio.NewReaderSize(raw, bufferSize)
	if first, _ := text.Peek(1); len(first) == 0 || first[0] >= bom[0] { // Without a mark, the decoder would only copy.
		text = bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), bufferSize)
	}
	// Spreadsheets on a Mac can end lines in a bare carriage return. The stream repeats any error later.
	if head, _ := text.Peek(bufferSize); bytes.IndexByte(head, '\n') < 0 && bytes.IndexByte(bytes.TrimRight(head, "\r"), '\r') >= 0 {
		text = bufio.NewReaderSize(returnsAsNewlines{text}, bufferSize)
	}
	return &input{text: text, line: 1}
}

type returnsAsNewlines struct{ io.Reader }

func (r returnsAsNewlines) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	copy(p, bytes.ReplaceAll(p[:n], []byte("\r"), newline))
	return n, err
}

// head consumes the blank lines and comments at the start, and returns what follows, as far as the buffer reaches.
func (in *input) head(comment func([]byte)) ([]byte, error) {
	for {
		head, err := in.text.Peek(bufferSize)
		if err != nil && !errors.Is(err, io.EOF) {
			return nil, err
		}
		skipped := 0
		for line := range bytes.Lines(head) {
			if isWhole := err != nil || bytes.HasSuffix(line, newline); !isWhole || len(bytes.TrimSpace(line)) > 0 && !isComment(line) {
				break
			}
			comment(line)
			skipped += len(line)
		}
		if skipped == 0 {
			return head, nil
		}
		in.skip(head[:skipped])
	}
}

// skip consumes text that has been peeked at.
func (in *input) skip(peeked []byte) {
	in.line += bytes.Count(peeked, newline)
	_, _ = in.text.Discard(len(peeked)) // It is in the buffer.
}

func (in *input) blocks(cut func([]byte) int) *blocks {
	return &blocks{text: in.text, line: in.line, cut: cut}
}
