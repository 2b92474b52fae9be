package conformance

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/dense"
)

const recallDepth = 10

func denseLaws() []Law {
	east := []float64{1, 0}
	return of(families(contract.Dense), Law{
		ID:        "dense/scores",
		Statement: "Every score is the cosine of query and document, and no nearer document is left out. Text is embedded by hashing.",
		Formula:   []string{"cosine(q, d) = q·d / (|q|·|d|)"},
		// An index that quantises its vectors has neither exact scores nor their order, only recall.
		when:     func(s *session) bool { return isExact(s) || s.comparesScores() },
		examples: given(cases.Near([]float64{3, 4}, []float64{4, 3}, []float64{10, 0}, []float64{-6, -8}), cases.Texts("ab", "a:b", "aac", "d")),
		draw:     anyCases, large: probeCases(8), check: checkScores,
	}, Law{
		ID:        "dense/range",
		Statement: "A score is never above 1 or below −1 by more than float32 rounding.",
		when:      (*session).comparesScores,
		examples:  given(cases.Near([]float64{1, 2, 3}, []float64{3, 6, 9}, []float64{-1, -2, -3}), cases.Texts("ab", "ab", "abab", "c")),
		draw:      drawn(cases.Parallel), check: checkRange,
	}, Law{
		ID:        "dense/scale",
		Statement: "A vector's length changes no score: only its direction counts.",
		when:      isExact, optional: takesText,
		examples: given(cases.Near([]float64{3, 4}, []float64{4, 3}, east)), draw: drawn(cases.Vectors), check: checkScale,
	}, Law{
		ID:        "dense/zero-vector",
		Statement: "The zero vector has a cosine of 0 with everything.",
		when:      isExact,
		examples:  given(cases.Near(east, []float64{0, 0}, []float64{1, 1}, []float64{-1, 1}), cases.Texts("a", "ab", "")),
		draw:      drawn(cases.WithZero), check: onlyWith(hasZero, checkScores),
	}, Law{
		ID:        "dense/precision",
		Statement: "Cosines that differ in the fifth decimal do not tie.",
		when:      func(s *session) bool { return isExact(s) && s.comparesScores() }, optional: takesText,
		examples: given(cases.Near(east, []float64{1024, 100}, []float64{1024, 101})), draw: drawn(cases.Close), check: checkPrecision,
	}, Law{
		ID:        "dense/recall",
		Statement: "On a large index the top 10 are those of exact search, or the share of them that --min-recall asks for.",
		Formula:   []string{"recall = hits that are among the exact top 10, or tie with its last / 10, averaged over the queries"},
		optional:  func(s *session) bool { return isExact(s) && takesText(s) },
		examples: func(c claim.Claim) []cases.Case {
			return []cases.Case{{Cloud: c.Cloud, K: recallDepth}}
		},
		check: checkRecall,
	})
}

func hasZero(c cases.Case) bool {
	return slices.ContainsFunc(c.Docs, isEmpty) || c.Vector != nil && cases.IsZero(c.Vector) ||
		slices.ContainsFunc(c.Vectors, func(v protocol.Vector) bool { return cases.IsZero(v.Values) })
}

func checkRange(s *session, c cases.Case) error {
	hits, err := s.play(c)
	for _, hit := range hits {
		if math.Abs(hit.Score) > 1+agree.Float32Slack(1, 96) {
			return breached("document %s: score %v is no cosine", hit.ID, hit.Score)
		}
	}
	return err
}

func checkScale(s *session, c cases.Case) error {
	stretch := func(vector []float64, times float64) []float64 {
		vector = slices.Clone(vector)
		for i := range vector {
			vector[i] *= times
		}
		return vector
	}
	other := c
	other.Vector, other.Vectors = stretch(c.Vector, 2), nil
	for i, v := range c.Vectors {
		other.Vectors = append(other.Vectors, protocol.Vector{ID: v.ID, Values: stretch(v.Values, float64(2+i))})
	}
	return s.same(c, other, "with longer vectors")
}

func checkPrecision(s *session, c cases.Case) error {
	hits, err := s.play(c)
	if err != nil {
		return err
	}
	list, err := s.claim.Expect(c, hits)
	for i := 1; i < len(list.Want); i++ {
		a, b := list.Want[i-1], list.Want[i]
		if gap := max(a.Low-b.High, b.Low-a.High); hits[i-1].Score == hits[i].Score && gap > 1e-5+2*s.printed.Radius(hits[i].Score) {
			return breached("documents %s and %s tie at %s, though their cosines are %s and %s",
				a.ID, b.ID, agree.Number(hits[i].Score), agree.Number(a.Value), agree.Number(b.Value))
		}
	}
	return err
}

func checkRecall(s *session, c cases.Case) error {
	vectors, queries := c.Cloud.Points()
	exact, err := claim.IndexOf(vectors)
	if err != nil {
		return err
	}
	question := cases.Case{Vectors: vectors, Vector: queries[0], K: c.K}
	if err := s.load(question); err != nil {
		return err
	}
	found, wanted := 0, 0
	for _, question.Vector = range queries {
		hits, err := s.ask(question)
		if err != nil {
			return err
		}
		best := exact.Search(question.Vector, c.K)
		bar := best[len(best)-1].Score - 2*agree.Float32Slack(1, c.Cloud.Dimensions)
		wanted += len(best)
		for _, hit := range hits {
			at := slices.IndexFunc(vectors, func(v protocol.Vector) bool { return v.ID == hit.ID })
			if dense.Cosine(question.Vector, vectors[at].Values) >= bar {
				found++
			}
		}
	}
	s.recall = &Recall{Value: float64(found) / float64(wanted), Threshold: s.options.recallThreshold(), K: c.K, Queries: len(queries), Cloud: c.Cloud}
	if s.recall.Value < s.recall.Threshold {
		return breached("recall@%d is %.3f, below %v", c.K, s.recall.Value, s.recall.Threshold).
			with("An approximate index states the recall that it promises with --min-recall.")
	}
	return nil
}
