package format

import (
	"bufio"
	"io"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/format/internal/codec"
)

// npyMagic starts a file of version 1, which NumPy writes for every array of plain numbers.
const npyMagic = "\x93NUMPY\x01"

// VectorIDs says whose vectors a file holds.
type VectorIDs struct {
	// Kind is "document" or "query", for messages.
	Kind string
	// All are the collection's ids, in the order of its file, and Wanted those whose vectors are needed.
	All, Wanted []string
}

// ReadVectors returns a vector for each wanted id. The file is either a NumPy matrix with a row for each
// of all the ids, or JSON Lines with an "_id" or "id" and a "vector" or "embedding", in any order.
func ReadVectors(path string, ids VectorIDs) ([][]float64, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	r := bufio.NewReaderSize(file, bufferSize)
	positions := make(map[string]int, len(ids.All))
	for i, id := range ids.All {
		positions[id] = i
	}
	var rows [][]float64
	switch magic, _ := r.Peek(len(npyMagic)); {
	case string(magic) == npyMagic:
		rows, err = readVectorMatrix(r, ids)
	case strings.HasPrefix(string(magic), "PK"), strings.HasPrefix(string(magic), "\x80"), strings.HasPrefix(string(magic), "\x93"):
		err = refuse(codec.MatrixRemedy, "this is an archive (.npz, .pt), a pickle or a kind of .npy that is not a plain matrix")
	default:
		rows, err = readVectorLines(r, ids.Kind, positions)
	}
	if err != nil {
		return nil, inFile(displayName(path), err)
	}
	vectors := make([][]float64, len(ids.Wanted))
	for i, id := range ids.Wanted {
		position, known := positions[id]
		if !known || rows[position] == nil {
			return nil, inFile(displayName(path), refuse("Give each "+ids.Kind+" a vector.", "there is no vector for %s %s", ids.Kind, quote(id)))
		}
		vectors[i] = rows[position]
	}
	return vectors, nil
}

const vectorRemedy = "Embed it again, with the model that made the others."

func readVectorMatrix(r io.Reader, ids VectorIDs) ([][]float64, error) {
	if codec.ReadMatrix == nil {
		return nil, errNotImported("NumPy's form", "npy")
	}
	rows, err := codec.ReadMatrix(r)
	if err != nil {
		return nil, err
	}
	if len(rows) != len(ids.All) {
		return nil, refuse("Give one row for each, in the order of the collection's file, or use JSON Lines with ids.",
			"the matrix has %d rows, but the %s count is %d", len(rows), ids.Kind, len(ids.All))
	}
	for i, row := range rows {
		if err := dense.Check(row, len(row)); err != nil {
			return nil, refuse(vectorRemedy, "row %d, for %s %s: %w", i+1, ids.Kind, quote(ids.All[i]), err)
		}
	}
	return rows, nil
}

// readVectorLines returns the vectors at their ids' positions, and nil where the file has none.
func readVectorLines(r io.Reader, kind string, positions map[string]int) ([][]float64, error) {
	records, err := collect(newInput(r).blocks(afterLastLine).table(wholeLines), parseVectorLine)
	if err != nil {
		return nil, err
	}
	rows, lines := make([][]float64, len(positions)), make([]int, len(positions))
	for _, record := range records {
		id, vector := record.item.id, record.item.vector
		position, known := positions[id]
		switch fault := dense.Check(vector, len(records[0].item.vector)); {
		case !known:
			err = refuse("Use the vectors that were made for this collection.", "the collection has no %s %s", kind, quote(id))
		case lines[position] > 0:
			err = refuse("Keep one.", "%s %s already has a vector, on line %d", kind, quote(id), lines[position])
		case fault != nil:
			err = refuse(vectorRemedy, "%s %s: %w", kind, quote(id), fault)
		}
		if err != nil {
			return nil, atLine(record.line, err)
		}
		rows[position], lines[position] = vector, record.line
	}
	return rows, nil
}

// wholeLines makes each line a row of one cell.
func wholeLines(b block, emit func(*row) error) error {
	return b.eachLine(func(number int, line []byte) error {
		if isComment(line) {
			return nil
		}
		return emit(&row{line: number, cells: [][]byte{line}})
	})
}

type namedVector struct {
	id     string
	vector []float64
}

func parseVectorLine(line *row) (named namedVector, err error) {
	const remedy = `Write each line as {"_id": "d1", "vector": [0.1, 0.2]}, with finite numbers.`
	var record struct {
		BEIRID    jsontext.Value `json:"_id"`
		ID        jsontext.Value `json:"id"`
		Vector    dense.Vector   `json:"vector"`
		Embedding dense.Vector   `json:"embedding"`
	}
	if err := json.Unmarshal(line.cells[0], &record); err != nil {
		return named, refuse(remedy, "%w", err)
	}
	if (record.Vector == nil) == (record.Embedding == nil) {
		return named, refuse(remedy, `the line needs one of "vector" and "embedding"`)
	}
	if named.vector = record.Vector; named.vector == nil {
		named.vector = record.Embedding
	}
	id := record.BEIRID
	if id == nil {
		id = record.ID
	}
	switch id.Kind() {
	case '0':
		named.id = string(id)
	case '"':
		err = json.Unmarshal(id, &named.id)
	default:
		err = refuse(remedy, `the line needs an "_id" or "id" that is a string or a number`)
	}
	return named, err
}
