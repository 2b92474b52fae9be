package law

import (
	"context"
	"errors"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// given is an oracle with fixed scores.
type given []agree.Score

func (g given) Expect(_ cases.Case, hits []rank.Hit) (agree.List, error) {
	return agree.NewList("", hits, g), nil
}
func (given) Explain(cases.Case, string) ([]string, error) { return nil, nil }

func sessionWith(t *testing.T, oracle given, level agree.Level, subject protocol.Subject) *Session {
	t.Helper()
	claim := &Claim{Demand: Demand{Level: level}, Oracle: oracle, Covers: func(cases.Case) bool { return true }}
	return NewSession(t.Context(), subject, claim, Config{Timeout: time.Minute})
}

var (
	two    = cases.Texts("a", "a", "b")
	scores = given{agree.Within("d1", 0.6, 0), agree.Within("d2", -1, 0)}
)

func TestAFactorsRangeWidensEachScoreByNoMoreThanItself(t *testing.T) {
	list, err := sessionWith(t, scores, agree.Scaled, nil).expectAt(agree.Factors{Low: 2, High: 3}, two, rank.InOrder("d1", "d2"))
	if err != nil {
		t.Fatal(err)
	}
	got := []float64{list.Want[0].Low, list.Want[0].High, list.Want[1].Low, list.Want[1].High}
	if diff := cmp.Diff([]float64{1.2, 1.8, -3, -2}, got, cmpopts.EquateApprox(0, 1e-4)); diff != "" {
		t.Error(diff)
	}
}

func TestScoresThatNoFactorExplainsAreShownWithTheirRatios(t *testing.T) {
	s := sessionWith(t, scores, agree.Scaled, nil)
	s.anyFactor = true
	_, note, err := s.fault(two, []rank.Hit{{ID: "d1", Score: 1.2}, {ID: "d2", Score: -3}})
	if err != nil || !strings.Contains(note, "is 2 for d1, 3 for d2") {
		t.Errorf("got %q, %v", note, err)
	}
}

func TestOnlyATieLeavesScoresOpen(t *testing.T) {
	for _, scale := range []agree.Factors{{Low: 0.1, High: 0.1001}, {Low: 1000, High: 1001}} {
		for width, want := range map[float64]error{1e-8: nil, 1e-3: ErrVoid} {
			s := sessionWith(t, given{agree.Within("d1", 0.03, width)}, agree.Scaled, nil)
			s.scale, s.TiesMoveScores = scale, true
			if _, err := s.Slack(two, nil); !errors.Is(err, want) {
				t.Errorf("at %v, within %v: %v", scale, width, err)
			}
		}
	}
}

func TestWhereOnlyOrderCountsBothAnswersAreHeldToTheFormula(t *testing.T) {
	byQuery := protocol.Func(func(_ context.Context, r protocol.Request) (protocol.Result, error) {
		return protocol.Result{Hits: rank.InOrder(strings.Fields(r.Query)...)}, nil
	})
	s, right, wrong := sessionWith(t, scores, agree.SameOrder, byQuery), two, two
	right.Query, wrong.Query = "d1 d2", "d2 d1"
	if err := s.Same(right, right, ""); err != nil {
		t.Errorf("other scores, in the right order: %v", err)
	}
	for _, err := range []error{s.Same(right, wrong, ""), s.Same(wrong, right, ""), s.Same(wrong, wrong, "")} {
		if _, broken := errors.AsType[*Violation](err); !broken {
			t.Errorf("an answer is out of order: %v", err)
		}
	}
}

func TestScoresExactlyTheSlackApartAreTheSame(t *testing.T) {
	one, other := []rank.Hit{{ID: "d", Score: 1}}, []rank.Hit{{ID: "d", Score: 1.5}}
	if SameScores(one, other, 0.5, "") != nil || SameScores(one, other, 0.49, "") == nil {
		t.Error("the boundary is elsewhere")
	}
}

func TestTheFactorIsARangeOnlyWhileThatIsNarrow(t *testing.T) {
	s := sessionWith(t, nil, agree.Scaled, nil)
	s.Printed = agree.Precision{Step: 1}
	for score, want := range map[float64]agree.Factors{1000: {Low: 999.5, High: 1000.5}, 10: {Low: 7, High: 7}} {
		list := agree.List{Hits: []rank.Hit{{ID: "d", Score: score}}, Want: []agree.Score{agree.Within("d", 1, 0)}}
		if diff := cmp.Diff(want, s.factors([]agree.List{list}, 7), cmpopts.EquateApprox(1e-9, 0)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestASmallCounterexampleIsSoughtWhereShrinkingFindsNone(t *testing.T) {
	// Shrinking cannot get from seven documents to three by way of cases that fail.
	law := Law{ID: "odd", Draw: cases.Text, Check: func(_ *Session, c cases.Case) error {
		if len(c.Docs) == 7 && c.Docs[0].Title == "seven" || len(c.Docs) == 3 && !strings.HasPrefix(c.Docs[0].ID, "large") {
			return Violated("a fault")
		}
		return nil
	}}
	large := cases.Texts("a", "a", "a", "a", "a", "a", "a", "a")
	for i := range large.Docs {
		large.Docs[i].ID, large.Docs[i].Title = "large"+large.Docs[i].ID, "seven"
	}
	s := sessionWith(t, nil, agree.Scaled, nil)
	if _, err := s.Hold(law, []cases.Case{large}); err != nil || len(s.Findings) != 1 || len(s.Findings[0].Counterexample.Docs) != 3 {
		t.Errorf("got %+v, %v", s.Findings, err)
	}
}

func TestShrinkingStopsAskingOnceItsTimeHasPassed(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		asked := 0
		slow := within(shrinkTime, func(cases.Case) bool { asked++; time.Sleep(shrinkTime / 3); return false })
		if cases.Shrink(cases.Rotations(1, 100), cases.Attempts, slow); asked != 3 {
			t.Errorf("asked %d times", asked)
		}
	})
}
