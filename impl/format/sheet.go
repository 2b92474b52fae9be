package format

import (
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/format/internal/codec"
	"github.com/rankspec/rankspec/impl/internal/spreadsheet"
	"github.com/rankspec/rankspec/impl/rank"
)

// Sheet is a table with an empty grade column, which [ReadQrels] loads once it is filled in.
// A spreadsheet runs no cell of it as a formula, and saves ids such as 007 as they are.
type Sheet struct {
	Rows []SheetRow
	// Scale, if set, is all that a workbook lets its user enter.
	Scale  rank.Scale
	Rubric rank.Rubric
}

// SheetRow is one document to judge. The texts may be empty.
type SheetRow struct {
	Query, Doc             string
	QueryText, Title, Text string
}

// WriteCSV puts the rubric in further columns, so that the header stays on the first line: the
// meanings in every row, which outlasts sorting, and the instructions in the first.
func (s Sheet) WriteCSV(w io.Writer) error {
	table, err := s.table(spreadsheet.GuardID, spreadsheet.Guard)
	if err != nil {
		return err
	}
	addColumn := func(name, text string, rows int) {
		table[0] = append(table[0], name)
		for i := 1; i < len(table); i++ {
			if i > rows {
				text = ""
			}
			table[i] = append(table[i], text)
		}
	}
	if meanings := s.meanings(); meanings != nil {
		addColumn("grade_meanings", spreadsheet.Guard(sheetText(strings.Join(meanings, " | "))), len(s.Rows))
	}
	if s.Rubric.Instructions != "" {
		addColumn("instructions", spreadsheet.Guard(sheetText(s.Rubric.Instructions)), 1)
	}
	// Without a byte-order mark, Excel reads UTF-8 in the system's code page, and changes ids such as Zoë.
	if !isASCII(table) {
		if _, err := io.WriteString(w, bom); err != nil {
			return err
		}
	}
	return csv.NewWriter(w).WriteAll(table)
}

// WriteWorkbook writes .xlsx, with the rubric on a sheet of its own.
func (s Sheet) WriteWorkbook(w io.Writer) error {
	if codec.WriteWorkbook == nil {
		return inFile("output", errNotImported("Excel", "excel"))
	}
	// A workbook's cells have a type, so only our own reader needs any mark.
	markID := func(id string) string {
		if spreadsheet.Unguard(id) != id || strings.HasPrefix(id, "#") {
			return spreadsheet.Guard(id)
		}
		return id
	}
	table, err := s.table(markID, func(text string) string { return text })
	if err != nil {
		return err
	}
	book := codec.Workbook{Table: table, Grades: strings.FieldsFunc(s.Scale.String(), func(r rune) bool { return r == ',' }), Meanings: s.meanings()}
	for line := range strings.Lines(s.Rubric.Instructions) {
		book.Instructions = append(book.Instructions, sheetText(line))
	}
	return codec.WriteWorkbook(w, book)
}

func (s Sheet) table(protectID, protectText func(string) string) ([][]string, error) {
	table := [][]string{{"query_id", "doc_id", "grade", "query_text", "title", "text"}}
	for _, r := range s.Rows {
		for _, id := range []struct{ noun, text string }{{"query", r.Query}, {"document", r.Doc}} {
			if why := cmp.Or(unreadable(id.text), unfitForTable(id.text, spreadsheet.GuardID)); why != "" {
				return nil, cannotCarry(CSV, id.noun, id.text, why)
			}
		}
		record := []string{protectID(r.Query), protectID(r.Doc), ""}
		for _, text := range []string{r.QueryText, r.Title, r.Text} {
			record = append(record, protectText(sheetText(text)))
		}
		table = append(table, record)
	}
	return table, nil
}

func (s Sheet) meanings() (lines []string) {
	for _, grade := range slices.Sorted(maps.Keys(s.Rubric.Meanings)) {
		lines = append(lines, sheetText(string(appendNumber(nil, grade))+" = "+s.Rubric.Meanings[grade]))
	}
	return lines
}

// sheetText puts text on one line, within the 32,767 characters that a cell of Excel holds.
func sheetText(text string) string {
	const longest = 32_000
	if text = oneLine(text); len(text) > longest {
		return strings.ToValidUTF8(text[:longest], "") + "…"
	}
	return text
}

func isASCII(table [][]string) bool {
	for _, record := range table {
		if strings.ContainsFunc(strings.Join(record, ""), func(r rune) bool { return r > '~' }) {
			return false
		}
	}
	return true
}
