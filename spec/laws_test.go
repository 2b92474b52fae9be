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
	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/fusion"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// These are the laws that "verify certify" holds an outside ranker to, here held against impl.
var _ = Describe("The laws of a live ranker", Label("conformance"), func() {
	for _, family := range append(contract.Families(), claim.NDCG) {
		Describe(string(family), func() {
			certificate := sync.OnceValues(func() (*conformance.Certificate, error) {
				return conformance.Certify(context.Background(), &implSubject{ranker: string(family)},
					conformance.Options{Contract: string(family), Level: conformance.SameScores, Seed: lawSeed(), Cases: 30})
			})
			for _, law := range conformance.Laws() {
				if !slices.Contains(law.Families, family) {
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

// implSubject puts impl behind the protocol. A lexical index grows in place; for any other change
// impl has only the constructor.
type implSubject struct {
	ranker  string
	docs    []rank.Document
	text    rank.Searcher
	vectors *dense.Index
}

func (s *implSubject) Index(_ context.Context, docs []rank.Document) error {
	config, err := retrieve.Configure(s.ranker, nil)
	if s.docs = docs; err != nil {
		return err
	}
	if config.HasDense() {
		s.text, err = retrieve.New(docs, config)
	} else {
		s.text, err = bm25.New(docs, config.Lists[0].Params)
	}
	return err
}

func (s *implSubject) Add(ctx context.Context, docs []rank.Document) error {
	s.docs = slices.Concat(s.docs, docs)
	if index, grows := s.text.(*bm25.Index); grows {
		return index.Add(docs...)
	}
	return s.Index(ctx, s.docs)
}

func (s *implSubject) Delete(ctx context.Context, ids []string) error {
	return s.Index(ctx, cases.Case{Docs: s.docs, Deleted: ids}.Fresh().Docs)
}

func (s *implSubject) Search(_ context.Context, query string, k int) ([]rank.Hit, error) {
	return s.text.Search(query, k), nil
}

func (s *implSubject) Fuse(_ context.Context, rankings [][]string) ([]rank.Hit, error) {
	return fusion.RRF{K: fusion.DefaultK}.Fuse(claim.Ranked(rankings)), nil
}

func (s *implSubject) IndexVectors(_ context.Context, vectors []protocol.Vector) (err error) {
	s.vectors, err = claim.IndexOf(vectors)
	return err
}

func (s *implSubject) SearchVector(_ context.Context, query []float64, k int) ([]rank.Hit, error) {
	return s.vectors.Search(query, k), nil
}

func (s *implSubject) Measure(_ context.Context, e protocol.Evaluation) (float64, error) {
	if (cases.Case{Run: e.Run}).HasRepeats() {
		return 0, protocol.Refusal("a run lists a document once for a query")
	}
	sum := 0.0
	for _, query := range slices.Sorted(maps.Keys(e.Qrels)) {
		sum += measure.Measure{Kind: measure.NDCG, Cutoff: e.K}.Score(rank.InOrder(e.Run[query]...), e.Qrels[query])
	}
	return sum / float64(len(e.Qrels)), nil
}
