// Package report renders results as text, JSON, Markdown or JUnit.
//
// A command describes its result once, as a [Report] of plain strings. Escaping happens here and
// nowhere else, so ids and text from users stay text in every format.
package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// Format names a way to render a report.
type Format string

// The formats.
const (
	Text     Format = "text"
	JSON     Format = "json"
	Markdown Format = "markdown"
	JUnit    Format = "junit"
)

// Report is a result as people and CI systems read it.
type Report struct {
	Title string
	// Blocks are the body in text and Markdown.
	Blocks []Block
	// Warnings follow the body in every format. One may have several lines.
	Warnings []string
	// Cases are the test cases in JUnit.
	Cases []Case
}

// Add appends blocks to the body.
func (r *Report) Add(blocks ...Block) { r.Blocks = append(r.Blocks, blocks...) }

// Addf appends a paragraph to the body.
func (r *Report) Addf(format string, args ...any) { r.Add(Paragraph(fmt.Sprintf(format, args...))) }

// body is the blocks with the warnings after them.
func (r *Report) body() []Block {
	if len(r.Warnings) == 0 {
		return r.Blocks
	}
	warnings := make(List, len(r.Warnings))
	for i, warning := range r.Warnings {
		warnings[i] = strings.ReplaceAll(warning, "\n", ". ")
	}
	return append(slices.Clip(r.Blocks), Heading("Warnings"), warnings)
}

// Status is the outcome of one check.
type Status string

// The statuses. Undecided is a failure in JUnit, since nothing was proven.
const (
	Pass      Status = "PASS"
	Fail      Status = "FAIL"
	Undecided Status = "UNDECIDED"
	Skip      Status = "SKIP"
)

// Block is a part of a report's body.
type Block interface {
	text(colour bool) string
	markdown() string
}

// Heading starts a section.
type Heading string

// Paragraph is one line of prose.
type Paragraph string

// List is a list of one-line items.
type List []string

// Code is lines whose spacing matters, such as arithmetic, a chart or a command.
type Code []string

// Table is rows under a header. Columns of numbers align right.
type Table struct {
	Header []string
	Rows   [][]string
}

// Case is one check with its outcome. It serves both as a block and as a JUnit test case.
type Case struct {
	Status  Status
	Name    string
	Summary string
	// Details are lines that say why, and what to do.
	Details []string
}

// WriteJSON writes a result's public JSON: keys in a fixed order, and floats that read back exactly.
func WriteJSON[T any](w io.Writer, result T) error {
	if err := json.MarshalWrite(w, result, json.Deterministic(true), jsontext.WithIndent("  ")); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
