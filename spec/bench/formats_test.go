//go:build linux

package bench

import (
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/rankspec/rankspec/impl/format"
	_ "github.com/rankspec/rankspec/impl/format/parquet"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// millionRun is large enough to time a form, and small enough to keep in all of them.
var millionRun = runShape{name: "1000x1000", queries: 1000, depth: 1000, judged: 300}

// timeRead reports the speed of read on a file's bytes as they are stored.
func timeRead(b *testing.B, path string, read func() error) {
	b.Helper()
	info, err := os.Stat(path)
	must(b, err)
	b.SetBytes(info.Size())
	for b.Loop() {
		must(b, read())
	}
}

func timeReadRun(b *testing.B, path string) {
	b.Helper()
	timeRead(b, path, func() error {
		_, err := format.ReadRun(path, format.Options{})
		return err
	})
}

func BenchmarkReadRunShape(b *testing.B) {
	for _, shape := range runShapes {
		b.Run(shape.name, func(b *testing.B) { timeReadRun(b, shape.run(b, 0)) })
	}
}

func BenchmarkRunForm(b *testing.B) {
	for _, shape := range []runShape{smallRun, millionRun} {
		run, err := format.ReadRun(shape.run(b, 0), format.Options{})
		must(b, err)
		read := func(form format.Form, compression string) {
			b.Run(fmt.Sprintf("read/%s/%s%s", shape.name, form, compression), func(b *testing.B) {
				name := fmt.Sprintf("%s-run.%s%s", shape.name, form, compression)
				timeReadRun(b, generated(b, name, func(w io.Writer) error { return format.WriteRun(w, run, form) }))
			})
		}
		read(format.TREC, ".gz")
		read(format.TREC, ".zst")
		for _, form := range format.RunForms() {
			read(form, "")
			b.Run(fmt.Sprintf("write/%s/%s", shape.name, form), func(b *testing.B) {
				for b.Loop() {
					must(b, format.WriteRun(io.Discard, run, form))
				}
			})
		}
	}
}

func BenchmarkReadQrelsForm(b *testing.B) {
	for _, shape := range []runShape{smallRun, millionRun} {
		qrels, err := format.ReadQrels([]string{shape.qrels(b)}, format.Options{})
		must(b, err)
		for _, form := range format.QrelsForms() {
			b.Run(fmt.Sprintf("%d/%s", shape.queries*shape.judged, form), func(b *testing.B) {
				path := generated(b, fmt.Sprintf("%s-qrels.%s", shape.name, form), func(w io.Writer) error { return format.WriteQrels(w, qrels, form) })
				timeRead(b, path, func() error {
					_, err := format.ReadQrels([]string{path}, format.Options{})
					return err
				})
			})
		}
	}
}

// corpusForms write one document, after a header.
var corpusForms = []struct {
	name, header string
	write        func(io.Writer, rank.Document) error
}{
	{"beir", "", func(w io.Writer, d rank.Document) error {
		return writeJSONLine(w, map[string]string{"_id": d.ID, "title": d.Title, "text": d.Text})
	}},
	{"anserini", "", func(w io.Writer, d rank.Document) error {
		return writeJSONLine(w, map[string]string{"id": d.ID, "contents": d.Text})
	}},
	{"tsv", "", func(w io.Writer, d rank.Document) error {
		_, err := fmt.Fprintf(w, "%s\t%s\n", d.ID, strings.Join(strings.Fields(d.Text), " "))
		return err
	}},
	{"csv", "id,title,text\n", func(w io.Writer, d rank.Document) error {
		return csv.NewWriter(w).WriteAll([][]string{{d.ID, d.Title, d.Text}})
	}},
}

func writeJSONLine(w io.Writer, fields map[string]string) error {
	line, err := json.Marshal(fields, json.Deterministic(true))
	if err == nil {
		_, err = w.Write(append(line, '\n'))
	}
	return err
}

func BenchmarkReadCorpusForm(b *testing.B) {
	for _, corpus := range []string{"scifact", "wordnet"} {
		docs, err := format.ReadCorpus(testenv.Data(b, corpus+"/corpus.jsonl.gz"), format.Options{})
		must(b, err)
		for _, form := range corpusForms {
			b.Run(corpus+"/"+form.name, func(b *testing.B) {
				path := generated(b, corpus+"-form."+form.name, func(w io.Writer) error {
					_, err := io.WriteString(w, form.header)
					for i := 0; err == nil && i < len(docs); i++ {
						err = form.write(w, docs[i])
					}
					return err
				})
				timeRead(b, path, func() error {
					_, err := format.ReadCorpus(path, format.Options{})
					return err
				})
			})
		}
	}
}

func BenchmarkConvert(b *testing.B) {
	for _, shape := range []runShape{smallRun, largeRun} {
		b.Run("run/"+shape.name, func(b *testing.B) {
			race(b, []string{verify(b), "convert", "run", shape.run(b, 0), "--to", "json"}, nil)
		})
	}
	for _, shape := range []runShape{smallRun, shallowRun} {
		b.Run("judgments/"+shape.name, func(b *testing.B) {
			race(b, []string{verify(b), "convert", "judgments", shape.qrels(b), "--to", "beir"}, nil)
		})
	}
}

// BenchmarkRunGrowth shows whether time and memory keep in step with the lines. The largest run takes 2.6 GB of disk.
func BenchmarkRunGrowth(b *testing.B) {
	for _, shape := range []runShape{
		{name: "698x1000", queries: 698, depth: 1000, judged: 8}, largeRun, {name: "69800x1000", queries: 69800, depth: 1000, judged: 8},
	} {
		b.Run(shape.name, func(b *testing.B) {
			race(b, []string{verify(b), "eval", shape.qrels(b), shape.run(b, 0), "-m", "map"}, nil)
		})
	}
}
