package conformance

import (
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/rank"
)

// Every reply is held to these three laws, whichever law asked for it.
const (
	answers    = "ranker/answers"
	wellFormed = "ranker/well-formed"
	finite     = "ranker/finite-scores"
)

func searchers() []contract.Family {
	return families(contract.BM25, contract.TFIDF, contract.Dense, contract.Hybrid)
}
func rankers() []contract.Family    { return append(searchers(), contract.RRF) }
func everything() []contract.Family { return append(rankers(), claim.NDCG) }

func replyLaws() []Law {
	replaced := cases.Texts("a", "ab", "a", "bc", "abc")
	replaced.Earlier, replaced.Docs = replaced.Docs[:3], replaced.Docs[1:]
	return of(rankers(), Law{
		ID: "ranker/index-replaces", Families: searchers(), foundation: true,
		Statement: "Indexing replaces everything that was indexed before.",
		when:      takesText, optional: mayLackText,
		examples: given(replaced), draw: drawn(cases.Replaced), check: checkReplaced,
	}, Law{
		ID: answers, Families: everything(),
		Statement: "Every valid request gets an answer, not an error.",
		examples:  anyExamples, draw: anyCases, check: checkReply,
	}, Law{
		ID:        wellFormed,
		Statement: "A list has at most k hits, each of a known document, and none twice.",
		examples:  anyExamples, draw: anyCases, check: checkReply,
	}, Law{
		ID: finite, Families: everything(),
		Statement: "No score is NaN or infinite.",
		examples:  anyExamples, draw: anyCases, check: checkReply,
	}, Law{
		ID:        "ranker/best-first",
		Statement: "Hits come in order of score, best first. Any order inside a tie is right.",
		examples:  anyExamples, draw: anyCases, check: checkBestFirst,
	})
}

func takesText(s *session) bool   { return !s.claim.Supplied }
func mayLackText(s *session) bool { return s.claim.Is(contract.Dense) && !s.claim.Hashes }

// checkReply leaves the checking to the session, which does it for every reply.
func checkReply(s *session, c cases.Case) error {
	_, err := s.play(c)
	return err
}

// inspect holds a reply to the laws of every reply.
func inspect(c cases.Case, hits []rank.Hit) error {
	isList := c.Form() != cases.MeasureForm
	if isList && c.Form() != cases.FusionForm && len(hits) > c.K {
		return breachOf(wellFormed, "%d hits for k = %d", len(hits), c.K)
	}
	known, seen := c.IDs(), map[string]bool{}
	for _, hit := range hits {
		if _, found := slices.BinarySearch(known, hit.ID); isList && !found {
			return breachOf(wellFormed, "document %q is listed, but no such document was sent", hit.ID)
		}
		if seen[hit.ID] {
			return breachOf(wellFormed, "document %s is listed twice", hit.ID)
		}
		if seen[hit.ID] = true; math.IsNaN(hit.Score) || math.IsInf(hit.Score, 0) {
			return breachOf(finite, "the score of %s is not a finite number", hit.ID)
		}
	}
	return nil
}

func checkReplaced(s *session, c cases.Case) error {
	hits, err := s.play(c)
	current := c.Fresh().IDs()
	for _, hit := range hits {
		if !slices.Contains(current, hit.ID) {
			return breached("document %s is found, though only the earlier index held it", hit.ID)
		}
	}
	return err
}

func checkBestFirst(s *session, c cases.Case) error {
	hits, err := s.play(c)
	for i := 1; i < len(hits); i++ {
		if above, below := hits[i-1], hits[i]; s.claim.Sign()*(below.Score-above.Score) > 0 {
			return breached("document %s with score %s is listed below %s with %s",
				below.ID, agree.Number(below.Score), above.ID, agree.Number(above.Score))
		}
	}
	return err
}
