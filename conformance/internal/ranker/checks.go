package ranker

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/reference"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// CheckReply leaves the checking to the session, which does it for every reply.
func CheckReply(s *law.Session, c cases.Case) error {
	_, err := s.Play(c)
	return err
}

func checkReplaced(s *law.Session, c cases.Case) error {
	hits, err := s.Hits(c)
	return cmp.Or(err, onlyIndexed(c, hits, "only the earlier index held it"))
}

func onlyIndexed(c cases.Case, hits []rank.Hit, though string) error {
	current := c.Fresh().IDs()
	for _, hit := range hits {
		if _, found := slices.BinarySearch(current, hit.ID); !found {
			return law.Violated("document %s is found, though %s", hit.ID, though)
		}
	}
	return nil
}

func checkBestFirst(s *law.Session, c cases.Case) error {
	hits, err := s.Hits(c)
	for i := 1; i < len(hits) && !s.Unscored; i++ {
		if above, below := hits[i-1], hits[i]; s.Sign()*(below.Score-above.Score) > 0 {
			return law.Violated("document %s with score %s is listed below %s with %s",
				below.ID, agree.Number(below.Score), above.ID, agree.Number(above.Score))
		}
	}
	return err
}

// repeats is enough for two documents that tie at random to show it 99 times in 100.
const repeats = 7

// repeated returns a subject's first answer, and a later one that differs if there is one.
func repeated(s *law.Session, c cases.Case) (first, other protocol.Result, differ bool, err error) {
	first, err = s.Play(c)
	for i := 0; i < repeats && err == nil && !differ; i++ {
		other, err = s.Ask(c)
		differ = err == nil && (first.Value != other.Value || !slices.Equal(first.Hits, other.Hits))
	}
	return first, other, differ, err
}

func checkRepeatable(s *law.Session, c cases.Case) error {
	first, other, differ, err := repeated(s, c)
	if !differ {
		return err
	}
	exactly := func(result protocol.Result) string {
		if !c.Question().WantsHits() {
			return fmt.Sprint(result.Value)
		}
		words := make([]string, len(result.Hits))
		for i, hit := range result.Hits {
			words[i] = fmt.Sprint(hit.ID, " ", hit.Score)
		}
		return strings.Join(words, ", ")
	}
	return law.Violated("the same request got two answers").With("first: "+exactly(first), "later: "+exactly(other))
}

// cutoffs lists the values of k that are tried on so many documents: all of them, where they are few.
func cutoffs(documents int) (ks []int) {
	if documents > 12 {
		return slices.DeleteFunc([]int{1, 3, 10, 100}, func(k int) bool { return k >= documents })
	}
	for k := 1; k < documents; k++ {
		ks = append(ks, k)
	}
	return ks
}

