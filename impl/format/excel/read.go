// Package excel lets package format read and write .xlsx workbooks. Import it for that effect:
//
//	import _ "github.com/rankspec/rankspec/impl/format/excel"
package excel

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"github.com/rankspec/rankspec/impl/format/internal/codec"
)

func init() { codec.ReadWorkbook, codec.WriteWorkbook = read, write }

func read(data []byte, budget int64) (sheets []codec.Sheet, err error) {
	defer func() {
		if cause := recover(); cause != nil { // The library can panic on damaged data.
			err = fmt.Errorf("%v", cause)
		}
		if err != nil && !errors.Is(err, codec.ErrExpansion) {
			err = codec.Refuse("Save it again, or as CSV.", "the workbook cannot be read: %w", err)
		}
	}()
	book, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{UnzipSizeLimit: budget, UnzipXMLSizeLimit: budget})
	if err != nil {
		return nil, err
	}
	defer book.Close()
	for _, name := range book.GetSheetList() {
		text, err := asCSV(book, name, int(budget))
		if err != nil {
			return nil, err
		}
		budget -= int64(len(text))
		sheets = append(sheets, codec.Sheet{Name: name, CSV: text})
	}
	return sheets, nil
}

// asCSV takes the values as they are stored, since a cell's format may round them.
func asCSV(book *excelize.File, sheet string, budget int) ([]byte, error) {
	rows, err := book.Rows(sheet)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var text bytes.Buffer
	table, width := csv.NewWriter(&text), 0
	for rows.Next() {
		cells, err := rows.Columns(excelize.Options{RawCellValue: true})
		if err != nil {
			return nil, err
		}
		for i, cell := range cells {
			cells[i] = strings.ReplaceAll(cell, "\n", " ")
		}
		// A row ends at its last filled cell.
		width = max(width, len(cells))
		if err := table.Write(append(cells, make([]string, width-len(cells))...)); err != nil {
			return nil, err
		}
		if text.Len() > budget {
			return nil, codec.ErrExpansion
		}
	}
	table.Flush()
	return text.Bytes(), rows.Error()
}
