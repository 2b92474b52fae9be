package conformance_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/google/go-cmp/cmp"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
)

func ExampleTestRanker() {
	ranker := conformance.Indexer(func(docs []rank.Document) (*bm25.Index, error) {
		return bm25.New(docs, bm25.Params{K1: 1.2, B: 0.75})
	})
	fmt.Println(conformance.TestRanker(ranker, "bm25", "k1=1.2"))
	// Output: <nil>
}

func ExampleCertify() {
	ranker := conformance.Indexer(func(docs []rank.Document) (*bm25.Index, error) {
		return bm25.New(docs, bm25.Params{K1: 1.2, B: 0.75})
	})
	certificate, err := conformance.Certify(context.Background(), ranker, conformance.Options{Settings: []string{"k1=0.9"}, Cases: 5})
	if err != nil {
		panic(err)
	}
	for _, finding := range certificate.Findings {
		fmt.Println(finding.ID, "fails on", len(finding.Counterexample.Docs), "documents")
	}
	fmt.Println("differs:", certificate.Differs)
	fmt.Println(certificate.Advice())
	// Output:
	// bm25/scores fails on 2 documents
	// differs: [tf]
	// To declare that formula: --contract bm25 --set k1=1.2
}

// standings lists the laws that did not simply pass, each with its status and a ! if it is required.
func standings(c *conformance.Certificate) string {
	var words []string
	for _, o := range c.Laws {
		if o.Status != conformance.Passed {
			words = append(words, o.ID+"="+string(o.Status)+map[bool]string{true: "!"}[o.Required])
		}
	}
	return fmt.Sprint(c.Pass, " ", words)
}

func wantStandings(t *testing.T, c *conformance.Certificate, want string) {
	t.Helper()
	if got := standings(c); got != want {
		t.Errorf("got  %s\nwant %s\n%v", got, want, c.Err())
	}
}

func searchOnly() conformance.Subject {
	return conformance.Indexer(func(docs []rank.Document) (*bm25.Index, error) { return bm25.New(docs, bm25.Defaults()) })
}

func TestOptionalLawsMayBeSkippedUnlessRequired(t *testing.T) {
	c := certify(t, searchOnly(), conformance.Options{Cases: 1})
	wantStandings(t, c, "true [ranker/add=skip ranker/delete=skip ranker/edit=skip]")
	if diff := cmp.Diff([]string{"add", "delete", "reload", "search_filtered", "search_page", "upsert"}, c.Unsupported); diff != "" || c.Identified.Contract != "bm25" || c.Fixtures[0].Name != "probe" {
		t.Errorf("%+v\n%s", c, diff)
	}
	wantStandings(t, certify(t, searchOnly(), conformance.Options{Cases: 1, RequireAll: true}),
		"false [ranker/add=skip! ranker/delete=skip! ranker/edit=skip!]")
	wantStandings(t, certify(t, searchOnly(), conformance.Options{Cases: 1, Require: []string{"ranker/upsert"}}),
		"false [ranker/add=skip ranker/delete=skip ranker/edit=skip ranker/upsert=skip!]")
}

// oneForm hides from a dense ranker either its text or its vectors.
type oneForm struct {
	conformance.Subject
	text bool
}

func (o oneForm) Index(ctx context.Context, docs []rank.Document) error {
	if !o.text {
		return errors.ErrUnsupported
	}
	return o.Subject.Index(ctx, docs)
}

func (o oneForm) IndexVectors(ctx context.Context, vectors []protocol.Vector) error {
	if o.text {
		return errors.ErrUnsupported
	}
	return o.Subject.IndexVectors(ctx, vectors)
}

func TestADenseRankerNeedsTextOrVectors(t *testing.T) {
	const noText = " ranker/own-words=skip ranker/add=skip ranker/delete=skip ranker/edit=skip]"
	for _, c := range []struct {
		text           bool
		embedder, want string
	}{
		{true, "as-offered", "true [dense/scale=skip dense/precision=skip dense/recall=skip]"},
		{false, "as-offered", "true [ranker/index-replaces=skip" + noText},
		{false, "hash", "false [ranker/index-replaces=skip! ranker/own-words=skip! ranker/add=skip ranker/delete=skip ranker/edit=skip]"},
		{false, "supplied", "true []"},
	} {
		options := conformance.Options{Contract: "dense", Cases: 1, Settings: []string{"embedder=" + c.embedder, "recall.documents=20"}}
		wantStandings(t, certify(t, oneForm{correct(t, "dense"), c.text}, options), c.want)
	}
}

