package conformance

import (
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/contract"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/rank"
)

const idfFormula = "idf = ln(1 + (N − df + 0.5)/(df + 0.5))"

func lexicalLaws() []Law {
	everyday := given(cases.Texts("ab", "aaaab", "ac", "bbdddd", "cccb"))
	frequencies := given(cases.Texts("a", "aab", "abb", "cd"))
	return of(families(contract.BM25), Law{
		ID:        "bm25/scores",
		Statement: "Every score is the declared formula's, and no better document is left out.",
		Formula:   []string{"score = Σ over query tokens  idf · tf·(k1 + 1) / (tf + k1·(1 − b + b·length/mean length))", idfFormula},
		examples:  everyday, draw: drawn(cases.Text), large: probeCases(1), check: checkScores,
	}, Law{
		ID:        "bm25/matches",
		Statement: "Given room, every document that holds a word of the query is returned.",
		examples:  everyday, draw: drawn(cases.Text), check: checkMatches,
	}, Law{
		ID:        "bm25/fields",
		Statement: "Title and text are one field, in which each word counts with its field's weight.",
		Formula:   []string{"tf = weight.title · count in title + weight.text · count in text, and the length likewise"},
		examples:  given(cases.Texts("a", "a:b", "b:aa", "c:cd")), draw: drawn(cases.Titled), check: checkFields,
	}, Law{
		ID:        "bm25/idf-non-negative",
		Statement: "A match never counts against a document, even for a word that every document holds.",
		Formula:   []string{idfFormula + " > 0, where the 1976 form without the 1 is negative for df > N/2"},
		when:      idfNeverNegative,
		examples:  given(cases.Texts("a", "a", "ab", "aab")), draw: drawn(cases.Text), check: checkNonNegative,
	}, Law{
		ID:        "bm25/term-frequency",
		Statement: "Of two documents of one length, the one that has the word more often never ranks lower.",
		when:      idfNeverNegative, examples: frequencies, draw: drawn(cases.FrequencyPair),
		check: neverLower(moreFrequent, "has the word more often than"),
	}, Law{
		ID:        "bm25/saturation",
		Statement: "Each repeat of a word adds less: at one length, the score per occurrence never rises.",
		Formula:   []string{"tf·(k1 + 1)/(tf + k1·norm) approaches k1 + 1"},
		when:      func(s *session) bool { return s.claim.Dialect.TF != dialect.BM25LTimesTF && s.comparesScores() },
		examples:  frequencies, draw: drawn(cases.FrequencyPair), check: checkSaturation,
	}, Law{
		ID:        "bm25/length",
		Statement: "Of two documents that have the word equally often, the shorter never ranks lower.",
		when:      idfNeverNegative, examples: given(cases.Texts("a", "ab", "abcd", "cd")), draw: drawn(cases.LengthPair),
		check: neverLower(shorter, "has the word as often and is shorter than"),
	}, Law{
		ID:        "bm25/rarity",
		Statement: "All else equal, a match on the rarer word never ranks lower.",
		Formula:   []string{idfFormula + " falls as df rises"},
		when:      func(s *session) bool { return idfNeverNegative(s) && s.claim.Dialect.Match == dialect.AnyTerm },
		examples:  given(cases.Texts("ab", "ac", "bc", "bd", "cd")), draw: drawn(cases.RarityPair),
		check: neverLower(rarer, "matches a rarer word than"),
	}, Law{
		ID:        "bm25/equal-documents",
		Statement: "Documents with the same text have the same score.",
		when:      (*session).comparesScores,
		examples:  given(cases.Texts("a", "ab", "ab", "ab", "cd")), draw: drawn(cases.Twins), check: checkTwins,
	}, Law{
		ID: "tfidf/scores", Families: families(contract.TFIDF),
		Statement: "Every score is the declared formula's, and no better document is left out.",
		Formula:   []string{"score = Σ over query tokens  idf · (1 + ln tf)", idfFormula},
		examples:  everyday, draw: drawn(cases.Either(cases.Text, cases.Titled)), large: probeCases(1), check: checkScores,
	})
}

// idfNeverNegative holds where a match must add to a score, and scores are compared.
func idfNeverNegative(s *session) bool {
	return s.comparesScores() && s.claim.Dialect.IDF != dialect.RSJ && s.claim.Dialect.IDF != dialect.FloorEpsilon
}

