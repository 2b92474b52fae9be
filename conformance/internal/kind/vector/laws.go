package vector

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/embed"
)

const (
	scores      = "dense/scores"
	precision   = "dense/precision"
	recallDepth = 10
)

func (f formula) laws(u ranker.Suite, cloud cases.Cloud) []law.Law {
	east, notCosine := []float64{1, 0}, f.noun != cosine
	laws := law.Following(law.Law{
		ID: scores, InRunFile: true,
		// An index that quantises its vectors has neither exact scores nor their order, only recall.
		Unpromised: !u.Exact() && !u.ComparesScores(),
		Statement:  "Every score is the cosine of query and document, or the declared metric, and no nearer document is left out. Text is embedded by hashing.",
		Formula:    []string{"cosine(q, d) = q·d / (|q|·|d|)", "inner-product = q·d;  l2 = |q − d|;  l2-squared = |q − d|²"},
		Examples:   []cases.Case{cases.Near([]float64{3, 4}, []float64{4, 3}, []float64{10, 0}, []float64{-6, -8}), cases.Texts("ab", "a:b", "aac", "d")},
		Draw:       u.Draw, Probes: func() []cases.Case { return cases.ProbeQueries(8) }, Check: law.CheckScores,
		Large: func() []cases.Case { return append(cases.LargeTexts(), cases.LargeVectors()...) },
	}, law.Law{
		ID: "dense/range", Unpromised: notCosine || !u.ComparesScores(),
		Statement: "A cosine is never above 1 or below −1 by more than float32 rounding.",
		Examples:  []cases.Case{cases.Near([]float64{1, 2, 3}, []float64{3, 6, 9}, []float64{-1, -2, -3}), cases.Texts("ab", "ab", "abab", "c")},
		Draw:      cases.Parallel, Check: checkRange,
	}, law.Law{
		ID: "dense/scale", Unpromised: notCosine || !u.Exact(), Optional: !u.NoText,
		Statement: "A vector's length changes no cosine: only its direction counts.",
		Examples:  []cases.Case{cases.Near([]float64{3, 4}, []float64{4, 3}, east)}, Draw: cases.Vectors, Check: checkScale,
	}, law.Law{
		ID: "dense/zero-vector", Unpromised: !u.Exact(),
		Statement: "The zero vector is scored like any other. Its cosine with everything is 0.",
		Examples:  []cases.Case{cases.Near(east, []float64{0, 0}, []float64{1, 1}, []float64{-1, 1}), cases.Texts("a", "ab", "")},
		Draw:      cases.WithZero, Check: law.CheckScores.OnlyWith(hasZero),
	}, law.Law{
		ID: precision, Unpromised: notCosine || !u.Exact() || !u.ComparesScores(), Optional: !u.NoText,
		Statement: "Cosines that differ in the fifth decimal do not tie.",
		Examples:  []cases.Case{cases.Near(east, []float64{1024, 100}, []float64{1024, 101})}, Draw: cases.Close, Check: checkPrecision,
	}, law.Law{
		ID: "dense/recall", Optional: u.Exact() && !u.NoText,
		Statement: "On a large index the top 10 are those of exact search, or the share of them that --min-recall asks for.",
		Formula:   []string{"recall = hits that are among the exact top 10, or tie with its last / 10, averaged over the queries"},
		Examples:  []cases.Case{{Cloud: cloud, K: recallDepth}}, Check: f.checkRecall,
	})
	if !u.Exact() {
		// An approximate index may have wrong scores and enough recall, or the reverse.
		laws[len(laws)-1].Follows = nil
	}
	return laws
}

func hasZero(c cases.Case) bool {
	return slices.ContainsFunc(c.Docs, ranker.IsEmpty) || c.Vector != nil && cases.IsZero(c.Vector) ||
		slices.ContainsFunc(c.Vectors, func(v protocol.Vector) bool { return cases.IsZero(v.Values) })
}

