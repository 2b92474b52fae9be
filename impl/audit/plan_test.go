package audit_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
)

// madeUpTrial has 30 weighted queries, some judgments and noisy model labels. A is a little better.
func madeUpTrial(tb testing.TB, name string) trial {
	tb.Helper()
	m, err := measure.Parse(name)
	must(tb, err)
	t := trial{truth: rank.Qrels{}, Input: audit.Input{
		Options: envelope.Options{Measure: m, Scale: rank.Scale{0, 1, 2}}, ModelLabels: rank.Qrels{},
		Goal: envelope.Goal{Threshold: -0.01}, Risk: audit.DefaultRisk, Seed: 7,
	}}
	random := rand.NewPCG(1, 2)
	below := func(n int) int { return int(random.Uint64() % uint64(n)) }
	for q := range 30 {
		pair := envelope.Pair{Query: fmt.Sprint("q", q), Weight: float64(1 + q%3), Judgments: rank.Judgments{}}
		var lists [2][]string
		for d := range 14 {
			doc, grade := fmt.Sprint("d", d), max(0, below(5)-2)
			t.truth.Set(pair.Query, doc, float64(grade))
			t.ModelLabels.Set(pair.Query, doc, float64(min(2, grade+below(2))))
			if below(6) == 0 {
				pair.Judgments[doc] = float64(grade)
			}
			lists[0] = slices.Insert(lists[0], below(d+1)/(1+grade), doc)
			lists[1] = slices.Insert(lists[1], below(d+1), doc)
		}
		pair.A, pair.B = rank.InOrder(lists[0][:8]...), rank.InOrder(lists[1][:8]...)
		t.Pairs = append(t.Pairs, pair)
	}
	return t
}

// answerSome gives the next n answers, to the audit and to the trial's judgments.
func (t *trial) answerSome(tb testing.TB, a *audit.Audit, n int) {
	tb.Helper()
	*t = t.judged(func(envelope.Pair) []rank.Hit { return nil })
	for q, waiting := a.Next(); waiting && n > 0; q, waiting = a.Next() {
		must(tb, a.Answer(q, t.truth[q.Query][q.Doc]))
		t.pair(q).Judgments[q.Doc] = t.truth[q.Query][q.Doc]
		n--
	}
}

func (t trial) pair(q audit.Question) *envelope.Pair {
	return &t.Pairs[slices.IndexFunc(t.Pairs, func(p envelope.Pair) bool { return p.Query == q.Query })]
}

func (t trial) start(tb testing.TB) *audit.Audit {
	tb.Helper()
	a, err := audit.Start(t.Input)
	must(tb, err)
	return a
}

// People have committed plans, which must replay on every machine and in every later version.
// Whatever changes these checksums needs a new [audit.Method].
func TestTheMethodStillAsksTheSameQuestions(t *testing.T) {
	for name, want := range map[string]string{
		"nDCG@8":    "a3256233020c13f9750ef89ff2b1a7ab",
		"DCG@8":     "f0a718b368ea77f794abd9cb4e4d994b",
		"P@5":       "ea2eb016ebcc9283a19eaae5e1bad85e",
		"R@5":       "061ffe247662c3294aac19080e3a76b4",
		"RR":        "378684b302f480afc4bd30972192fcc6",
		"Success@3": "9291e40c26818d72c1bfea3d56a15b7d",
		"RBP":       "c7b695ef498a7d68d3088f2899cc8218",
		"AP":        "c8656cffb885bdebb1415c454438170e",

		"nDCG@8, nothing judged":       "c37392ae941b2edec6209f390e97b8eb",
		"nDCG@8, only relevant judged": "e92330b94bef380a10ae5d1ef2ee8414",
	} {
		measureName, start, _ := strings.Cut(name, ", ")
		trial := madeUpTrial(t, measureName)
		trial.Risk = 1e-9
		for _, pair := range trial.Pairs {
			maps.DeleteFunc(pair.Judgments, func(_ string, grade float64) bool {
				return start == "nothing judged" || start == "only relevant judged" && grade == 0
			})
		}
		a := trial.start(t)
		trial.answerSome(t, a, math.MaxInt)
		if got := a.Plan().Checksum; got != want {
			t.Errorf("%s: the checksum is %s, after %d answers", name, got, a.Status().Asked)
		}
	}
}

