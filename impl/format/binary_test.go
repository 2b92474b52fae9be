package format_test

import (
	"archive/zip"
	"os/exec"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/rankspec/rankspec/impl/format"
	_ "github.com/rankspec/rankspec/impl/format/excel"
	_ "github.com/rankspec/rankspec/impl/format/npy"
	_ "github.com/rankspec/rankspec/impl/format/parquet"
	"github.com/rankspec/rankspec/impl/rank"
)

func TestImportersCompileNoBinaryForm(t *testing.T) {
	const module = "github.com/rankspec/rankspec/"
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-deps", module+"conformance", module+"fixtures").Output()
	must(t, err)
	equal(t, strings.Contains(string(listed), module+"impl/format\n"), true)
	for _, library := range []string{"parquet", "protobuf", "npyio", "excelize"} {
		if strings.Contains(string(listed), library) {
			t.Errorf("importing conformance compiles %s", library)
		}
	}
}

func workbookOf(t *testing.T, sheets map[string][][]any) string {
	t.Helper()
	book := excelize.NewFile()
	for name, rows := range sheets {
		_, err := book.NewSheet(name)
		must(t, err)
		for i, cells := range rows {
			start, _ := excelize.CoordinatesToCellName(1, i+1)
			must(t, book.SetSheetRow(name, start, &cells))
		}
	}
	saved, err := book.WriteToBuffer()
	must(t, err)
	return saved.String()
}

func TestWorkbook(t *testing.T) {
	sheet := [][]any{{"Round 2"}, {"query_id", "doc_id", "grade", "text"}, {"q1", "'007", 2, "two\nlines"}, {}, {"q1", 7, 0.9}, {"q1", "left"}}
	content := workbookOf(t, map[string][][]any{"Read me": {{"Grade from 0 to 3"}}, "Grades": sheet})
	equal(t, readQrels(t, content, format.Options{}), rank.Qrels{"q1": {"007": 2, "7": 0.9}})

	for want, broken := range map[string]struct {
		content string
		line    int
	}{
		`"high" is not a number`: {workbookOf(t, map[string][][]any{"Grades": append(sheet, []any{"q1", "x", "high"})}), 7},
		"several sheets":         {workbookOf(t, map[string][][]any{"A": sheet, "B": sheet}), 0},
		"no sheet":               {workbookOf(t, nil), 0},
		"cut off":                {content[:len(content)/2], 0},
		"older than .xlsx":       {"\xd0\xcf\x11\xe0\xa1\xb1", 0},
		"archive of 2 files":     {zipped("a", "b"), 0},
	} {
		_, err := format.ReadQrels([]string{file(t, broken.content)}, format.Options{})
		refused(t, err, broken.line, want)
	}
}

func zipped(contents ...string) string {
	var data strings.Builder
	archive := zip.NewWriter(&data)
	for i, content := range contents {
		member, _ := archive.Create(strings.Repeat("f", i+1))
		_, _ = member.Write([]byte(content))
	}
	_ = archive.Close()
	return data.String()
}

// The standard library cannot write bzip2: these bytes are from bzip2 itself.
func TestBzip2(t *testing.T) {
	const packed = "\x42\x5a\x68\x39\x31\x41\x59\x26\x53\x59\x57\xc0\x96\x07\x00\x00\x03\xd9\x80\x00\x10\x40\x00\x50\x00\x04\x00\x20\x00\x20\x00\x30\xc0\x08\x68\x7e\xa9\xa1\x6f\x17\x72\x45\x38\x50\x90\x57\xc0\x96\x07"
	equal(t, readQrels(t, packed, format.Options{}), rank.Qrels{"q": {"d": 2}})
	_, err := format.ReadQrels([]string{file(t, packed[:30])}, format.Options{})
	refused(t, err, 0, "cut off")
}
