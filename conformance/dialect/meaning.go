package dialect

import "strings"

// Meaning says in a few words what a setting such as "idf=rsj" does. It is empty for k1 and b.
func Meaning(pair string) string {
	key, value, _ := strings.Cut(pair, "=")
	switch {
	case key == "factor" && strings.HasPrefix(value, "-"):
		return "lower is better, so every tool that reads a run sees it backwards; negate the scores"
	case key == "factor":
		return "a constant factor, which changes no order; with an odd k1 and b, it points to a wrong mean length"
	case key == "length_floor" && value != "0":
		return "no document counts as shorter than that share of the mean"
	case key == "term_decimals" && value != "0":
		return "each term's score is rounded to that many decimals before the sum"
	}
	meaning := map[string]string{
		"idf=rsj-plus-one":      "ln(1 + x) is positive for every term",
		"idf=rsj":               "ln x turns negative for terms in over half of the documents; ln(1 + x) does not",
		"idf=rsj-floor-zero":    "ln x, or 0 for terms in half of the documents or more, which then count for nothing",
		"idf=rsj-floor-tiny":    "ln x, or 0.000001 for terms in half of the documents or more, which then hardly count",
		"idf=rsj-floor-epsilon": "ln x, or a share of the mean IDF for terms in over half of the documents, which can outweigh rarer ones",
		"idf=atire":             "ln(N/df), which is 0 for a term in every document",
		"idf=bm25-plus":         "ln((N + 1)/df)",
		"idf=xapian":            "ln x, with x/2 + 1 in place of an x below 2",

		"idf=lucene-classic": "1 + ln(N/(df + 1))",
		"idf=sklearn":        "1 + ln((N + 1)/(df + 1))",

		"tf=raw":               "a term counts with its frequency itself",
		"norm=cosine":          "the score is the cosine of the query's and the document's TF-IDF vectors",
		"tf=bm25":              "a term's frequency saturates, as in BM25",
		"tf=bm25l":             "BM25L adds δ to the length-normalised frequency, also of absent terms",
		"tf=bm25l-matched":     "BM25L adds δ to the length-normalised frequency of matched terms",
		"tf=bm25l-times-tf":    "the saturated frequency is multiplied by tf again, so it no longer saturates",
		"tf=bm25-plus":         "BM25+ adds δ to every term's saturated frequency, also of absent terms",
		"tf=bm25-plus-matched": "BM25+ adds δ to each matched term's saturated frequency",
		"tf=sqrt":              "the square root of tf is what saturates",
		"tf=log":               "TF-IDF's 1 + ln tf, which ignores length",

		"numerator=k1+1": "the usual factor k1 + 1, which changes no order",
		"numerator=one":  "the factor k1 + 1 is left out, which changes no order",
		"numerator=k1":   "the factor is k1 and not k1 + 1, which changes no order",

		"length=exact":           "lengths are exact",
		"length=one-byte":        "a length is stored in one byte, so those over 40 are rounded down",
		"length=distinct":        "a document's length is its number of distinct tokens",
		"mean_length=true":       "lengths are measured against their mean",
		"mean_length=vocabulary": "lengths are measured against the vocabulary's size over N, not against their mean",
		"empty_docs=count":       "empty documents count in N and in the mean length",
		"empty_docs=skip":        "empty documents count neither in N nor in the mean length",
		"empty_docs=one-token":   "an empty document counts as one token long",

		"query_terms=count":    "a repeated query term counts each time",
		"query_terms=distinct": "a repeated query term counts once",
		"query_terms=saturate": "a query term that comes n times counts 2n/(1 + n) times",
		"coordination=none":    "matching more terms earns only their scores",
		"coordination=matched": "the sum is multiplied by the number of terms matched",
		"coordination=share":   "the sum is multiplied by the share of the query's terms matched",
		"match=any":            "a document matches with any term of the query",
		"match=all":            "a document must hold every term of the query",
		"query_norm=none":      "a term is weighed by its IDF once",
		"query_norm=idf":       "a term is weighed by its IDF twice, and the sum divided by the query's norm",
	}[pair]
	if strings.Contains(meaning, " x") {
		meaning += "; x = (N − df + 0.5)/(df + 0.5)"
	}
	return meaning
}