func TestAPlanSurvivesItsFile(t *testing.T) {
	trial := madeUpTrial(t, "nDCG@8")
	a := trial.start(t)
	trial.answerSome(t, a, 5)
	sheet := a.Sheet(10)
	must(t, a.CannotTell(sheet[0]))
	must(t, a.CannotTell(sheet[9]))
	file := a.Plan().Encode()
	if lines := bytes.Count(file, []byte(`"grade"`)); lines != 6 || len(file) > 1600 || len(a.Plan().CannotTell) != 1 {
		t.Errorf("want 6 answers and one more “cannot tell” in a small file:\n%s", file)
	}
	// The queries' order is free, as are scores and the ranks past the cutoff.
	slices.Reverse(trial.Pairs)
	trial.Pairs[0].A = append(slices.Clone(trial.Pairs[0].A), rank.Hit{ID: "deeper"})
	trial.Pairs[0].A[0].Score += 5
	for _, saved := range [][]byte{file, append([]byte("\uFEFF"), bytes.ReplaceAll(file, []byte("\n"), []byte("\r\n"))...)} {
		plan, err := audit.DecodePlan(saved)
		must(t, err)
		resumed, err := audit.Resume(trial.Input, plan)
		must(t, err)
		if !bytes.Equal(resumed.Plan().Encode(), file) || resumed.Status() != a.Status() || !reflect.DeepEqual(resumed.Sheet(10), a.Sheet(10)) {
			t.Errorf("resumed as %+v, want %+v", resumed.Status(), a.Status())
		}
	}
}

func TestADamagedPlanIsRefused(t *testing.T) {
	trial := madeUpTrial(t, "nDCG@8")
	a := trial.start(t)
	trial.answerSome(t, a, 3)
	file := string(a.Plan().Encode())
	for damaged, cause := range map[string]string{
		"":                      "no whole audit plan",
		"{}":                    "no audit plan",
		file[:len(file)/2]:      "no whole audit plan",
		"<<<<<<< HEAD\n" + file: "no whole audit plan",
		strings.Replace(file, `"risk": 0.05`, `"risk": 0.5`, 1):     "edited",
		strings.Replace(file, `"seed": "7"`, `"seed": "8"`, 1):      "edited",
		strings.Replace(file, `"method": 1`, `"method": 2`, 1):      "follows method 2",
		`{"method": 2, "answers": "in a form that is yet to come"}`: "follows method 2",
	} {
		if _, err := audit.DecodePlan([]byte(damaged)); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("got %v, want an error with %q, for\n%s", err, cause, damaged)
		}
	}
}

func TestAWithdrawnAnswerIsAskedAgain(t *testing.T) {
	trial := madeUpTrial(t, "nDCG@8")
	a := trial.start(t)
	trial.answerSome(t, a, 10)
	withdrawn := a.Plan().Answers[4].Question
	delete(trial.pair(withdrawn).Judgments, withdrawn.Doc)
	if _, err := audit.Resume(trial.Input, a.Plan()); !errors.Is(err, audit.ErrRevised) || !strings.Contains(err.Error(), "now has none") {
		t.Errorf("got %v", err)
	}
	revised, err := audit.Revise(trial.Input, a.Plan())
	must(t, err)
	if next, _ := revised.Next(); next != withdrawn || revised.Status().Asked != 4 {
		t.Fatalf("it asks for %s after %d answers", next, revised.Status().Asked)
	}
	trial.answerSome(t, revised, 1)
	if got, want := revised.Status(), a.Status(); got.Asked != 10 || got.PassPurse != want.PassPurse || got.Revised != 1 {
		t.Errorf("with the same answer again it has %+v, want %+v", got, want)
	}
}

