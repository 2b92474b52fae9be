package experiment

import (
	"fmt"
	"strconv"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

// nothingRequired stands in JUnit for a result that checks nothing.
var nothingRequired = report.Case{Status: report.Skip, Name: "gate", Summary: "nothing was required"}

func (t Terms) paragraph() report.Paragraph {
	queries := report.Quantity(t.Queries, "query")
	if t.Weighted {
		queries += ", weighted"
	}
	if t.Excluded > 0 {
		queries += fmt.Sprintf(" (--judged-queries-only excludes %d more)", t.Excluded)
	}
	pool := "The pool is the retrieved and the judged documents."
	if t.Pool == envelope.OpenPool {
		pool = "The pool is any document, retrieved or not."
	}
	return report.Paragraph(fmt.Sprintf("%s over %s; %s. %s", t.Measure, queries, PoolAndScale(t.Pool, t.Grades, t.GradesStated), pool))
}

// PoolAndScale words the terms of an envelope for a report.
func PoolAndScale(pool envelope.Pool, scale rank.Scale, stated bool) string {
	text := fmt.Sprintf("%s pool, grades %s", pool, scale)
	if !stated {
		text += " (inferred; --grades states them)"
	}
	return text
}

// span writes a range, or the one figure that it has shrunk to.
func span(e envelope.Envelope, write func(float64) string) string {
	if !envelope.Exceeds(e.Max, e.Min) {
		return write(e.Min)
	}
	return "from " + write(e.Min) + " to " + write(e.Max)
}

func (r Range) span() string { return span(r.Envelope, report.Difference) }

var rangeHeader = []string{"A − B", "min", "max", "verdict"}

func (r Range) cells() []string {
	verdict := string(r.Verdict)
	if !r.Exact {
		verdict += " (range not exact)"
	}
	return []string{report.Difference(r.Provisional), report.Difference(r.Min), report.Difference(r.Max), verdict}
}

func (n FlipNumber) flipText() string {
	switch {
	case n.Flip == nil:
		return "-"
	case n.FlipExact:
		return strconv.Itoa(*n.Flip)
	case n.FlipAtMost == 0:
		return fmt.Sprintf("%d or more", *n.Flip)
	}
	return fmt.Sprintf("%d to %d", *n.Flip, n.FlipAtMost)
}

// wrongLabelsText is empty where the number was not worked out.
func wrongLabelsText(n *FlipNumber) string {
	switch {
	case n == nil:
		return ""
	case n.Flip == nil:
		return " No mistake in the labels could undo that."
	}
	return fmt.Sprintf(" Wrong labels needed to undo that: %s.", n.flipText())
}

func theseQueries(n int, kind string) string {
	if n == 1 {
		return "this one " + kind + "query"
	}
	return fmt.Sprintf("these %d %squeries", n, kind)
}
