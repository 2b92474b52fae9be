// Package format reads and writes runs, judgments, corpora and queries.
//
// A file's content says which form it has; its name plays no part. Every reader takes "-" for
// standard input, pipes, and compressed files. A file that is broken or ambiguous gets an [Error] with
// line, cause and remedy, and never a partial result.
//
// Parquet, NumPy and Excel are read only by a program that imports the packages below this one.
package format

import (
	"fmt"
	"regexp"

	"github.com/rankspec/rankspec/impl/rank"
)

// Options adjusts the readers. The zero value suits most files.
type Options struct {
	// Columns names the columns of a table whose header is unusual or ambiguous.
	Columns Columns
	// Labels turns words into grades.
	Labels Labels
	// Combine settles a document that has several grades in one file.
	Combine Combine
	// Queries turns judgments and runs that are keyed by query text into ones keyed by id.
	Queries []rank.Query
	// OnDuplicate, if set, has [ReadRun] keep the first of a query's repeated documents and report
	// the others here, in line order. Without it a repeat is an error.
	OnDuplicate func(*DuplicateError)
	// Collapse, if set, has [ReadRun] turn chunks into documents: it deletes what matches from each id.
	// A document gets the best score and the first place of its chunks.
	Collapse *regexp.Regexp
	// DropSelfHits has [ReadRun] leave out each document whose id is its query's id, as BEIR does.
	DropSelfHits bool
	// Order, if it is [rank.ByRank], has [ReadRun] return the run as [rank.Run.InStatedOrder] does.
	// Either order also settles numbers that could be ranks or scores.
	Order rank.Order
	// Note, if set, is told of things that are allowed but worth knowing.
	Note func(string)
}

func (o Options) notef(format string, args ...any) {
	if o.Note != nil {
		o.Note(fmt.Sprintf(format, args...))
	}
}
