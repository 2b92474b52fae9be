package vector

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/rank"
)

type mutation = func(*reference.Ranker)

func by(similarity func(query, doc []float64) float64) mutation {
	return func(r *reference.Ranker) { r.Similarity = similarity }
}

func byMetric(name string) mutation {
	return by(func(q, d []float64) float64 { return metrics[name].score(q, d).Value })
}

// bent passes the right score through change.
func (f formula) bent(change func(float64) float64) mutation {
	return by(func(q, d []float64) float64 { return change(f.score(q, d).Value) })
}

func (f formula) forZero(score float64) mutation {
	return by(func(q, d []float64) float64 {
		if cases.IsZero(q) || cases.IsZero(d) {
			return score
		}
		return f.score(q, d).Value
	})
}

func (f formula) mutants() []law.Mutant {
	return []law.Mutant{{
		Name: "dot-product", Laws: []string{scores, "dense/scale"}, Mutate: by(floats.Dot), Declare: []string{"metric=" + innerProduct},
		Cause:  "The score is the dot product of vectors that were not normalised, so long vectors win.",
		Remedy: "Divide by both lengths, or scale every vector to length 1 first.",
		Shows:  f.growsWithLength,
	}, {
		Name: "vectors-normalised", Laws: []string{scores}, Under: []string{"metric=" + innerProduct}, Declare: []string{"metric=" + cosine},
		Cause: "The score is the cosine, in which a vector's length does not count.", Remedy: "Leave the vectors as they are.",
		Mutate: byMetric(cosine),
	}, {
		Name: "distance-squared", Laws: []string{scores}, Under: []string{"metric=" + l2}, Declare: []string{"metric=" + l2Squared},
		Cause: "The score is the square of the Euclidean distance.", Remedy: "Return the declared metric.",
		Mutate: byMetric(l2Squared),
	}, {
		Name: "distance-as-similarity", Laws: []string{scores},
		Cause:    "The score is a distance, which is lowest for the nearest document.",
		Remedy:   "Return the cosine, which is 1 minus the cosine distance.",
		Mutate:   by(func(q, d []float64) float64 { return 1 - dense.Cosine(q, d) }),
		Variants: []mutation{by(func(q, d []float64) float64 { return math.Sqrt(2 - 2*dense.Cosine(q, d)) }), byMetric(l2)},
	}, {
		Name: "cosine-above-one", Laws: []string{"dense/range"}, Shows: f.nearlyRight,
		Cause:  "A small error, as from rounding the vectors' lengths, lifts a cosine above 1.",
		Remedy: "Compute the lengths as precisely as the dot product, and clamp the result.",
		Mutate: f.bent(func(x float64) float64 { return x * 1.0005 }),
	}, {
		Name: "half-precision-ties", Laws: []string{scores, precision}, Mutate: f.bent(half), Shows: f.tiesInHalfPrecision,
		Cause:  "Scores have about three digits, as in half precision, so different documents tie.",
		Remedy: "Compute and compare scores in float32 or better.",
	}, {
		Name: "half-precision-vectors", Laws: []string{scores},
		Cause:  "The stored vectors are rounded to half precision, so scores are right to about three digits.",
		Remedy: "Score the hits again in float32. To promise recall alone, give --min-recall with --level order.",
		Mutate: f.storing(half), Variants: []mutation{f.storing(bfloat16), f.rounding(half), f.rounding(bfloat16)},
	}, {
		Name: "nan-for-zero-vector", Laws: []string{law.Finite}, Mutate: f.forZero(math.NaN()), Shows: curedByFillingZeros,
		Cause:  "The zero vector, which an empty document embeds to, is divided by its length.",
		Remedy: "Give it a cosine of 0 with everything.",
	}, {
		Name: "zero-vector-matches", Laws: []string{"dense/zero-vector"}, Mutate: f.forZero(1),
		Cause: "The zero vector is at distance 0 from everything.",
	}, {
		Name: "half-searched", Laws: []string{"dense/recall"},
		Cause: "Of a large index only one half is searched.",
		Mutate: func(r *reference.Ranker) {
			top := r.Top
			r.Top = func(hits []rank.Hit, k int) []rank.Hit { return top(slices.Delete(hits, 0, len(hits)/200*100), k) }
		},
	}, law.SizeLimitIn(scores, ranker.KeepFirstHits)}
}

func toBits(x float64, bits int) float64 {
	fraction, exponent := math.Frexp(x)
	return math.Ldexp(math.RoundToEven(math.Ldexp(fraction, bits)), exponent-bits)
}

func half(x float64) float64     { return toBits(x, 11) }
func bfloat16(x float64) float64 { return toBits(x, 8) }

func each(vector []float64, round func(float64) float64) []float64 {
	vector = slices.Clone(vector)
	for i, x := range vector {
		vector[i] = round(x)
	}
	return vector
}

// storing rounds the documents' vectors, and rounding the query's too.
func (f formula) storing(round func(float64) float64) mutation {
	return by(func(q, d []float64) float64 { return f.score(q, each(d, round)).Value })
}

func (f formula) rounding(round func(float64) float64) mutation {
	return by(func(q, d []float64) float64 { return f.score(each(q, round), each(d, round)).Value })
}

func curedByFillingZeros(s *law.Session, f *law.Finding) (bool, error) {
	c := f.Counterexample.Fresh()
	for i, d := range c.Docs {
		if ranker.IsEmpty(d) {
			c.Docs[i].Text = c.Query
		}
	}
	filled := func(vector []float64) []float64 {
		if vector != nil && cases.IsZero(vector) {
			return slices.Repeat([]float64{1}, len(vector))
		}
		return vector
	}
	c.Vector = filled(c.Vector)
	for i, v := range c.Vectors {
		c.Vectors[i].Values = filled(v.Values)
	}
	return s.CuredBy(ranker.CheckReply, f, c)
}

// growsWithLength holds when a document three times as long has three times the cosine.
func (f formula) growsWithLength(s *law.Session, found *law.Finding) (bool, error) {
	if f.noun != cosine {
		return false, nil
	}
	c := cases.Near([]float64{1, 1}, []float64{1, 2}, []float64{3, 6})
	if found.Counterexample.Form() == cases.TextForm {
		c = cases.Texts("a", "a", "aaa")
	}
	hits, err := s.Hits(c)
	got := law.ScoresOf(hits)
	return got["d1"] > 0 && s.Near(got["d2"], 3*got["d1"]), err
}

// tiesInHalfPrecision needs a tie between near cosines, or scores of 11 bits.
func (f formula) tiesInHalfPrecision(s *law.Session, found *law.Finding) (bool, error) {
	if s.Finding(precision) == nil && slices.ContainsFunc(s.SurveyedScores(), func(score float64) bool { return half(score) != score }) {
		return false, nil
	}
	return f.nearlyRight(s, found)
}

// nearlyRight holds when every score is right to the three digits of half precision, which makes
// rounding the reason why a law of range or precision is broken.
func (f formula) nearlyRight(s *law.Session, _ *law.Finding) (bool, error) {
	for _, o := range s.Surveyed {
		list, err := f.Expect(o.Case, o.Hits)
		if err != nil || !slices.EqualFunc(list.Hits, list.Want, func(hit rank.Hit, want agree.Score) bool { return math.Abs(hit.Score-want.Value) < 2e-3 }) {
			return false, err
		}
	}
	return s.SurveyedScores() != nil, nil
}