func checkMatches(s *session, c cases.Case) error {
	c = c.Whole()
	c.K++
	hits, err := s.play(c)
	if err != nil {
		return err
	}
	list, err := s.claim.Expect(c, hits)
	if list.Omitted != nil {
		return breached("document %s holds a word of the query, but is not listed", list.Omitted.ID)
	}
	return err
}

// checkFields needs the formula only for weights other than 1, so a fault in that is not reported twice.
func checkFields(s *session, c cases.Case) error {
	if text := s.claim.Text(); text.Weight("title") != 1 || text.Weight("text") != 1 {
		return checkScores(s, c)
	}
	joined := c.Fresh()
	for i, d := range joined.Docs {
		joined.Docs[i] = rank.Document{ID: d.ID, Text: strings.Join(cases.Words(d), " ")}
	}
	return s.same(c, joined, "when each title is moved into its text")
}

func checkNonNegative(s *session, c cases.Case) error {
	hits, slack, err := s.playWithSlack(c.Whole())
	for _, hit := range hits {
		if s.claim.Sign()*hit.Score < -slack {
			return breached("document %s: its match counts against it, with score %s", hit.ID, agree.Number(hit.Score))
		}
	}
	return err
}

// twinsOf returns the ids of each two documents with the same text.
func twinsOf(c cases.Case) (twins [][2]string) {
	for i, a := range c.Docs {
		for _, b := range c.Docs[i+1:] {
			if a.Title == b.Title && a.Text == b.Text {
				twins = append(twins, [2]string{a.ID, b.ID})
			}
		}
	}
	return twins
}

func checkTwins(s *session, c cases.Case) error {
	hits, slack, err := s.playWithSlack(c.Whole())
	scores := scoresOf(hits)
	for _, twins := range twinsOf(c) {
		if a, b := twins[0], twins[1]; math.Abs(scores[a]-scores[b]) > slack {
			return breached("documents %s and %s have the same text, but %s and %s", a, b, scores.of(a), scores.of(b))
		}
	}
	return err
}

// match is a hit with the statistics behind it.
type match struct {
	id    string
	score float64
	// term is the one word of the query that the document holds.
	term   dialect.Term
	length float64
}

// comparePairs tests each pair of hits that hold one word of the query each and stand in a relation.
// They are in one index, so every statistic that the relation does not name is the same for both.
func (s *session) comparePairs(c cases.Case, related func(a, b match) bool, test func(a, b match, slack float64) error) error {
	hits, slack, err := s.playWithSlack(c.Whole())
	if err != nil {
		return err
	}
	corpus, err := s.claim.Corpus(c.Fresh().Docs)
	if err != nil {
		return err
	}
	var matches []match
	for _, hit := range hits {
		e, _ := s.claim.Dialect.Explain(corpus, c.Query, hit.ID)
		if held := slices.DeleteFunc(e.Terms, func(t dialect.Term) bool { return t.TF == 0 }); len(held) == 1 {
			matches = append(matches, match{id: hit.ID, score: hit.Score, term: held[0], length: e.Length})
		}
	}
	outcome := errVoid
	for _, a := range matches {
		for _, b := range matches {
			if !related(a, b) {
				continue
			}
			if outcome = test(a, b, slack); outcome != nil {
				return outcome
			}
		}
	}
	return outcome
}

func moreFrequent(a, b match) bool {
	return a.term.Text == b.term.Text && a.length == b.length && a.term.TF > b.term.TF
}

func shorter(a, b match) bool {
	return a.term.Text == b.term.Text && a.term.TF == b.term.TF && a.length < b.length
}

func rarer(a, b match) bool {
	return a.length == b.length && a.term.TF == b.term.TF && a.term.Times == b.term.Times && a.term.DF < b.term.DF
}

func neverLower(related func(a, b match) bool, relation string) func(*session, cases.Case) error {
	return func(s *session, c cases.Case) error {
		return s.comparePairs(c, related, func(a, b match, slack float64) error {
			if s.claim.Sign()*(b.score-a.score) > slack {
				return breached("document %s %s %s, but scores %s against %s", a.id, relation, b.id, agree.Number(a.score), agree.Number(b.score))
			}
			return nil
		})
	}
}

func checkSaturation(s *session, c cases.Case) error {
	return s.comparePairs(c, moreFrequent, func(a, b match, slack float64) error {
		if (math.Abs(a.score)-slack)/a.term.TF > (math.Abs(b.score)+slack)/b.term.TF {
			return breached("document %s scores %s for tf %v, and %s more than in proportion: %s for tf %v",
				b.id, agree.Number(b.score), b.term.TF, a.id, agree.Number(a.score), a.term.TF)
		}
		return nil
	})
}
