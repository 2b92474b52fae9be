package format

import (
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
)

// endless repeats some text for ever, so a reader that lacks a limit never returns.
type endless struct{ rest, text string }

func (e *endless) Read(p []byte) (int, error) {
	if e.rest == "" {
		e.rest = e.text
	}
	n := copy(p, e.rest)
	e.rest = e.rest[n:]
	return n, nil
}

func TestInputPastALimitIsRefused(t *testing.T) {
	packer, err := zstd.NewWriter(nil)
	if err != nil {
		t.Fatal(err)
	}
	comments := packer.EncodeAll(bytes.Repeat([]byte("# "+strings.Repeat("x", 1000)+"\n"), 1000), nil)
	for name, c := range map[string]struct{ start, repeated, want string }{
		"line":        {"q Q0 ", "x", "longer than the limit of 64 MiB"},
		"open quote":  {"qid,docid,score\nq,\"", strings.Repeat("x", 99) + "\n", "longer than the limit of 64 MiB"},
		"JSON string": {`{"q": {"`, "x", "longer than the limit of 64 MiB"},
		"nesting":     {`[{"more": `, "[", "exceeded max depth"},
		"columns":     {strings.Repeat("x ", maxColumns+1), "\n", "limit of 10000 columns"},
		"fields":      {"[{", `"a": 1,`, "limit of 10000 columns"},
		"separators":  {"qid,docid,score\n" + strings.Repeat(",", maxSeparators+1), "\n", "limit of 1048576 separators"},
		"id":          {"q Q0 " + strings.Repeat("x", maxID+1) + " 1 1 t\n", "\n", "limit of 16 KiB"},
		"expansion":   {"", string(comments), "limit of 200 times its size"},
	} {
		t.Run(name, func(t *testing.T) {
			open := func(name string) (io.ReadCloser, error) {
				return decompress(name, io.NopCloser(&endless{rest: c.start, text: strings.Repeat(c.repeated, 1000)}))
			}
			if _, err := readRun(open, "endless", Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Fatalf("got %v, want %s", err, c.want)
			}
		})
	}
}

func TestAFilePastTheSizeLimitIsRefused(t *testing.T) {
	nearlyFull := &stream{name: "large", plain: strings.NewReader("xy"), size: maxSize - 1, file: countedFile{size: maxSize}}
	if _, err := io.ReadAll(nearlyFull); err == nil || !strings.Contains(err.Error(), "limit of 64 GiB") {
		t.Fatalf("got %v", err)
	}
}
