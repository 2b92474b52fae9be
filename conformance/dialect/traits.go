package dialect

import (
	"slices"
	"strings"
)

// Trait is a setting that takes one of a few words. The first is the reference's.
type Trait struct {
	Key    string
	Values []string
	field  func(*Dialect) *string
}

// Of returns the trait's value in a dialect.
func (t Trait) Of(d Dialect) string { return *t.field(&d) }

// With returns the dialect with another value of the trait.
func (t Trait) With(d Dialect, value string) Dialect {
	*t.field(&d) = value
	return d
}

func trait[T ~string](key string, field func(*Dialect) *string, values ...T) Trait {
	t := Trait{Key: key, field: field}
	for _, value := range values {
		t.Values = append(t.Values, string(value))
	}
	return t
}

// Traits lists the settings that take words, in the order in which they settle a choice between dialects.
func Traits() []Trait {
	return []Trait{
		trait("idf", func(d *Dialect) *string { return (*string)(&d.IDF) },
			PlusOne, RSJ, FloorZero, FloorTiny, FloorEpsilon, ATIRE, PlusIDF, XapianIDF),
		trait("tf", func(d *Dialect) *string { return (*string)(&d.TF) },
			Saturating, BM25L, BM25LMatched, BM25LTimesTF, Plus, PlusMatched, SquareRoot, Logarithmic),
		trait("numerator", func(d *Dialect) *string { return (*string)(&d.Numerator) }, K1PlusOne, One, K1Alone),
		trait("length", func(d *Dialect) *string { return (*string)(&d.Length) }, ExactLength, OneByte, DistinctTokens),
		trait("mean_length", func(d *Dialect) *string { return (*string)(&d.MeanLength) }, TrueMean, VocabularyMean),
		trait("empty_docs", func(d *Dialect) *string { return (*string)(&d.EmptyDocs) }, CountEmpty, SkipEmpty, OneTokenEmpty),
		trait("query_terms", func(d *Dialect) *string { return (*string)(&d.QueryTerms) },
			CountRepeats, DistinctTerms, SaturateRepeats),
		trait("coordination", func(d *Dialect) *string { return (*string)(&d.Coordination) },
			NoCoordination, TermsMatched, ShareMatched),
		trait("query_norm", func(d *Dialect) *string { return (*string)(&d.QueryNorm) }, NoQueryNorm, UnitIDF),
		trait("match", func(d *Dialect) *string { return (*string)(&d.Match) }, AnyTerm, AllTerms),
	}
}

// Variants lists, by trait, further values that a contract may declare.
func Variants() map[string][]string {
	return map[string][]string{"idf": {string(LuceneClassic), string(Sklearn)}, "tf": {string(Raw)}}
}

// Settings returns, as key=value, every setting that enters the formula.
func (d Dialect) Settings() Params {
	var pairs Params
	number := func(key string, value float64) {
		if d.uses(key) {
			pairs = append(pairs, Param(key, value))
		}
	}
	number("k1", d.K1)
	number("b", d.B)
	for _, t := range Traits() {
		if d.uses(t.Key) {
			pairs = append(pairs, t.Key+"="+t.Of(d))
		}
	}
	if d.Norm == Cosine {
		pairs = append(pairs, "norm="+string(Cosine))
	}
	number("delta", d.Delta)
	number("epsilon", d.Epsilon)
	number("length_floor", d.LengthFloor)
	number("factor", d.Factor)
	number("term_decimals", float64(d.TermDecimals))
	return pairs
}

// Beyond returns the settings that turn base into d.
func (d Dialect) Beyond(base Dialect) Params {
	shared := base.Settings()
	return slices.DeleteFunc(d.Settings(), func(pair string) bool { return slices.Contains(shared, pair) })
}

// Brief returns the settings worth reading: k1, b, the IDF form, and those that are not the usual.
func (d Dialect) Brief() Params {
	usual := Reference()
	if d.TF == Logarithmic {
		usual.TF = Logarithmic
	}
	unusual := d.Beyond(usual)
	return slices.DeleteFunc(d.Settings(), func(pair string) bool {
		key, _, _ := strings.Cut(pair, "=")
		return !slices.Contains([]string{"k1", "b", "idf"}, key) && !slices.Contains(unusual, pair)
	})
}

// uses reports whether a setting enters the formula, given the other settings.
func (d Dialect) uses(key string) bool {
	switch key {
	case "k1", "b", "numerator", "length", "mean_length", "length_floor":
		return d.TF.Saturates()
	case "delta":
		return d.TF.UsesDelta()
	case "epsilon":
		return d.IDF == FloorEpsilon
	}
	return true
}
