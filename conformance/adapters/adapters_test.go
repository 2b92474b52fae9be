// Package adapters_test certifies the example adapters, which are in other languages.
package adapters_test

import (
	"errors"
	"testing"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/spec/testenv"
)

func TestAdaptersAreCertified(t *testing.T) {
	for _, adapter := range []struct {
		program, file, contract string
		settings                []string
	}{
		{"python3", "bm25.py", "bm25", nil},
		{"node", "bm25.mjs", "bm25", nil},
		{"python3", "cosine.py", "dense", []string{"embedder=supplied", "recall.documents=100"}},
		{"python3", "rrf.py", "rrf", nil},
		{"python3", "ndcg.py", "ndcg", nil},
	} {
		t.Run(adapter.file, func(t *testing.T) {
			t.Parallel()
			process, err := protocol.Start(testenv.Program(t, adapter.program), adapter.file)
			if err != nil {
				t.Fatal(err)
			}
			certificate, err := conformance.Certify(t.Context(), process, conformance.Options{
				Contract: adapter.contract, Settings: adapter.settings, Level: agree.SameScores, Cases: 15, RequireAll: true,
			})
			if err := errors.Join(err, process.Close()); err != nil {
				t.Fatal(err)
			}
			if err := certificate.Err(); err != nil {
				t.Error(err)
			}
		})
	}
}
