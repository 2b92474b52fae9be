// Package parquet lets package format read and write Parquet. Import it for that effect:
//
//	import _ "github.com/rankspec/rankspec/impl/format/parquet"
package parquet

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"github.com/parquet-go/parquet-go"
	thrift "github.com/parquet-go/parquet-go/format"

	"github.com/rankspec/rankspec/impl/format/internal/codec"
)

func init() { codec.ReadParquet, codec.WriteParquet = open, write }

// open gives a table with a part for each row group.
func open(data []byte, budget int64) (_ *codec.Table, err error) {
	defer catch(&err)
	file, err := parquet.OpenFile(bytes.NewReader(data), int64(len(data)), parquet.SkipPageIndex(true), parquet.SkipBloomFilters(true))
	if err != nil {
		return nil, damaged(err)
	}
	left := budget
	for _, group := range file.Metadata().RowGroups {
		if left -= max(group.NumRows, group.TotalByteSize, 0); left < 0 { // A row costs at least a byte.
			return nil, codec.ErrExpansion
		}
	}
	var table codec.Table
	var columns []*parquet.Column
	for _, column := range file.Root().Columns() {
		if column.Leaf() && !column.Repeated() {
			table.Names, columns = append(table.Names, column.Name()), append(columns, column)
		}
	}
	table.Parts = func(wanted func(int, bool) bool) (parts []codec.Part) {
		rows := 0
		for _, group := range file.RowGroups() {
			parts = append(parts, rowGroup{RowGroup: group, columns: columns, wanted: wanted, before: rows, budget: budget}.read)
			rows += int(group.NumRows())
		}
		return parts
	}
	return &table, nil
}

func damaged(err error) *codec.Fault {
	return codec.Refuse("Copy or write the file again.", "the Parquet file is cut off or damaged: %w", err)
}

// catch turns the library's panics on damaged data into errors.
func catch(err *error) {
	if cause := recover(); cause != nil {
		*err = damaged(fmt.Errorf("%v", cause))
	}
}

type rowGroup struct {
	parquet.RowGroup
	columns []*parquet.Column
	wanted  func(column int, isText bool) bool
	// before is the number of rows in earlier groups.
	before int
	// budget is how many bytes the cells may come to. A dictionary can repeat a long one at no cost.
	budget int64
}

func (g rowGroup) read(emit func(int, [][]byte) error) (err error) {
	defer catch(&err)
	var cursors []*columnCursor
	for i, column := range g.columns {
		if g.wanted(i, isText(column)) {
			cursor := &columnCursor{column: column, cell: i, reader: parquet.NewColumnChunkValueReader(g.ColumnChunks()[column.Index()])}
			defer cursor.reader.Close()
			cursors = append(cursors, cursor)
		}
	}
	cells := make([][]byte, len(g.columns))
	for i := range int(g.NumRows()) {
		number := g.before + i + 1
		for _, cursor := range cursors {
			var fault *codec.Fault
			if cells[cursor.cell], fault = cursor.next(cells[cursor.cell][:0]); fault != nil {
				fault.Line = number
				return fault
			}
			g.budget -= int64(len(cells[cursor.cell]))
		}
		if g.budget < 0 {
			return codec.ErrExpansion
		}
		if err := emit(number, cells); err != nil {
			return err
		}
	}
	return nil
}

func logicalType(column *parquet.Column) thrift.LogicalTypeValue {
	if logical := column.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

func isText(column *parquet.Column) bool {
	_, ok := logicalType(column).(*thrift.StringType)
	return ok
}

// columnCursor steps through one column.
type columnCursor struct {
	column  *parquet.Column
	cell    int
	reader  parquet.ColumnChunkValueReader
	logical thrift.LogicalTypeValue
	buffer  [256]parquet.Value
	unread  []parquet.Value
}

// next appends the column's next value as text, so that all forms are checked by the same code.
func (c *columnCursor) next(text []byte) ([]byte, *codec.Fault) {
	if len(c.unread) == 0 {
		n, err := c.reader.ReadValues(c.buffer[:])
		if n == 0 {
			return nil, damaged(err)
		}
		c.unread, c.logical = c.buffer[:n], logicalType(c.column)
	}
	value := &c.unread[0]
	c.unread = c.unread[1:]
	decimal, isDecimal := c.logical.(*thrift.DecimalType)
	switch kind := value.Kind(); {
	case value.IsNull():
		return text, nil
	case kind == parquet.Boolean:
		return strconv.AppendBool(text, value.Boolean()), nil
	case kind == parquet.Double:
		return strconv.AppendFloat(text, value.Double(), 'f', -1, 64), nil
	case kind == parquet.Float:
		return strconv.AppendFloat(text, float64(value.Float()), 'f', -1, 32), nil
	case (kind == parquet.Int32 || kind == parquet.Int64) && isDecimal && decimal.Scale != 0:
		return fmt.Appendf(c.appendInteger(text, value), "e%d", -decimal.Scale), nil
	case kind == parquet.Int32 || kind == parquet.Int64:
		return c.appendInteger(text, value), nil
	case kind != parquet.ByteArray || isDecimal:
		return nil, codec.Refuse("Cast it to a string, an integer or a double.", "column %q has type %s", c.column.Name(), c.column.Type())
	case !utf8.Valid(value.ByteArray()):
		return nil, codec.Refuse("Write the column as UTF-8 strings.", "column %q holds bytes that are not UTF-8", c.column.Name())
	}
	return append(text, value.ByteArray()...), nil
}

func (c *columnCursor) appendInteger(text []byte, value *parquet.Value) []byte {
	integer, isInteger := c.logical.(*thrift.IntType)
	switch unsigned := isInteger && !integer.IsSigned; {
	case unsigned && value.Kind() == parquet.Int32:
		return strconv.AppendUint(text, uint64(value.Uint32()), 10)
	case unsigned:
		return strconv.AppendUint(text, value.Uint64(), 10)
	case value.Kind() == parquet.Int32:
		return strconv.AppendInt(text, int64(value.Int32()), 10)
	}
	return strconv.AppendInt(text, value.Int64(), 10)
}
