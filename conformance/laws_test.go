package conformance_test

import (
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance"
)

func TestWorkedExamples(t *testing.T) {
	// ln 2 · 4·2.5/(4 + 1.5·(0.25 + 0.75·5/4.25)); (1 + ln 4)·ln 2; 24/25; 1/63; 1/(2 + 1/log2 3 + 1/2).
	want := map[string]string{
		"bm25/scores":   "gurdep (tf 4, df 2): idf 0.693147 × tf part 1.75484 = 1.21636",
		"tfidf/scores":  "idf 0.693147 × tf part 2.38629 = 1.65405",
		"bm25/fields":   `index   d2 = title "nilpap", text "gurdep gurdep"`,
		"ranker/edit":   "delete  d3 d4\nsearch  \"gurdep\", k = 4\nadd     d3 = ",
		"dense/scores":  "search  [3 4], k = 3\ndot product 24, lengths 5 and 5: cosine 0.96",
		"rrf/scores":    "list 1: no vote\nlist 2: 1/(60 + rank 2) = 0.016129",
		"hybrid/scores": "bm25: 1/(60 + rank 3) = 0.015873",
		"ndcg/ideal":    "q1: (1/log2 2) over the ideal (2/log2 2 + 1/log2 3 + 1/log2 4) = 0.319394",
	}
	for _, l := range conformance.Laws() {
		example, err := l.Example()
		if err != nil || (example == nil) != (l.ID == "dense/recall" || l.Commands[0] == "check") {
			t.Fatalf("%s: %v, %v", l.ID, example, err)
		}
		if example == nil {
			continue
		}
		lines := example.Case.Lines()
		for _, answer := range example.Answer {
			lines = append(lines, answer.Arithmetic...)
		}
		if text := strings.Join(lines, "\n"); len(example.Answer) == 0 && l.Contracts[0] != "lexical" || !strings.Contains(text, want[l.ID]) {
			t.Errorf("%s: want %s in\n%s", l.ID, want[l.ID], text)
		}
	}
}
