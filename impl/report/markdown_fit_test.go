package report_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/report"
)

func TestMarkdownFitsInACommentAndKeepsWhatMatters(t *testing.T) {
	// This character takes the most room once it is escaped.
	worst := strings.Repeat("\u202e", 12000)
	rows := slices.Repeat([][]string{{"a query of some length", "0.1234"}}, 7000)
	passes := slices.Repeat([]report.Block{report.Case{Status: report.Pass, Name: strings.Repeat("x", 100)}}, 1000)
	var warnings []string
	for i := range 100 {
		warnings = append(warnings, fmt.Sprintf("Warning %d %s", i, strings.Repeat("w", 1000)))
	}
	for name, c := range map[string]struct {
		report report.Report
		keeps  []string
	}{
		"a long table":    {report.Report{Blocks: []report.Block{report.Table{Header: []string{"q", "x"}, Rows: rows}, report.Paragraph("After")}}, []string{"and 6000 more rows", "After"}},
		"long detail":     {report.Report{Blocks: []report.Block{report.Detail{Blocks: []report.Block{report.Code(slices.Repeat([]string{"```"}, 30000))}}}}, []string{"``````\n\n</details>"}},
		"a wide table":    {report.Report{Blocks: []report.Block{report.Table{Header: slices.Repeat([]string{"column"}, 9000)}}}, nil},
		"many cases":      {report.Report{Blocks: append(passes, report.Case{Status: report.Fail, Name: strings.Repeat("z", 200)})}, []string{"**FAIL** zzz"}},
		"long warnings":   {report.Report{Warnings: warnings}, []string{"Warning 0 ", "Warning 99 "}},
		"many warnings":   {report.Report{Warnings: slices.Repeat([]string{worst[:300]}, 400)}, []string{"more lines"}},
		"all at its most": {report.Report{Title: worst, Warnings: slices.Repeat([]string{worst[:300]}, 60)}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			r := c.report
			headline := report.Case{Status: report.Undecided, Name: "headline" + r.Title, Summary: r.Title, Details: slices.Repeat([]string{r.Title}, 6)}
			r.Blocks = append([]report.Block{report.Paragraph(r.Title), headline}, r.Blocks...)
			r.Warnings = append([]string{"First warning"}, r.Warnings...)
			out := render(t, &r, report.Markdown)
			if len(out) > 65536 {
				t.Errorf("it has %d bytes", len(out))
			}
			mustHave(t, out, append(c.keeps, "**UNDECIDED** headline", "First warning", "was cut to fit")...)
		})
	}
}

func TestMarkdownThatFitsIsWhole(t *testing.T) {
	r := &report.Report{Blocks: []report.Block{report.List(slices.Repeat([]string{"item"}, 9000))}}
	if out := render(t, r, report.Markdown); out != strings.Repeat("- item\n", 9000) {
		t.Errorf("it ends %q", out[len(out)-100:])
	}
}