func checkRange(s *law.Session, c cases.Case) error {
	hits, err := s.Hits(c)
	for _, hit := range hits {
		if math.Abs(hit.Score) > 1+agree.Float32Slack(1, embed.Dimensions) {
			return law.Violated("document %s: score %v is no cosine", hit.ID, hit.Score)
		}
	}
	return err
}

func checkScale(s *law.Session, c cases.Case) error {
	stretch := func(vector []float64, times float64) []float64 {
		return floats.ScaleTo(make([]float64, len(vector)), times, vector)
	}
	other := c
	other.Vector, other.Vectors = stretch(c.Vector, 2), nil
	for i, v := range c.Vectors {
		other.Vectors = append(other.Vectors, protocol.Vector{ID: v.ID, Values: stretch(v.Values, float64(2+i))})
	}
	return s.Same(c, other, "with longer vectors")
}

func checkPrecision(s *law.Session, c cases.Case) error {
	hits, err := s.Hits(c)
	if err != nil {
		return err
	}
	list, err := s.Oracle.Expect(c, hits)
	for i := 1; i < len(list.Want); i++ {
		a, b := list.Want[i-1], list.Want[i]
		if gap := max(a.Low-b.High, b.Low-a.High); hits[i-1].Score == hits[i].Score && gap > 1e-5+2*s.Printed.Radius(hits[i].Score) {
			return law.Violated("documents %s and %s tie at %s, though their cosines are %s and %s",
				a.ID, b.ID, agree.Number(hits[i].Score), agree.Number(a.Value), agree.Number(b.Value))
		}
	}
	return err
}

// checkRecall also holds the hits to their scores, since some indexes quantise only when they are large.
func (f formula) checkRecall(s *law.Session, c cases.Case) error {
	vectors, queries := c.Cloud.Points()
	question := cases.Case{Vectors: vectors, Vector: queries[0], K: c.K}
	if err := s.Load(question); err != nil {
		return err
	}
	byID := make(map[string][]float64, len(vectors))
	for _, v := range vectors {
		byID[v.ID] = v.Values
	}
	found, depth, checksScores := 0, min(c.K, len(vectors)), s.ComparesScores() && s.Finding(scores) == nil
	var wrongScore error
	for _, question.Vector = range queries {
		answer, err := s.Ask(question)
		if err != nil {
			return err
		}
		bar, listed := f.nthBest(vectors, question.Vector, depth), cases.Case{Vector: question.Vector, K: c.K}
		for _, hit := range answer.Hits {
			listed.Vectors = append(listed.Vectors, protocol.Vector{ID: hit.ID, Values: byID[hit.ID]})
			if f.atBest(question.Vector, byID[hit.ID]) >= bar {
				found++
			}
		}
		if checksScores && wrongScore == nil {
			wrongScore = s.Compare(listed, answer.Hits)
		}
	}
	s.Recall = &law.Recall{
		Value: float64(found) / float64(depth*len(queries)), Threshold: cmp.Or(s.MinRecall, 1), K: c.K, Queries: len(queries), Cloud: c.Cloud,
	}
	if s.Recall.Value < s.Recall.Threshold {
		return law.Violated("recall@%d is %.3f, below %v", c.K, s.Recall.Value, s.Recall.Threshold).
			With("An approximate index states the recall that it promises with --min-recall.")
	}
	if v, wrong := errors.AsType[*law.Violation](wrongScore); wrong {
		v.Law = scores
	}
	return wrongScore
}

// atBest is the highest similarity that arithmetic can give two vectors, with a distance negated.
func (f formula) atBest(query, doc []float64) float64 {
	if f.distance {
		return -f.score(query, doc).Low
	}
	return f.score(query, doc).High
}

// nthBest is the similarity that n vectors surely reach.
func (f formula) nthBest(vectors []protocol.Vector, query []float64, n int) float64 {
	least := make([]float64, len(vectors))
	for i, v := range vectors {
		score := f.score(query, v.Values)
		if least[i] = score.Low; f.distance {
			least[i] = -score.High
		}
	}
	slices.Sort(least)
	return least[len(least)-n]
}
