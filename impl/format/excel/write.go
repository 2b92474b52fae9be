package excel

import (
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/rankspec/rankspec/impl/format/internal/codec"
)

const (
	gradesSheet = "Grades"
	rubricSheet = "How to grade"
)

func write(w io.Writer, sheet codec.Workbook) error {
	book := excelize.NewFile()
	defer book.Close()
	wrapped, err := book.NewStyle(&excelize.Style{Alignment: &excelize.Alignment{WrapText: true, Vertical: "top"}})
	err = errors.Join(err,
		book.SetSheetName(book.GetSheetName(0), gradesSheet),
		book.SetColStyle(gradesSheet, "A:F", wrapped),
		book.SetColWidth(gradesSheet, "D", "E", 30),
		book.SetColWidth(gradesSheet, "F", "F", 90),
		book.SetPanes(gradesSheet, &excelize.Panes{Freeze: true, YSplit: 1, TopLeftCell: "A2", ActivePane: "bottomLeft"}),
		writeRows(book, gradesSheet, sheet.Table),
		offerGrades(book, sheet))
	if lines := slices.Concat(sheet.Meanings, sheet.Instructions); err == nil && len(lines) > 0 {
		_, err = book.NewSheet(rubricSheet)
		err = errors.Join(err,
			book.SetColStyle(rubricSheet, "A", wrapped),
			book.SetColWidth(rubricSheet, "A", "A", 120),
			writeRows(book, rubricSheet, slices.Collect(slices.Chunk(lines, 1))))
	}
	if err != nil {
		return err
	}
	return book.Write(w)
}

// writeRows stores every cell as a string, which no spreadsheet runs or retypes.
func writeRows(book *excelize.File, sheet string, rows [][]string) error {
	for y, cells := range rows {
		for x, text := range cells {
			name, err := excelize.CoordinatesToCellName(x+1, y+1)
			if err == nil && text != "" {
				err = book.SetCellStr(sheet, name, text)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// offerGrades gives the grade cells a drop-down list, and shows the meanings beside them, as far as each fits Excel's limit.
func offerGrades(book *excelize.File, sheet codec.Workbook) error {
	choice := excelize.NewDataValidation(true)
	choice.Sqref = "C2:C" + strconv.Itoa(max(2, len(sheet.Table)))
	if len(sheet.Grades) > 0 && choice.SetDropList(sheet.Grades) == nil {
		choice.SetError(excelize.DataValidationErrorStyleStop, "Not a grade", "Pick a grade from the list, or leave the cell empty.")
	}
	if meanings := strings.Join(sheet.Meanings, "\n"); meanings != "" && len(meanings) <= excelize.MaxFieldLength {
		choice.SetInput("Grades", meanings)
	}
	return book.AddDataValidation(gradesSheet, choice)
}