func checkPrefix(s *law.Session, c cases.Case) error {
	c = c.Whole()
	whole, slack, err := s.HitsWithSlack(c)
	byFormula := s.ByFormula(err)
	if err != nil && !byFormula {
		return err
	}
	for _, c.K = range cutoffs(c.K) {
		top, err := s.Ask(c)
		if err == nil && byFormula {
			err = s.Compare(c, top.Hits)
		} else if err == nil {
			err = isPrefix(s, top.Hits, whole, c.K, slack, fmt.Sprintf("for k = %d", c.K), "for a larger k")
		}
		if v, broken := errors.AsType[*law.Violation](err); broken {
			v.Details = append(cases.Describe(c.Question()), v.Details...)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// isPrefix demands that top is the first k of whole. Here and there say where each comes from.
func isPrefix(s *law.Session, top, whole []rank.Hit, k int, slack float64, here, there string) error {
	if len(top) != min(k, len(whole)) {
		return law.Violated("the list has a length of %d %s, but of %d %s", len(top), here, len(whole), there)
	}
	scores := law.ScoresOf(whole)
	for i, hit := range top {
		score, listed := scores[hit.ID]
		switch {
		case s.Unscored && hit.ID != whole[i].ID:
			return law.Violated("place %d has %s %s, but %s %s", i+1, hit.ID, here, whole[i].ID, there)
		case !s.Unscored && (!listed || max(math.Abs(hit.Score-score), math.Abs(hit.Score-whole[i].Score)) > slack):
			return law.Violated("place %d has %s with score %s %s, but %s with %s %s",
				i+1, hit.ID, agree.Number(hit.Score), here, whole[i].ID, agree.Number(whole[i].Score), there)
		}
	}
	return nil
}

func checkPage(s *law.Session, c cases.Case) error {
	page, err := s.Hits(c)
	if err != nil {
		return err
	}
	first := c
	first.Offset, first.K = 0, c.Offset
	before, err := s.Hits(first)
	if err != nil {
		return err
	}
	if twice := reference.Among(page, rank.IDs(before)); len(twice) > 0 {
		return law.Violated("document %s is on the page, and among the %d hits before it too", twice[0].ID, c.Offset)
	}
	whole, slack, err := s.HitsWithSlack(first.Whole())
	if err != nil {
		return err
	}
	return isPrefix(s, append(before, page...), whole, c.Offset+c.K, slack, "by pages", "in one search")
}

func checkFilter(s *law.Session, c cases.Case) error {
	if len(c.Filter) == 0 {
		return law.ErrVoid
	}
	top, err := s.Hits(c)
	if err != nil {
		return err
	}
	unfiltered := c.Whole()
	unfiltered.Filter = nil
	whole, slack, err := s.HitsWithSlack(unfiltered)
	if err != nil {
		return err
	}
	return isPrefix(s, top, reference.Among(whole, c.Filter), c.K, slack, "with the filter", "when all hits are filtered afterwards")
}

func checkIndexOrder(s *law.Session, c cases.Case) error {
	const how = "when indexed in reverse"
	if !s.Unscored {
		return s.Same(c, c.Reversed(), how)
	}
	hits, err := s.Hits(c.Whole())
	if err != nil {
		return err
	}
	again, err := s.Hits(c.Reversed().Whole())
	if err := cmp.Or(err, law.SameDocuments(hits, again, how)); err != nil {
		return err
	}
	// Without scores, ties are known by following the order of indexing: all with it, or all against it.
	position := func(id string) int { return slices.IndexFunc(c.Docs, func(d rank.Document) bool { return d.ID == id }) }
	direction := 0
	for above, below := range law.Swapped(hits, again) {
		if direction == -cmp.Compare(position(above), position(below)) {
			return law.Violated("document %s is above %s, but below it %s, and no one rule for ties explains that", above, below, how)
		}
		direction = cmp.Compare(position(above), position(below))
	}
	return nil
}

func checkFresh(s *law.Session, c cases.Case) error { return s.Same(c, c.Fresh(), "in a fresh index") }

// checkVectorsFresh asks less of an approximate index: no deleted vector, right scores, and that the
// changed index finds the share of exact search's hits that was declared.
func checkVectorsFresh(s *law.Session, c cases.Case) error {
	if s.Exact() {
		return checkFresh(s, c)
	}
	hits, err := s.Hits(c.Whole())
	if err := cmp.Or(err, onlyIndexed(c, hits, "it was deleted")); err != nil {
		return err
	}
	fresh, err := s.Hits(c.Fresh().Whole())
	if err != nil {
		return err
	}
	if found := len(reference.Among(hits, rank.IDs(fresh))); float64(found) < s.MinRecall*float64(len(fresh)) {
		return law.Violated("it finds %d of the %d vectors that a fresh index finds", found, len(fresh))
	}
	if !s.ComparesScores() {
		return nil
	}
	return s.Compare(c.Whole(), hits)
}

// asksOwnWord keeps three documents, since an IDF need not be positive in fewer.
func asksOwnWord(c cases.Case) bool {
	return len(c.Docs) >= 3 && !slices.ContainsFunc(c.Docs, IsEmpty) &&
		slices.ContainsFunc(c.Docs, func(d rank.Document) bool { return d.Text == c.Query })
}

// IsEmpty reports whether a document has no word.
func IsEmpty(d rank.Document) bool { return len(cases.Words(d)) == 0 }

func checkOwnWords(s *law.Session, c cases.Case) error {
	err := comesFirst(s, c)
	if v, broken := errors.AsType[*law.Violation](err); broken && v.Law == "" {
		control := comesFirst(s, c.InNonsense())
		v.OfFormula = control != nil
		return cmp.Or(law.Fatal(control), err)
	}
	return err
}

func comesFirst(s *law.Session, c cases.Case) error {
	hits, err := s.Hits(c)
	own := c.Docs[slices.IndexFunc(c.Docs, func(d rank.Document) bool { return d.Text == c.Query })].ID
	switch place := slices.Index(rank.IDs(hits), own); {
	case err != nil:
		return err
	case place < 0:
		return law.Violated("document %s is not found by its own word %q", own, c.Query)
	case place > 0:
		return law.Violated("document %s alone holds %q, but is listed below %s", own, c.Query, hits[0].ID)
	}
	return nil
}
