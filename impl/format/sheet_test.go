package format_test

import (
	"encoding/csv"
	"io"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestASheetKeepsIDsAndTextAsText(t *testing.T) {
	for id, want := range map[string]string{
		"d1": "d1", "7": "7", "12345678901": "12345678901", "02f0opkr": "02f0opkr", "market1": "market1", "'tis": "'tis",
		"007": "'007", "1e5": "'1e5", "1.50": "'1.50", "123456789012": "'123456789012", "1-2": "'1-2", "MARCH1": "'MARCH1", "true": "'true",
		"=1+1": "'=1+1", "+x": "'+x", "-x": "'-x", "@x": "'@x", "'007": "''007",
	} {
		var text strings.Builder
		must(t, (format.Sheet{Rows: []format.SheetRow{{Query: id, Doc: id, QueryText: "007", Title: " \t=cmd()", Text: "two\nlines"}}}).WriteCSV(&text))
		equal(t, text.String(), "query_id,doc_id,grade,query_text,title,text\n"+want+","+want+",,007,'=cmd(),two lines\n")
	}
}

func TestASheetWithAccentsIsMarkedAsUTF8(t *testing.T) {
	var text strings.Builder
	must(t, (format.Sheet{Rows: []format.SheetRow{{Query: "q", Doc: "Zoë"}}}).WriteCSV(&text))
	equal(t, strings.HasPrefix(text.String(), "\ufeffquery_id,"), true)
}

func TestAFilledSheetLoadsAsJudgments(t *testing.T) {
	path := file(t, "")
	rapid.Check(t, func(t *rapid.T) {
		row := format.SheetRow{Query: anyIDs.Draw(t, "query"), Doc: plainIDs.Draw(t, "doc"), Text: anyIDs.Draw(t, "text")}
		separator := rapid.SampledFrom([]rune{',', ';', '\t'}).Draw(t, "separator")
		if !written(t, path, format.CSV, func(w io.Writer) error {
			var sheet strings.Builder
			if err := (format.Sheet{Rows: []format.SheetRow{row, {Query: "q", Doc: "skipped"}}}).WriteCSV(&sheet); err != nil {
				return err
			}
			table, err := csv.NewReader(strings.NewReader(sheet.String())).ReadAll()
			must(t, err)
			table[1][2] = "2"
			saved := csv.NewWriter(w)
			saved.Comma = separator
			return saved.WriteAll(table)
		}) {
			return
		}
		qrels, err := format.ReadQrels([]string{path}, format.Options{})
		must(t, err)
		equal(t, qrels, rank.Qrels{row.Query: {row.Doc: 2}})
	})
}

var sheetWithRubric = format.Sheet{
	Rows:   []format.SheetRow{{Query: "007", Doc: "=1+1", Text: "=cmd()"}, {Query: "# q", Doc: "'007"}, {Query: "q", Doc: "skipped"}},
	Scale:  rank.Scale{0, 1, 2},
	Rubric: rank.Rubric{Instructions: "=Read the query, doc and grade\nquery doc grade", Meanings: map[float64]string{2: "answers it", 0: "useless"}},
}

func TestASheetCarriesItsRubric(t *testing.T) {
	var text strings.Builder
	must(t, sheetWithRubric.WriteCSV(&text))
	equal(t, text.String(), `query_id,doc_id,grade,query_text,title,text,grade_meanings,instructions
'007,'=1+1,,,,'=cmd(),0 = useless | 2 = answers it,"'=Read the query, doc and grade query doc grade"
'# q,''007,,,,,0 = useless | 2 = answers it,
q,skipped,,,,,0 = useless | 2 = answers it,
`)
	equal(t, readQrels(t, strings.Replace(text.String(), "=1+1,", "=1+1,2", 1), format.Options{}), rank.Qrels{"007": {"=1+1": 2}})
}

func TestAWorkbookKeepsTextAsTextAndReadsBack(t *testing.T) {
	var blank strings.Builder
	must(t, sheetWithRubric.WriteWorkbook(&blank))
	equal(t, readQrels(t, blank.String(), format.Options{}), rank.Qrels{})

	book, err := excelize.OpenReader(strings.NewReader(blank.String()))
	must(t, err)
	for _, cell := range []string{"A2", "B2", "F2"} {
		kind, err := book.GetCellType("Grades", cell)
		must(t, err)
		equal(t, kind, excelize.CellTypeSharedString)
	}
	rubric, err := book.GetCols("How to grade")
	must(t, err)
	equal(t, rubric, [][]string{{"0 = useless", "2 = answers it", "=Read the query, doc and grade", "query doc grade"}})

	must(t, book.SetSheetCol("Grades", "C2", &[]int{2, 0}))
	filled, err := book.WriteToBuffer()
	must(t, err)
	equal(t, readQrels(t, filled.String(), format.Options{}), rank.Qrels{"007": {"=1+1": 2}, "# q": {"'007": 0}})
}
