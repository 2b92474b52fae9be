package runcheck_test

import (
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/impl/settings"
	. "github.com/rankspec/rankspec/spec/property"
)

func TestSpecs(t *testing.T) { RunContracts(t, "checking a run") }

// declaredAs reads a contract's name and settings, as in "bm25 k1=1.2".
func declaredAs(words string, lists int) *contract.Contract {
	fields := strings.Fields(words)
	return must(contract.Declare(fields[0], must(settings.Parse(fields[1:])), lists))
}

func dialectOf(words string) dialect.Dialect { return declaredAs(words, 0).Dialect }

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

func rankerOf(docs []rank.Document, name string, pairs ...string) *retrieve.Ranker {
	return must(retrieve.New(docs, must(retrieve.Configure(name, must(settings.Parse(pairs))))))
}

func defaultRunOn(fixture *fixtures.Fixture, ranker string) *rank.Run {
	return rankerOf(fixture.Documents, ranker).Run(fixture.Queries, 0)
}

func builtInFixture(name string) *fixtures.Fixture {
	return must(fixtures.Load(name, format.Options{}))
}

func countedCorpus(docs []rank.Document) *dialect.Corpus {
	return must(dialect.NewCorpus(docs, bm25.Defaults()))
}

func scoresByID(hits []rank.Hit) map[string]float64 {
	scores := map[string]float64{}
	for _, hit := range hits {
		scores[hit.ID] = hit.Score
	}
	return scores
}

func withScores(hits []rank.Hit, change func(float64) float64) []rank.Hit {
	hits = slices.Clone(hits)
	for i := range hits {
		hits[i].Score = change(hits[i].Score)
	}
	return hits
}

func pets() []rank.Document {
	return []rank.Document{
		{ID: "d1", Text: "cat cat cat cat dog"}, {ID: "d2", Text: "cat fish"},
		{ID: "d3", Text: "dog dog bird bird bird bird"}, {ID: "d4", Text: "fish fish fish dog"},
	}
}
