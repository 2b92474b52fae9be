package parquet

import (
	"io"
	"iter"

	"github.com/parquet-go/parquet-go"

	"github.com/rankspec/rankspec/impl/rank"
)

// rowGroupRows is small enough for a reader to share a large run among its cores.
const rowGroupRows = 1 << 18

type hitRow struct {
	Query string   `parquet:"query_id,dict"`
	Doc   string   `parquet:"doc_id,optional"`
	Rank  int32    `parquet:"rank,optional"`
	Score *float64 `parquet:"score"`
}

type warnedHitRow struct {
	hitRow
	Warnings string `parquet:"run_warnings,optional"`
}

type judgmentRow struct {
	Query string  `parquet:"query_id,dict"`
	Doc   string  `parquet:"doc_id"`
	Grade float64 `parquet:"grade"`
}

func write(w io.Writer, lists iter.Seq2[string, []rank.Hit], isRun bool, warnings string) error {
	switch {
	case !isRun:
		return writeRows(w, lists, appendJudgments)
	case warnings == "":
		return writeRows(w, lists, appendHits)
	}
	return writeRows(w, lists, func(rows []warnedHitRow, query string, hits []rank.Hit) []warnedHitRow {
		for _, hit := range appendHits(nil, query, hits) {
			rows, warnings = append(rows, warnedHitRow{hit, warnings}), ""
		}
		return rows
	})
}

// appendHits records an empty list as a row with a query and nothing else.
func appendHits(rows []hitRow, query string, hits []rank.Hit) []hitRow {
	if len(hits) == 0 {
		return append(rows, hitRow{Query: query})
	}
	for i := range hits {
		rows = append(rows, hitRow{query, hits[i].ID, int32(i + 1), &hits[i].Score})
	}
	return rows
}

func appendJudgments(rows []judgmentRow, query string, hits []rank.Hit) []judgmentRow {
	for _, hit := range hits {
		rows = append(rows, judgmentRow{query, hit.ID, hit.Score})
	}
	return rows
}

func writeRows[R hitRow | warnedHitRow | judgmentRow](w io.Writer, lists iter.Seq2[string, []rank.Hit], appendRows func([]R, string, []rank.Hit) []R) error {
	file := parquet.NewGenericWriter[R](w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowGroupRows))
	var rows []R
	for query, hits := range lists {
		rows = appendRows(rows[:0], query, hits)
		if _, err := file.Write(rows); err != nil {
			return err
		}
	}
	return file.Close()
}
