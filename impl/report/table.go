package report

import (
	"slices"
	"strings"
)

// Table is rows under a header. Columns of numbers align right.
type Table struct {
	Header []string
	Rows   [][]string
	// Keys counts the leading columns that hold names or ids, which are text even if they look like numbers.
	Keys int
	// Marks flags the scores that differ significantly from a baseline's.
	Marks map[Cell]Mark
	// MarksMean completes "significantly better or worse than", as in "bm25 (paired t-test, p < 0.05)".
	MarksMean string
}

// Cell is a place among a table's rows, counted from 0.
type Cell struct{ Row, Column int }

// Mark says which way a score differs from a baseline's.
type Mark string

// The marks.
const (
	Better Mark = "better"
	Worse  Mark = "worse"
)

var arrows = map[Mark]string{Better: "↑", Worse: "↓"}

func (t Table) plain() []plainBlock {
	if t.MarksMean == "" {
		return []plainBlock{t}
	}
	return []plainBlock{t, Paragraph(t.legend(arrows, t.MarksMean))}
}

func (Table) legend(signs map[Mark]string, baseline string) string {
	return signs[Better] + " significantly better and " + signs[Worse] + " significantly worse than " + baseline + "."
}

// markedColumns reports which columns have a mark.
func (t Table) markedColumns() []bool {
	marked := make([]bool, len(t.Header))
	for cell := range t.Marks {
		marked[cell.Column] = true
	}
	return marked
}

// withArrows is the rows with each mark after its score, and blank after the scores that line up with it.
func (t Table) withArrows(blank string) [][]string {
	if len(t.Marks) == 0 {
		return t.Rows
	}
	marked := t.markedColumns()
	rows := make([][]string, len(t.Rows))
	for r, row := range t.Rows {
		rows[r] = slices.Clone(row)
		for c := range row {
			if arrow, ok := arrows[t.Marks[Cell{r, c}]]; ok {
				rows[r][c] += arrow
			} else if marked[c] {
				rows[r][c] += blank
			}
		}
	}
	return rows
}

func (t Table) numericColumns() []bool {
	numeric := make([]bool, len(t.Header))
	for i := range numeric {
		numeric[i] = i >= t.Keys
	}
	for _, row := range t.Rows {
		for i, cell := range row {
			numeric[i] = numeric[i] && strings.TrimLeft(cell, "0123456789+-.,%<e") == ""
		}
	}
	return numeric
}

func tablesOf(blocks []Block) []Table {
	var tables []Table
	for _, block := range blocks {
		if table, ok := block.(Table); ok {
			tables = append(tables, table)
		}
	}
	return tables
}