func TestRecallIsHeldToItsThreshold(t *testing.T) {
	sevenOfTen := func(hits []rank.Hit) ([]rank.Hit, error) { return rank.Top(hits, 7), nil }
	for threshold, want := range map[float64]string{0.7: "true []", 0.71: "false [dense/recall=fail!]"} {
		c := certifyAltered(t, "dense", sevenOfTen, conformance.Options{MinRecall: threshold})
		if wantStandings(t, c, want); c.Recall.Value != 0.7 || c.Recall.Threshold != threshold {
			t.Errorf("%+v", c.Recall)
		}
	}
	quantised := conformance.Options{MinRecall: 1, Level: agree.SameOrder}
	wantStandings(t, certifyAltered(t, "dense", rounding(1), quantised), "true []")
}

func TestKnownFailures(t *testing.T) {
	for _, c := range []struct{ mutant, known, want string }{
		{"grades-truncated", "# trec_eval\r\n\r\n ndcg/fractional-grades # too\r\n", "true [ndcg/fractional-grades=known-failure!]"},
		{"grades-truncated", "ndcg/ideal", "false [ndcg/ideal=unexpected-pass! ndcg/fractional-grades=fail!]"},
		{"ideal-from-retrieved", "ndcg/ideal ideal-from-retrieved", "true [ndcg/ideal=known-failure!]"},
		{"ideal-from-retrieved", "ndcg/ideal ideal-cut-at-hits", "false [ndcg/ideal=fail!]"},
	} {
		known, err := conformance.ParseKnownFailures(c.known)
		if err != nil {
			t.Fatal(err)
		}
		wantStandings(t, certify(t, mutant(t, c.mutant, "ndcg"), conformance.Options{Contract: "ndcg", Cases: 1, KnownFailures: known}), c.want)
	}
	for text, want := range map[string]string{
		"\nbm25/score":             `line 2: no law has the id "bm25/score"`,
		"bm25/scores dot-product":  `line 1: bm25/scores names no fault "dot-product"`,
		"bm25/scores bm25/matches": "names no fault",
	} {
		if _, err := conformance.ParseKnownFailures(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAKnownFailureDoesNotExcuseTheLawsThatItBlocks(t *testing.T) {
	options := conformance.Options{Cases: 1, KnownFailures: []conformance.KnownFailure{{Law: "ranker/finite-scores"}}}
	c := certify(t, mutant(t, "nan-for-empty-field", "bm25"), options)
	if got := standings(c); c.Pass || !strings.Contains(got, "bm25/scores=skip!") || !strings.Contains(got, "ranker/index-order=skip!") {
		t.Error(got)
	}
	options = conformance.Options{Cases: 20, KnownFailures: []conformance.KnownFailure{{Law: "ranker/answers"}}}
	wantStandings(t, certify(t, mutant(t, "small-corpus-refused", "bm25"), options), "true [ranker/answers=known-failure!]")
}

func TestARankingWithARepeatMayBeRefused(t *testing.T) {
	wantStandings(t, certify(t, strict{correct(t, "rrf")}, conformance.Options{Contract: "rrf", Cases: 3}), "true []")
}

type strict struct{ conformance.Subject }

func (s strict) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	if (cases.Case{Rankings: rankings}).HasRepeats() {
		return nil, protocol.Refusal("a document is listed twice")
	}
	defer clear(rankings[0]) // What a subject does to a request must not reach the case.
	return s.Subject.Fuse(ctx, rankings)
}

func TestCounterexamplesReplayFromTheirJSON(t *testing.T) {
	for name, contract := range map[string]string{
		"deleted-documents-counted": "bm25", "index-appends": "bm25", "nan-for-zero-vector": "dense", "half-searched": "dense",
		"repeat-counted-twice": "rrf", "missing-queries-dropped": "ndcg",
	} {
		options := conformance.Options{Contract: contract, Cases: 1}
		found := certify(t, mutant(t, name, contract), options).Findings
		saved, err := json.Marshal(found)
		if err := errors.Join(err, json.Unmarshal(saved, &options.Replay)); err != nil {
			t.Fatal(err)
		}
		again := certify(t, mutant(t, name, contract), options)
		if len(again.Findings) != len(found) || again.Pass || again.Findings[0].Message != found[0].Message || again.Findings[0].Fault != found[0].Fault {
			t.Errorf("%s: %v", name, again.Err())
		}
		if fixed := certify(t, correct(t, contract), options); !fixed.Pass || len(fixed.Laws) > len(found) {
			t.Errorf("%s, once fixed: %s", name, standings(fixed))
		}
	}
}

func TestAFaultOfFiveDocumentsKeepsThem(t *testing.T) {
	c := certifyAltered(t, "rrf", func(hits []rank.Hit) ([]rank.Hit, error) { return rank.Top(hits, 4), nil }, conformance.Options{Cases: 1})
	if f := findingOf(c, "rrf/scores"); f == nil || len(f.Counterexample.IDs()) != 5 || c.Level != agree.None {
		t.Errorf("level %s: %v", c.Level, c.Err())
	}
}

func TestAFaultIsNamedUnderOtherSettingsToo(t *testing.T) {
	for want, c := range map[string]struct {
		subject  conformance.Subject
		contract string
	}{
		"negative-idf":        {mutant(t, "negative-idf", "bm25", "k1=0.9", "b=0.4", "numerator=one"), "bm25"},
		"zero-idf":            {correct(t, "fts5"), "bm25"},
		"half-precision-ties": {oneForm{mutant(t, "half-precision-ties", "dense"), true}, "dense"},
		"ranks-from-zero":     {mutant(t, "ranks-from-zero", "hybrid"), "hybrid"},
		"ideal-cut-at-hits":   {mutant(t, "ideal-cut-at-hits", "ndcg", "gain=exponential"), "ndcg"},
	} {
		got := certify(t, c.subject, conformance.Options{Contract: c.contract, Cases: 1})
		if !slices.ContainsFunc(got.Findings, func(f conformance.Finding) bool { return slices.Contains(f.Names(), want) }) {
			t.Errorf("want %s: %v", want, got.Err())
		}
	}
}

func TestAFusionOfSoManyListsIsIdentifiedAndNamed(t *testing.T) {
	options := conformance.Options{Contract: "rrf", Settings: []string{"weights=3,2,1"}, Cases: 1}
	if got := certify(t, correct(t, "rrf", "weights=3,2,1", "k=10"), options); got.Identified == nil || !slices.Contains(got.Identified.Params, "k=10") {
		t.Errorf("identified %+v", got.Identified)
	}
	got := certify(t, onlyLists{mutant(t, "ranks-per-shard", "rrf", options.Settings...), 3}, options)
	if f := findingOf(got, "rrf/scores"); f == nil || f.Fault != "ranks-per-shard" {
		t.Error(got.Err())
	}
}

// onlyLists fuses one number of lists, as a ranker with a weight for each does.
type onlyLists struct {
	conformance.Subject
	lists int
}

func (o onlyLists) Fuse(ctx context.Context, rankings [][]string) ([]rank.Hit, error) {
	if len(rankings) != o.lists {
		return nil, protocol.Refusal("another number of lists")
	}
	return o.Subject.Fuse(ctx, rankings)
}

func TestOneFaultIsOneFinding(t *testing.T) {
	for name, want := range map[string]string{
		"sign-reversed":       "Broken too, so mend this first: bm25/idf-non-negative, bm25/term-frequency, bm25/length, bm25/rarity.",
		"nan-for-empty-field": "laws cannot be tested.",
	} {
		got := certify(t, mutant(t, name, "bm25"), conformance.Options{Cases: 1})
		if text := got.Err().Error(); len(got.Findings) != 1 || !strings.Contains(text, want) || strings.Contains(text, "not tested") {
			t.Error(text)
		}
	}
}

func TestOneCallDescribesEveryFault(t *testing.T) {
	err := conformance.TestRanker(mutant(t, "grades-truncated", "ndcg"), "ndcg")
	want := "the ranker does not meet the ndcg contract (seed 1)\nndcg/fractional-grades: nDCG@"
	if err == nil || !strings.HasPrefix(err.Error(), want) || !strings.HasSuffix(err.Error(), "Keep grades as floats.") {
		t.Errorf("got %v", err)
	}
	if conformance.TestRanker(searchOnly(), "bm25", "k1") == nil {
		t.Error("a malformed setting passed")
	}
}

func TestBadOptionsAreErrors(t *testing.T) {
	text := []conformance.Finding{{ID: "ranker/answers", Counterexample: cases.Texts("a", "a")}}
	for want, options := range map[string]conformance.Options{
		"unknown contract":      {Contract: "bm26"},
		"k2":                    {Settings: []string{"k2=1"}},
		"gain":                  {Contract: "ndcg", Settings: []string{"gain=square"}},
		"how many lists":        {Contract: "rrf", Settings: []string{"weight.1=2"}},
		"numbers in all":        {Contract: "dense", Settings: []string{"recall.dimensions=4096"}},
		"unknown level":         {Level: agree.None},
		"only level":            {Contract: "ndcg", Level: agree.Scaled},
		"cases must be from 1":  {Cases: -1},
		"to 100000":             {Cases: conformance.MaxCases + 1},
		"timeout":               {Timeout: -1},
		"at most 1":             {Contract: "dense", MinRecall: 1.1},
		"above 0 and":           {Contract: "dense", MinRecall: math.NaN()},
		"dense contract only":   {MinRecall: 0.5},
		"no law is tested":      {KnownFailures: []conformance.KnownFailure{{Law: "rrf/scores"}}},
		"no counterexample":     {Replay: []conformance.Finding{}},
		"cannot be replayed":    {Replay: []conformance.Finding{{ID: "bm25/scores"}}},
		"not a case of this co": {Contract: "rrf", Replay: text},
	} {
		if _, err := conformance.Certify(t.Context(), searchOnly(), options); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

type waiting struct{ conformance.Unsupported }

func (waiting) Index(ctx context.Context, _ []rank.Document) error {
	<-ctx.Done()
	return context.Cause(ctx)
}

func TestASubjectThatCannotBeTestedIsAnError(t *testing.T) {
	failing := func(err error) conformance.Subject {
		return altered{searchOnly(), func([]rank.Hit) ([]rank.Hit, error) { return nil, err }}
	}
	for want, subject := range map[string]conformance.Subject{
		"on search, the ranker panicked: runtime error":       altered{searchOnly(), func(h []rank.Hit) ([]rank.Hit, error) { return h[:99], nil }},
		"on search, disk full\nThe case, for ranker/index-re": failing(errors.New("disk full")),
		"no answer at all: search got the error: no licence":  failing(protocol.Refusal("no licence")),
		"on index, the timeout of 1ms has passed":             waiting{},
	} {
		_, err := conformance.Certify(t.Context(), subject, conformance.Options{Cases: 1, Timeout: time.Millisecond})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := conformance.Certify(cancelled, searchOnly(), conformance.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v from a cancelled context", err)
	}
}

func TestRapidsOwnSettingsPlayNoPart(t *testing.T) {
	t.Chdir(t.TempDir())
	options := conformance.Options{Contract: "rrf", Seed: 7}
	before := certify(t, mutant(t, "ranks-per-shard", "rrf"), options)
	for name, value := range map[string]string{"rapid.checks": "0", "rapid.seed": "99", "rapid.shrinktime": "0s"} {
		setting := flag.Lookup(name).Value
		previous := setting.String()
		if err := setting.Set(value); err != nil {
			t.Fatal(err)
		}
		defer func() {
			if setting.String() != value || setting.Set(previous) != nil {
				t.Errorf("%s has become %s", name, setting)
			}
		}()
	}
	after := certify(t, mutant(t, "ranks-per-shard", "rrf"), options)
	if diff := cmp.Diff(before.Laws, after.Laws) + cmp.Diff(before.Err().Error(), after.Err().Error()); diff != "" || after.Laws[0].Cases != 51 {
		t.Errorf("%d cases\n%s", after.Laws[0].Cases, diff)
	}
	if files, err := os.ReadDir("."); err != nil || len(files) > 0 {
		t.Errorf("left %v: %v", files, err)
	}
}
