package report

import (
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/internal/spreadsheet"
)

// writeCSV writes the first table. Marks and warnings get columns of their own, so that scores stay
// numbers and every row is data.
func (r *Report) writeCSV(w io.Writer) error {
	tables := tablesOf(shown(r.Blocks, true))
	if len(tables) == 0 {
		return errors.New("this report has no table to write as CSV")
	}
	t := tables[0]
	marked := t.markedColumns()
	var header []string
	for c, name := range t.distinctHeader() {
		if header = append(header, textCell(name)); marked[c] {
			header = append(header, textCell(name+" against "+t.MarksMean))
		}
	}
	records := [][]string{header}
	for i, row := range t.Rows {
		var record []string
		for c, cell := range row {
			if _, err := strconv.ParseFloat(strings.TrimSuffix(cell, "%"), 64); err != nil || c < t.Keys {
				cell = textCell(cell)
			}
			if record = append(record, cell); marked[c] {
				record = append(record, string(t.Marks[Cell{i, c}]))
			}
		}
		records = append(records, record)
	}
	if len(r.Warnings) > 0 {
		cells := map[int]string{0: "warnings", 1: textCell(strings.Join(r.warningLines(), " | "))}
		for i := range records {
			records[i] = append(records[i], cells[i])
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

func textCell(text string) string { return spreadsheet.GuardID(Printable(text)) }

// distinctHeader qualifies a repeated name, such as "judged", by the column that it follows: programs look columns up by name.
func (t Table) distinctHeader() []string {
	uses := map[string]int{}
	for _, name := range t.Header {
		uses[name]++
	}
	header, last := make([]string, len(t.Header)), ""
	for c, name := range t.Header {
		if uses[name] == 1 {
			header[c], last = name, name
		} else {
			header[c] = strings.TrimSpace(last + " " + name)
		}
	}
	return header
}
