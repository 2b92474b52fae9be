package workbench

import (
	"cmp"
	"html/template"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/report"
)

func templateFuncs() template.FuncMap {
	return template.FuncMap{
		"fixed":  func(x float64) string { return report.Typeset(report.Figure(x)) },
		"signed": func(x float64) string { return report.Typeset(report.Difference(x)) },
		"exact":  report.Grade, "count": report.Quantity, "percent": report.Share,
		"verdict": verdictTitle, "splitTitle": splitTitle, "queryTitle": queryTitle,
	}
}

func verdictTitle(e envelope.Envelope) string {
	return map[envelope.Verdict]string{
		envelope.AWins: "A wins", envelope.BWins: "B wins", envelope.Tied: "Tied", envelope.Unresolved: "Unresolved",
	}[e.Verdict()]
}

func queryTitle(query rank.Query) string { return cmp.Or(query.Text, "Query "+query.ID) }

func splitTitle(split string) string {
	return cmp.Or(map[string]string{"dev": "Development", "test": "Held out", "train": "Training", "": "All splits"}[split], split)
}

// excerpt returns as much of a text as a line can show.
func excerpt(text string) string { return report.Excerpt(text, 140) }
