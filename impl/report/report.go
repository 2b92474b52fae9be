// Package report renders results as text, Markdown, HTML, JUnit, CSV, LaTeX or JSON.
//
// A command describes its result once, as a [Report] of plain strings. Escaping happens here and
// nowhere else, so ids and text from users stay text in every format.
package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Format names a way to render a report.
type Format string

// The formats. JSON is written from a result itself, by [WriteJSON].
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	JUnit    Format = "junit"
	HTML     Format = "html"
	CSV      Format = "csv"
	LaTeX    Format = "latex"
)

// Options adjust how a report is written.
type Options struct {
	// Colour marks up text for a terminal.
	Colour bool
	// Detail shows each [Detail] in text and LaTeX, and unfolds it in Markdown.
	Detail bool
}

// Report is a result as people and CI systems read it.
type Report struct {
	Title string
	// Blocks are the body. The first [Case] among them is the headline.
	Blocks []Block
	// Warnings are in every format. One may have several lines.
	Warnings []string
	// Cases are the test cases in JUnit.
	Cases []Case
}

// OfError is the report of a job that could not be done. The error's first line is its headline.
func OfError(title, name string, err error) *Report {
	lines := strings.Split(strings.TrimSpace(err.Error()), "\n")
	failure := Case{Status: Error, Name: name, Summary: lines[0], Details: lines[1:]}
	return &Report{Title: title, Blocks: []Block{failure}, Cases: []Case{failure}}
}

// Add appends blocks to the body.
func (r *Report) Add(blocks ...Block) { r.Blocks = append(r.Blocks, blocks...) }

// Addf appends a paragraph to the body.
func (r *Report) Addf(format string, args ...any) { r.Add(Paragraph(fmt.Sprintf(format, args...))) }

// Write renders the report in any format but JSON.
//
// Markdown fits in a GitHub comment. HTML is one file that loads nothing else. CSV holds the first
// table, and LaTeX every table.
func (r *Report) Write(w io.Writer, format Format, o Options) error {
	var out string
	switch format {
	case Text:
		out = r.text(o)
	case Markdown:
		out = r.markdown(o)
	case LaTeX:
		out = r.latex(o)
	case HTML:
		return r.writeHTML(w)
	case JUnit:
		return r.writeJUnit(w, o)
	case CSV:
		return r.writeCSV(w)
	default:
		return fmt.Errorf("a report has no %q format", format)
	}
	_, err := io.WriteString(w, out)
	return err
}

// warningLines has each warning on one line.
func (r *Report) warningLines() List {
	var lines List
	for _, warning := range r.Warnings {
		lines = append(lines, strings.NewReplacer(".\n", ". ", "\n", ". ").Replace(warning))
	}
	return lines
}

// WriteJSON writes a result's public JSON: keys in a fixed order, and floats that read back exactly.
func WriteJSON[T any](w io.Writer, result T) error {
	if err := json.MarshalWrite(w, result, json.Deterministic(true), jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
