package workbench

import (
	"cmp"
	"fmt"
	"html/template"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"fixed": fixed, "signed": signed, "exact": exact, "count": report.Quantity, "percent": percent,
		"verdict": verdictTitle, "splitTitle": splitTitle, "queryTitle": queryTitle,
	}
}

const minus = "−"

// fixed shows four decimals, or two digits of a figure that would round to nothing.
func fixed(x float64) string {
	text := strconv.FormatFloat(x, 'f', 4, 64)
	if x != 0 && strings.Trim(text, "-0.") == "" {
		text = strconv.FormatFloat(x, 'e', 1, 64)
	}
	return strings.ReplaceAll(text, "-", minus)
}

func signed(x float64) string {
	if x > 0 {
		return "+" + fixed(x)
	}
	return fixed(x)
}

// exact reads back to the same float64.
func exact(x float64) string { return strconv.FormatFloat(x, 'f', -1, 64) }

func percent(share float64) string { return strconv.FormatFloat(100*share, 'f', 0, 64) + "%" }

func verdictTitle(e envelope.Envelope) string {
	return map[envelope.Verdict]string{
		envelope.AWins: "A wins", envelope.BWins: "B wins", envelope.Tied: "Tied", envelope.Unresolved: "Unresolved",
	}[e.Verdict()]
}

func queryTitle(query rank.Query) string { return cmp.Or(query.Text, "Query "+query.ID) }

// excerpt returns as much of a text as a line can show.
func excerpt(text string) string {
	if start := fmt.Sprintf("%.140s", text); len(start) < len(text) {
		return start + "…"
	}
	return text
}
