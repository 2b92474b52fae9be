package report

import (
	"cmp"
	"html"
	"regexp"
	"strings"
)

var (
	markup = strings.NewReplacer(`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`,
		"<", `\<`, ">", `\>`, "|", `\|`, "~", `\~`, "#", `\#`, "&", `\&`, "$", `\$`, "://", `\://`, "www.", `www\.`)
	// GitHub turns @name into a notification even when the @ is escaped, but not across a word joiner.
	mention    = regexp.MustCompile(`\B@\b`)
	listMarker = regexp.MustCompile(`^(\d*)([-+=.)])(\s|$|[-=])`)
)

// inline makes s read as itself anywhere that Markdown allows text.
func inline(s string) string { return unmention(markup.Replace(Printable(s))) }

func unmention(s string) string {
	if strings.Contains(s, "@") {
		s = mention.ReplaceAllString(s, "@&#8288;")
	}
	return s
}

// line is inline for text that starts a line, where a dash or a number could open a list.
func line(s string) string {
	return listMarker.ReplaceAllString(inline(strings.TrimSpace(s)), `$1\$2$3`)
}

// markdownOf renders one block of the body.
func markdownOf(block Block, within limit, unfold bool) string {
	detail, isFolded := block.(Detail)
	if isFolded = isFolded && !unfold; isFolded {
		block = Detail{Blocks: detail.Blocks}
	}
	var parts []string
	for _, part := range block.plain() {
		parts = append(parts, part.markdown(within))
	}
	body := strings.Join(parts, "\n")
	if !isFolded {
		return body
	}
	// A summary is HTML, where Markdown's escapes mean nothing.
	summary := unmention(html.EscapeString(Printable(within.clip(cmp.Or(detail.Title, "Details")))))
	return "<details><summary>" + summary + "</summary>\n\n" + body + "\n</details>\n"
}

func (h Heading) markdown(l limit) string   { return "### " + inline(l.clip(string(h))) + "\n" }
func (p Paragraph) markdown(l limit) string { return line(l.clip(string(p))) + "\n" }
func (l List) markdown(within limit) string { return prefixed("- ", within.cut(l), line) }

func (c Code) markdown(l limit) string {
	body := prefixed("", l.cut(c), Printable)
	fence := "```"
	for strings.Contains(body, fence) {
		fence += fence
	}
	return fence + "\n" + body + fence + "\n"
}

func (c Case) markdown(l limit) string {
	out := "**" + string(c.Status) + "** " + inline(l.clip(c.Name))
	if c.Summary != "" {
		out += ": " + inline(l.clip(c.Summary))
	}
	if len(c.Details) > 0 {
		return out + "\n\n" + Code(c.Details).markdown(l)
	}
	return out + "\n"
}

func (t Table) markdown(l limit) string {
	var out strings.Builder
	writeRow := func(cells []string) {
		for _, cell := range cells {
			out.WriteString("| " + inline(l.clip(cell)) + " ")
		}
		out.WriteString("|\n")
	}
	writeRow(t.Header)
	rest := max(0, len(t.Rows)-l.lines)
	t.Rows = t.Rows[:len(t.Rows)-rest]
	for _, numeric := range t.numericColumns() {
		if numeric {
			out.WriteString("| ---: ")
		} else {
			out.WriteString("| --- ")
		}
	}
	out.WriteString("|\n")
	for _, row := range t.withArrows("") {
		writeRow(row)
	}
	if rest > 0 {
		out.WriteString("\n… and " + Quantity(rest, "more row") + "\n")
	}
	return out.String()
}
