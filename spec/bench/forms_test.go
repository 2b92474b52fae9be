//go:build linux

package bench

import (
	"fmt"
	"io"
	"regexp"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/format"
	_ "github.com/rankspec/rankspec/impl/format/excel"
)

// repeated writes n items between a head and a tail. An item is a format for its number.
func repeated(n int, head, item, between, tail string) func(io.Writer) error {
	return func(w io.Writer) error {
		items := make([]string, n)
		for i := range items {
			items[i] = fmt.Sprintf(item, i)
		}
		_, err := io.WriteString(w, head+strings.Join(items, between)+tail)
		return err
	}
}

// hundred joins copies of thing, in which N counts from 1 to 100.
func hundred(thing, between string) string {
	things := make([]string, 100)
	for i := range things {
		things[i] = strings.ReplaceAll(thing, "N", fmt.Sprint(i+1))
	}
	return strings.Join(things, between)
}

// BenchmarkOtherForms reads the forms that cannot be written, with about as many rows as each name says.
func BenchmarkOtherForms(b *testing.B) {
	run := func(o format.Options) func(string) error {
		return func(path string) error { _, err := format.ReadRun(path, o); return err }
	}
	judgments := func(path string) error {
		_, err := format.ReadQrels([]string{path}, format.Options{Labels: format.Labels{"exact": 2}})
		return err
	}
	queries := func(path string) error { _, err := format.ReadQueries(path, format.Options{}); return err }
	chunks := repeated(10_000, "", hundred("q%[1]d Q0 d%[1]d-N#3 N -N t\n", ""), "", "")
	for _, form := range []struct {
		name  string
		write func(io.Writer) error
		read  func(string) error
	}{
		{"lists-1M.json", repeated(10_000, "{", `"q%[1]d": [`+hundred(`"d%[1]d-N"`, ",")+"]", ",", "}"), run(format.Options{})},
		{"lists-1M.jsonl", repeated(10_000, "", `{"qid": %[1]d, "docs": [`+hundred(`"d%[1]d-N"`, ",")+`], "scores": [`+hundred("-N", ",")+"]}\n", "", ""), run(format.Options{})},
		{"chunks-1M.run", chunks, run(format.Options{Collapse: regexp.MustCompile(`#\d+$`)})},
		{"chunks-1M.run.xz", chunks, run(format.Options{})},
		{"words-1M.csv", repeated(10_000, "qid,docid,label\n", hundred("%[1]d,dN,Exact\n", ""), "", ""), judgments},
		{"book-100k.json", repeated(100_000, `{"query_doc_pairs": [`, `{"query_text": "q", "doc_id": %d, "judgements": [{"rating": 1}, {"rating": 2}]}`, ",", "]}"), judgments},
		{"log-1M.csv", repeated(10_000, "query,count\n", hundred("red shoes %[1]d,N\n", ""), "", ""), queries},
		{"topics-100k.xml", repeated(100_000, "<topics>", `<topic number="%d"><query>red shoes</query></topic>`, "\n", "</topics>"), queries},
		{"sheet-20k.xlsx", blankSheet(20_000).WriteWorkbook, judgments},
	} {
		b.Run(form.name, func(b *testing.B) {
			path := generated(b, form.name, form.write)
			timeRead(b, path, func() error { return form.read(path) })
		})
	}
}

func blankSheet(rows int) (sheet format.Sheet) {
	for i := range rows {
		sheet.Rows = append(sheet.Rows, format.SheetRow{Query: "q", Doc: fmt.Sprint("d", i), Text: fmt.Sprint("the text of page ", i)})
	}
	return sheet
}
