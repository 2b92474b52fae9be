package runcheck

// The ids of the checks that are the same for every contract.
const (
	KnownQueries   = "run/known-queries"
	KnownDocuments = "run/known-documents"
	NoDuplicates   = "run/no-duplicates"
	FiniteScores   = "ranker/finite-scores"
	AllQueries     = "run/all-queries"
	Precision      = "run/precision"
	Depth          = "run/depth"
	IDFNonNegative = "bm25/idf-non-negative"
)

// The ends of the ids that start with a contract's family.
const (
	scoresCheck  = "/scores"
	orderCheck   = "/order"
	matchesCheck = "/matches"
)
