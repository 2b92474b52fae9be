package locate

// Faults lists every name that a [Difference] can have. Names are stable, like the ids of laws.
func Faults() []string {
	return []string{
		"negative-idf", "zero-idf", "negative-idf-floor", "df-counts-occurrences", "idf-ignored", "idf-parentheses", "idf-per-shard",
		"stray-tf", "tf-ignored", "tf-relative", "k1-ignored",
		"b-ignored", "constant-mean-length", "mean-length-off-by-one", "mean-length-from-postings", "mean-length-truncated",
		"length-counts-distinct", "length-counts-characters", "length-ratio-truncated", "length-inverted",
		"all-terms-required", "score-overwritten", "sign-reversed",
		"unsafe-pruning", "size-limit",
		"deleted-documents-counted", "stale-statistics", "statistics-cached",
		"title-ignored", "part-of-word-matched", "fractional-weight-truncated",
		"stemmed-on-one-side", "lower-cased-on-one-side", "folded-on-one-side", "split-on-one-side",
		"ranks-from-zero", "ranks-from-two", "k-ignored", "weights-ignored", "repeat-counted-twice", "ranks-per-shard",
		"credit-for-absence", "best-vote-only", "vote-overwritten",
		"exponential-gain", "grades-truncated", "duplicate-credited-twice", "discount-off-by-one", "cutoff-ignored",
		"ideal-from-retrieved", "ideal-cut-at-hits", "ideal-unsorted", "missing-queries-dropped",
	}
}
