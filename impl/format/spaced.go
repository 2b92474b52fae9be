package format

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math/bits"
	"strconv"
)

// usualColumns is the most that TREC has. A wider line may be several, joined by carriage returns.
const usualColumns = 6

// spaced reads columns that blanks separate: TREC and MS MARCO.
type spaced struct {
	layout *layout
	// width is the number of columns that every line must have.
	width int
	// usualWidth is that of the lines which need no closer look, or -1.
	usualWidth int
	// Without a header, kind is set, and unfit says why the first line has no layout.
	kind  *kind
	unfit error
}

func (s *spaced) table(in *input) table {
	if s.usualWidth = -1; s.unfit == nil && s.width <= usualColumns {
		s.usualWidth = s.width
	}
	// Holding a line back leaves the last block the two lines that checkEnding compares.
	return in.blocks(func(data []byte) int {
		end := afterLastLine(data[:max(0, afterLastLine(data)-1)])
		if start := startOfQuery(data, end); s.layout == trecRun && start > len(data)/2 {
			return start
		}
		return end
	}).table(s.parse)
}

// parse steps from blank to blank, and not from byte to byte.
func (s *spaced) parse(b block, emit func(*row) error) error {
	r := row{layout: s.layout, line: b.line, cells: make([][]byte, s.width)}
	data, cells := b.data, r.cells
	lineStart, cellStart, count := 0, 0, 0
	for window := 0; window < len(data); window += 64 {
		for blanks := blankBits(data[window:]); blanks != 0; blanks &= blanks - 1 {
			at := window + bits.TrailingZeros64(blanks)
			if at > cellStart {
				if count < len(cells) {
					cells[count] = data[cellStart:at]
				}
				count++
			}
			if cellStart = at + 1; data[at] != '\n' {
				continue
			}
			var err error
			if first := data[lineStart]; count == s.usualWidth && first > ' ' && first != '#' && first != bom[0] {
				if s.layout == trecRun {
					// A cell's capacity reaches to the end of the buffer, and so gives its place.
					docStart, scoreEnd := cap(data)-cap(cells[2]), cap(data)-cap(cells[4])+len(cells[4])
					r.similar = similarLines{text: data[cellStart:], prefix: data[lineStart:docStart], suffix: data[scoreEnd:cellStart]}
				}
				err = emit(&r)
				if next := len(data) - len(r.similar.text); s.layout == trecRun && next > cellStart {
					cellStart, window, blanks = next, next-64, 0 // Start a window at the next line.
				}
			} else {
				err = s.parseUnusual(r.line, data[lineStart:cellStart], emit)
			}
			if err != nil {
				return atLine(r.line, err)
			}
			lineStart, count = cellStart, 0
			r.line++
		}
	}
	return atLine(r.line, cmp.Or(s.parseUnusual(r.line, data[lineStart:], emit), s.checkEnding(data)))
}

// blankBits sets bit i if byte i, of the first 64, is a space or a control character.
func blankBits(data []byte) (blanks uint64) {
	if len(data) < 64 {
		for i, c := range data {
			if c <= ' ' {
				blanks |= 1 << i
			}
		}
		return blanks
	}
	w := (*[64]byte)(data)
	return blankByte(w[0:]) | blankByte(w[8:])<<8 | blankByte(w[16:])<<16 | blankByte(w[24:])<<24 |
		blankByte(w[32:])<<32 | blankByte(w[40:])<<40 | blankByte(w[48:])<<48 | blankByte(w[56:])<<56
}

// blankByte is blankBits for eight bytes at once. The product gathers their high bits.
func blankByte(data []byte) uint64 {
	const gather = 0x0002040810204081
	return blankHighBits(binary.LittleEndian.Uint64(data)) * gather >> 56
}

// blankHighBits sets the high bit of each blank among eight bytes. The sum carries into that of every other.
func blankHighBits(word uint64) uint64 {
	const ones, highBits = 0x0101010101010101, 0x8080808080808080
	return highBits &^ (word&^highBits + (0x7f-' ')*ones | word)
}

func (s *spaced) parseUnusual(number int, line []byte, emit func(*row) error) error {
	line = trimBOM(line)
	r := &row{layout: s.layout, line: number, cells: splitSpaced(line)}
	fits := len(r.cells) == s.width && s.unfit == nil
	switch {
	case bytes.IndexByte(bytes.TrimSpace(line), '\r') >= 0:
		return refuse("Save the file with one kind of line end.", "a bare carriage return stands inside the line")
	case len(r.cells) == 0 || isComment(line):
		return nil
	case r.cells[0][0] == '#':
		return s.checkComment(r)
	case len(r.cells) > maxColumns:
		return errManyColumns()
	case fits:
		return emit(r)
	case s.unfit != nil:
		return s.unfit
	case len(r.cells) < s.width && !bytes.HasSuffix(line, newline):
		return errCutOff("it has %d of %d columns", len(r.cells), s.width)
	}
	return refuse(spaceRemedy+" Every line needs the same columns.", "%s, where the first line has %d", countColumns(len(r.cells)), s.width)
}

// checkComment refuses a line such as "#1 0 d1 2", which may be a record or one that was commented out.
func (s *spaced) checkComment(r *row) error {
	record := *r
	if s.unfit != nil {
		record.layout, _ = s.kind.headerless(r.cells)
	} else if len(r.cells) != s.width {
		return nil
	}
	if record.layout == nil || !record.holdsNumbers() || string(r.cells[0]) == "#" {
		return nil
	}
	return refuse("For a comment, put a space after the #. Ids that start with # need CSV or JSON.", "%s could be an id or the start of a comment", quote(r.cells[0]))
}

func errCutOff(cause string, args ...any) error {
	return refuse("Copy or write the file again. If the line is whole, end it with a newline.", "the last line is cut off: "+cause, args...)
}

// checkEnding catches a run that was cut inside its last column, which leaves a line that looks whole.
func (s *spaced) checkEnding(data []byte) error {
	start := afterLastLine(data)
	last := splitSpaced(data[start:])
	previous := splitSpaced(data[afterLastLine(data[:max(0, start-1)]):start])
	if len(last) == 0 || len(last) != s.width || len(previous) != s.width || data[len(data)-1] <= ' ' {
		return nil
	}
	var whole []byte
	switch s.layout {
	case trecRun:
		whole = previous[s.width-1]
	case msMarco:
		if rank, err := strconv.Atoi(string(previous[2])); err == nil && bytes.Equal(previous[0], last[0]) {
			whole = []byte(strconv.Itoa(rank + 1))
		}
	}
	if end := last[s.width-1]; len(end) < len(whole) && bytes.HasPrefix(whole, end) {
		return errCutOff("it ends in %s, not %s", quote(end), quote(whole))
	}
	return nil
}

func splitSpaced(line []byte) [][]byte {
	var cells [][]byte
	for cell := range bytes.FieldsFuncSeq(line, isBlank) {
		if cells = append(cells, cell); len(cells) > maxColumns {
			break
		}
	}
	return cells
}
