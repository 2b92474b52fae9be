package locate_test

import (
	"flag"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/locate"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
)

var (
	faultsPerPart = flag.Int("faults", 5, "random faults in each part")
	faultSeed     = flag.Uint64("faults.seed", 1, "seed of the random faults")
)

func must(t *testing.T) func([]locate.Difference, error) []locate.Difference {
	return func(differences []locate.Difference, err error) []locate.Difference {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		for _, d := range differences {
			if len(d.Table.Rows) == 0 || d.Summary == "" || d.Fault != "" && !slices.Contains(locate.Faults(), d.Fault) {
				t.Errorf("incomplete, or with a name that is not listed: %+v", d)
			}
		}
		return differences
	}
}

func locateText(t *testing.T, r protocol.Searcher, declared dialect.Dialect) []locate.Difference {
	t.Helper()
	return must(t)(locate.Text(t.Context(), r, declared, bm25.Defaults(), locate.Options{}))
}

func locateFusion(t *testing.T, f *fusion, k float64, weights []float64) []locate.Difference {
	t.Helper()
	var declared agree.Fusion
	declared.K, declared.Weights = k, weights
	return must(t)(locate.Fusion(t.Context(), f, declared, locate.Options{AnyLists: weights == nil}))
}

func locateMeasure(t *testing.T, m, declared *measurer) []locate.Difference {
	t.Helper()
	return must(t)(locate.Measure(t.Context(), m, protocol.NDCG, declared.value, locate.Options{}))
}

// shows reports whether wrong values are finite, and no multiple of the right ones. A slip that fails
// this is no fault of one part: it changes nothing, or a constant, or breaks every score.
func shows(wrong, right []float64) bool {
	var along, norm, gap, size float64
	for i := range right {
		along, norm = along+wrong[i]*right[i], norm+right[i]*right[i]
	}
	for i := range right {
		gap, size = max(gap, math.Abs(wrong[i]-along/norm*right[i])), max(size, math.Abs(wrong[i]))
	}
	return gap > 1e-4*size && !math.IsInf(size, 0)
}

func everydayScores(t *testing.T, r *ranker) (scores []float64) {
	var docs []rank.Document
	for i, text := range []string{"a b c", "a a a b d e f g h", "c", "a c c d d d d", "e e", "a b", "f g h i j k l m n o p a"} {
		docs = append(docs, rank.Document{ID: fmt.Sprint(i), Text: text})
	}
	_ = r.Index(t.Context(), docs)
	for _, query := range []string{"a", "c", "i", "a b", "d d e", "b b b z"} {
		hits, _ := r.Search(t.Context(), query, len(docs))
		slices.SortFunc(hits, func(a, b rank.Hit) int { return strings.Compare(a.ID, b.ID) })
		for _, hit := range hits {
			scores = append(scores, hit.Score)
		}
	}
	return scores
}

// A fault makes one and locates it. It returns what the fault is, or nothing if it does not show.
type fault func(t *testing.T, random *rand.Rand) (string, []locate.Difference)

// inText draws the declared k1, b and IDF too.
func inText(inFormula bool, change func(r *ranker, random *rand.Rand) string) fault {
	return func(t *testing.T, random *rand.Rand) (string, []locate.Difference) {
		r, declared := correct(), dialect.Reference()
		r.k1, r.b = oneOf(random, 0.9, 1.2, 1.5, 2), oneOf(random, 0.4, 0.75, 0.9)
		if declared.K1, declared.B = r.k1, r.b; random.IntN(3) == 0 {
			r.idf, declared.IDF = "ln((N + 1)/df)", dialect.PlusIDF
		}
		right := everydayScores(t, r)
		what := change(r, random)
		if inFormula && !shows(everydayScores(t, r), right) {
			return "", nil
		}
		return fmt.Sprintf("%s (k1 %g, b %g)", what, r.k1, r.b), locateText(t, r, declared)
	}
}

func inFusion(change func(f *fusion, random *rand.Rand) string) fault {
	scores := func(t *testing.T, f *fusion) (scores []float64) {
		hits, _ := f.Fuse(t.Context(), [][]string{strings.Fields("a b c d e h i j"), strings.Fields("c f a"), strings.Fields("g a d b")})
		slices.SortFunc(hits, func(a, b rank.Hit) int { return strings.Compare(a.ID, b.ID) })
		for _, hit := range hits {
			scores = append(scores, hit.Score)
		}
		return scores
	}
	return func(t *testing.T, random *rand.Rand) (string, []locate.Difference) {
		f := correctFusion()
		f.k, f.weights = oneOf(random, 2.0, 10, 60), oneOf(random, nil, nil, []float64{2, 1, 0.5})
		right, weights := scores(t, f), f.weights
		what := change(f, random)
		if !shows(scores(t, f), right) {
			return "", nil
		}
		return fmt.Sprintf("%s (k %g, weights %v)", what, f.k, weights), locateFusion(t, f, f.k, weights)
	}
}

