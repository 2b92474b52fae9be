package tune

import (
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
)

// Result is what tuning found. Every score is provisional: it counts unjudged documents as irrelevant.
type Result struct {
	// Queries counts the queries that Default, Points, Choice and Curves are scored on: the development
	// split, or under folds all of them. Those scores flatter the choice; HeldOut does not.
	Queries int     `json:"queries"`
	Default Point   `json:"default"`
	Points  []Point `json:"points"`
	// Choice is the best of Default and Points.
	Choice Point `json:"choice"`
	// Curves has a curve for each axis.
	Curves []Curve `json:"curves"`
	// Rounds has one entry for a split, and one for each fold.
	Rounds  []Round `json:"rounds"`
	HeldOut HeldOut `json:"held_out"`
}

// Point is a candidate with its mean score. The default has no settings of its own.
type Point struct {
	Settings []string `json:"settings"`
	Score    float64  `json:"score"`
}

// Curve is the score along one axis, with the other axes held at the grid's best point.
type Curve struct {
	Axis
	Scores []float64 `json:"scores"`
	// Best is the position of that point among the values, and Held its settings on the other axes.
	Best int      `json:"best"`
	Held []string `json:"held"`
}

// Round is one frozen choice, and the queries that were held out of it.
type Round struct {
	Settings []string `json:"settings"`
	HeldOut  []string `json:"held_out"`
}

// HeldOut compares each round's choice, as A, with the default, as B, on that round's held-out queries.
type HeldOut struct {
	Queries int     `json:"queries"`
	Choice  float64 `json:"choice"`
	Default float64 `json:"default"`
	envelope.Envelope
	Verdict envelope.Verdict `json:"verdict"`
	// OpenVerdict is the verdict on the open pool, which holds under any later judgment.
	OpenVerdict envelope.Verdict `json:"open_pool_verdict"`
	// Interval is the 95% confidence interval of the provisional difference, and nil for one query.
	Interval *significance.Interval `json:"confidence_interval"`
	// Run holds the choice's hits.
	Run *rank.Run `json:"-"`
}

const confidence = 0.95

func (t *Tuner) summarise(scores table) *Result {
	means := scores.means(upTo(len(scores[0])))
	points := make([]Point, len(means))
	for c, mean := range means {
		points[c] = Point{Settings: t.points[c], Score: mean}
	}
	r := &Result{Queries: len(scores[0]), Default: points[0], Points: points[1:], Choice: points[best(means)]}
	peak := best(means[1:])
	for a, axis := range t.grid {
		line := t.grid.through(peak, a)
		curve := Curve{Axis: axis, Best: slices.Index(line, peak), Held: slices.Delete(slices.Clone(r.Points[peak].Settings), a, a+1)}
		for _, p := range line {
			curve.Scores = append(curve.Scores, r.Points[p].Score)
		}
		r.Curves = append(r.Curves, curve)
	}
	return r
}

func (r *Result) judge(pairs []envelope.Pair, options envelope.Options) error {
	comparison, err := envelope.Compare(options, pairs)
	if err != nil {
		return err
	}
	open, err := comparison.WithPool(envelope.OpenPool)
	if err != nil {
		return err
	}
	h := HeldOut{Queries: len(pairs), Envelope: comparison.Mean(), OpenVerdict: open.Mean().Verdict(), Run: &rank.Run{Name: "tuned"}}
	differences := make([]float64, len(pairs))
	for i, pair := range pairs {
		h.Choice += options.Measure.Score(pair.A, pair.Judgments) / float64(len(pairs))
		h.Default += options.Measure.Score(pair.B, pair.Judgments) / float64(len(pairs))
		differences[i] = comparison.Queries()[i].Provisional
		h.Run.Set(pair.Query, pair.A)
	}
	h.Verdict, h.Interval = h.Envelope.Verdict(), significance.MeanInterval(differences, nil, confidence)
	r.HeldOut = h
	return nil
}
