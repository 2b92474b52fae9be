package report

import (
	"embed"
	"fmt"
	"html/template"
	"io"
	"reflect"
	"slices"
	"strings"
	"sync"
)

var (
	//go:embed page.html charts.html
	templateFiles embed.FS
	//go:embed page.css
	pageStyle string
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"text":    Printable,
		"excerpt": Excerpt,
		"signed":  func(x float64) string { return Typeset(Difference(x)) },
		"percent": func(x float64) string { return fmt.Sprintf("%.2f%%", x) },
		"pixels":  func(x float64) string { return fmt.Sprintf("%.1f", x) },
		"lower":   func(s Status) string { return strings.ToLower(string(s)) },
		"grade":   RankedDoc.gradeText,
		"place":   Ranking.place,
		"sides":   func(s SideBySide) [2][2]Ranking { return [2][2]Ranking{{s.A, s.B}, {s.B, s.A}} },
		"numeric": Table.numericColumns,
		"rows":    func(t Table) [][]string { return t.withArrows("") },
		"legend":  func(t Table) string { return t.legend(arrows, t.MarksMean) },
	}).ParseFS(templateFiles, "*.html"))
})

// fragment runs one of the embedded templates, which fail only by a fault in this package.
func fragment[T any](name string, data T) template.HTML {
	var out strings.Builder
	if err := templates().ExecuteTemplate(&out, name, data); err != nil {
		panic(err)
	}
	return template.HTML(out.String())
}

// writeHTML puts the warnings straight after the headline, since the page can be long.
func (r *Report) writeHTML(w io.Writer) error {
	blocks := shown(r.Blocks, true)
	var parts []template.HTML
	for _, block := range blocks {
		// Each kind of block has a template of its name.
		parts = append(parts, fragment(reflect.Indirect(reflect.ValueOf(block)).Type().Name(), block))
	}
	if len(r.Warnings) > 0 {
		at := max(0, headline(blocks))
		for at < len(blocks) && headline(blocks[at:at+1]) == 0 {
			at++
		}
		parts = slices.Insert(parts, at, fragment("warnings", r.warningLines()))
	}
	return templates().ExecuteTemplate(w, "page", struct {
		Title string
		Style template.CSS
		Parts []template.HTML
	}{r.Title, template.CSS(pageStyle), parts})
}
