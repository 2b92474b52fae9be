// Package bm25 ranks documents by BM25, BM25F or TF-IDF, exactly, and explains each score.
//
//	BM25    Σ over query terms  IDF · (k1 + 1) · Saturation(tf, LengthNorm(length, mean, b), k1)
//	BM25F   Σ over query terms  IDF · (k1 + 1) · Saturation(Σ over fields weight · tf / LengthNorm, 1, k1)
//	TF-IDF  Σ over query terms  IDF · LogFrequency(tf)
//
// In BM25 and TF-IDF a field's weight multiplies its term counts, and so its share of the length.
package bm25

import "math"

// IDF is the weight of a term that df of n documents hold: ln(1 + (n − df + 0.5) / (df + 0.5)).
func IDF(n, df int) float64 {
	return math.Log1p((float64(n-df) + 0.5) / (float64(df) + 0.5))
}

// LengthNorm is 1 − b + b · length / mean: above 1 for a document that is longer than the mean.
// Where every document is empty it is 1.
func LengthNorm(length, mean, b float64) float64 {
	if mean == 0 {
		return 1
	}
	return 1 - b + b*(length/mean)
}

// Saturation is tf / (tf + k1 · norm), which rises from 0 towards 1 with a term's frequency.
func Saturation(tf, norm, k1 float64) float64 {
	if tf == 0 {
		return 0
	}
	return tf / (tf + k1*norm)
}

// LogFrequency is TF-IDF's 1 + ln tf, for a term that is present.
func LogFrequency(tf float64) float64 { return 1 + math.Log(tf) }

// toImpacts replaces each document's length norm with what a term of that frequency adds to its score.
func (p *Params) toImpacts(norms, tf []float64, idf float64) {
	if p.Formula == TFIDF {
		for i := range norms {
			norms[i] = idf * LogFrequency(tf[i])
		}
		return
	}
	ceiling, k1 := idf*(p.K1+1), p.K1
	for i, norm := range norms {
		norms[i] = ceiling * Saturation(tf[i], norm, k1)
	}
}
