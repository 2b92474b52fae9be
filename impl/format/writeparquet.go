package format

import (
	"io"

	"github.com/parquet-go/parquet-go"

	"github.com/rankspec/rankspec/impl/rank"
)

// rowGroupRows is small enough for a reader to share a large run among its cores.
const rowGroupRows = 1 << 18

type parquetHit struct {
	Query string   `parquet:"query_id,dict"`
	Doc   string   `parquet:"doc_id,optional"`
	Rank  int32    `parquet:"rank,optional"`
	Score *float64 `parquet:"score"`
}

type parquetJudgment struct {
	Query string  `parquet:"query_id,dict"`
	Doc   string  `parquet:"doc_id"`
	Grade float64 `parquet:"grade"`
}

func (l listing) writeParquet(w io.Writer) error {
	if l.isRun {
		return writeParquetRows(w, l, func(query string, i int, hit rank.Hit) parquetHit {
			return parquetHit{query, hit.ID, int32(i + 1), &hit.Score}
		}, func(query string) []parquetHit { return []parquetHit{{Query: query}} })
	}
	return writeParquetRows(w, l, func(query string, _ int, hit rank.Hit) parquetJudgment {
		return parquetJudgment{query, hit.ID, hit.Score}
	}, func(string) []parquetJudgment { return nil })
}

func writeParquetRows[R parquetHit | parquetJudgment](w io.Writer, l listing, rowOf func(query string, i int, hit rank.Hit) R, empty func(query string) []R) error {
	file := parquet.NewGenericWriter[R](w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(rowGroupRows))
	var hits []rank.Hit
	var rows []R
	for _, query := range l.queries {
		hits, rows = l.appendHits(hits[:0], query), rows[:0]
		for i, hit := range hits {
			rows = append(rows, rowOf(query, i, hit))
		}
		if len(hits) == 0 {
			rows = empty(query)
		}
		if _, err := file.Write(rows); err != nil {
			return err
		}
	}
	return file.Close()
}
