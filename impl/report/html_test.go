package report_test

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/report"
)

func TestHTMLKeepsTextAsTextAndLoadsNothing(t *testing.T) {
	const x = `"><script src=x>`
	list := report.Ranking{Name: x, Docs: []report.RankedDoc{{ID: x, Title: x}}}
	page := render(t, &report.Report{Title: x, Warnings: []string{x}, Blocks: []report.Block{
		report.Heading(x), report.Paragraph(x), report.List{x}, report.Code{x},
		report.Case{Status: report.Fail, Name: x, Summary: x, Details: []string{x}},
		report.Table{Header: []string{x}, Rows: [][]string{{x}}, MarksMean: x},
		report.NumberLine{}, report.QueryChart{{Query: x, Difference: 1}},
		report.Detail{Title: x, Blocks: []report.Block{report.SideBySide{Caption: x, A: list, B: list}}},
	}}, report.HTML)
	if got := strings.Count(page, "&lt;script src=x&gt;"); got != 22 {
		t.Errorf("the text is shown %d times, not 22", got)
	}
	if found := regexp.MustCompile(`<script|<img|url\(|@import|href="[^d]|NaN`).FindString(page); found != "" {
		t.Errorf("the page has %s", found)
	}
}

func TestNumberLinePlacesItsMarks(t *testing.T) {
	line := report.NumberLine{Envelope: envelope.Envelope{Min: -0.1, Provisional: 0.1, Max: 0.2}, Threshold: -0.05, MinLink: "/low?a=1&b=2"}
	// 0.2 is 46% from the middle.
	mustHave(t, string(line.SVG()), `class="range" x1="27.00%" x2="96.00%"`, `cx="73.00%"`, `class="threshold" x1="38.50%"`, `href="/low?a=1&amp;b=2"`)
	line.Reach = 0.4
	mustHave(t, string(line.SVG()), `class="range" x1="38.50%" x2="73.00%"`)
}

func TestOneLossShowsAmongSevenThousandQueries(t *testing.T) {
	chart := slices.Concat(slices.Repeat(report.QueryChart{{Difference: 0.25}, {}}, 3500), report.QueryChart{{Query: "the one", Difference: -0.5}})
	svg := string(chart.SVG())
	mustHave(t, svg, "A won 3500", "3500 tied", "A lost 1", "<title>the one: -0.5000</title>", `y="102.0" height="80.0"`, `y="62.0" height="40.0"`)
	if bars := strings.Count(svg, "<title>"); bars > 122 {
		t.Errorf("%d bars are too many to tell apart", bars)
	}
}

func ExampleNumberLine() {
	two := 2.0
	r := report.Report{Title: "Charts"}
	r.Add(report.NumberLine{Envelope: envelope.Envelope{Min: -0.25, Provisional: 0.25, Max: 0.75}, Threshold: -0.125},
		report.SideBySide{
			A: report.Ranking{Name: "new", Docs: []report.RankedDoc{{ID: "d1", Title: "Cats", Grade: &two}, {ID: "d2"}}},
			B: report.Ranking{Name: "old", Docs: []report.RankedDoc{{ID: "d3", Grade: &two, ByModel: true}}},
		})
	_ = r.Write(os.Stdout, report.Text, report.Options{})
	// Output:
	// Charts
	//
	//                 B better 0 A better
	//   ------------[====!=====|================================]-------------
	//       -0.2500                       ^                       +0.7500
	//   ^ provisional +0.2500   ! threshold -0.1250
	//
	//   rank  new   grade     old  grade
	//      1  Cats  2         d3   2 (model)
	//      2  d2    unjudged
}

func ExampleQueryChart() {
	r := report.Report{Title: "Queries"}
	r.Add(report.QueryChart{{Difference: 0.5}, {Difference: 0.2}, {Difference: 0.1}, {Difference: 0.01}, {Difference: -1e-17}, {Difference: -0.01}, {Difference: -0.1}, {Difference: -1}})
	_ = r.Write(os.Stdout, report.Text, report.Options{})
	// Output:
	// Queries
	//
	//   A against B      queries
	//   gain over 0.2          1  #
	//   gain 0.05 to 0.2       2  ##
	//   gain up to 0.05        1  #
	//   tie                    1  #
	//   loss up to 0.05        1  #
	//   loss 0.05 to 0.2       1  #
	//   loss over 0.2          1  #
}
