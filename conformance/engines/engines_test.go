package engines_test

import (
	"os/exec"
	"slices"
	"testing"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/engines"
	"github.com/rankspec/rankspec/conformance/engines/opensearch"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// start runs an engine's adapter, or skips when the engine is not installed.
func start(t *testing.T, name string) (engines.Engine, *protocol.Process) {
	t.Helper()
	t.Chdir(testenv.Root())
	all := engines.All(testenv.Peer(t, "."))
	engine := all[slices.IndexFunc(all, func(e engines.Engine) bool { return e.Name == name })]
	if exec.Command(engine.Version[0], engine.Version[1:]...).Run() != nil {
		testenv.Missing(t, engine.Title+", which .ci/install provides")
	}
	process, err := protocol.Start(engine.Command[0], engine.Command[1:]...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Close() })
	return engine, process
}

func certify(t *testing.T, subject protocol.Subject, options conformance.Options) *conformance.Certificate {
	t.Helper()
	options.Seed, options.Cases = 1, 3
	certificate, err := conformance.Certify(t.Context(), subject, options)
	if err != nil {
		t.Fatal(err)
	}
	return certificate
}

func TestRealEnginesPassTheirOwnContracts(t *testing.T) {
	for _, name := range []string{"xapian", "minisearch"} {
		t.Run(name, func(t *testing.T) {
			engine, process := start(t, name)
			if err := certify(t, process, conformance.Options{Contract: engine.Name, Level: agree.SameScores, RequireAll: true}).Err(); err != nil {
				t.Error(err)
			}
		})
	}
}

func TestRealEnginesFailTheReferenceForTrueReasons(t *testing.T) {
	for name, law := range map[string]string{
		"rank-bm25": "bm25/idf-non-negative", // Its floor is a share of the mean IDF, which can be negative.
		"wink":      "ranker/answers",        // It refuses fewer than three documents.
	} {
		t.Run(name, func(t *testing.T) {
			_, process := start(t, name)
			certificate := certify(t, process, conformance.Options{})
			if certificate.Pass || !slices.ContainsFunc(certificate.Laws, func(o conformance.Outcome) bool { return o.ID == law && o.Status == conformance.Failed }) {
				t.Errorf("want %s broken, got %v", law, certificate.Err())
			}
		})
	}
}

func TestOpenSearchShardsHaveTheirOwnIDF(t *testing.T) {
	client, err := opensearch.New(opensearch.Config{URL: testenv.Env(t, "RANKSPEC_TEST_OPENSEARCH")})
	if err != nil {
		t.Fatal(err)
	}
	subject, err := client.NewSubject(3)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := subject.Close(); err != nil {
			t.Error(err)
		}
	})
	// One case, since a whole certification takes a server many seconds. Five copies cannot be spread evenly over three shards.
	copies := cases.Case{Query: "gurdep", K: 5}
	for _, id := range []string{"d1", "d2", "d3", "d4", "d5"} {
		copies.Docs = append(copies.Docs, rank.Document{ID: id, Text: "gurdep"})
	}
	certificate := certify(t, subject, conformance.Options{
		Contract: "lucene", Replay: []conformance.Finding{{ID: "bm25/equal-documents", Counterexample: copies}},
	})
	if !slices.ContainsFunc(certificate.Findings, func(f conformance.Finding) bool { return f.Fault == "idf-per-shard" }) {
		t.Errorf("got %v", certificate.Err())
	}
}
