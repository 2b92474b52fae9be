// Package npy lets package format read vectors in NumPy's .npy form. Import it for that effect:
//
//	import _ "github.com/rankspec/rankspec/impl/format/npy"
package npy

import (
	"encoding/binary"
	"errors"
	"io"
	"math"

	"codeberg.org/sbinet/npyio/npy"
	"github.com/tphakala/simd/f16"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/format/internal/codec"
)

func init() { codec.ReadMatrix = read }

// floatType is one of NumPy's types of float.
type floatType struct {
	size int
	read func([]byte) float64
}

func floatOf(descriptor string) (floatType, bool) {
	order := binary.LittleEndian
	switch descriptor {
	case "'<f2'":
		return floatType{2, func(b []byte) float64 { return float64(f16.ToFloat32(order.Uint16(b))) }}, true
	case "'<f4'":
		return floatType{4, func(b []byte) float64 { return float64(math.Float32frombits(order.Uint32(b))) }}, true
	case "'<f8'":
		return floatType{8, func(b []byte) float64 { return math.Float64frombits(order.Uint64(b)) }}, true
	}
	return floatType{}, false
}

// read leaves only the header to the library, whose reader fills a cut-off file with stale values.
// Memory grows with the bytes that arrive, not with what the header claims.
func read(r io.Reader) ([][]float64, error) {
	header, err := readHeader(r)
	if err != nil {
		return nil, err
	}
	shape := header.Descr.Shape
	float, known := floatOf(header.Descr.Type)
	switch {
	case !known:
		return nil, codec.Refuse(codec.MatrixRemedy, "the array holds %s, not little-endian floats of 16, 32 or 64 bits", header.Descr.Type)
	case len(shape) != 2 || shape[0] < 1 || shape[1] < 1 || shape[1] > dense.MaxDimensions:
		return nil, codec.Refuse(codec.MatrixRemedy, "the array has shape %v, not rows of 1 to %d values", shape, dense.MaxDimensions)
	case header.Descr.Fortran:
		return readColumns(r, float, shape[0], shape[1])
	}
	return readRows(r, float, shape[0], shape[1])
}

func readHeader(r io.Reader) (header npy.Header, err error) {
	defer func() {
		// The library panics on a header that is cut off or out of order.
		if recover() != nil || err != nil {
			err = codec.Refuse(codec.MatrixRemedy, "the .npy header is cut off or damaged")
		}
	}()
	reader, err := npy.NewReader(r)
	if err != nil {
		return header, err
	}
	return reader.Header, nil
}

func readRows(r io.Reader, float floatType, count, dimensions int) (rows [][]float64, err error) {
	raw := make([]byte, dimensions*float.size)
	for range count {
		if _, err := io.ReadFull(r, raw); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, codec.Refuse("Copy or write the file again.", "the array is cut off")
		} else if err != nil {
			return nil, err
		}
		row := make([]float64, dimensions)
		for i := range row {
			row[i] = float.read(raw[i*float.size:])
		}
		rows = append(rows, row)
	}
	if extra, err := io.CopyN(io.Discard, r, 1); extra > 0 {
		return nil, codec.Refuse("Join the batches with numpy.concatenate, and save once.", "more data follows the array")
	} else if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return rows, nil
}

// readColumns reads Fortran order, which transposes and data frames give.
func readColumns(r io.Reader, float floatType, count, dimensions int) ([][]float64, error) {
	pieces, err := readRows(r, float, count, dimensions)
	if err != nil {
		return nil, err
	}
	rows := make([][]float64, count)
	for i := range rows {
		rows[i] = make([]float64, dimensions)
		for j := range dimensions {
			at := j*count + i
			rows[i][j] = pieces[at/dimensions][at%dimensions]
		}
	}
	return rows, nil
}
