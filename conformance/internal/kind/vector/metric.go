package vector

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/dense"
)

// The values of the metric setting.
const (
	cosine       = "cosine"
	innerProduct = "inner-product"
	l2           = "l2"
	l2Squared    = "l2-squared"
)

// metric scores a document's vector against a query's.
type metric struct {
	noun string
	// distance is set where lower is better.
	distance bool
	// score gives the value, with what float32 arithmetic can make of it.
	score func(query, doc []float64) agree.Score
}

var metrics = map[string]metric{
	cosine: {noun: cosine, score: func(q, d []float64) agree.Score {
		return agree.Within("", dense.Cosine(q, d), agree.Float32Slack(1, len(q)))
	}},
	innerProduct: {noun: "inner product", score: func(q, d []float64) agree.Score {
		return agree.Within("", floats.Dot(q, d), agree.Float32Slack(floats.Norm(q, 2)*floats.Norm(d, 2), len(q)))
	}},
	l2Squared: {noun: "squared distance", distance: true, score: squaredDistance},
	l2: {noun: "distance", distance: true, score: func(q, d []float64) agree.Score {
		s := squaredDistance(q, d)
		return agree.Score{Value: math.Sqrt(s.Value), Low: math.Sqrt(max(s.Low, 0)), High: math.Sqrt(s.High)}
	}},
}

// squaredDistance allows for computing it as |q|² + |d|² − 2·q·d, whose terms can cancel.
func squaredDistance(q, d []float64) agree.Score {
	distance := floats.Distance(q, d, 2)
	return agree.Within("", distance*distance, agree.Float32Slack(floats.Dot(q, q)+floats.Dot(d, d), len(q)))
}
