package ranker

import (
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/impl/rank"
)

// Match is a document that holds one word of the query, with the statistics behind its score.
type Match struct {
	ID, Word string
	// Times is how much the word counts in the query.
	TF, Length, Times float64
	DF                int
}

// Matches lists the documents of a case that an axiom may compare.
type Matches func(cases.Case) ([]Match, error)

// axiom says of two documents in one index which never ranks lower. Every statistic that it does not
// name is the same for both.
type axiom struct {
	matches  Matches
	related  func(a, b Match) bool
	relation string
}

// TermFrequency is the axiom of that name, for a kind.
func TermFrequency(kind string, matches Matches) law.Law {
	return law.Law{
		ID:        kind + "/term-frequency",
		Statement: "Of two documents of one length, the one that has the word more often never ranks lower.",
		Examples:  []cases.Case{cases.Texts("a", "aah", "ahh", "cd")}, Draw: cases.FrequencyPair,
		Check: axiom{matches, MoreFrequent, "has the word more often than"}.check, Parts: []locate.Part{locate.TF},
	}
}

// MoreFrequent relates two documents of one length.
func MoreFrequent(a, b Match) bool { return a.Word == b.Word && a.Length == b.Length && a.TF > b.TF }

// Length is the axiom of that name, for a kind.
func Length(kind string, matches Matches) law.Law {
	shorter := func(a, b Match) bool { return a.Word == b.Word && a.TF == b.TF && a.Length < b.Length }
	return law.Law{
		ID:        kind + "/length",
		Statement: "Of two documents that have the word equally often, the shorter never ranks lower.",
		Examples:  []cases.Case{cases.Texts("a", "ah", "ahhh", "cd")}, Draw: cases.LengthPair,
		Check: axiom{matches, shorter, "has the word as often and is shorter than"}.check, Parts: []locate.Part{locate.Length},
	}
}

// Rarity is the axiom of that name, for a kind.
func Rarity(kind string, matches Matches) law.Law {
	rarer := func(a, b Match) bool {
		return a.Length == b.Length && a.TF == b.TF && a.Times == b.Times && a.DF < b.DF
	}
	return law.Law{
		ID:        kind + "/rarity",
		Statement: "All else equal, a match on the rarer word never ranks lower.",
		Examples:  []cases.Case{cases.Texts("ab", "ah", "bh", "bd", "cd")}, Draw: cases.RarityPair,
		Check: axiom{matches, rarer, "matches a rarer word than"}.check, Parts: []locate.Part{locate.IDF},
	}
}

// ComparePairs tests each pair of listed documents that stand in a relation. It is [law.ErrVoid] where none do.
func ComparePairs(s *law.Session, c cases.Case, matches Matches, related func(a, b Match) bool,
	test func(a, b Match, hits []rank.Hit, slack float64) error,
) error {
	hits, slack, err := s.HitsWithSlack(c.Whole())
	if err != nil {
		return err
	}
	all, err := matches(c)
	if err != nil {
		return err
	}
	listed := rank.IDs(hits)
	all = slices.DeleteFunc(all, func(m Match) bool { return !slices.Contains(listed, m.ID) })
	outcome := law.ErrVoid
	for _, a := range all {
		for _, b := range all {
			if !related(a, b) {
				continue
			}
			if outcome = test(a, b, hits, slack); outcome != nil {
				return outcome
			}
		}
	}
	return outcome
}

func (x axiom) check(s *law.Session, c cases.Case) error {
	return ComparePairs(s, c, x.matches, x.related, func(a, b Match, hits []rank.Hit, slack float64) error {
		if s.Unscored {
			return x.checkPlaces(s, c.Whole(), a.ID, b.ID, hits)
		}
		if scores := law.ScoresOf(hits); s.Sign()*(scores[b.ID]-scores[a.ID]) > slack {
			return law.Violated("document %s %s %s, but scores %s against %s",
				a.ID, x.relation, b.ID, agree.Number(scores[a.ID]), agree.Number(scores[b.ID]))
		}
		return nil
	})
}

// checkPlaces tells a tie from a fault by swapping the two texts: a tie leaves the ids in their places.
func (x axiom) checkPlaces(s *law.Session, c cases.Case, a, b string, hits []rank.Hit) error {
	above := func(hits []rank.Hit, a, b string) bool {
		return slices.Index(rank.IDs(hits), a) < slices.Index(rank.IDs(hits), b)
	}
	if above(hits, a, b) {
		return nil
	}
	c.Docs = slices.Clone(c.Docs)
	text := func(id string) *string {
		return &c.Docs[slices.IndexFunc(c.Docs, func(d rank.Document) bool { return d.ID == id })].Text
	}
	*text(a), *text(b) = *text(b), *text(a)
	swapped, err := s.Hits(c)
	if err != nil || above(swapped, b, a) {
		return err
	}
	return law.Violated("document %s %s %s, but is listed below it", a, x.relation, b)
}
