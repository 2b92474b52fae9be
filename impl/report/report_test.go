package report_test

import (
	"encoding/xml"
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

func ExampleReport_WriteText() {
	_ = sample().WriteText(os.Stdout, false)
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

func ExampleReport_WriteMarkdown() {
	_ = sample().WriteMarkdown(os.Stdout)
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
		var text, markdown strings.Builder
		if r.WriteText(&text, false) != nil || r.WriteMarkdown(&markdown) != nil {
			t.Fatal("a write to memory failed")
		}
		if diff := cmp.Diff([]string{c.text + "\n", c.markdown + "\n"}, []string{text.String(), markdown.String()}); diff != "" {
			t.Error(diff)
		}
	}
}

func TestColourMarksTheStatus(t *testing.T) {
	var out strings.Builder
	if err := sample().WriteText(&out, true); err != nil || !strings.Contains(out.String(), "\x1b[1;31mFAIL\x1b[0m second") {
		t.Errorf("got %q, %v", out.String(), err)
	}
}

func TestJUnitCountsUndecidedAsAFailure(t *testing.T) {
	r := sample()
	r.Cases[1].Summary = "]]><x>\x00"
	var out strings.Builder
	if err := r.WriteJUnit(&out); err != nil {
		t.Fatal(err)
	}
	type message struct {
		Message string `xml:"message,attr"`
	}
	type testCase struct {
		Failure *message `xml:"failure"`
		Skipped *message `xml:"skipped"`
	}
	type suite struct {
		Tests    int        `xml:"tests,attr"`
		Failures int        `xml:"failures,attr"`
		Skipped  int        `xml:"skipped,attr"`
		Cases    []testCase `xml:"testcase"`
	}
	var got struct {
		Suite suite `xml:"testsuite"`
	}
	if err := xml.Unmarshal([]byte(out.String()), &got); err != nil {
		t.Fatal(err)
	}
	want := suite{Tests: 4, Failures: 2, Skipped: 1, Cases: []testCase{
		{}, {Failure: &message{`]]><x>\x00`}}, {Skipped: &message{}}, {Failure: &message{"open"}},
	}}
	if diff := cmp.Diff(want, got.Suite); diff != "" {
		t.Error(diff)
	}
}

func ExampleQuantity() {
	fmt.Println(report.Quantity(1, "query"), report.Quantity(2, "query"), report.Quantity(0, "hit"))
	// Output: 1 query 2 queries 0 hits
}
