package conformance

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rankspec/rankspec/conformance/cases"
	"github.com/rankspec/rankspec/conformance/claim"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/mutants"
	"github.com/rankspec/rankspec/impl/rank"
)

// sessionWith has a subject that computes one contract, under the claim of another.
func sessionWith(t *testing.T, claimed, computed string, level agree.Level) *session {
	t.Helper()
	declare := func(contract string) claim.Claim {
		c, err := claim.Declare(contract)
		if err != nil {
			t.Fatal(err)
		}
		return c
	}
	return &session{
		ctx: t.Context(), claim: declare(claimed), options: Options{Level: level}, scale: unscaled,
		subject: &guard{subject: mutants.Correct(declare(computed)), offered: map[string]bool{}},
	}
}

// cosines has the scores 0.6 and -1.
var cosines = cases.Near([]float64{1, 0}, []float64{3, 4}, []float64{-1, 0})

func TestAFactorsRangeWidensEachScoreByNoMoreThanItself(t *testing.T) {
	list, err := sessionWith(t, "dense", "dense", agree.Scaled).expect(cosines, rank.InOrder("d1", "d2"), agree.Factors{Low: 2, High: 3})
	if err != nil {
		t.Fatal(err)
	}
	got := []float64{list.Want[0].Low, list.Want[0].High, list.Want[1].Low, list.Want[1].High}
	if diff := cmp.Diff([]float64{1.2, 1.8, -3, -2}, got, cmpopts.EquateApprox(0, 1e-4)); diff != "" {
		t.Error(diff)
	}
}

func TestScoresThatNoFactorExplainsAreShownWithTheirRatios(t *testing.T) {
	s := sessionWith(t, "dense", "dense", agree.Scaled)
	s.anyFactor = true
	_, note, err := s.fault(cosines, []rank.Hit{{ID: "d1", Score: 1.2}, {ID: "d2", Score: -3}})
	if err != nil || !strings.Contains(note, "is 2 for d1, 3 for d2") {
		t.Errorf("got %q, %v", note, err)
	}
}

func TestOnlyATieLeavesAHybridsScoresOpen(t *testing.T) {
	s := sessionWith(t, "hybrid", "hybrid", agree.Scaled)
	for _, scale := range []agree.Factors{{Low: 0.1, High: 0.1001}, {Low: 1000, High: 1001}} {
		s.scale = scale
		if _, err := s.slack(cases.Texts("a", "a", "abb"), nil); err != nil {
			t.Errorf("at %v, two different documents: %v", scale, err)
		}
		if _, err := s.slack(cases.Texts("a", "ab", "ab"), nil); !errors.Is(err, errVoid) {
			t.Errorf("at %v, two equal documents: %v", scale, err)
		}
	}
}

func TestWhereOnlyOrderCountsBothAnswersAreHeldToTheFormula(t *testing.T) {
	// TF-IDF puts the long document with three matches first, and BM25 the short one with two.
	agreeing, differing := cases.Texts("a", "aa", "ab"), cases.Texts("a", "aa", "aaa"+strings.Repeat("b", 30))
	s := sessionWith(t, "bm25", "tfidf", agree.SameOrder)
	if err := s.same(agreeing, cases.Texts("a", "aaa", "abb"), ""); err != nil {
		t.Errorf("scores that differ, in the right order: %v", err)
	}
	for _, err := range []error{s.same(agreeing, differing, ""), s.same(differing, agreeing, "")} {
		if _, broken := errors.AsType[*breach](err); !broken {
			t.Errorf("one answer is out of order: %v", err)
		}
	}
}

func TestAZeroQueryIsACaseOfTheZeroVector(t *testing.T) {
	if !hasZero(cases.Near([]float64{0, 0}, []float64{3, 4})) || hasZero(cosines) || hasZero(cases.Texts("a", "ab")) {
		t.Error("only a zero query or an empty document makes one")
	}
}

func TestScoresExactlyTheSlackApartAreTheSame(t *testing.T) {
	one, other := []rank.Hit{{ID: "d", Score: 1}}, []rank.Hit{{ID: "d", Score: 1.5}}
	if sameScores(one, other, 0.5, "") != nil || sameScores(one, other, 0.49, "") == nil {
		t.Error("the boundary is elsewhere")
	}
}

func TestEveryPairIsComparedNotJustTheFirst(t *testing.T) {
	s, tried := sessionWith(t, "bm25", "bm25", agree.Scaled), 0
	err := s.comparePairs(cases.Texts("a", "abb", "aab", "aaa"), moreFrequent, func(_, _ match, _ float64) error {
		if tried++; tried == 3 {
			return breached("the last of three pairs")
		}
		return nil
	})
	if err == nil {
		t.Errorf("no breach after %d pairs", tried)
	}
}

func TestTheFactorIsARangeOnlyWhileThatIsNarrow(t *testing.T) {
	s := sessionWith(t, "bm25", "bm25", agree.Scaled)
	s.printed = agree.Precision{Step: 1}
	for score, want := range map[float64]agree.Factors{1000: {Low: 999.5, High: 1000.5}, 10: {Low: 7, High: 7}} {
		list := agree.List{Hits: []rank.Hit{{ID: "d", Score: score}}, Want: []agree.Score{agree.Within("d", 1, 0)}}
		if diff := cmp.Diff(want, s.factors([]agree.List{list}, 7), cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestASmallCounterexampleIsSoughtWhereShrinkingFindsNone(t *testing.T) {
	// Shrinking cannot get from seven documents to three by way of cases that fail.
	law := Law{ID: "odd", draw: drawn(cases.Text), check: func(_ *session, c cases.Case) error {
		if len(c.Docs) == 7 && c.Docs[0].Title == "seven" || len(c.Docs) == 3 && !strings.HasPrefix(c.Docs[0].ID, "large") {
			return breached("a fault")
		}
		return nil
	}}
	large := cases.Texts("a", "a", "a", "a", "a", "a", "a", "a")
	for i := range large.Docs {
		large.Docs[i].ID, large.Docs[i].Title = "large"+large.Docs[i].ID, "seven"
	}
	s := sessionWith(t, "bm25", "bm25", agree.Scaled)
	if _, err := s.hold(law, []cases.Case{large}); err != nil || len(s.findings) != 1 || len(s.findings[0].Counterexample.Docs) != 3 {
		t.Errorf("got %+v, %v", s.findings, err)
	}
}
