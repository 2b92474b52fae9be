// Package dialect is the family of formulas that go by the name BM25. A [Dialect] states one of them
// exactly; it gives the scores that a ranker must produce on a [Corpus], and the arithmetic behind each.
package dialect

// Dialect is one formula. Start from [Reference] or a [Preset].
type Dialect struct {
	K1 float64
	B  float64

	IDF IDF
	// Epsilon is the share of the mean IDF that [FloorEpsilon] gives a common term.
	Epsilon float64

	TF TF
	// Delta is the bonus of BM25L and BM25+.
	Delta     float64
	Numerator Numerator
	// Factor multiplies every score. When it is negative, lower is better.
	Factor float64

	Length     Length
	MeanLength MeanLength
	// LengthFloor is the least that a length over the mean length counts as.
	LengthFloor float64
	EmptyDocs   EmptyDocs

	QueryTerms   QueryTerms
	Coordination Coordination
	QueryNorm    QueryNorm
	Match        Match

	// Norm is [Cosine] or empty.
	Norm Norm
	// TermDecimals, unless 0, is the number of decimals that each term's score is rounded to before the sum.
	TermDecimals int
}

// IDF is a form of inverse document frequency, in terms of x = (N − df + 0.5)/(df + 0.5).
type IDF string

// The IDF forms.
const (
	PlusOne       IDF = "rsj-plus-one"      // ln(1 + x)
	RSJ           IDF = "rsj"               // ln x
	FloorZero     IDF = "rsj-floor-zero"    // max(0, ln x)
	FloorTiny     IDF = "rsj-floor-tiny"    // ln x, or 1e-6 where that is not positive
	FloorEpsilon  IDF = "rsj-floor-epsilon" // ln x, or Epsilon times the mean IDF where that is negative
	ATIRE         IDF = "atire"             // ln(N/df)
	PlusIDF       IDF = "bm25-plus"         // ln((N + 1)/df)
	XapianIDF     IDF = "xapian"            // ln x, with x/2 + 1 for x below 2
	LuceneClassic IDF = "lucene-classic"    // 1 + ln(N/(df + 1))
	Sklearn       IDF = "sklearn"           // 1 + ln((N + 1)/(df + 1))
)

// TF is a way to weigh term frequency, in terms of K = k1 + 1, the length norm L and T = tf/(tf + k1·L).
type TF string

// The TF forms.
const (
	Saturating   TF = "bm25"              // K·T
	BM25L        TF = "bm25l"             // K·(c + δ)/(k1 + c + δ) with c = tf/L, also at tf = 0
	BM25LMatched TF = "bm25l-matched"     // the same, for matched terms only
	BM25LTimesTF TF = "bm25l-times-tf"    // the same, multiplied by tf
	Plus         TF = "bm25-plus"         // K·T + δ, also at tf = 0
	PlusMatched  TF = "bm25-plus-matched" // the same, for matched terms only
	SquareRoot   TF = "sqrt"              // K·T with √tf for tf
	Logarithmic  TF = "log"               // 1 + ln tf: TF-IDF
	Raw          TF = "raw"               // tf itself: TF-IDF too
)

// Norm is a normalisation of TF-IDF's scores.
type Norm string

// Cosine weighs the terms of both query and document by their IDF, and scales each to length 1.
const Cosine Norm = "cosine"

// Numerator is the constant K in the TF forms.
type Numerator string

// The numerators.
const (
	K1PlusOne Numerator = "k1+1"
	One       Numerator = "one"
	K1Alone   Numerator = "k1"
)

// Length is a way to measure a document.
type Length string

// The lengths.
const (
	ExactLength    Length = "exact"
	OneByte        Length = "one-byte" // Lucene's: exact up to 40, then rounded down
	DistinctTokens Length = "distinct"
)

// MeanLength is what lengths are divided by.
type MeanLength string

// The mean lengths.
const (
	TrueMean       MeanLength = "true"
	VocabularyMean MeanLength = "vocabulary" // ⌈vocabulary/N⌉
)

// EmptyDocs is how a document without tokens enters N and the mean length.
type EmptyDocs string

// The treatments of empty documents.
const (
	CountEmpty    EmptyDocs = "count"
	SkipEmpty     EmptyDocs = "skip"
	OneTokenEmpty EmptyDocs = "one-token"
)

// QueryTerms is how a term that the query has n times counts.
type QueryTerms string

// The treatments of repeated query terms.
const (
	CountRepeats    QueryTerms = "count"    // n times
	DistinctTerms   QueryTerms = "distinct" // once
	SaturateRepeats QueryTerms = "saturate" // 2n/(1 + n) times
)

// Coordination is a reward for matching more of the query.
type Coordination string

// The coordination factors.
const (
	NoCoordination Coordination = "none"
	TermsMatched   Coordination = "matched" // the number of distinct terms matched
	ShareMatched   Coordination = "share"   // the share of the query's terms matched
)

// QueryNorm is a weighting of the query as a vector.
type QueryNorm string

// The query norms.
const (
	NoQueryNorm QueryNorm = "none"
	UnitIDF     QueryNorm = "idf" // each term again by its IDF, over √ΣIDF²
)

// Match says which documents a query returns.
type Match string

// The ways to match.
const (
	AnyTerm  Match = "any"
	AllTerms Match = "all"
)

// UsesDelta reports whether Delta enters the formula.
func (f TF) UsesDelta() bool { return f != Saturating && f != SquareRoot && f.Saturates() }

// Saturates reports whether k1, b and lengths enter the formula: whether it is a BM25, and no TF-IDF.
func (f TF) Saturates() bool { return f != Logarithmic && f != Raw }

// Contract names the contract that the dialect is a setting of: tfidf or bm25.
func (d Dialect) Contract() string {
	if !d.TF.Saturates() {
		return "tfidf"
	}
	return "bm25"
}
