package report_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/impl/report"
)

func sample() *report.Report {
	cases := []report.Case{
		{Status: report.Pass, Name: "first", Summary: "holds"},
		{Status: report.Fail, Name: "second", Summary: "does not", Details: []string{"1 + 1 = 3"}},
		{Status: report.Skip, Name: "third"},
		{Status: report.Undecided, Name: "fourth", Summary: "open"},
	}
	r := &report.Report{Title: "Title", Cases: cases}
	r.Addf("%d checks", len(cases))
	r.Add(report.Heading("Scores"), report.Table{Header: []string{"query", "Δ", "note"}, Rows: [][]string{{"東京", "-0.25", "x"}, {"q2", "1", ""}}},
		report.List{"one", "two"}, report.Code{"a  b"}, cases[0], cases[1], cases[2])
	return r
}

func ExampleReport_Write_text() {
	_ = sample().Write(os.Stdout, report.Text, report.Options{})
	// Output:
	// Title
	//
	// 4 checks
	//
	// Scores
	//   query      Δ  note
	//   東京   -0.25  x
	//   q2         1
	//
	//   - one
	//   - two
	//
	//   a  b
	//
	// PASS first   holds
	// FAIL second   does not
	//      1 + 1 = 3
	// SKIP third
}

func ExampleReport_Write_markdown() {
	_ = sample().Write(os.Stdout, report.Markdown, report.Options{})
	// Output:
	// ## Title
	//
	// 4 checks
	//
	// ### Scores
	//
	// | query | Δ | note |
	// | --- | ---: | --- |
	// | 東京 | -0.25 | x |
	// | q2 | 1 |  |
	//
	// - one
	// - two
	//
	// ```
	// a  b
	// ```
	//
	// **PASS** first: holds
	//
	// **FAIL** second: does not
	//
	// ```
	// 1 + 1 = 3
	// ```
	//
	// **SKIP** third
}

func ExampleWriteJSON() {
	tenth := 0.1
	_ = report.WriteJSON(os.Stdout, map[string]float64{"b": tenth + 0.2, "a": 1})
	// Output:
	// {
	//   "a": 1,
	//   "b": 0.30000000000000004
	// }
}

func TestTextStaysText(t *testing.T) {
	for _, c := range []struct {
		block          report.Block
		text, markdown string
	}{
		{report.Paragraph("a\x1b[2Jb\nPASS"), `a\x1b[2Jb\nPASS`, `a\\x1b\[2Jb\\nPASS`},
		{report.Paragraph("Zoë\u202e\u0085\xff"), `Zoë\u202e\u0085\ufffd`, `Zoë\\u202e\\u0085\\ufffd`},
		{report.Paragraph("<b>*x*</b> [y](http://z)"), "<b>*x*</b> [y](http://z)", `\<b\>\*x\*\</b\> \[y\](http\://z)`},
		{report.Paragraph("@team nDCG@10"), "@team nDCG@10", "@&#8288;team nDCG@10"},
		{report.Paragraph("1. item"), "1. item", `1\. item`},
		{report.Paragraph("---"), "---", `\---`},
		{report.Paragraph("0.25 wide"), "0.25 wide", "0.25 wide"},
		{report.Code{"```"}, "  ```", "``````\n```\n``````"},
		{report.Table{Header: []string{"id"}, Rows: [][]string{{"a|b\r"}}}, "  id\n  a|b\\r", "| id |\n| --- |\n| a\\|b\\\\r |"},
	} {
		r := report.Report{Blocks: []report.Block{c.block}}
		if diff := cmp.Diff([]string{c.text + "\n", c.markdown + "\n"}, []string{render(t, &r, report.Text), render(t, &r, report.Markdown)}); diff != "" {
			t.Error(diff)
		}
	}
}

func TestColourMarksTheStatus(t *testing.T) {
	var out strings.Builder
	if err := sample().Write(&out, report.Text, report.Options{Colour: true}); err != nil || !strings.Contains(out.String(), "\x1b[1;31mFAIL\x1b[0m second") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func render(t *testing.T, r *report.Report, format report.Format) string {
	t.Helper()
	var out strings.Builder
	if err := r.Write(&out, format, report.Options{}); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func mustHave(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in:\n%.3000s", part, text)
		}
	}
}

func TestDetailIsHiddenInTextAndFoldedInMarkdown(t *testing.T) {
	r := &report.Report{Blocks: []report.Block{report.Paragraph("top"), report.Detail{Title: "<More>", Blocks: []report.Block{report.Paragraph("rest")}}}}
	for _, c := range []struct {
		format report.Format
		detail bool
		want   string
	}{
		{report.Text, false, "top\n"},
		{report.Text, true, "top\n\n<More>\nrest\n"},
		{report.Markdown, false, "top\n\n<details><summary>&lt;More&gt;</summary>\n\nrest\n\n</details>\n"},
		{report.Markdown, true, "top\n\n### \\<More\\>\n\nrest\n"},
	} {
		var out strings.Builder
		if err := r.Write(&out, c.format, report.Options{Detail: c.detail}); err != nil || out.String() != c.want {
			t.Errorf("%s with detail %v: got %q, %v; want %q", c.format, c.detail, out.String(), err, c.want)
		}
	}
	mustHave(t, render(t, r, report.HTML), "<h2>&lt;More&gt;</h2>", "<p>rest</p>")
}

func TestWarningsAreInEveryFormat(t *testing.T) {
	r := sample()
	r.Warnings = []string{"Lists stop at 10\nRaise the depth"}
	for _, format := range []report.Format{report.Text, report.Markdown, report.HTML, report.JUnit, report.CSV, report.LaTeX} {
		mustHave(t, render(t, r, format), "Lists stop at 10. Raise the depth")
	}
}

func ExampleQuantity() {
	fmt.Println(report.Quantity(1, "query"), report.Quantity(2, "query"), report.Quantity(0, "hit"))
	// Output: 1 query 2 queries 0 hits
}

func ExampleFigure() {
	fmt.Println(report.Figure(0.25), report.Figure(0.00002), report.Figure(1e-17), report.Typeset(report.Difference(-0.5)), report.Excerpt("Zoë's", 3))
	// Output: 0.2500 2.0e-05 0.0000 −0.5000 Zoë…
}
