package format_test

import (
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

func parquetOf[R any](t *testing.T, rows ...R) string {
	t.Helper()
	var data strings.Builder
	must(t, parquet.Write(&data, rows, parquet.MaxRowsPerRowGroup(2)))
	return data.String()
}

func TestParquetColumnsOfOtherTypes(t *testing.T) {
	type hit struct {
		Vector []float32 `parquet:"vector,list"`
		Score  int64     `parquet:"Score,decimal(2:10)"`
		Doc    uint64    `parquet:"doc_id"`
		Query  int32     `parquet:"qid"`
		Seen   bool      `parquet:"seen"`
	}
	content := parquetOf(t, hit{Vector: []float32{1, 2}, Score: 250, Doc: 1 << 63, Query: -7}, hit{Score: -5, Doc: 1, Query: -7}, hit{Doc: 2, Query: 8})
	want := lists{"-7": {{ID: "9223372036854775808", Score: 2.5}, {ID: "1", Score: -0.05}}, "8": {{ID: "2"}}}
	equal(t, listsOf(readRun(t, content, format.Options{})), want)
	equal(t, listsOf(readRun(t, gzipped(content), format.Options{})), want)

	type judgment struct {
		Query float64  `parquet:"query_id"`
		Doc   string   `parquet:"docid,zstd"`
		Grade *float32 `parquet:"relevance"`
	}
	equal(t, readQrels(t, parquetOf(t, judgment{7, "a", new(float32(0.9))}, judgment{7, "b", nil}), format.Options{}), rank.Qrels{"7": {"a": 0.9}})

	docs, err := format.ReadCorpus(file(t, parquetOf(t, struct{ ID, Text, Family string }{"d", "x", "f"})), format.Options{})
	must(t, err)
	equal(t, docs, []rank.Document{{ID: "d", Text: "x", Family: "f"}})
}

func TestBrokenParquetIsRefusedWithItsRow(t *testing.T) {
	type hit[Score any] struct {
		Query, Doc string
		Score      Score
	}
	_, err := format.ReadRun(file(t, parquetOf(t, hit[int]{"q", "a", 1}, hit[int]{"q", "b", 1}, hit[int]{"q", "a", 1})), format.Options{})
	refused(t, err, 3, "twice")
	_, err = format.ReadRun(file(t, parquetOf(t, hit[[4]byte]{Query: "q", Doc: "a"})), format.Options{})
	refused(t, err, 1, `column "Score" has type FIXED_LEN`)
	_, err = format.ReadRun(file(t, parquetOf(t, hit[int]{"q", "Zo\xeb", 1})), format.Options{})
	refused(t, err, 1, "not UTF-8")
}
