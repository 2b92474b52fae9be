package format

import (
	"bytes"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/impl/rank"
)

func openBytes(data []byte) opener {
	return func(name string) (io.ReadCloser, error) { return decompress(name, io.NopCloser(bytes.NewReader(data))) }
}

// accepted reports whether a read succeeded, and demands that a refusal is an [Error].
func accepted(t *testing.T, err error) bool {
	t.Helper()
	if fault, ok := errors.AsType[*Error](err); err != nil && (!ok || fault.File == "") {
		t.Fatalf("no file in: %v", err)
	}
	return err == nil
}

func FuzzNumber(f *testing.F) {
	for _, seed := range []string{"0", "-0", "1.", ".5", "-.", "+1", "20.000002", "999999999999999", "9007199254740993", "0.1234567890123", "1e-400", "1e400", "1_0", "0x1p2", "inf", "1.2.3", "--1", ""} {
		f.Add(seed)
	}
	decimal := regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)
	f.Fuzz(func(t *testing.T, text string) {
		want, err := strconv.ParseFloat(text, 64)
		got, ok := parseNumber([]byte(text))
		if ok != (err == nil && decimal.MatchString(text)) || ok && math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q: got %v, %v; strconv gives %v, %v", text, got, ok, want, err)
		}
	})
}

func FuzzBlankBits(f *testing.F) {
	f.Add(bytes.Repeat([]byte("\x00\x1f !\x7f\x80\xa0\xa1\xff\n"), 7))
	f.Add([]byte("a b"))
	f.Fuzz(func(t *testing.T, data []byte) {
		blanks := blankBits(data)
		for i := range 64 {
			if want := i < len(data) && data[i] <= ' '; want != (blanks>>i&1 == 1) {
				t.Fatalf("%q: bit %d of %b", data, i, blanks)
			}
		}
	})
}

// FuzzRun holds that any bytes are either refused, or give a run that is in order and can be written.
func FuzzRun(f *testing.F) {
	var run rank.Run
	run.Set("q", []rank.Hit{{ID: "a", Score: 1.5}, {ID: "b", Score: 1.5}})
	for _, form := range RunForms() {
		var seed bytes.Buffer
		if err := WriteRun(&seed, &run, form); err != nil {
			f.Fatal(err)
		}
		f.Add(seed.Bytes())
	}
	f.Add([]byte("# c\nq Q0 a 3 1 t\r\nq Q0 b 2 1 t\n#r\nq Q0 c 1 0 t"))
	f.Add([]byte("Title\nqid;docid;score\n'007;\"a\nb\";1,5\n# \"\n"))
	f.Fuzz(func(t *testing.T, data []byte) {
		run, err := readRun(openBytes(data), "fuzz", Options{})
		if !accepted(t, err) {
			return
		}
		for _, query := range run.Queries() {
			hits, stated := run.Top(query, 0), run.AppendStated(nil, query)
			ids := slices.Compact(slices.Sorted(slices.Values(rank.IDs(hits))))
			if rank.Sort(stated); !slices.Equal(hits, stated) || len(ids) != len(hits) {
				t.Fatalf("query %q has %v, but sorted, %v", query, hits, stated)
			}
		}
		if err := WriteRun(io.Discard, run, JSON); err != nil {
			t.Fatal(err)
		}
	})
}

// FuzzQrels holds that any bytes are either refused, or give judgments that survive a round trip.
func FuzzQrels(f *testing.F) {
	for _, form := range QrelsForms() {
		var seed bytes.Buffer
		if err := WriteQrels(&seed, rank.Qrels{"q": {"a": 0, "=b": 2}}, form); err != nil {
			f.Fatal(err)
		}
		f.Add(seed.Bytes())
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		first, second := newQrelsReader(Options{}), newQrelsReader(Options{})
		if _, err := first.read(openBytes(data), "fuzz"); !accepted(t, err) {
			return
		}
		var again bytes.Buffer
		if err := WriteQrels(&again, first.People, JSONLines); err != nil {
			t.Fatal(err)
		}
		if _, err := second.read(openBytes(again.Bytes()), "again"); err != nil || !cmp.Equal(first.People, second.People) {
			t.Fatalf("%v became %v, %v", first.People, second.People, err)
		}
	})
}

// FuzzCorpus holds that any bytes are either refused, or give documents with distinct ids.
func FuzzCorpus(f *testing.F) {
	for _, seed := range []string{"a\tx\n#b\nc\t", "a  x\n", "Title\nid,text,family\na,\"x\ny\",f\n", `{"_id": 1, "text": "\u00e9", "fields": {"s": "x"}}`, "[{\"id\": \"a\",\n\"contents\": null}]"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		docs, err := readCorpus(openBytes(data), "fuzz", Options{})
		seen := map[string]bool{"": true}
		for i := 0; accepted(t, err) && i < len(docs); i++ {
			if seen[docs[i].ID] {
				t.Fatalf("id %q", docs[i].ID)
			}
			seen[docs[i].ID] = true
		}
	})
}
