package textbook

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/impl/rank"
)

// Dialects is a corpus counted for scoring under any dialect of BM25.
type Dialects struct {
	ids []string
	tf  []map[string]float64
	df  map[string]float64
	// tokens is each document's number of tokens.
	tokens []float64
}

// NewDialects counts the tokens of each document's title and text.
func NewDialects(docs []rank.Document) Dialects {
	c := Dialects{df: map[string]float64{}}
	for _, doc := range docs {
		tf, tokens := map[string]float64{}, Tokens(doc.Title+" "+doc.Text)
		for _, token := range tokens {
			tf[token]++
		}
		for token := range tf {
			c.df[token]++
		}
		c.ids, c.tf, c.tokens = append(c.ids, doc.ID), append(c.tf, tf), append(c.tokens, float64(len(tokens)))
	}
	return c
}

// Search scores factor · coordination · Σ repeats · idf · query weight · tf part over the query's
// distinct tokens, for each document that matches.
func (c Dialects) Search(d dialect.Dialect, query string) []rank.Hit {
	tokens := Tokens(query)
	terms := slices.Compact(slices.Sorted(slices.Values(tokens)))
	repeats, idf := map[string]float64{}, map[string]float64{}
	allRepeats, squares := 0.0, 0.0
	for _, term := range terms {
		n := occurrences(term, tokens)
		repeats[term] = map[dialect.QueryTerms]float64{"count": n, "distinct": 1, "saturate": 2 * n / (1 + n)}[d.QueryTerms]
		allRepeats += repeats[term]
		if idf[term] = c.idf(d, c.df[term]); !math.IsInf(idf[term], 0) && !math.IsNaN(idf[term]) {
			squares += repeats[term] * idf[term] * idf[term]
		}
	}
	var hits []rank.Hit
	mean := c.meanLength(d)
	for doc, id := range c.ids {
		length := c.length(d, doc)
		if d.Length == "one-byte" {
			length = luceneLength(length)
		}
		norm := 1 - d.B + d.B*math.Max(length/mean, d.LengthFloor)
		var sum, matched, matchedRepeats float64
		for _, term := range terms {
			if c.tf[doc][term] > 0 {
				matched, matchedRepeats = matched+1, matchedRepeats+repeats[term]
			}
			if c.df[term] == 0 {
				continue
			}
			score := idf[term] * tfPart(d, c.tf[doc][term], norm)
			if d.QueryNorm == "idf" && squares > 0 {
				score *= idf[term] / math.Sqrt(squares)
			}
			sum += repeats[term] * score
		}
		if d.Norm == "cosine" {
			sum = c.cosine(d, repeats, doc)
		}
		if matched > 0 && (d.Match == "any" || int(matched) == len(terms)) {
			sum *= map[dialect.Coordination]float64{"none": 1, "matched": matched, "share": matchedRepeats / allRepeats}[d.Coordination]
			hits = append(hits, rank.Hit{ID: id, Score: d.Factor * sum})
		}
	}
	rank.Sort(hits)
	return hits
}

// cosine is that of the query's and a document's vectors, which have a dimension for each term of the corpus.
func (c Dialects) cosine(d dialect.Dialect, repeats map[string]float64, doc int) float64 {
	var query, document []float64
	for term, df := range c.df {
		query = append(query, repeats[term]*c.idf(d, df))
		document = append(document, tfPart(d, c.tf[doc][term], 1)*c.idf(d, df))
	}
	return Cosine(query, document)
}

func (c Dialects) size(d dialect.Dialect) (n float64) {
	for _, tf := range c.tf {
		if len(tf) > 0 || d.EmptyDocs != "skip" {
			n++
		}
	}
	return n
}

func (c Dialects) idf(d dialect.Dialect, df float64) float64 {
	n := c.size(d)
	x := (n - df + 0.5) / (df + 0.5)
	switch d.IDF {
	case "rsj":
		return math.Log(x)
	case "rsj-floor-zero":
		return math.Max(0, math.Log(x))
	case "rsj-floor-tiny":
		return math.Max(1e-6, math.Log(x))
	case "rsj-floor-epsilon":
		if x >= 1 {
			return math.Log(x)
		}
		sum := 0.0
		for _, df := range c.df {
			sum += math.Log((n - df + 0.5) / (df + 0.5))
		}
		return d.Epsilon * sum / float64(len(c.df))
	case "atire":
		return math.Log(n / df)
	case "bm25-plus":
		return math.Log((n + 1) / df)
	case "lucene-classic":
		return 1 + math.Log(n/(df+1))
	case "sklearn":
		return 1 + math.Log((n+1)/(df+1))
	case "xapian":
		return math.Log(math.Max(x, x/2+1))
	}
	return math.Log(1 + x)
}

func tfPart(d dialect.Dialect, tf, norm float64) float64 {
	k := d.K1 + 1
	switch d.Numerator {
	case "one":
		k = 1
	case "k1":
		k = d.K1
	}
	switch {
	case tf == 0 && d.TF == "bm25l" && d.Delta > 0:
		return k * d.Delta / (d.K1 + d.Delta)
	case tf == 0 && d.TF == "bm25-plus":
		return d.Delta
	case tf == 0:
		return 0
	}
	c := tf / norm
	switch d.TF {
	case "bm25l", "bm25l-matched":
		return k * (c + d.Delta) / (d.K1 + c + d.Delta)
	case "bm25l-times-tf":
		return tf * k * (c + d.Delta) / (d.K1 + c + d.Delta)
	case "bm25-plus", "bm25-plus-matched":
		return k*tf/(tf+d.K1*norm) + d.Delta
	case "sqrt":
		return k * math.Sqrt(tf) / (math.Sqrt(tf) + d.K1*norm)
	case "raw":
		return tf
	case "log":
		return 1 + math.Log(tf)
	}
	return k * tf / (tf + d.K1*norm)
}

func (c Dialects) length(d dialect.Dialect, doc int) float64 {
	if d.Length == "distinct" {
		return float64(len(c.tf[doc]))
	}
	return c.tokens[doc]
}

func (c Dialects) meanLength(d dialect.Dialect) float64 {
	if d.MeanLength == "vocabulary" {
		return math.Ceil(float64(len(c.df)) / c.size(d))
	}
	sum := 0.0
	for doc := range c.ids {
		sum += c.length(d, doc)
		if len(c.tf[doc]) == 0 && d.EmptyDocs == "one-token" {
			sum++
		}
	}
	return sum / c.size(d)
}

// luceneLength walks the lengths that one byte can hold: each one up to 40, and then eight in each
// stretch, with the step doubling from stretch to stretch.
func luceneLength(length float64) float64 {
	stored := math.Min(length, 40)
	for step := 2.0; ; step *= 2 {
		for range 8 {
			if stored+step > length {
				return stored
			}
			stored += step
		}
	}
}
