package conformance

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/rank"
)

// consistencyLaws compare a ranker with itself, so they hold whatever its formula is.
func consistencyLaws() []Law {
	added := cases.Texts("a", "ab", "aac", "bcd", "abbbc")
	deleted, edited := added, added
	added.Docs, added.Added = added.Docs[:3], added.Docs[3:]
	deleted.Deleted = []string{"d4"}
	edited.Deleted, edited.Added = []string{"d1"}, cases.Texts("a", "aabbcc").Docs
	return of(searchers(), Law{
		ID: "ranker/repeatable", Families: everything(),
		Statement: "Asking again gives exactly the same answer, order inside ties included.",
		examples:  anyExamples, draw: anyCases, check: checkRepeatable,
	}, Law{
		ID:        "ranker/top-k-prefix",
		Statement: "The top k are the start of the top k + 1, apart from order inside ties.",
		when:      isExact, examples: anyExamples, draw: anyCases, check: checkPrefix,
	}, Law{
		ID:        "ranker/index-order",
		Statement: "The order in which documents are indexed changes no score.",
		when:      isExact, examples: anyExamples, draw: anyCases, check: checkIndexOrder,
	}, Law{
		ID:        "ranker/add",
		Statement: "After adding documents, results equal those of a fresh index of all of them.",
		when:      changesText, optional: always, examples: given(added), draw: drawn(cases.Added), check: checkFresh,
	}, Law{
		ID:        "ranker/delete",
		Statement: "After deleting documents, results equal those of a fresh index of the rest.",
		when:      changesText, optional: always, examples: given(deleted), draw: drawn(cases.Deleted), check: checkFresh,
	}, Law{
		ID:        "ranker/edit",
		Statement: "After deleting a document and adding it with other text, results equal those of a fresh index.",
		when:      changesText, optional: always, examples: given(edited), draw: drawn(cases.Edited), check: checkFresh,
	})
}

func isExact(s *session) bool     { return s.options.MinRecall == 0 }
func changesText(s *session) bool { return isExact(s) && takesText(s) }

// repeats is enough for two documents that tie at random to show it 99 times in 100.
const repeats = 7

// repeated returns a subject's first answer, and a later one that differs if there is one.
func (s *session) repeated(c cases.Case) (first, other []rank.Hit, err error) {
	first, err = s.play(c)
	other = first
	for i := 0; i < repeats && err == nil && slices.Equal(first, other); i++ {
		other, err = s.ask(c)
	}
	return first, other, err
}

func checkRepeatable(s *session, c cases.Case) error {
	first, other, err := s.repeated(c)
	if err != nil || slices.Equal(first, other) {
		return err
	}
	return breached("the same request got two answers").with("first: "+exactly(first), "later: "+exactly(other))
}

func exactly(hits []rank.Hit) string {
	words := make([]string, len(hits))
	for i, hit := range hits {
		words[i] = fmt.Sprint(hit.ID, " ", hit.Score)
	}
	return strings.Join(words, ", ")
}

func checkPrefix(s *session, c cases.Case) error {
	c = c.Whole()
	whole, slack, err := s.playWithSlack(c)
	byFormula := s.byFormula(err)
	if err != nil && !byFormula {
		return err
	}
	for k := 1; k < len(c.IDs()); k++ {
		c.K = k
		top, err := s.ask(c)
		if err != nil {
			return err
		}
		if byFormula {
			err = s.compare(c, top)
		} else {
			err = isPrefix(top, whole, k, slack)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func isPrefix(top, whole []rank.Hit, k int, slack float64) error {
	if len(top) != min(k, len(whole)) {
		return breached("the list has a length of %d for k = %d, but of %d for a larger k", len(top), k, len(whole))
	}
	scores := scoresOf(whole)
	for i, hit := range top {
		if score, listed := scores[hit.ID]; !listed || max(math.Abs(hit.Score-score), math.Abs(hit.Score-whole[i].Score)) > slack {
			return breached("place %d has %s with score %s for k = %d, but %s with %s for a larger k",
				i+1, hit.ID, agree.Number(hit.Score), k, whole[i].ID, agree.Number(whole[i].Score))
		}
	}
	return nil
}

func checkIndexOrder(s *session, c cases.Case) error {
	other := c
	other.Docs, other.Vectors = reversed(c.Docs), reversed(c.Vectors)
	return s.same(c, other, "when indexed in reverse")
}

func reversed[T any](items []T) []T {
	items = slices.Clone(items)
	slices.Reverse(items)
	return items
}

func checkFresh(s *session, c cases.Case) error { return s.same(c, c.Fresh(), "in a fresh index") }
