package runcheck

import "github.com/rankspec/rankspec/conformance/contract"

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

// Statement is what a check demands.
type Statement struct{ ID, Statement string }

// Checks lists every check that a finding can name.
func Checks() []Statement {
	checks := []Statement{
		{KnownQueries, "Every query of the run is one of the collection's."},
		{KnownDocuments, "Every document of the run is one of the collection's."},
		{NoDuplicates, "No document is listed twice for one query."},
		{FiniteScores, "No score is NaN or infinite."},
		{AllQueries, "The run answers every query that has matches."},
		{Precision, "The scores are many enough, and printed finely enough, that a slightly different formula would have failed."},
		{Depth, "A list reaches the depth asked for while more documents match."},
		{IDFNonNegative, "Holding a query term never lowers a score, however common the term."},
	}
	for _, family := range contract.Families() {
		name := string(family)
		checks = append(checks,
			Statement{name + scoresCheck, "Every score is the one that " + name + " gives, up to one positive factor for the whole run."},
			Statement{name + orderCheck, "Every list is in the order that " + name + " gives, apart from ties."},
			Statement{name + matchesCheck, "No document is left out that " + name + " ranks above a listed one."},
		)
	}
	return checks
}
