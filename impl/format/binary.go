package format

import (
	"archive/zip"
	"bytes"
	"io"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/format/internal/codec"
)

const (
	// parquetMagic includes the first byte of the structure that follows, so that the id PAR1 is still an id.
	parquetMagic = "PAR1\x15"
	zipMagic     = "PK\x03\x04"
	oleMagic     = "\xd0\xcf\x11\xe0"
)

func errNotImported(form, pkg string) error {
	return refuse(`Add: import _ "github.com/rankspec/rankspec/impl/format/`+pkg+`"`, "this program was built without %s", form)
}

// parquetTable reads the file into memory, as its index is at its end.
func (s schema) parquetTable(raw io.Reader) (table, error) {
	if codec.ReadParquet == nil {
		return nil, errNotImported("Parquet", "parquet")
	}
	data, err := io.ReadAll(raw)
	if err != nil {
		return nil, err
	}
	file, err := codec.ReadParquet(data, expandedSize(int64(len(data))))
	if err != nil {
		return nil, err
	}
	l, err := s.resolve(file.Names)
	if err != nil {
		return nil, err
	}
	parts := file.Parts(func(column int, isText bool) bool { return l.uses(column) || isText && s.holdsTexts() })
	return func(*[]byte) (part, error) {
		if len(parts) == 0 {
			return nil, nil
		}
		next, r := parts[0], row{layout: l}
		parts = parts[1:]
		return func(emit func(*row) error) error {
			return next(func(number int, cells [][]byte) error {
				r.line, r.cells = number, cells
				return atLine(number, emit(&r))
			})
		}, nil
	}, nil
}

// zipTable reads a workbook, or an archive of one file, as Quepid exports a book.
func (s schema) zipTable(raw io.Reader) (table, error) {
	data, err := io.ReadAll(raw)
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, refuse("Copy or write the file again.", "the workbook or zip archive is cut off or damaged: %w", err)
	}
	budget := expandedSize(int64(len(data)))
	files := slices.DeleteFunc(archive.File, func(f *zip.File) bool { return f.FileInfo().IsDir() || strings.HasPrefix(f.Name, "__MACOSX/") })
	switch {
	case slices.ContainsFunc(files, func(f *zip.File) bool { return f.Name == "xl/workbook.xml" }):
		return s.workbookTable(data, budget)
	case len(files) != 1:
		return nil, refuse("Unpack the archive, or save the sheet as .xlsx or CSV.", "this is a zip archive of %d files, or a workbook that is not .xlsx", len(files))
	case files[0].UncompressedSize64 > uint64(budget): // The library holds the file to what it declares.
		return nil, errExpansion()
	}
	file, err := files[0].Open()
	if err != nil {
		return nil, refuse("Unpack the archive.", "%w", err)
	}
	return s.detectText(file)
}

// workbookTable reads the one sheet that has a header. Others may hold instructions.
func (s schema) workbookTable(data []byte, budget int64) (table, error) {
	if codec.ReadWorkbook == nil {
		return nil, errNotImported("Excel", "excel")
	}
	sheets, err := codec.ReadWorkbook(data, budget)
	if err != nil {
		return nil, err
	}
	var names []string
	var text []byte
	for _, sheet := range sheets {
		if found := s.findHeader(sheet.CSV[:min(len(sheet.CSV), bufferSize)]); found != nil && found.separator == ',' {
			names, text = append(names, sheet.Name), sheet.CSV
		}
	}
	switch len(names) {
	case 0:
		return nil, refuse(headerRemedy, "no sheet of the workbook has a header row")
	case 1:
		return s.detectText(bytes.NewReader(text))
	}
	return nil, refuse("Save each as a file of its own.", "several sheets could be the table: %s", sample(names, 5))
}
