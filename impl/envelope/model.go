package envelope

import (
	"fmt"
	"slices"

	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// Pool says which documents a completion may grade.
type Pool string

const (
	// FixedPool is the two rankings' first k documents and the judged ones. Judging it settles the verdict.
	FixedPool Pool = "fixed"
	// OpenPool also allows for documents that neither ranker retrieved, so its envelope holds under any later judgment.
	OpenPool Pool = "open"
)

// Options says what is compared. The zero Pool is [FixedPool].
type Options struct {
	Measure measure.Measure
	Scale   rank.Scale
	Pool    Pool
}

// level numbers the distinct gains of a scale from 0. Grades of equal gain are one case.
type level int16

const unjudged level = -1

// maxGain keeps every sum of gains finite.
const maxGain = 1e100

// model is what all queries of a comparison share.
type model struct {
	Options
	solver solver
	// levels gives each grade of the scale its level; grades gives each level its lowest grade.
	levels []level
	grades []float64
	gains  []float64
	// weights[r] is what rank r is worth, and 0 for r = 0, which stands for "not retrieved".
	weights []float64
	// ideal[n] is the sum of the first n weights.
	ideal []float64
	// outside is how many unretrieved documents join each pool.
	outside int
	// dilutes is set when unretrieved documents can grow the denominator, and so shrink Δ, without end.
	dilutes bool
}

// Supports returns an error for a measure that has no envelope.
func Supports(m measure.Measure) error {
	if solverFor(m.Kind) == nil {
		return fmt.Errorf("%s has no envelope; use nDCG, DCG, P, Recall, RR, Success, RBP or AP", m)
	}
	return nil
}

func solverFor(kind measure.Kind) solver {
	switch kind {
	case measure.NDCG, measure.Recall:
		return ratio{normalised: true}
	case measure.DCG, measure.Precision, measure.RBP:
		return ratio{}
	case measure.RR:
		return firstRelevant{reciprocal: true}
	case measure.Success:
		return firstRelevant{}
	case measure.AP:
		return averagePrecision{}
	default:
		return nil
	}
}

func newModel(options Options) (*model, error) {
	if err := Supports(options.Measure); err != nil {
		return nil, err
	}
	if err := options.Scale.Validate(); err != nil {
		return nil, err
	}
	m := &model{Options: options, solver: solverFor(options.Measure.Kind), weights: []float64{0}, ideal: []float64{0}}
	for _, grade := range m.Scale {
		gain := m.Measure.Gain(grade)
		if gain > maxGain {
			return nil, fmt.Errorf("grade %g has a gain above %g under %s", grade, maxGain, m.Measure)
		}
		if len(m.gains) == 0 || gain > m.gains[len(m.gains)-1] {
			m.gains, m.grades = append(m.gains, gain), append(m.grades, grade)
		}
		m.levels = append(m.levels, level(len(m.gains)-1))
	}
	if len(m.gains) < 2 {
		return nil, fmt.Errorf("no grade of the scale %s counts as relevant for %s", m.Scale, m.Measure)
	}
	return m, m.choosePool()
}

// maxOutside is the most unretrieved documents that the open pool lists. A deeper cutoff is taken as
// none, which can only widen its envelope.
const maxOutside = 1000

func (m *model) choosePool() error {
	switch {
	case m.Pool == "" || m.Pool == FixedPool:
	case m.Pool != OpenPool:
		return fmt.Errorf("unknown pool %q; use %s or %s", m.Pool, FixedPool, OpenPool)
	case m.hasCutIdeal() && m.Measure.Cutoff <= maxOutside:
		m.outside = m.Measure.Cutoff
	default:
		m.dilutes = HasIdeal(m.Measure)
	}
	return nil
}

// HasIdeal reports whether a measure divides by a figure that every relevant document enters, retrieved or not.
func HasIdeal(m measure.Measure) bool {
	return slices.Contains([]measure.Kind{measure.NDCG, measure.Recall, measure.AP}, m.Kind)
}

// linear reports whether the measure is a plain weighted sum of gains.
func (m *model) linear() bool { return m.solver == ratio{} }

func (m *model) hasCutIdeal() bool { return m.Measure.Kind == measure.NDCG && m.Measure.Cutoff > 0 }

// reserve extends the tables to pools of the given size. It must not run beside a solver.
func (m *model) reserve(size int) {
	size += m.outside
	if m.hasCutIdeal() {
		size = min(size, m.Measure.Cutoff)
	}
	for r := len(m.weights); r <= size; r++ {
		weight := m.Measure.Weight(r)
		m.weights, m.ideal = append(m.weights, weight), append(m.ideal, m.ideal[r-1]+weight)
	}
}

// idealSum is H(n): the most that n documents of gain 1 can earn.
func (m *model) idealSum(n int) float64 { return m.ideal[min(n, len(m.ideal)-1)] }

func (m *model) top() level { return level(len(m.gains) - 1) }

// step is how much more gain a level has than the one below.
func (m *model) step(l level) float64 { return m.gains[l] - m.gains[l-1] }

// fork returns a copy whose tables can grow without touching the original's.
func (m *model) fork() *model {
	forked := *m
	forked.weights, forked.ideal = slices.Clip(m.weights), slices.Clip(m.ideal)
	return &forked
}
