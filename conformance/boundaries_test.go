package conformance_test

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/internal/law"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// answering is a ranker that gives the lists in turn, and the last from then on.
func answering(t *testing.T, lists ...[]rank.Hit) conformance.Subject {
	t.Helper()
	return altered{correct(t, "dense"), func([]rank.Hit) ([]rank.Hit, error) {
		next := lists[0]
		lists = lists[min(1, len(lists)-1):]
		return next, nil
	}}
}

// scored gives the scores to d1, d2, …
func scored(scores ...float64) (hits []rank.Hit) {
	for i, score := range scores {
		hits = append(hits, rank.Hit{ID: "d" + string(rune('1'+i)), Score: score})
	}
	return hits
}

// TestWhereEachLawDrawsItsLine puts one case to one law, with answers just inside it and just outside.
func TestWhereEachLawDrawsItsLine(t *testing.T) {
	type lists = [][]rank.Hit
	two, pair := cases.Texts("a", "aa", "ab"), cases.Near([]float64{1, 0}, []float64{1024, 100}, []float64{1024, 101})
	rarity, twins := cases.Texts("ab", "ac", "bc", "bd"), cases.Texts("a", "a", "a")
	for _, c := range []struct {
		law     string
		input   cases.Case
		answers lists
		want    string
	}{
		{"ranker/well-formed", two, lists{scored(3, 2, 1)}, "3 hits for k = 2"},
		{"ranker/well-formed", two, lists{rank.InOrder("d9")}, `document "d9" is listed, but no such document was sent`},
		{"ranker/well-formed", two, lists{rank.InOrder("d1", "d1")}, "document d1 is listed twice"},
		{"ranker/finite-scores", two, lists{scored(math.Inf(1))}, "the score of d1 is not a finite number"},
		{"ranker/best-first", two, lists{scored(1, 1)}, ""},
		{"ranker/best-first", two, lists{scored(1, 1.5)}, "document d2 with score 1.5 is listed below d1 with 1"},
		{"ranker/repeatable", two, append(slices.Repeat(lists{scored(1)}, 7), scored(2)), "two answers\nindex"},
		{"ranker/index-order", two, lists{scored(100, 1), scored(100, 1.0009)}, ""},
		{"ranker/index-order", two, lists{scored(100, 1), scored(100, 1.0011)}, "d2 has score 1, but score 1.0011 when indexed in reverse"},
		{"ranker/index-order", two, lists{scored(1, 0), scored(1)}, "d2 has score 0, but no place in the list when"},
		{"ranker/top-k-prefix", two, lists{scored(1, 1), scored(1, 1)[1:]}, ""},
		{"ranker/top-k-prefix", two, lists{scored(2, 1), scored(2, 1)[1:]}, "place 1 has d2 with score 1 for k = 1, but d1 with 2"},
		{"ranker/top-k-prefix", two, lists{scored(2, 1), scored(2, 2)[1:]}, "place 1 has d2 with score 2"},
		{"ranker/top-k-prefix", two, lists{scored(2, 1), nil}, "a length of 0 for k = 1, but of 2"},
		{"bm25/idf-non-negative", two, lists{scored(1, -1e-6)}, ""},
		{"bm25/idf-non-negative", two, lists{scored(1, -1e-4)}, "d2: its match counts against it"},
		{"bm25/term-frequency", two, lists{scored(1, 1.000001)}, ""},
		{"bm25/term-frequency", two, lists{scored(1, 1.0001)}, "d1 has the word more often than d2, but scores 1 against 1.0001"},
		{"bm25/term-frequency", twins, lists{scored(1, 2)}, "no case tested it"},
		{"bm25/saturation", two, lists{scored(2.00005, 1)}, ""},
		{"bm25/saturation", two, lists{scored(2.001, 1)}, "d2 scores 1 for tf 1, and d1 more than in proportion: 2.001 for tf 2"},
		{"bm25/length", twins, lists{scored(1, 2)}, "no case tested it"},
		{"bm25/rarity", rarity, lists{scored(3, 1, 2)}, ""},
		{"bm25/rarity", rarity, lists{scored(1, 2)}, "d1 matches a rarer word than d2"},
		{"bm25/equal-documents", twins, lists{scored(1, 1.000001)}, ""},
		{"bm25/equal-documents", twins, lists{scored(1)}, "d1 and d2 have the same text, but score 1 and no place"},
		{"dense/range", pair, lists{scored(1.000001, -1.000001)}, ""},
		{"dense/range", pair, lists{scored(1, -1.0001)}, "d2: score -1.0001 is no cosine"},
		{"dense/precision", pair, lists{scored(0.9, 0.9)}, "d1 and d2 tie at 0.9, though their cosines are 0.995265 and 0.995171"},
		{"dense/precision", pair, lists{reversedHits(scored(0.9, 0.9))}, "d2 and d1 tie"},
		{"dense/precision", cases.Near([]float64{1, 0}, []float64{1024, 1}, []float64{1024, 4}), lists{scored(1, 1)}, ""},
		{"dense/zero-vector", pair, lists{scored(1, 1)}, "no case tested it"},
		{"hybrid/equal-documents", two, lists{nil}, "no case tested it"},
	} {
		contract, _, _ := strings.Cut(strings.Replace(c.law, "ranker", "bm25", 1), "/")
		got, err := tryOne(t, answering(t, c.answers...), contract, c.law, c.input)
		if err != nil || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%s on %v: got %q, %v, want %q", c.law, c.answers, got, err, c.want)
		}
	}
}