func inMeasure(change func(m *measurer, random *rand.Rand) string) fault {
	e := protocol.Evaluation{
		Run: map[string][]string{"q1": strings.Fields("b x a d y c e"), "q2": {"c"}, "q4": {"a"}, "q5": {"a"}},
		Qrels: rank.Qrels{
			"q1": {"a": 3, "b": 1, "c": 2, "d": 0.5, "e": 4, "f": 2, "g": 1}, "q2": {"a": 1, "b": 0, "c": 2}, "q3": {"a": 1}, "q4": {"a": 0},
		},
	}
	values := func(m *measurer) []float64 {
		// The 1 makes a constant factor show.
		values := []float64{1}
		for _, e.K = range []int{2, 5, 10} {
			values = append(values, m.value(e))
		}
		return values
	}
	return func(t *testing.T, random *rand.Rand) (string, []locate.Difference) {
		declared := correctMeasurer()
		declared.gain = oneOf(random, "grade", "exp2(grade) - 1")
		m := *declared
		what := change(&m, random)
		if wrong := values(&m); total(wrong) == 1 || !shows(wrong, values(declared)) {
			return "", nil
		}
		return what + " (gain " + declared.gain + ")", locateMeasure(t, &m, declared)
	}
}

// pick applies one of some changes.
func pick(random *rand.Rand, changes map[string]func()) string {
	name := oneOf(random, slices.Sorted(maps.Keys(changes))...)
	changes[name]()
	return name
}

func slipIn(text *string, random *rand.Rand, otherPart string, confusable ...string) string {
	*text = slip(random, *text, otherPart, confusable...)
	return *text
}

func stem(word string) string { return strings.TrimSuffix(strings.TrimSuffix(word, "s"), "ing") }

