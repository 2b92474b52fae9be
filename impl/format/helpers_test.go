package format_test

import (
	"bytes"
	"errors"
	"flag"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"github.com/ulikunitz/xz"
	"golang.org/x/text/encoding/unicode"

	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

// TestMain seeds the properties, so that a failure repeats.
func TestMain(m *testing.M) {
	if os.Getenv("RAPID_SEED") == "" {
		_ = flag.Set("rapid.seed", "1")
	}
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// reporter is what testing.T and rapid.T share.
type reporter interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t reporter, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

func equal[T any](t reporter, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got); diff != "" {
		t.Fatalf("-want +got:\n%s", diff)
	}
}

// file saves content under a name that says nothing about its form.
func file(t testing.TB, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "input")
	must(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

type lists map[string][]rank.Hit

func listsOf(run *rank.Run) lists {
	all := lists{}
	for _, query := range run.Queries() {
		all[query] = run.Top(query, 0)
	}
	return all
}

func readRun(t *testing.T, content string, o format.Options) *rank.Run {
	t.Helper()
	run, err := format.ReadRun(file(t, content), o)
	must(t, err)
	return run
}

func readQrels(t *testing.T, content string, o format.Options) rank.Qrels {
	t.Helper()
	qrels, err := format.ReadQrels([]string{file(t, content)}, o)
	must(t, err)
	return qrels
}

// refused demands an error with a file, the given line, a remedy, and each of the phrases.
func refused(t *testing.T, err error, line int, phrases ...string) {
	t.Helper()
	fault, ok := errors.AsType[*format.Error](err)
	if !ok || fault.File == "" || fault.Line != line || fault.Remedy == "" {
		t.Fatalf("want a file, line %d and a remedy; got: %v", line, err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Fatalf("no %q in: %v", phrase, err)
		}
	}
}

func packed(content string, packer func(io.Writer) io.WriteCloser) string {
	var buffer bytes.Buffer
	w := packer(&buffer)
	_, _ = io.WriteString(w, content)
	_ = w.Close()
	return buffer.String()
}

func gzipped(content string) string {
	return packed(content, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
}

func zstdPacked(content string) string {
	return packed(content, func(w io.Writer) io.WriteCloser {
		packer, _ := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest))
		return packer
	})
}

func utf16(order unicode.Endianness) func(string) string {
	return func(content string) string {
		encoded, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(content)
		return encoded
	}
}

// savings are the ways to save any text file that must not change what it says.
var savings = map[string]func(string) string{
	"as it is":         func(s string) string { return s },
	"CRLF":             func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"CR":               func(s string) string { return strings.ReplaceAll(s, "\n", "\r") },
	"no final newline": func(s string) string { return strings.TrimSuffix(s, "\n") },
	"byte-order mark":  func(s string) string { return "\ufeff" + s },
	"UTF-16LE":         utf16(unicode.LittleEndian),
	"UTF-16BE":         utf16(unicode.BigEndian),
	"blank lines":      func(s string) string { return "\n \n" + strings.ReplaceAll(s, "\n", "\n\n \t\n") },
	"comment on top":   func(s string) string { return "# made on a \"Monday, by hand\n#\n" + s },
	"gzip":             gzipped,
	"two gzip members": func(s string) string { return gzipped(s[:9]) + gzipped(s[9:]) },
	"xz": func(s string) string {
		return packed(s, func(w io.Writer) io.WriteCloser {
			packer, _ := xz.WriterConfig{DictCap: 4096}.NewWriter(w)
			return packer
		})
	},
	"zip":  func(s string) string { return zipped(s) },
	"zstd": zstdPacked,
}

// eachSaving reads every form of a file, saved in every way.
func eachSaving(t *testing.T, forms map[string]string, check func(t *testing.T, content string)) {
	for form, content := range forms {
		for saving, save := range savings {
			t.Run(form+"/"+saving, func(t *testing.T) { check(t, save(content)) })
		}
	}
}
