package evaluation

import (
	"maps"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/impl/measure"
)

func gradedExample() cases.Case { return cases.Graded(3, []float64{3, 1, 0}, 2, 3, 1) }

// named makes cases ask for the measure.
func (f formula) named(list ...cases.Case) []cases.Case {
	for i := range list {
		list[i].Measure = f.name
	}
	return list
}

func (f formula) drawn(g cases.Generator) cases.Generator {
	return g.Map(func(c cases.Case) cases.Case { return f.named(c)[0] })
}

func (f formula) laws() []law.Law {
	missing := gradedExample()
	missing.Qrels.Set("q2", "d1", 1)
	// The second example has grades far above the usual ones, and as high as the least relevant grade.
	high := max(10, f.measure.Level)
	laws := []law.Law{{
		ID: f.id("value"), Parts: []locate.Part{locate.Gain, locate.Discount, locate.Ideal, locate.Mean, locate.Factor},
		Statement: "The value is the mean of each query's " + f.value + ", or of 0 where nothing is relevant.",
		Formula:   f.formula,
		Examples:  f.named(gradedExample(), cases.Graded(3, []float64{4, high, 5}, 1, 2, 3)), Draw: f.drawn(cases.Evaluation),
		Probes: func() []cases.Case { return f.named(cases.LateHit()) },
		Large:  func() []cases.Case { return f.named(cases.LargeEvaluations()...) }, Check: f.checkValue,
	}, {
		ID: f.id("short-run"), Parts: []locate.Part{locate.Ideal},
		Statement: "A run that stops before k scores as if unjudged documents filled it. Documents that it misses stay relevant.",
		Examples:  f.named(cases.Graded(3, []float64{1, 2, 1}, 1), cases.Graded(3, []float64{high, high, 0}, 3, 1)),
		Draw:      f.drawn(cases.ShortRun), Check: f.checkValue,
	}, {
		ID: f.id("duplicates"), Parts: []locate.Part{locate.Gain},
		Statement: "A document that is twice in a ranking counts once. The ranks after it may close up, and the ranking may be refused.",
		Examples:  f.named(cases.Graded(2, []float64{1, 0}, 1, 1, 2), cases.Graded(3, []float64{high, 0}, 2, 1, 1)), Draw: f.drawn(cases.RepeatedHit),
		Check: law.Check(f.checkRepeats).MayBeRefused().OnlyWith(cases.Case.HasRepeats),
	}, {
		ID: f.id("missing-queries"), Parts: []locate.Part{locate.Mean},
		Statement: "A judged query that the run lacks scores 0, and counts in the mean.",
		Examples:  f.named(missing), Draw: f.drawn(cases.MissingQuery), Check: f.checkValue,
	}}
	if f.kind == measure.NDCG {
		laws[1].ID = f.id("ideal")
		laws[1].Statement = "The ideal ranks every judged document, retrieved or not. It is cut at k, unless ideal=uncut, and never at the number of hits."
		laws = append(laws, law.Law{
			ID: f.id("fractional-grades"), Parts: []locate.Part{locate.Gain}, Unpromised: f.binary,
			Statement: "A grade need not be a whole number.",
			Examples:  f.named(cases.Graded(2, []float64{0.5, 1.5}, 1, 2)), Draw: f.drawn(cases.FractionalGrades), Check: f.checkValue,
		})
	}
	return law.Following(laws[0], laws[1:]...)
}

// agrees reports whether two means over a case differ by no more than float32 and printing allow.
func agrees(s *law.Session, c cases.Case, value, want float64) bool {
	return math.Abs(value-want) <= agree.Float32Slack(1, c.K+len(c.Qrels))+s.Printed.Radius(value)
}

func (f formula) compare(s *law.Session, c cases.Case, value float64) error {
	want := f.expect(c)
	if agrees(s, c, value, want) {
		return nil
	}
	return law.Violated("%s@%d is %s, expected %s", f.label, c.K, agree.Number(value), agree.Number(want)).With(f.explain(c)...)
}

func (f formula) checkValue(s *law.Session, c cases.Case) error {
	answer, err := s.Play(c)
	if err != nil {
		return err
	}
	return f.compare(s, c, answer.Value)
}

func (f formula) checkRepeats(s *law.Session, c cases.Case) error {
	answer, err := s.Play(c)
	if err != nil || f.compare(s, c.WithoutRepeats(), answer.Value) == nil {
		return err
	}
	return f.compare(s, c, answer.Value)
}

// checkHalves demands that the mean over all queries is that of the means over each half of them.
func checkHalves(s *law.Session, c cases.Case) error {
	queries := slices.Sorted(maps.Keys(c.Qrels))
	all, err := s.Play(c)
	if err != nil {
		return err
	}
	mean := 0.0
	for half := range slices.Chunk(queries, (len(queries)+1)/2) {
		part, err := s.Play(c.WithQueries(half))
		if err != nil {
			return err
		}
		mean += part.Value * float64(len(half)) / float64(len(queries))
	}
	if !s.Near(all.Value, mean) {
		return law.Violated("the mean over %d queries is %s, but %s when they are sent in two halves", len(queries), agree.Number(all.Value), agree.Number(mean))
	}
	return nil
}

func (f formula) calibrate(s *law.Session) error {
	var values []float64
	for _, o := range s.Surveyed {
		values = append(values, o.Value)
	}
	s.Printed = law.RoundingOf(values)
	if values != nil && !slices.ContainsFunc(s.Surveyed, func(o law.Observation) bool { return !agrees(s, o.Case, o.Value, f.expect(o.Case)) }) {
		s.Reached = agree.SameScores
	}
	return nil
}
