package claim

import (
	"maps"
	"slices"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// Covers reports whether the claim says what the answer to a case is.
func (c Claim) Covers(input cases.Case) bool {
	switch input.Form() {
	case cases.VectorForm, cases.CloudForm:
		return c.Is(contract.Dense)
	case cases.FusionForm:
		return c.Is(contract.RRF) && (c.Lists == 0 || c.Lists == len(input.Rankings))
	case cases.MeasureForm:
		return c.Is(NDCG)
	default:
		return !c.Is(contract.RRF, NDCG) && !c.Supplied
	}
}

// Expect pairs a ranker's hits with the scores that the claim gives them. It must cover the case.
func (c Claim) Expect(input cases.Case, hits []rank.Hit) (agree.List, error) {
	input = input.Fresh()
	switch {
	case c.Lexical():
		corpus, err := c.Corpus(input.Docs)
		if err != nil {
			return agree.List{}, err
		}
		return c.Dialect.List(corpus, rank.Query{Text: input.Query}, hits, input.K), nil
	case c.Is(contract.Hybrid):
		return c.expectHybrid(input, hits)
	case c.Is(contract.RRF):
		return c.FusionOf(len(input.Rankings)).List("", hits, agree.BallotsOf(Ranked(input.Rankings))), nil
	case c.Is(NDCG):
		return agree.NewList("", hits, c.expectMeasure(input)), nil
	default:
		return agree.NewList("", hits, c.expectCosines(input)), nil
	}
}

// Ranked gives lists of ids falling scores.
func Ranked(rankings [][]string) [][]rank.Hit {
	lists := make([][]rank.Hit, len(rankings))
	for i, ids := range rankings {
		lists[i] = rank.InOrder(ids...)
	}
	return lists
}

// FusionOf returns the claim's fusion for so many lists.
func (c Claim) FusionOf(lists int) agree.Fusion {
	f := c.Fusion
	if len(f.Depths) != lists {
		f.Weights, f.Depths = slices.Repeat(f.Weights, lists), slices.Repeat(f.Depths, lists)
	}
	return f
}

// HybridLists returns the whole of each list that a hybrid fuses.
func (c Claim) HybridLists(docs []rank.Document, query string) ([][]rank.Hit, error) {
	config := c.Ranker
	config.Lists = slices.Clone(config.Lists)
	for i := range config.Lists {
		config.Lists[i].Depth = 0
	}
	ranker, err := retrieve.New(docs, config)
	if err != nil {
		return nil, err
	}
	return ranker.Lists([]rank.Query{{Text: query}})[0], nil
}

func (c Claim) expectHybrid(input cases.Case, hits []rank.Hit) (agree.List, error) {
	lists, err := c.HybridLists(input.Docs, input.Query)
	scores := make([][]agree.Score, len(lists))
	for i, list := range lists {
		scores[i] = agree.Scores(list, embed.Dimensions, 1)
	}
	return c.Fusion.List("", hits, agree.NewBallots(scores)), err
}

// Embed returns the hash embedder's vectors of documents.
func (c Claim) Embed(docs []rank.Document) []protocol.Vector {
	vectors := make([]protocol.Vector, len(docs))
	for i, d := range docs {
		vectors[i] = protocol.Vector{ID: d.ID, Values: embed.Hash(retrieve.Text(d, c.Ranker.Lists[0].Fields))}
	}
	return vectors
}

// IndexOf returns the exact index of vectors.
func IndexOf(vectors []protocol.Vector) (*dense.Index, error) {
	ids, points := make([]string, len(vectors)), make([][]float64, len(vectors))
	for i, v := range vectors {
		ids[i], points[i] = v.ID, v.Values
	}
	return dense.New(ids, points)
}

func (c Claim) vectorsOf(input cases.Case) (docs []protocol.Vector, query []float64) {
	if input.Form() == cases.TextForm {
		return c.Embed(input.Docs), embed.Hash(input.Query)
	}
	return input.Vectors, input.Vector
}

func (c Claim) expectCosines(input cases.Case) []agree.Score {
	vectors, query := c.vectorsOf(input)
	hits := make([]rank.Hit, len(vectors))
	for i, v := range vectors {
		hits[i] = rank.Hit{ID: v.ID, Score: dense.Cosine(query, v.Values)}
	}
	return agree.Scores(hits, len(query), 1)
}

func (c Claim) expectMeasure(input cases.Case) []agree.Score {
	m, sum := c.Measure, 0.0
	m.Cutoff = input.K
	for _, query := range slices.Sorted(maps.Keys(input.Qrels)) {
		sum += m.Score(rank.InOrder(Blanked(input.Run[query])...), input.Qrels[query])
	}
	return agree.Scores([]rank.Hit{{ID: protocol.NDCG, Score: sum / float64(len(input.Qrels))}}, input.K+len(input.Qrels), 1)
}

// Blanked returns a ranking in which a repeated document keeps its place but is no judged document.
func Blanked(ids []string) []string {
	blanked := slices.Clone(ids)
	for i, id := range ids {
		if slices.Contains(ids[:i], id) {
			blanked[i] = ""
		}
	}
	return blanked
}
