package text

import (
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/internal/ranker"
	"github.com/rankspec/rankspec/impl/rank"
)

const (
	idfFormula = "idf = ln(1 + (N − df + 0.5)/(df + 0.5))"
	bm25Scores = "bm25/scores"
)

var formulaParts = []locate.Part{locate.IDF, locate.TF, locate.Length, locate.Query, locate.Factor}

func everyday() []cases.Case { return []cases.Case{cases.Texts("ab", "aaaab", "ac", "bbdddd", "cccb")} }

func scoresLaw(id, formula string, draw cases.Generator) law.Law {
	return law.Law{
		ID: id, InRunFile: true, Parts: append(slices.Clone(formulaParts), locate.Pruning, locate.Analysis),
		Statement: "Every score is the declared formula's, and no better document is left out.",
		Formula:   []string{formula, idfFormula},
		Examples:  everyday(), Draw: draw, Probes: func() []cases.Case { return cases.ProbeQueries(1) }, Large: cases.LargeTexts,
		Check: law.CheckScores,
	}
}

func tfidfLaws() []law.Law {
	return []law.Law{scoresLaw("tfidf/scores", "score = Σ over query tokens  idf · (1 + ln tf)", cases.Either(cases.Text, cases.Titled))}
}

func (f formula) bm25Laws(demand law.Demand) []law.Law {
	// The axioms hold where a match must add to a score, and scores are compared.
	mayBeNegative := !demand.ComparesScores() || f.dialect.IDF == dialect.RSJ || f.dialect.IDF == dialect.FloorEpsilon
	frequency, length, rarity := ranker.TermFrequency("bm25", f.matches), ranker.Length("bm25", f.matches), ranker.Rarity("bm25", f.matches)
	frequency.Unpromised, length.Unpromised = mayBeNegative, mayBeNegative
	rarity.Unpromised = mayBeNegative || f.dialect.Match != dialect.AnyTerm
	rarity.Formula = []string{idfFormula + " falls as df rises"}
	laws := law.Following(
		scoresLaw(bm25Scores, "score = Σ over query tokens  idf · tf·(k1 + 1) / (tf + k1·(1 − b + b·length/mean length))", cases.Text),
		law.Law{
			ID: "bm25/matches", InRunFile: true,
			Statement: "No document that matches is left out while a worse one is listed, or a live ranker's list has room.",
			Examples:  everyday(), Draw: cases.Text, Check: checkMatches,
		}, law.Law{
			ID:        "bm25/fields",
			Statement: "Title and text are one field, in which each word counts with its field's weight.",
			Formula:   []string{"tf = weight.title · count in title + weight.text · count in text, and the length likewise"},
			Examples:  []cases.Case{cases.Texts("a", "a:b", "b:aa", "c:cd")}, Draw: cases.Titled, Check: f.checkFields,
		}, law.Law{
			ID: "bm25/idf-non-negative", InRunFile: true, Unpromised: mayBeNegative,
			Statement: "A match never counts against a document, even for a word that every document holds.",
			Formula:   []string{idfFormula + " > 0, where the 1976 form without the 1 is negative for df > N/2"},
			Examples:  []cases.Case{cases.Texts("a", "a", "ab", "aab")}, Draw: cases.Text, Check: checkNonNegative,
		}, frequency, law.Law{
			ID: "bm25/saturation", Unpromised: f.dialect.TF == dialect.BM25LTimesTF || !demand.ComparesScores(),
			Statement: "Each repeat of a word adds less: at one length, the score per occurrence never rises.",
			Formula:   []string{"tf·(k1 + 1)/(tf + k1·norm) approaches k1 + 1"},
			Examples:  frequency.Examples, Draw: cases.FrequencyPair, Check: f.checkSaturation,
		}, length, rarity, law.Law{
			ID: "bm25/equal-documents", Unpromised: !demand.ComparesScores(),
			Statement: "Documents with the same text have the same score.",
			Examples:  []cases.Case{cases.Texts("a", "ab", "ab", "ab", "cd")}, Draw: cases.Twins, Check: checkTwins,
		})
	for i := range laws[1:] {
		laws[i+1].Parts = formulaParts
	}
	return laws
}

func checkMatches(s *law.Session, c cases.Case) error {
	hits, err := s.Hits(c)
	if err != nil {
		return err
	}
	list, err := s.Expect(c, hits)
	if err != nil {
		return err
	}
	// Under a wrong formula, other documents are the worse ones.
	if missing := agree.Compare([]agree.List{list}, 0, s.Printed).Missing; missing.Count > 0 && s.Reached.Meets(s.Level) {
		return law.Violated("document %s is left out, though it beats %s, which is listed", missing.Worst[0].Doc, missing.Worst[0].Other)
	}
	c = c.Whole()
	c.K++
	return law.CheckListed(s, c)
}

// checkFields needs the formula only for weights other than 1.
func (f formula) checkFields(s *law.Session, c cases.Case) error {
	if f.params.Weight("title") != 1 || f.params.Weight("text") != 1 {
		return law.CheckScores(s, c)
	}
	joined := c.Fresh()
	for i, d := range joined.Docs {
		joined.Docs[i] = rank.Document{ID: d.ID, Text: strings.Join(cases.Words(d), " ")}
	}
	return s.Same(c, joined, "when each title is moved into its text")
}

func checkNonNegative(s *law.Session, c cases.Case) error {
	hits, slack, err := s.HitsWithSlack(c.Whole())
	for _, hit := range hits {
		if s.Sign()*hit.Score < -slack {
			return law.Violated("document %s: its match counts against it, with score %s", hit.ID, agree.Number(hit.Score))
		}
	}
	return err
}

func checkTwins(s *law.Session, c cases.Case) error {
	hits, slack, err := s.HitsWithSlack(c.Whole())
	scores := law.ScoresOf(hits)
	for _, twins := range c.Twins() {
		if a, b := twins[0], twins[1]; math.Abs(scores[a]-scores[b]) > slack {
			return law.Violated("documents %s and %s have the same text, but %s and %s", a, b, scores.Of(a), scores.Of(b))
		}
	}
	return err
}

// matches has the dialect's own lengths and counts.
func (f formula) matches(c cases.Case) (matches []ranker.Match, err error) {
	corpus, err := f.count(c.Docs)
	if err != nil {
		return nil, err
	}
	for _, d := range c.Docs {
		e, _ := f.dialect.Explain(corpus, c.Query, d.ID)
		if held := slices.DeleteFunc(e.Terms, func(t dialect.Term) bool { return t.TF == 0 }); len(held) == 1 {
			t := held[0]
			matches = append(matches, ranker.Match{ID: d.ID, Word: t.Text, TF: t.TF, DF: t.DF, Times: t.Times, Length: e.Length})
		}
	}
	return matches, nil
}

func (f formula) checkSaturation(s *law.Session, c cases.Case) error {
	return ranker.ComparePairs(s, c, f.matches, ranker.MoreFrequent, func(a, b ranker.Match, hits []rank.Hit, slack float64) error {
		scores := law.ScoresOf(hits)
		if (math.Abs(scores[a.ID])-slack)/a.TF > (math.Abs(scores[b.ID])+slack)/b.TF {
			return law.Violated("document %s scores %s for tf %v, and %s more than in proportion: %s for tf %v",
				b.ID, agree.Number(scores[b.ID]), b.TF, a.ID, agree.Number(scores[a.ID]), a.TF)
		}
		return nil
	})
}
