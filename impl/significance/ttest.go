// Package significance asks whether a mean difference between two rankers could be an accident of
// the queries chosen. It says nothing about missing judgments: package envelope does that.
// Every test is paired and two-sided.
package significance

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// noise is the largest mean difference that is put down to rounding.
const noise = 1e-12

// TTest returns the p-value of Student's paired t-test, for per-query differences:
//
//	t = mean / (standard deviation / √n), with n − 1 degrees of freedom
//
// It is 1 for fewer than two queries, which show nothing of the spread.
func TTest(differences []float64) float64 {
	if len(differences) < 2 {
		return 1
	}
	mean, standardError := meanAndError(differences)
	if math.Abs(mean) < noise {
		return 1
	}
	return 2 * student(differences).CDF(-math.Abs(mean)/standardError)
}

// Interval is a confidence interval for the mean difference.
type Interval struct {
	Confidence float64 `json:"confidence"`
	Low        float64 `json:"low"`
	High       float64 `json:"high"`
}

// MeanInterval returns each μ for which [TTest] on the weighed differences from μ would not reject
// at 1 − confidence (Fieller's interval). Nil weights are equal. The result is nil where those μ have
// no bounds: for one query, or when a few queries hold nearly all of the weight.
func MeanInterval(differences, weights []float64, confidence float64) *Interval {
	n := len(differences)
	if n < 2 {
		return nil
	}
	mean, residuals := stat.Mean(differences, weights), slices.Clone(differences)
	floats.AddConst(-mean, residuals)
	r, u := Weigh(residuals, weights), Weigh(slices.Repeat([]float64{1}, n), weights)
	t := student(differences).Quantile((1 + confidence) / 2)
	// μ = mean + δ is kept while δ² ≤ k·Var(r − δ·u), that is, while a·δ² + 2b·δ − c ≤ 0.
	k := t * t / float64(n)
	a, b, c := 1-k*stat.Variance(u, nil), k*stat.Covariance(r, u, nil), k*max(0, stat.Variance(r, nil))
	if a <= 0 {
		return nil
	}
	reach := math.Sqrt(b*b + a*c)
	return &Interval{Confidence: confidence, Low: mean - (b+reach)/a, High: mean + (reach-b)/a}
}

// Weigh scales each query's value by its weight over the mean weight, so that the plain mean of the
// result is the weighted mean. The tests take it as they take differences: a query stays one
// observation however heavy it is. Subtract any threshold first. Nil weights return the values.
func Weigh(values, weights []float64) []float64 {
	if weights == nil {
		return values
	}
	weighed := floats.ScaleTo(make([]float64, len(values)), 1/stat.Mean(weights, nil), weights)
	floats.Mul(weighed, values)
	return weighed
}

func meanAndError(differences []float64) (mean, standardError float64) {
	mean, variance := stat.MeanVariance(differences, nil)
	// Rounding can leave the variance of equal numbers just below 0.
	return mean, math.Sqrt(max(0, variance) / float64(len(differences)))
}

func student(differences []float64) distuv.StudentsT {
	return distuv.StudentsT{Sigma: 1, Nu: float64(len(differences) - 1)}
}
