package runcheck

import (
	"cmp"
	"fmt"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/embed"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/retrieve"
)

// cosineRoundings is how many float32 roundings a cosine may be off by. The errors of a long dot
// product mostly cancel, so this serves for thousands of dimensions.
const cosineRoundings = 56

// denseOracle is also its own ranker's embedder, so that it can keep the vectors and score any document.
type denseOracle struct {
	*checker
	embed.Embedder
	vectors map[string][]float64
	nearest *retrieve.Ranker
}

func newDenseOracle(c *checker) (_ oracle, err error) {
	config := c.Contract.Ranker
	o := &denseOracle{checker: c, Embedder: cmp.Or[embed.Embedder](config.Embedder, embed.Hasher{})}
	config.Embedder, config.Progress = o, c.Progress
	o.nearest, err = c.ranker.With(config)
	return o, err
}

func (o *denseOracle) Documents(ids, texts []string) ([][]float64, error) {
	vectors, err := o.Embedder.Documents(ids, texts)
	o.vectors = make(map[string][]float64, len(ids))
	for i, vector := range vectors[:min(len(vectors), len(ids))] {
		o.vectors[ids[i]] = vector
	}
	return vectors, err
}

func (*denseOracle) identify([]identify.Answer) identify.Result {
	return identify.Result{Outcome: identify.NotAttempted}
}

func (*denseOracle) rivals([]identify.Answer) []rival { return nil }

func (o *denseOracle) lists(answers []identify.Answer) []agree.List {
	longest := 0
	for _, answer := range answers {
		longest = max(longest, len(answer.Hits))
	}
	// One more than the longest list is sure to hold the best document that a list omits.
	best, lists := o.nearest.Run(o.Queries, longest+1), make([]agree.List, len(answers))
	parallel.For(len(answers), func(i int) {
		query, hits := answers[i].Query, answers[i].Hits
		expected, vector := best.Top(query.ID, len(hits)+1), o.Query(query.Text)
		for _, hit := range hits {
			if doc := o.vectors[hit.ID]; doc != nil && vector != nil {
				expected = append(expected, rank.Hit{ID: hit.ID, Score: dense.Cosine(vector, doc)})
			}
		}
		lists[i] = agree.NewList(query.ID, hits, agree.Scores(expected, cosineRoundings, 1))
	})
	return lists
}

func (o *denseOracle) arithmetic(query rank.Query, doc string) []string {
	q, d := o.Query(query.Text), o.vectors[doc]
	if len(q) != len(d) {
		return nil
	}
	length := func(v []float64) string { return agree.Number(floats.Norm(v, 2)) }
	return []string{fmt.Sprintf("dot product %s ÷ (query length %s × document length %s) = %s, in %d dimensions",
		agree.Number(floats.Dot(q, d)), length(q), length(d), agree.Number(dense.Cosine(q, d)), len(q))}
}
