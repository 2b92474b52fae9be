package format

// The limits on input. Each is far above real use, and a reader stops as soon as one is passed.
// The JSON library adds one of its own: 10,000 levels of nesting.
const (
	// maxLine bounds, in bytes, a line, a CSV record, and a single value in a JSON document.
	maxLine = 64 << 20
	// maxID bounds the bytes of a query id or a document id.
	maxID = 16 << 10
	// maxColumns bounds the columns that blanks separate, and the fields of a JSON record.
	maxColumns = 10_000
	// maxSeparators bounds the separators in a record of CSV or TSV, quoted or not.
	maxSeparators = 1 << 20
	// maxSize bounds the bytes of one file, once decompressed.
	maxSize = 64 << 30
	// maxExpansion bounds how many times its compressed size a file may grow to, beyond the first maxLine bytes.
	maxExpansion = 200
)

func errManyColumns() error {
	return refuse("Check that the file has kept its line ends.", "a record is past the limit of %d columns", maxColumns)
}
