package audit

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// The features from which a document's gain is guessed.
const (
	intercept = iota
	// judgedAtStart lets the documents that were judged before the audit differ from the rest.
	judgedAtStart
	meanDiscount
	inBoth
	// discountGap and onlyIn are positive for A's documents, and so say which ranker is better.
	discountGap
	onlyIn
	modelGain
	featureCount
)

// A query's own level, and its own tilt toward one ranker, shrink as if so many observations had shown none.
const (
	levelPrior = 4
	tiltPrior  = 10
)

type features [featureCount]float64

func (f *features) dot(other *features) float64 {
	sum := 0.0
	for i, x := range f {
		sum += x * other[i]
	}
	return sum
}

// observation is a judged document, with its gain as a share of the highest.
type observation struct {
	features
	gain float64
}

// guesser expects a gain of each unjudged document, by ridge regression with an effect for each
// query. A poor guess costs judgments, never correctness.
type guesser struct {
	measure measure.Measure
	topGain float64
	labels  rank.Qrels
	// onlyRelevant says that the judgments at the start list no irrelevant document, and so teach nothing.
	onlyRelevant bool
	// The normal equations, the prior included.
	gram         [featureCount]features
	moments      features
	coefficients features
}

func newGuesser(in Input, start []envelope.Pair) guesser {
	g := guesser{measure: in.Measure, topGain: in.Measure.Gain(in.Scale[len(in.Scale)-1]), labels: in.ModelLabels}
	var judged, irrelevant int
	for _, pair := range start {
		eachRetrieved(&pair, func(doc string, _, _ int) {
			if grade, ok := pair.Judgments[doc]; ok {
				if judged++; grade == 0 {
					irrelevant++
				}
			}
		})
	}
	g.onlyRelevant = judged > 0 && irrelevant == 0
	means := features{intercept: 0.4, meanDiscount: 0.3, inBoth: 0.2, modelGain: 0.5}
	if g.onlyRelevant {
		means = features{intercept: 0.05, modelGain: 0.5}
	}
	// Each coefficient's prior weighs as much as one observation.
	for i, mean := range means {
		g.gram[i][i], g.moments[i] = 1, mean
	}
	return g
}

func (g *guesser) gain(grade float64) float64 { return min(max(g.measure.Gain(grade)/g.topGain, 0), 1) }

func (g *guesser) features(query, doc string, rankA, rankB int) features {
	discount := func(rank int) float64 {
		if rank == 0 {
			return 0
		}
		return 1 / math.Log2(float64(rank+1))
	}
	a, b := discount(rankA), discount(rankB)
	f := features{
		intercept: 1, meanDiscount: (a+b)/2 - 0.25, inBoth: float64(min(rankA, rankB, 1)),
		discountGap: a - b, onlyIn: float64(min(rankA, 1) - min(rankB, 1)),
	}
	if label, labelled := g.labels[query][doc]; labelled && !math.IsNaN(label) {
		f[modelGain] = g.gain(label) - 0.4
	}
	return f
}

// observations returns the retrieved documents that were judged at the start.
func (g *guesser) observations(pair *envelope.Pair) []observation {
	if g.onlyRelevant || len(pair.Judgments) == 0 {
		return nil
	}
	var seen []observation
	eachRetrieved(pair, func(doc string, rankA, rankB int) {
		if grade, judged := pair.Judgments[doc]; judged {
			f := g.features(pair.Query, doc, rankA, rankB)
			f[judgedAtStart] = 1
			seen = append(seen, observation{f, g.gain(grade)})
		}
	})
	return seen
}

// learn adds a query's observations to the equations, of which the first known are in them already.
func (g *guesser) learn(seen []observation, known int) {
	var sum observation
	for i, o := range seen {
		// Given those before it, an observation tells only what their query's effect does not explain.
		before := float64(i) + levelPrior
		if i >= known {
			weight, fresh := before/(before+1), o
			fresh.gain -= sum.gain / before
			for j := range fresh.features {
				fresh.features[j] -= sum.features[j] / before
			}
			for j, x := range fresh.features {
				g.moments[j] += weight * x * fresh.gain
				for k, y := range fresh.features {
					g.gram[j][k] += weight * x * y
				}
			}
		}
		sum.gain += o.gain
		for j, x := range o.features {
			sum.features[j] += x
		}
	}
}

func (g *guesser) fit() {
	gram := mat.NewSymDense(featureCount, nil)
	for i := range g.gram {
		for j := range i + 1 {
			gram.SetSym(i, j, g.gram[i][j])
		}
	}
	// The prior makes the matrix positive definite. Were it otherwise, the last fit would stand.
	var cholesky mat.Cholesky
	if cholesky.Factorize(gram) {
		_ = cholesky.SolveVecTo(mat.NewVecDense(featureCount, g.coefficients[:]), mat.NewVecDense(featureCount, g.moments[:]))
	}
}

// expectedGains is parallel to the query's open documents.
func (g *guesser) expectedGains(q *query) []float64 {
	// The query has its own level, and its own answer to which ranker is better.
	var level, tilt, spread float64
	for i := range q.seen {
		level += q.seen[i].gain - q.seen[i].dot(&g.coefficients)
	}
	level /= float64(len(q.seen)) + levelPrior
	for i := range q.seen {
		o := &q.seen[i]
		tilt += (o.gain - o.dot(&g.coefficients) - level) * o.features[onlyIn]
		spread += math.Abs(o.features[onlyIn])
	}
	tilt /= spread + tiltPrior
	gains := make([]float64, len(q.open))
	for i := range q.open {
		d := &q.open[i]
		gains[i] = min(max(d.dot(&g.coefficients)+level+tilt*d.features[onlyIn], 0.02), 0.98)
	}
	return gains
}
