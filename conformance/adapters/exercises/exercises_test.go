// Package exercises_test follows the students' stubs from their first certification to their last.
package exercises_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/spec/testenv"
)

var (
	// parts are each contract's gaps, in the order of its stubs.
	parts = map[string][]string{
		"bm25": {"idf", "tf", "length"}, "rrf": {"vote", "absent", "combine"}, "ndcg": {"gain", "discount", "ideal"},
	}
	solutions = map[string][]string{
		"bm25.py":  {"math.log(1 + (n - df + 0.5) / (df + 0.5))", "tf * (K1 + 1) / (tf + K1 * norm)", "1 - B + B * length / mean_length"},
		"bm25.mjs": {"Math.log(1 + (n - df + 0.5) / (df + 0.5))", "tf * (K1 + 1) / (tf + K1 * norm)", "1 - B + B * length / meanLength"},
		"rrf.py":   {"1 / (K + rank)", "0", "sum(votes)"},
		"rrf.mjs":  {"1 / (K + rank)", "0", "votes.reduce((a, b) => a + b)"},
		"ndcg.py":  {"grade", "1 / math.log2(rank + 1)", "sorted(judged, reverse=True)"},
		"ndcg.mjs": {"grade", "1 / Math.log2(rank + 1)", "judged.sort((a, b) => b - a)"},
	}
	programs = map[string]string{"py": "python3", "mjs": "node"}
	gap      = regexp.MustCompile(`return .* TODO`)
)

func TestTheReportNamesThePartThatIsLeft(t *testing.T) {
	for file := range solutions {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			contract, _, _ := strings.Cut(file, ".")
			for left, part := range parts[contract] {
				certificate := certify(t, file, left)
				if got := fmt.Sprint(certificate.Differs); certificate.Err() == nil || got != "["+part+"]" {
					t.Errorf("with only %s left to do, the parts that differ are %s, and the error is %v", part, got, certificate.Err())
				}
			}
			if err := certify(t, file, -1).Err(); err != nil {
				t.Errorf("with every part done: %v", err)
			}
		})
	}
}

// certify fills every gap of a stub but the one at left.
func certify(t *testing.T, file string, left int) *conformance.Certificate {
	t.Helper()
	stub, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	at := -1
	filled := gap.ReplaceAllStringFunc(string(stub), func(line string) string {
		if at++; at == left {
			return line
		}
		return "return " + solutions[file][at]
	})
	path := filepath.Join(t.TempDir(), file)
	if err := os.WriteFile(path, []byte(filled), 0o600); err != nil {
		t.Fatal(err)
	}
	contract, extension, _ := strings.Cut(file, ".")
	process, err := protocol.Start(testenv.Program(t, programs[extension]), path)
	if err != nil {
		t.Fatal(err)
	}
	certificate, err := conformance.Certify(t.Context(), process, conformance.Options{Contract: contract, Level: conformance.SameScores, Cases: 5})
	if err := errors.Join(err, process.Close()); err != nil {
		t.Fatal(err)
	}
	return certificate
}
