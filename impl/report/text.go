package report

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

func (r *Report) text(o Options) string {
	var out strings.Builder
	if r.Title != "" {
		out.WriteString(Heading(r.Title).text(o.Colour))
	}
	blocks := plainBlocks(shown(r.Blocks, o.Detail))
	if len(r.Warnings) > 0 {
		blocks = append(blocks, Heading("Warnings"), r.warningLines())
	}
	for i, block := range blocks {
		if out.Len() > 0 && (i == 0 || !closeUp(blocks[i-1], block)) {
			out.WriteByte('\n')
		}
		out.WriteString(block.text(o.Colour))
	}
	return out.String()
}

// closeUp reports whether two blocks read better with no blank line between them.
func closeUp(above, below plainBlock) bool {
	_, aboveIsHeading := above.(Heading)
	_, aboveIsCase := above.(Case)
	_, belowIsCase := below.(Case)
	return aboveIsHeading || aboveIsCase && belowIsCase
}

// Printable spells out the characters that could move a terminal's cursor, start a new line or
// reorder the text around them.
func Printable(s string) string {
	if !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var out strings.Builder
	for _, r := range s {
		if unsafe(r) {
			out.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}

func unsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

const bold = "1"

var statusColours = map[Status]string{Pass: "1;32", Fail: "1;31", Undecided: "1;35", Skip: "1;33", Error: "1;31"}

func paint(s, style string, colour bool) string {
	if !colour {
		return s
	}
	return "\x1b[" + style + "m" + s + "\x1b[0m"
}

func prefixed(prefix string, lines []string, escape func(string) string) string {
	var out strings.Builder
	for _, line := range lines {
		out.WriteString(strings.TrimRight(prefix+escape(line), " "))
		out.WriteByte('\n')
	}
	return out.String()
}

func (h Heading) text(colour bool) string { return paint(Printable(string(h)), bold, colour) + "\n" }
func (p Paragraph) text(bool) string      { return Printable(string(p)) + "\n" }
func (l List) text(bool) string           { return prefixed("  - ", l, Printable) }
func (c Code) text(bool) string           { return prefixed("  ", c, Printable) }

func (c Case) text(colour bool) string {
	status := paint(string(c.Status), statusColours[c.Status], colour)
	return prefixed(status+" ", []string{c.Name + "   " + c.Summary}, Printable) +
		prefixed("     ", c.Details, Printable)
}

func (t Table) text(bool) string {
	rows := append([][]string{t.Header}, t.withArrows(" ")...)
	widths := make([]int, len(t.Header))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], width(Printable(cell)))
		}
	}
	numeric := t.numericColumns()
	var out []byte
	for _, row := range rows {
		for i, cell := range row {
			cell = Printable(cell)
			padding := strings.Repeat(" ", widths[i]-width(cell))
			out = append(out, "  "...)
			if numeric[i] {
				out = append(append(out, padding...), cell...)
			} else {
				out = append(append(out, cell...), padding...)
			}
		}
		for len(out) > 0 && out[len(out)-1] == ' ' {
			out = out[:len(out)-1]
		}
		out = append(out, '\n')
	}
	return string(out)
}

// width is the number of terminal cells that s takes. Tables can have millions of ASCII cells.
func width(s string) int {
	if utf8.RuneCountInString(s) == len(s) {
		return len(s)
	}
	return uniseg.StringWidth(s)
}
