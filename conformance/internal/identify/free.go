package identify

import (
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/parallel"
)

// Free is a fit that assumes no form of IDF: each df has a weight of its own.
type Free struct {
	// Params are k1, b, and any other setting of tf or length that is not the usual.
	Params dialect.Params `json:"params"`
	// QueryFactors says that each query needs a factor of its own. The IDF cannot then be told from it, and is left out.
	QueryFactors bool     `json:"query_factors"`
	IDF          []Weight `json:"idf,omitempty"`
	// RoundedLengths says that the remaining scores are those of other lengths, one for each true length.
	RoundedLengths bool `json:"rounded_lengths"`
	// Within, unless 0, is a relative gap that was allowed beyond printing.
	Within float64 `json:"within"`
	// Explained counts the scores that the fit gives, of those Examined.
	Explained int `json:"explained"`
	Examined  int `json:"examined"`

	dialect dialect.Dialect
	// digits is how many decimals k1 and b need.
	digits int
}

// Weight is the IDF of terms in DF documents, times any constant factor.
type Weight struct {
	DF  int     `json:"df"`
	IDF float64 `json:"idf"`
}

// A free fit is made to this many queries, and this many of their terms, at most.
const (
	freeQueries = 30
	freeTerms   = 120
)

// fitFreely returns the free fit that explains the most scores, if that is far more than the nearest formula does.
func fitFreely(corpus *dialect.Corpus, examined []counted, nearest dialect.Dialect, precision agree.Precision) *Free {
	var sample []counted
	terms := 0
	for _, c := range evenly(examined, freeQueries) {
		if terms+c.counts.Terms() <= freeTerms {
			sample, terms = append(sample, c), terms+c.counts.Terms()
		}
	}
	shapes := freeShapes(nearest)
	var fits []*Free
	// Some engines round each term's score, and some each length.
	for _, attempt := range []struct {
		shapes int
		run    func(*freeFit) *Free
	}{{len(shapes), (*freeFit).run}, {2, (*freeFit).runWithFreeLengths}, {2, (*freeFit).runLoosely}} {
		fits = make([]*Free, 2*attempt.shapes)
		parallel.For(len(fits), func(i int) {
			fits[i] = attempt.run(newFreeFit(corpus, sample, shapes[i%attempt.shapes], i >= attempt.shapes, precision))
		})
		if fits = slices.DeleteFunc(fits, func(f *Free) bool { return f == nil }); len(fits) > 0 {
			break
		}
	}
	if len(fits) == 0 {
		return nil
	}
	// More freedom must explain clearly more. Another mean length only restates k1 and b, so the rounder ones are believed.
	most := slices.MaxFunc(fits, func(a, b *Free) int { return a.Explained - b.Explained }).Explained
	fits = slices.DeleteFunc(fits, func(f *Free) bool { return f.Explained < most-f.Examined/20 })
	best := slices.MinFunc(fits, func(a, b *Free) int { return a.digits - b.digits })
	a := agree.Compare(listsOf(nearest, sample), 0, precision)
	if best.Explained < a.Compared-a.Stray.Count-a.Unequal.Count+best.Examined/4 {
		return nil
	}
	return best
}

// freeShapes are plain BM25 and what the nearest formula has beyond its IDF, each with both ways to count empty documents.
func freeShapes(nearest dialect.Dialect) (shapes []dialect.Dialect) {
	plain := dialect.Reference()
	own := plain
	own.TF, own.Delta, own.Length, own.LengthFloor = nearest.TF, nearest.Delta, nearest.Length, nearest.LengthFloor
	own.QueryTerms, own.Coordination = nearest.QueryTerms, nearest.Coordination
	rounded, distinct := plain, plain
	rounded.Length, distinct.QueryTerms = dialect.OneByte, dialect.DistinctTerms
	for _, d := range []dialect.Dialect{plain, rounded, distinct, own} {
		if !slices.Contains(shapes, d) && d.TF.Saturates() {
			skipping := d
			skipping.EmptyDocs = dialect.SkipEmpty
			shapes = append(shapes, d, skipping)
		}
	}
	return shapes
}
