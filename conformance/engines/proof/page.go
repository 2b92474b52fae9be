package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/rankspec/rankspec/conformance/engines"
	"github.com/rankspec/rankspec/impl/format"
)

const (
	pagePath = "docs/engines.md"
	// The rows follow the header, up to the first empty line.
	header = "| Engine | Version | Claim | Differs | Closest | Differs |\n|---|---|---|---|---|---|\n"
)

// row holds an engine's verdicts as the cells of the table.
type row struct{ version, verdicts string }

// page is the table's rows by engine, so that some can be run again alone, and the text around them.
type page struct {
	before, after string
	rows          map[string]row
}

func readPage() (page, error) {
	text, err := os.ReadFile(pagePath)
	if err != nil {
		return page{}, err
	}
	before, rest, found := strings.Cut(string(text), header)
	if !found {
		return page{}, fmt.Errorf("%s lacks the header %q", pagePath, header)
	}
	table, after, _ := strings.Cut("\n"+rest, "\n\n")
	p := page{before: before, after: after, rows: map[string]row{}}
	for line := range strings.SplitSeq(table, "\n") {
		if cells := strings.SplitN(strings.TrimSuffix(strings.TrimPrefix(line, "| "), " |"), " | ", 3); len(cells) == 3 {
			p.rows[cells[0]] = row{cells[1], cells[2]}
		}
	}
	return p, nil
}

func (p page) write(all []engines.Engine) error {
	var table strings.Builder
	for _, engine := range all {
		if r, known := p.rows[engine.Title]; known {
			fmt.Fprintf(&table, "| %s | %s | %s |\n", engine.Title, r.version, r.verdicts)
		}
	}
	return format.WriteFile(pagePath, func(w io.Writer) error {
		_, err := io.WriteString(w, p.before+header+table.String()+"\n"+p.after)
		return err
	})
}