// tryOne puts one case to one law, with no survey before it. It returns the finding or the reason
// for a skip, or "" when the law holds.
func tryOne(t *testing.T, subject conformance.Subject, contract, id string, c cases.Case) (string, error) {
	t.Helper()
	s := law.NewSession(t.Context(), subject, declare(t, contract), law.Config{Timeout: time.Minute, Replay: []law.Finding{}})
	tally, err := s.Hold(s.Law(id), []cases.Case{c})
	if f := s.Finding(id); f != nil {
		return strings.Join(append([]string{f.Message}, f.Lines()...), "\n"), err
	}
	return tally.Untested(), err
}

func reversedHits(hits []rank.Hit) []rank.Hit { slices.Reverse(hits); return hits }

func TestOneFactorHoldsForEveryCase(t *testing.T) {
	c := certifyAltered(t, "rrf", func(hits []rank.Hit) ([]rank.Hit, error) { return scaling(61)(rank.Top(hits, 3)) }, conformance.Options{Cases: 1})
	summary, details := c.Describe(c.Laws[4])
	if math.Abs(c.Factor-61) > 1e-4 || !strings.Contains(summary, "expected with score 0.953125") || !slices.Contains(details, "times 61, the factor on this ranker's other scores") {
		t.Errorf("factor %v: %s\n%s", c.Factor, summary, strings.Join(details, "\n"))
	}
	if c := certifyAltered(t, "rrf", scaling(2), conformance.Options{Cases: 1, Level: agree.SameScores}); c.Factor != 1 || c.Level != agree.Scaled {
		t.Errorf("factor %v at level %s", c.Factor, c.Level)
	}
}

func TestWhereNoFactorFitsACounterexampleIsWrongAtAnyFactor(t *testing.T) {
	c := certify(t, correct(t, "lucene"), conformance.Options{Settings: []string{"k1=1.2"}, Cases: 1})
	f := findingOf(c, "bm25/scores")
	if n := len(f.Counterexample.Docs); n < 2 || n > 4 || c.Factor != 1 || strings.Count(f.Details[len(f.Details)-1], " for d") < 2 {
		t.Error(c.Err())
	}
	if c = certify(t, correct(t, "bm25", "idf=rsj"), conformance.Options{Settings: []string{"idf=rsj"}, Cases: 1}); len(c.LeftOut) != 4 {
		t.Errorf("left out: %v", c.LeftOut)
	}
}

func TestOutcomesInWords(t *testing.T) {
	c := &conformance.Certificate{Findings: []conformance.Finding{{ID: "a", Message: "wrong"}}}
	for want, o := range map[string]conformance.Outcome{
		"wrong":                {ID: "a", Status: conformance.Failed},
		"known failure: wrong": {ID: "a", Status: conformance.FailedAsKnown},
		"it is listed as a known failure, but passed": {Status: conformance.UnexpectedPass},
		"required, but not tested: why":               {Status: conformance.Skipped, Required: true, Reason: "why"},
		"optional: why":                               {Status: conformance.Skipped, Reason: "why"},
		"1 case":                                      {Status: conformance.Passed, Cases: 1},
		"2 cases":                                     {Status: conformance.Passed, Cases: 2},
	} {
		if got, _ := c.Describe(o); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAnIndexThatKeepsDocumentsStopsTheCertification(t *testing.T) {
	left := 0
	c := certify(t, mutant(t, "index-appends", "bm25"), conformance.Options{Progress: func(_ string, steps int) func(int) {
		left = steps
		return func(done int) { left -= done }
	}})
	if left != 0 || len(c.Findings) != 1 || strings.Count(standings(c), "=skip!") != 17 {
		t.Errorf("%d steps left: %s", left, standings(c))
	}
}

func TestLawsThatAreMostlyBlockedAreSkipped(t *testing.T) {
	c := certifyAltered(t, "rrf", func(hits []rank.Hit) ([]rank.Hit, error) {
		if len(hits) < 100 {
			return nil, protocol.Refusal("too short")
		}
		return hits, nil
	}, conformance.Options{Cases: 2})
	if got := c.Laws[4]; got.Reason != "23 of 24 cases broke ranker/answers first" || c.Findings[0].FoundBy != "" {
		t.Errorf("%+v", got)
	}
}
