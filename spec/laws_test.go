package spec_test

import (
	"context"
	"maps"
	"os"
	"slices"
	"strconv"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
	"github.com/rankspec/rankspec/spec/textbook"
)

// These are the laws that "verify certify" holds a ranker to. Here the ranker is the textbook's literal
// formulas, and the certifier's expected answers come from impl, so a slip in either breaks a law.
var _ = Describe("The laws of a live ranker", Label("conformance"), func() {
	for _, contract := range []string{"bm25", "tfidf", "dense", "rrf", "hybrid", "ndcg", "rr", "ap", "precision", "recall", "lexical"} {
		Describe(contract, func() {
			certificate := sync.OnceValues(func() (*conformance.Certificate, error) {
				options := conformance.Options{Contract: contract, Level: conformance.SameScores, Seed: lawSeed(), Cases: 20}
				if contract == "dense" {
					options.Settings = []string{"recall.documents=300"}
				}
				return conformance.Certify(context.Background(), &textbookSubject{contract: contract}, options)
			})
			for _, law := range conformance.Laws() {
				if !slices.Contains(law.Contracts, contract) || !slices.Contains(law.Commands, "certify") || law.Operation != "" {
					continue
				}
				It(law.ID+": "+law.Statement, func() {
					c, err := certificate()
					Expect(err).NotTo(HaveOccurred())
					Expect(c.Laws).To(ContainElement(And(HaveField("ID", law.ID), HaveField("Status", conformance.Passed))), "%v", c.Err())
				})
			}
		})
	}
})

func lawSeed() uint64 {
	seed, _ := strconv.ParseUint(os.Getenv("RAPID_SEED"), 10, 64)
	return seed
}

// textbookSubject puts spec/textbook behind the protocol's basic operations.
type textbookSubject struct {
	contract string
	docs     []rank.Document
	counted  textbook.Dialects
	ids      []string
	vectors  [][]float64
}

func (s *textbookSubject) Index(_ context.Context, docs []rank.Document) error {
	s.docs, s.counted, s.ids, s.vectors = docs, textbook.NewDialects(docs), nil, nil
	for _, d := range docs {
		if s.contract == "dense" || s.contract == "hybrid" {
			s.ids, s.vectors = append(s.ids, d.ID), append(s.vectors, textbook.HashEmbedding(textbook.Tokens(d.Title+" "+d.Text)))
		}
	}
	return nil
}

func (s *textbookSubject) Add(ctx context.Context, docs []rank.Document) error {
	return s.Index(ctx, slices.Concat(s.docs, docs))
}

func (s *textbookSubject) Delete(ctx context.Context, ids []string) error {
	return s.Index(ctx, slices.DeleteFunc(s.docs, func(d rank.Document) bool { return slices.Contains(ids, d.ID) }))
}

func (s *textbookSubject) Search(_ context.Context, query string, k int) ([]rank.Hit, error) {
	formula := dialect.Reference()
	if s.contract == "tfidf" {
		formula.TF = dialect.Logarithmic
	}
	hits, near := s.counted.Search(formula, query), textbook.Nearest(s.ids, s.vectors, textbook.HashEmbedding(textbook.Tokens(query)))
	switch s.contract {
	case "dense":
		hits = near
	case "hybrid":
		hits = fusedByTextbook([][]rank.Hit{rank.Top(hits, retrieve.DefaultDepth), rank.Top(near, retrieve.DefaultDepth)})
	}
	return rank.Top(hits, k), nil
}

func fusedByTextbook(lists [][]rank.Hit) (hits []rank.Hit) {
	for id, score := range textbook.RRF(lists, 60, slices.Repeat([]float64{1}, len(lists))) {
		hits = append(hits, rank.Hit{ID: id, Score: score})
	}
	rank.Sort(hits)
	return hits
}

func (s *textbookSubject) Fuse(_ context.Context, rankings [][]string) ([]rank.Hit, error) {
	lists := make([][]rank.Hit, len(rankings))
	for i, ids := range rankings {
		lists[i] = rank.InOrder(firstPlaces(ids)...)
	}
	return fusedByTextbook(lists), nil
}

func firstPlaces(ids []string) (distinct []string) {
	for _, id := range ids {
		if !slices.Contains(distinct, id) {
			distinct = append(distinct, id)
		}
	}
	return distinct
}

func (s *textbookSubject) IndexVectors(_ context.Context, vectors []protocol.Vector) error {
	s.ids, s.vectors = nil, nil
	for _, v := range vectors {
		s.ids, s.vectors = append(s.ids, v.ID), append(s.vectors, v.Values)
	}
	return nil
}

func (s *textbookSubject) SearchVector(_ context.Context, query []float64, k int) ([]rank.Hit, error) {
	return rank.Top(textbook.Nearest(s.ids, s.vectors, query), k), nil
}

func (s *textbookSubject) Measure(_ context.Context, e protocol.Evaluation) (float64, error) {
	kinds := map[string]measure.Kind{"ndcg": measure.NDCG, "rr": measure.RR, "ap": measure.AP, "precision": measure.Precision, "recall": measure.Recall}
	sum := 0.0
	for _, query := range slices.Sorted(maps.Keys(e.Qrels)) {
		sum += textbook.Score(measure.Measure{Kind: kinds[e.Measure], Cutoff: e.K}, firstPlaces(e.Run[query]), e.Qrels[query])
	}
	return sum / float64(len(e.Qrels)), nil
}
