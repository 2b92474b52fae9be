package claim

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// Explain returns the arithmetic of a document's expected score, or of a measure's value.
func (c Claim) Explain(input cases.Case, id string) ([]string, error) {
	input = input.Fresh()
	switch {
	case c.Lexical():
		corpus, err := c.Corpus(input.Docs)
		if err != nil {
			return nil, err
		}
		if e, known := c.Dialect.Explain(corpus, input.Query, id); known {
			return e.Lines(), nil
		}
		return nil, nil
	case c.Is(contract.Hybrid):
		lists, err := c.HybridLists(input.Docs, input.Query)
		return c.explainVotes(lists, id), err
	case c.Is(contract.RRF):
		return c.explainVotes(Ranked(input.Rankings), id), nil
	case c.Is(NDCG):
		return c.explainMeasure(input), nil
	default:
		return c.explainCosine(input, id), nil
	}
}

func (c Claim) explainVotes(lists [][]rank.Hit, id string) (lines []string) {
	f := c.FusionOf(len(lists))
	for i, list := range lists {
		name := fmt.Sprint("list ", i+1)
		if c.Is(contract.Hybrid) {
			name = c.Ranker.Lists[i].Name
		}
		if place := slices.Index(rank.IDs(rank.Top(list, f.Depths[i])), id) + 1; place > 0 {
			lines = append(lines, fmt.Sprintf("%s: %v/(%v + rank %d) = %s", name, f.Weights[i], f.K, place, agree.Number(f.Vote(i, place))))
		} else {
			lines = append(lines, name+": no vote")
		}
	}
	return lines
}

func (c Claim) explainCosine(input cases.Case, id string) []string {
	vectors, query := c.vectorsOf(input)
	for _, v := range vectors {
		if v.ID == id {
			return []string{fmt.Sprintf("dot product %s, lengths %s and %s: cosine %s", agree.Number(floats.Dot(query, v.Values)),
				agree.Number(floats.Norm(query, 2)), agree.Number(floats.Norm(v.Values, 2)), agree.Number(dense.Cosine(query, v.Values)))}
		}
	}
	return nil
}

func (c Claim) explainMeasure(input cases.Case) (lines []string) {
	m := c.Measure
	m.Cutoff = input.K
	for _, query := range slices.Sorted(maps.Keys(input.Qrels)) {
		ids, judgments := Blanked(input.Run[query]), input.Qrels[query]
		grades := make([]float64, len(ids))
		for i, id := range ids {
			grades[i] = judgments[id]
		}
		ideal := slices.Sorted(maps.Values(judgments))
		slices.Reverse(ideal)
		lines = append(lines, fmt.Sprintf("%s: (%s) over the ideal (%s) = %s",
			query, sumOfGains(m, grades), sumOfGains(m, ideal), agree.Number(m.Score(rank.InOrder(ids...), judgments))))
	}
	return lines
}

func sumOfGains(m measure.Measure, grades []float64) string {
	var terms []string
	for i, grade := range grades[:min(len(grades), m.Cutoff)] {
		if grade > 0 {
			terms = append(terms, fmt.Sprintf("%s/log2 %d", agree.Number(m.Gain(grade)), i+2))
		}
	}
	if terms == nil {
		return "0"
	}
	return strings.Join(terms, " + ")
}
