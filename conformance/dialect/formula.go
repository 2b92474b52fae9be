package dialect

import (
	"math"
	"math/bits"

	"github.com/rankspec/rankspec/impl/bm25"
)

// odds is x: the odds against a document holding a term that df of n documents hold.
func odds(n, df int) float64 { return (float64(n-df) + 0.5) / (float64(df) + 0.5) }

func rsj(n, df int) float64 { return math.Log(odds(n, df)) }

const tinyIDF = 1e-6

// idf is the weight of a term in df of the documents, and whether a floor has set it.
func (s *scorer) idf(df int) (idf float64, floored bool) {
	x := odds(s.n, df)
	switch {
	case s.IDF == PlusOne:
		return bm25.IDF(s.n, df), false
	case s.IDF == ATIRE:
		return math.Log(float64(s.n) / float64(df)), false
	case s.IDF == PlusIDF:
		return math.Log(float64(s.n+1) / float64(df)), false
	case s.IDF == LuceneClassic:
		return 1 + math.Log(float64(s.n)/float64(df+1)), false
	case s.IDF == Sklearn:
		return 1 + math.Log(float64(s.n+1)/float64(df+1)), false
	case s.IDF == XapianIDF && x < 2:
		return math.Log(x/2 + 1), false
	case s.IDF == FloorZero && x <= 1:
		return 0, true
	case s.IDF == FloorTiny && x <= 1:
		return tinyIDF, true
	case s.IDF == FloorEpsilon && x < 1 && s.EmptyDocs == SkipEmpty:
		return s.Epsilon * s.corpus.vocabulary().meanRSJSkipping, false
	case s.IDF == FloorEpsilon && x < 1:
		return s.Epsilon * s.corpus.vocabulary().meanRSJ, false
	}
	return rsj(s.n, df), false
}

// K returns the numerator's value.
func (d Dialect) K() float64 {
	switch {
	case d.Numerator == One || !d.TF.Saturates():
		return 1
	case d.Numerator == K1Alone:
		return d.K1
	}
	return d.K1 + 1
}

// tfPart is what multiplies a term's IDF. It never falls with tf and never rises with norm.
func (s *scorer) tfPart(tf, norm float64) float64 {
	if tf == 0 {
		return s.absent
	}
	switch s.TF {
	case Saturating:
		return s.k * bm25.Saturation(tf, norm, s.K1)
	case Plus, PlusMatched:
		return s.k*bm25.Saturation(tf, norm, s.K1) + s.Delta
	case BM25L, BM25LMatched:
		return s.k * bm25.Saturation(tf/norm+s.Delta, 1, s.K1)
	case BM25LTimesTF:
		return tf * s.k * bm25.Saturation(tf/norm+s.Delta, 1, s.K1)
	case Raw:
		return tf
	case SquareRoot:
		return s.k * bm25.Saturation(math.Sqrt(tf), norm, s.K1)
	default:
		return bm25.LogFrequency(tf)
	}
}

// absentPart is tfPart for a term that the document lacks.
func (d Dialect) absentPart() float64 {
	switch d.TF {
	case Plus:
		return d.Delta
	case BM25L:
		return d.K() * bm25.Saturation(d.Delta, 1, d.K1)
	default:
		return 0
	}
}

// oneByte is a length as Lucene reads it back: beyond 24, only the four leading bits survive.
func oneByte(length float64) float64 {
	const exact, kept = 24, 4
	if length < exact {
		return length
	}
	rest := uint64(length) - exact
	lost := max(bits.Len64(rest)-kept, 0)
	return float64(exact + rest>>lost<<lost)
}

func (s *scorer) length(doc int) float64 {
	if s.Length == OneByte {
		return oneByte(s.lengths[doc])
	}
	return s.lengths[doc]
}

func (s *scorer) norm(doc int) float64 {
	return bm25.LengthNorm(max(s.length(doc), s.LengthFloor*s.mean), s.mean, s.B)
}

// times is how often a term counts that the query has n times.
func (q QueryTerms) times(n int) float64 {
	switch q {
	case DistinctTerms:
		return 1
	case SaturateRepeats:
		return 2 * float64(n) / float64(1+n)
	default:
		return float64(n)
	}
}

// reward multiplies the sum for a document that matches some terms, and so a share of the query.
func (c Coordination) reward(matched int, share float64) float64 {
	switch c {
	case TermsMatched:
		return float64(matched)
	case ShareMatched:
		return share
	default:
		return 1
	}
}
