// Package codec joins package format to the packages that read binary forms. Each of those fills
// its variable when it is imported, so a program compiles only the libraries that it asks for.
package codec

import (
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/rankspec/rankspec/impl/rank"
)

// The readers and writers. A budget is the most bytes that a file may expand to.
var (
	ReadParquet   func(data []byte, budget int64) (*Table, error)
	WriteParquet  func(w io.Writer, lists iter.Seq2[string, []rank.Hit], isRun bool, warnings string) error
	ReadWorkbook  func(data []byte, budget int64) ([]Sheet, error)
	WriteWorkbook func(w io.Writer, sheet Workbook) error
	ReadMatrix    func(r io.Reader) ([][]float64, error)
)

// Table is a file with named columns.
type Table struct {
	Names []string
	// Parts returns stretches of rows that can be read side by side. Only wanted columns are filled.
	Parts func(wanted func(column int, isText bool) bool) []Part
}

// Part hands each of its rows to emit, with its number in the file.
type Part func(emit func(number int, cells [][]byte) error) error

// Sheet is one sheet of a workbook, as CSV with a line for each row.
type Sheet struct {
	Name string
	CSV  []byte
}

// Workbook is a judging sheet. The third column of its table takes the grades.
type Workbook struct {
	Table                          [][]string
	Grades, Meanings, Instructions []string
}

// MatrixRemedy says how to save vectors for NumPy's form.
const MatrixRemedy = "Save a matrix of floats, one row for each vector: numpy.save(path, numpy.ascontiguousarray(vectors, dtype='<f4'))."

// ErrExpansion says that a file is past its budget.
var ErrExpansion = errors.New("past the budget")

// Fault becomes a format.Error.
type Fault struct {
	Line   int
	Cause  error
	Remedy string
}

func (f *Fault) Error() string { return f.Cause.Error() }

// Refuse makes a [Fault].
func Refuse(remedy, cause string, args ...any) *Fault {
	return &Fault{Cause: fmt.Errorf(cause, args...), Remedy: remedy}
}