var faults = map[locate.Part]fault{
	locate.IDF: inText(true, func(r *ranker, random *rand.Rand) string { return slipIn(&r.idf, random, "", "N", "df", "occurrences") }),
	locate.TF:  inText(true, func(r *ranker, random *rand.Rand) string { return slipIn(&r.tf, random, "norm", "tf", "k1") }),
	locate.Length: inText(true, func(r *ranker, random *rand.Rand) string {
		return slipIn(&r.length, random, "", "length", "mean", "distinct", "characters", "N")
	}),
	locate.Query: inText(true, func(r *ranker, random *rand.Rand) string {
		if random.IntN(2) == 0 {
			r.term = slip(random, "repeats", "", "terms") + "*score"
			return r.term
		}
		r.query = "score" + oneOf(random, "*", "/") + oneOf(random, "matched", "terms", "sqrt(matched)", "(matched/terms)", "(1 + ln(terms))", "min(matched, 2)")
		return r.query
	}),
	locate.Pruning: inText(false, func(r *ranker, random *rand.Rand) string {
		share, n := 0.99-0.3*random.Float64(), 2+random.IntN(8)
		return fmt.Sprint(pick(random, map[string]func(){
			"a low bound":          func() { r.top = boundedBy(share) },
			"n·k candidates":       func() { r.top = stoppingAfter(func(k int) int { return n * k }) },
			"100·n candidates":     func() { r.top = stoppingAfter(func(int) int { return 100 * n }) },
			"k + 10·n candidates ": func() { r.top = stoppingAfter(func(k int) int { return k + 10*n }) },
		}), share, n)
	}),
	locate.Updates: inText(false, func(r *ranker, random *rand.Rand) string {
		r.stale = map[string]string{oneOf(random, "add", "delete", "upsert"): oneOf(random, "df", "mean", "N df", "N mean", "df mean", "N df mean")}
		if r.caches = random.IntN(6) == 0; r.caches {
			r.stale = nil
		}
		return fmt.Sprint("stale ", r.stale)
	}),
	locate.Analysis: inText(false, func(r *ranker, random *rand.Rand) string {
		side, most := oneOf(random, &r.inDocument, &r.inQuery), 60+random.IntN(5000)
		return fmt.Sprint(pick(random, map[string]func(){
			"stems":       func() { *side = stem },
			"lower-cases": func() { *side = strings.ToLower },
			"folds":       func() { *side = strings.NewReplacer("ü", "u", "é", "e").Replace },
			"trims":       func() { *side = func(word string) string { return strings.Trim(word, ",.") } },
			"title":       func() { r.title = oneOf(random, 0, 2, 4) },
			"truncates":   func() { r.mostWords = most },
		}), most)
	}),

	locate.Vote: inFusion(func(f *fusion, random *rand.Rand) string { return slipIn(&f.vote, random, "", "k", "rank", "length") }),
	locate.Absent: inFusion(func(f *fusion, random *rand.Rand) string {
		f.absent = oneOf(random, "1/(k + length + 1)", "1/(k + 1000)")
		return slipIn(&f.absent, random, "", "k", "length")
	}),
	locate.Combine: inFusion(func(f *fusion, random *rand.Rand) string {
		formula := oneOf(random, "score*matched", "score/matched", "score + 0.01*(matched - 1)*score", "sqrt(score)", "score*sqrt(matched)", "best", "0.5*best + 0.5*score", "last")
		combine := compile(strings.NewReplacer("best", "tf", "last", "df").Replace(formula))
		f.combine = func(votes []float64, matched float64) float64 {
			v := &variables{}
			v.set("score", total(votes))
			v.set("matched", matched)
			v.set("tf", slices.Max(votes))
			for _, vote := range votes {
				if vote != 0 {
					v.set("df", vote)
				}
			}
			return combine(v)
		}
		return formula
	}),

	locate.Gain: inMeasure(func(m *measurer, random *rand.Rand) string { return slipIn(&m.gain, random, "", "grade") }),
	locate.Discount: inMeasure(func(m *measurer, random *rand.Rand) string {
		if random.IntN(5) == 0 {
			return "cutoff " + slipIn(&m.cutoff, random, "", "length")
		}
		return slipIn(&m.discount, random, "", "rank", "k")
	}),
	locate.Ideal: inMeasure(func(m *measurer, random *rand.Rand) string {
		right := m.ideal
		return pick(random, map[string]func(){
			"cutoff":    func() { slipIn(&m.idealCutoff, random, "", "length") },
			"other cut": func() { m.idealCutoff = oneOf(random, "min(k, length)", "100000", "max(k, length)") },
			"retrieved": func() { m.ideal = fromRetrieved },
			"unsorted": func() {
				m.ideal = func(_ []string, judged rank.Judgments) []float64 { return gradesOf(judgedIDs(judged), judged) }
			},
			"all at the best grade": func() {
				m.ideal = func(hits []string, judged rank.Judgments) []float64 {
					return slices.Repeat(right(hits, judged)[:min(1, len(judged))], 2000)
				}
			},
		}) + " " + m.idealCutoff
	}),
	locate.Mean: inMeasure(func(m *measurer, random *rand.Rand) string {
		right := m.mean
		return pick(random, map[string]func(){
			"answered only": func() { m.queries = answered },
			"the run's":     func() { m.queries = func(e protocol.Evaluation) []string { return slices.Sorted(maps.Keys(e.Run)) } },
			"sum":           func() { m.mean = total },
			"last":          func() { m.mean = func(v []float64) float64 { return v[len(v)-1] } },
			"median":        func() { m.mean = func(v []float64) float64 { return descending(v)[len(v)/2] } },
			"over n − 1":    func() { m.mean = func(v []float64) float64 { return total(v) / max(float64(len(v)-1), 1) } },
			"without zeros": func() {
				m.mean = func(v []float64) float64 {
					return right(append(slices.DeleteFunc(slices.Clone(v[1:]), func(x float64) bool { return x == 0 }), v[0]))
				}
			},
		})
	}),
}

func TestRandomFaultsAreTracedToTheirPartAlone(t *testing.T) {
	var traced, all int
	for i, part := range slices.Sorted(maps.Keys(faults)) {
		random, right := rand.New(rand.NewPCG(*faultSeed, uint64(i))), 0
		for made := 0; made < *faultsPerPart; {
			what, differences := faults[part](t, random)
			if what == "" {
				continue
			}
			if made++; slices.Equal(locate.Parts(differences), []locate.Part{part}) {
				right++
			} else {
				t.Logf("%s: %s is traced to %s", part, what, summaries(differences))
			}
		}
		t.Logf("%s: %d of %d", part, right, *faultsPerPart)
		traced, all = traced+right, all+*faultsPerPart
	}
	t.Logf("%d of %d", traced, all)
	if 100*traced < 95*all {
		t.Error("fewer than 95% are traced")
	}
}

func summaries(differences []locate.Difference) string {
	var all []string
	for _, d := range differences {
		all = append(all, fmt.Sprintf("%s: %s [%s]", d.Part, d.Summary, d.Fault))
	}
	return strings.Join(all, " | ")
}
