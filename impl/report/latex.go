package report

import "strings"

// Braces keep a row's first character from being read as an argument of the \\ or rule above it, and
// keep dashes and quotes from joining.
var latexSpecials = strings.NewReplacer(`\`, `\textbackslash{}`, "{", `\{`, "}", `\}`, "$", `\$`, "&", `\&`, "#", `\#`,
	"%", `\%`, "_", `\_`, "^", `\textasciicircum{}`, "~", `\textasciitilde{}`, "<", `\textless{}`, ">", `\textgreater{}`,
	"|", `\textbar{}`, "[", "{[}", "]", "{]}", "*", "{*}", "--", "-{}-{}", "`", "{`}", "−", "$-$", "Δ", `$\Delta$`, "≤", `$\le$`, "≥", `$\ge$`)

// The marks take no width, so that the digits of a column line up.
var (
	latexArrows = map[Mark]string{Better: `$\uparrow$`, Worse: `$\downarrow$`}
	latexMarks  = map[Mark]string{Better: `\rlap{$^\uparrow$}`, Worse: `\rlap{$^\downarrow$}`}
)

func latexText(text string) string { return latexSpecials.Replace(Printable(text)) }

// latex writes each table as a float that needs no package, under the warnings as comments.
func (r *Report) latex(o Options) string {
	var parts []string
	for _, table := range tablesOf(shown(r.Blocks, o.Detail)) {
		parts = append(parts, table.latex(r.Title))
	}
	return prefixed("% Warning: ", r.warningLines(), Printable) + strings.Join(parts, "\n")
}

func (t Table) latex(title string) string {
	caption := latexText(title)
	if t.MarksMean != "" {
		caption = strings.TrimPrefix(caption+". "+t.legend(latexArrows, latexText(t.MarksMean)), ". ")
	}
	var columns strings.Builder
	for _, numeric := range t.numericColumns() {
		if numeric {
			columns.WriteByte('r')
		} else {
			columns.WriteByte('l')
		}
	}
	row := func(r int, cells []string) string {
		escaped := make([]string, len(cells))
		for c, cell := range cells {
			escaped[c] = latexText(cell) + latexMarks[t.Marks[Cell{r, c}]]
		}
		return strings.Join(escaped, " & ") + ` \\`
	}
	lines := []string{`\begin{table}`, `\centering`, `\caption{` + caption + `}`, `\begin{tabular}{` + columns.String() + `}`, `\hline`, row(-1, t.Header), `\hline`}
	for r, cells := range t.Rows {
		lines = append(lines, row(r, cells))
	}
	return strings.Join(append(lines, `\hline`, `\end{tabular}`, `\end{table}`, ""), "\n")
}
