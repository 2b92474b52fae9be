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

func TestTheReportNamesEachGapUntilAllAreFilled(t *testing.T) {
	for file, answers := range solutions {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			stub, err := os.ReadFile(file)
			if err != nil {
				t.Fatal(err)
			}
			contract, _, _ := strings.Cut(file, ".")
			if got := certify(t, file, string(stub)); got.Err() == nil || fmt.Sprint(got.Differs) != fmt.Sprint(parts[contract]) {
				t.Errorf("untouched, the parts that differ are %v and the error is %v; want %v", got.Differs, got.Err(), parts[contract])
			}
			filled := 0
			solved := gap.ReplaceAllStringFunc(string(stub), func(string) string {
				filled++
				return "return " + answers[filled-1]
			})
			if err := certify(t, file, solved).Err(); err != nil {
				t.Errorf("solved: %v", err)
			}
		})
	}
}

func certify(t *testing.T, file, source string) *conformance.Certificate {
	t.Helper()
	path := filepath.Join(t.TempDir(), file)
	if err := os.WriteFile(path, []byte(source), 0o600); err != nil {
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
