package report

import (
	"io"
	"regexp"
	"strings"
)

// WriteMarkdown writes the report for a pull request.
func (r *Report) WriteMarkdown(w io.Writer) error {
	var parts []string
	if r.Title != "" {
		parts = append(parts, "## "+inline(r.Title)+"\n")
	}
	for _, block := range r.body() {
		parts = append(parts, block.markdown())
	}
	_, err := io.WriteString(w, strings.Join(parts, "\n"))
	return err
}

var (
	markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
		"<", `\<`, ">", `\>`, "|", `\|`, "~", `\~`, "#", `\#`, "&", `\&`, "$", `\$`, "://", `\://`, "www.", `www\.`)
	// GitHub turns @name into a notification even when the @ is escaped, but not across a word joiner.
	mention    = regexp.MustCompile(`\B@\b`)
	listMarker = regexp.MustCompile(`^(\d*)([-+=.)])(\s|$|[-=])`)
)

// inline makes s read as itself anywhere that Markdown allows text.
func inline(s string) string {
	s = markup.Replace(Printable(s))
	if strings.Contains(s, "@") {
		s = mention.ReplaceAllString(s, "@&#8288;")
	}
	return s
}

// line is inline for text that starts a line, where a dash or a number could open a list.
func line(s string) string {
	return listMarker.ReplaceAllString(inline(strings.TrimSpace(s)), `$1\$2$3`)
}

func (h Heading) markdown() string   { return "### " + inline(string(h)) + "\n" }
func (p Paragraph) markdown() string { return line(string(p)) + "\n" }
func (l List) markdown() string      { return prefixed("- ", l, line) }

func (c Code) markdown() string {
	body := prefixed("", c, Printable)
	fence := "```"
	for strings.Contains(body, fence) {
		fence += fence
	}
	return fence + "\n" + body + fence + "\n"
}

func (c Case) markdown() string {
	out := "**" + string(c.Status) + "** " + inline(c.Name)
	if c.Summary != "" {
		out += ": " + inline(c.Summary)
	}
	if len(c.Details) > 0 {
		return out + "\n\n" + Code(c.Details).markdown()
	}
	return out + "\n"
}

func (t Table) markdown() string {
	var out strings.Builder
	writeRow := func(cells []string) {
		for _, cell := range cells {
			out.WriteString("| " + inline(cell) + " ")
		}
		out.WriteString("|\n")
	}
	writeRow(t.Header)
	for _, numeric := range t.numericColumns() {
		if numeric {
			out.WriteString("| ---: ")
		} else {
			out.WriteString("| --- ")
		}
	}
	out.WriteString("|\n")
	for _, row := range t.Rows {
		writeRow(row)
	}
	return out.String()
}