func TestAnAuditThatStartsFromAnothersAnswersDrawsAnew(t *testing.T) {
	trial := madeUpTrial(t, "nDCG@8")
	first := trial.start(t)
	trial.answerSome(t, first, 1)
	same := 0
	for i, q := range trial.start(t).Sheet(10) {
		if q == first.Sheet(10)[i] {
			same++
		}
	}
	if same > 2 {
		t.Errorf("%d of 10 questions are the first audit's", same)
	}
}

func TestBadInputIsRefused(t *testing.T) {
	start := func(change func(*audit.Input)) error {
		in := madeUpTrial(t, "P@5").Input
		change(&in)
		_, err := audit.Start(in)
		return err
	}
	a := madeUpTrial(t, "P@5").start(t)
	first, _ := a.Next()
	offScale := a.Answer(first, 7)
	must(t, a.Answer(first, 1))
	must(t, a.Answer(first, 1))
	for i, c := range []struct {
		err   error
		cause string
	}{
		{start(func(in *audit.Input) { in.Risk = 0 }), "the risk is 0"},
		{start(func(in *audit.Input) { in.Risk = 0.95 }), "at most 0.5"},
		{start(func(in *audit.Input) { in.Risk = math.NaN() }), "the risk is NaN"},
		{start(func(in *audit.Input) { in.Goal.Threshold = math.Inf(-1) }), "finite"},
		{start(func(in *audit.Input) { in.Pairs[1].Query = "q0" }), "listed twice"},
		{start(func(in *audit.Input) { in.Pairs = nil }), "no queries"},
		{offScale, "outside the scale"},
		{a.Answer(first, 2), "has the grade 1 already"},
		{a.Answer(audit.Question{Query: first.Query, Doc: "elsewhere"}, 1), "not in the audit's pool"},
		{a.CannotTell(audit.Question{Query: "unknown", Doc: first.Doc}), "not in the audit's pool"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.cause) {
			t.Errorf("case %d: got %v, want an error with %q", i, c.err, c.cause)
		}
	}
}

func TestSheetsForeseeTheQuestions(t *testing.T) {
	trial := madeUpTrial(t, "nDCG@8")
	var judged [2]int
	for trial.Seed = range 5 {
		for i, size := range []int{1, 10} {
			status, n, err := audit.Rehearse(trial.Input, trial.truth, size)
			must(t, err)
			if judged[i] += n; status.Outcome != audit.Passed || status.Progress != 1 || status.Remaining != 0 {
				t.Errorf("seed %d ends as %+v", trial.Seed, status)
			}
		}
	}
	if 2*judged[1] > 3*judged[0] {
		t.Errorf("sheets took %d judgments, and single questions %d", judged[1], judged[0])
	}
}

func TestStatusSaysHowFarItHasCome(t *testing.T) {
	trial := madeUpTrial(t, "nDCG@8")
	var ratios []float64
	for trial.Seed = range 21 {
		going := trial
		a := going.start(t)
		going.answerSome(t, a, 10)
		early := a.Status()
		if want := max(0, math.Log(max(early.PassPurse, early.FailPurse))/math.Log(20)); math.Abs(early.Progress-want) > 1e-12 || early.Evidence != "" {
			t.Errorf("the progress should be %g in %+v", want, early)
		}
		going.answerSome(t, a, math.MaxInt)
		ratios = append(ratios, float64(early.Remaining)/float64(a.Status().Asked-early.Asked))
	}
	if slices.Sort(ratios); ratios[10] < 0.5 || ratios[10] > 2 {
		t.Errorf("the median estimate of what remains is %.2f times what did", ratios[10])
	}
}
