package format

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"strconv"
	"strings"

	"github.com/rankspec/rankspec/impl/format/internal/codec"
)

// Error is a fault in an input file.
type Error struct {
	File string
	// Line counts from 1, and is 0 for a fault of the whole file. In Parquet it is the row.
	Line   int
	Cause  error
	Remedy string
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place += ":" + strconv.Itoa(e.Line)
	}
	return strings.TrimSuffix(fmt.Sprintf("%s: %v\n%s", place, e.Cause, e.Remedy), "\n")
}

func (e *Error) Unwrap() error { return e.Cause }

// DuplicateError is the cause of an [Error] when a run lists a document twice for one query.
type DuplicateError struct {
	Query, Doc string
	// FirstLine and Line are where it appears.
	FirstLine, Line int
}

func (e *DuplicateError) Error() string {
	return fmt.Sprintf("query %s lists document %s twice, on lines %d and %d", quote(e.Query), quote(e.Doc), e.FirstLine, e.Line)
}

// refuse makes an error whose place is added on its way up, by atLine and inFile.
func refuse(remedy, cause string, args ...any) error {
	return &Error{Cause: fmt.Errorf(cause, args...), Remedy: remedy}
}

func atLine(line int, err error) error { return place("", line, err) }

func inFile(name string, err error) error { return place(name, 0, err) }

// place fills in what an error does not yet say about where it happened.
func place(name string, line int, err error) error {
	if err == nil {
		return nil
	}
	if errors.Is(err, codec.ErrExpansion) {
		err = errExpansion()
	}
	placed := Error{Cause: err}
	if known, ok := errors.AsType[*Error](err); ok {
		placed = *known
	} else if fault, ok := errors.AsType[*codec.Fault](err); ok {
		placed = Error{Line: fault.Line, Cause: fault.Cause, Remedy: fault.Remedy}
	} else if system, ok := errors.AsType[*fs.PathError](err); ok {
		placed.Cause = system.Err
	}
	placed.File, placed.Line = cmp.Or(placed.File, name), cmp.Or(placed.Line, line)
	return &placed
}

// quote shows a piece of input in a message, cut to a readable length.
func quote[T string | []byte](text T) string {
	const longest = 80
	if len(text) > longest {
		return strconv.Quote(strings.ToValidUTF8(string(text[:longest]), "") + "…")
	}
	return strconv.Quote(string(text))
}

// sample shows the first few of some ids or names.
func sample(items []string, most int) string {
	var shown []string
	for _, item := range items[:min(most, len(items))] {
		shown = append(shown, quote(item))
	}
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(items)-most)
	}
	return strings.Join(shown, ", ")
}

func countColumns(n int) string {
	if n == 1 {
		return "1 column"
	}
	return strconv.Itoa(n) + " columns"
}
