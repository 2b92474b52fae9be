package cases_test

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/conformance/internal/cases"
	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/dense"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
)

var generators = map[string]cases.Generator{
	"Text": cases.Text, "Titled": cases.Titled, "Twins": cases.Twins, "Replaced": cases.Change(cases.Replace).Drawn(cases.AnyText),
	"Added": cases.Change(cases.Add).Drawn(cases.AnyText), "Deleted": cases.Change(cases.Delete).Drawn(cases.AnyText), "Edited": cases.Change(cases.Edit).Drawn(cases.AnyText),
	"FrequencyPair": cases.FrequencyPair, "LengthPair": cases.LengthPair, "RarityPair": cases.RarityPair,
	"Upserted": cases.Change(cases.Upsert).Drawn(cases.AnyText), "Fractional": cases.Fractional,
	"Vectors": cases.Vectors, "WithZero": cases.WithZero, "Parallel": cases.Parallel, "Close": cases.Close,
	"Rankings": cases.Rankings(0), "WithRepeat": cases.WithRepeat(2), "Either": cases.Either(cases.Text, cases.Vectors),
	"Evaluation": cases.Evaluation, "ShortRun": cases.ShortRun, "RepeatedHit": cases.RepeatedHit,
	"MissingQuery": cases.MissingQuery, "FractionalGrades": cases.FractionalGrades,
}

func TestDrawnCasesAreValidRepeatableAndStartSmall(t *testing.T) {
	for name, g := range generators {
		// rapid draws again, without a word, when a generator panics.
		calls := 0
		counted := cases.Generator(func(t *rapid.T, size int) cases.Case { calls++; return g(t, size) })
		drawn := slices.Collect(counted.Draw(1, 80))
		if calls != 80 {
			t.Errorf("%s panicked %d times", name, calls-80)
		}
		if len(drawn) != 80 || !cmp.Equal(drawn[:5], slices.Collect(g.DrawSmall(1, 5))) {
			t.Errorf("%s: one seed gives different cases", name)
		}
		if cmp.Equal(drawn[:5], slices.Collect(g.DrawSmall(2, 5))) {
			t.Errorf("%s: two seeds give the same cases", name)
		}
		largest := 0
		for i, c := range drawn {
			largest = max(largest, len(c.IDs()))
			if err := c.Check(); err != nil || i < 40 && largest > 4 {
				t.Fatalf("%s, case %d: %v: %+v", name, i, err, c)
			}
		}
		if largest <= 4 || largest > 12 {
			t.Errorf("%s: the largest case has %d documents", name, largest)
		}
	}
}

func TestTextUsesTheWordsOfProbe(t *testing.T) {
	probe, err := fixtures.Load("probe", format.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for word := range strings.FieldsSeq(cases.Texts("abcdefgh").Query) {
		if !slices.ContainsFunc(probe.Documents, func(d rank.Document) bool { return slices.Contains(cases.Words(d), word) }) {
			t.Errorf("probe lacks %s", word)
		}
	}
}

func TestCheckRefusesWhatARankerNeedNotAnswer(t *testing.T) {
	with := func(c cases.Case, change func(*cases.Case)) cases.Case { change(&c); return c }
	text, graded := cases.Texts("a", "a", "b"), cases.Graded(1, []float64{1}, 1)
	for name, c := range map[string]cases.Case{
		"nothing":            {},
		"no query":           cases.Texts("", "a"),
		"no word":            cases.Texts("a", "", ""),
		"k of 0":             with(text, func(c *cases.Case) { c.K = 0 }),
		"an id twice":        with(text, func(c *cases.Case) { c.Added = c.Docs[:1] }),
		"an unknown id":      with(text, func(c *cases.Case) { c.Deleted = []string{"d9"} }),
		"an emptied index":   with(text, func(c *cases.Case) { c.Deleted, c.Added = []string{"d1", "d2"}, c.Docs }),
		"an empty past":      with(text, func(c *cases.Case) { c.Earlier = []rank.Document{{ID: "d9"}} }),
		"no vector":          with(cases.Near([]float64{1}), func(c *cases.Case) { c.K = 1 }),
		"two dimensions":     cases.Near([]float64{1}, []float64{1, 2}),
		"empty lists":        {Rankings: [][]string{{}}},
		"no run":             cases.Graded(1, []float64{1}),
		"no judgments":       cases.Graded(1, nil, 1),
		"empty judgments":    with(graded, func(c *cases.Case) { c.Qrels = rank.Qrels{"q1": {}} }),
		"an empty ranking":   with(graded, func(c *cases.Case) { c.Run = map[string][]string{"q1": {}} }),
		"too many vectors":   {K: 1, Cloud: cases.Cloud{Documents: 100_001, Dimensions: 1}},
		"too many numbers":   {K: 1, Cloud: cases.Cloud{Documents: 100_000, Dimensions: 21}},
		"no dimensions":      {K: 1, Cloud: cases.Cloud{Documents: 1}},
		"no cloud documents": {K: 1, Cloud: cases.Cloud{Dimensions: 1}},
	} {
		if c.Check() == nil {
			t.Errorf("accepted %s", name)
		}
	}
	if err := (cases.Cloud{Documents: 100_000, Dimensions: 20}).Check(); err != nil {
		t.Error(err)
	}
}

type recorder struct {
	protocol.Unsupported
	calls []string
}

func (r *recorder) note(op string, ids ...string) error {
	r.calls = append(r.calls, strings.Join(append([]string{op}, ids...), " "))
	return nil
}

func (r *recorder) Index(_ context.Context, docs []rank.Document) error {
	return r.note("index", cases.Case{Docs: docs}.IDs()...)
}

func (r *recorder) Add(_ context.Context, docs []rank.Document) error {
	return r.note("add", cases.Case{Docs: docs}.IDs()...)
}
func (r *recorder) Delete(_ context.Context, ids []string) error { return r.note("delete", ids...) }

func (r *recorder) Search(context.Context, string, int) ([]rank.Hit, error) {
	return nil, r.note("search")
}

func TestPlaySearchesBeforeEachChange(t *testing.T) {
	c, r := cases.Texts("a", "a", "b", "c", "d"), &recorder{}
	c.Earlier, c.Docs, c.Added, c.Deleted = c.Docs[:1], c.Docs[1:3], c.Docs[3:], []string{"d2"}
	_, err := c.Play(t.Context(), r)
	want := []string{"index d1", "search", "index d2 d3", "search", "delete d2", "search", "add d4", "search"}
	if diff := cmp.Diff(want, r.calls); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
	if diff := cmp.Diff([]string{"d3", "d4"}, c.Fresh().IDs()); diff != "" {
		t.Error(diff)
	}
}

func TestPlaySendsNothingThatTheCaseLacks(t *testing.T) {
	r := &recorder{}
	if _, err := cases.Texts("a", "a").Play(t.Context(), r); err != nil || !slices.Equal(r.calls, []string{"index d1", "search"}) {
		t.Errorf("%v, %v", r.calls, err)
	}
	if _, err := cases.Near([]float64{1}, []float64{1}).Play(t.Context(), r); err == nil || len(r.calls) != 2 {
		t.Errorf("%v, %v", r.calls, err)
	}
}

func ExampleShrink() {
	c := cases.Texts("abc", "aab", "cccd", "b", "dcdcda")
	smallest := cases.Shrink(c, cases.Attempts, func(c cases.Case) bool {
		return slices.ContainsFunc(c.Docs, func(d rank.Document) bool { return strings.Count(d.Text, "damtev") >= 2 })
	})
	fmt.Printf("%s: %s, query %s", smallest.Docs[0].ID, smallest.Docs[0].Text, smallest.Query)
	// Output: d4: damtev damtev, query momvub
}

func TestShrinkReachesTheSmallestCase(t *testing.T) {
	half := func(c cases.Case) bool {
		holders := slices.DeleteFunc(slices.Clone(c.Docs), func(d rank.Document) bool { return d.Text != c.Query })
		return 2*len(holders) == len(c.Docs) && len(holders) >= 2
	}
	twins := func(c cases.Case) bool { return len(c.Docs) == 2 && c.Docs[0].Text == c.Docs[1].Text }
	always := func(cases.Case) bool { return true }
	twoQueries := cases.Graded(3, []float64{1, 2}, 1, 2)
	twoQueries.Qrels.Set("q2", "d2", 1)
	for name, c := range map[string]struct {
		from  cases.Case
		fails func(cases.Case) bool
		want  string
	}{
		"a balance":     {cases.Texts("a", "a", "a", "a", "a", "b", "b", "b", "b"), half, "4 documents, 2 words"},
		"equal texts":   {cases.Texts("a", "abcd", "abcd"), twins, "2 documents, 2 words"},
		"unequal texts": {cases.Texts("a", "abcd", "ab"), func(c cases.Case) bool { return len(c.Docs) == 2 && strings.HasSuffix(c.Docs[0].Text, "damtev") }, "2 documents, 1 words"},
		"titles":        {cases.Texts("a", "abc:"), always, "1 documents, 1 words"},
		"vectors":       {cases.Near([]float64{3, -4, 5}, []float64{1, 2, 3}, []float64{0, -7, 2}), always, "[1 -1] [{d2 [0 -1]}]"},
		"rankings":      {cases.Case{Rankings: [][]string{{"a", "b"}, {"b", "a", "b"}}}, always, "[[b]]"},
		"queries":       {twoQueries, always, "map[q1:[d2]] map[q1:map[d2:2]] 2"},
	} {
		before := fmt.Sprint(c.from)
		s := cases.Shrink(c.from, cases.Attempts, c.fails)
		words := 0
		for _, d := range s.Docs {
			words += len(cases.Words(d))
		}
		got := fmt.Sprintln(len(s.Docs), "documents,", words, "words", s.Vector, s.Vectors, s.Rankings, s.Run, s.Qrels, s.K)
		if !strings.Contains(got, c.want) || fmt.Sprint(c.from) != before {
			t.Errorf("%s: got %s, want %s, from %v", name, got, c.want, c.from)
		}
	}
}

func TestShrinkGivesUpInTime(t *testing.T) {
	for want, c := range map[int]cases.Case{
		600: cases.Texts("a", strings.Repeat("a", 2000)),
		// Nearly every attempt has over 32 KiB of text, or from 200 to 399 documents.
		200: cases.Texts("a", "b:"+strings.Repeat("a", 5000)),
		300: cases.Rotations(1, 400),
	} {
		attempts := 0
		cases.Shrink(c, cases.Attempts, func(cases.Case) bool { attempts++; return false })
		if attempts < want || attempts > want+want/10 {
			t.Errorf("%d attempts, want about %d", attempts, want)
		}
	}
}

// TestGeneratorsDrawWhatTheyPromise holds each case to what its generator is for.
func TestGeneratorsDrawWhatTheyPromise(t *testing.T) {
	// lastTwo returns how often the last two documents have a word of the query, and their lengths.
	lastTwo := func(c cases.Case) (tf, length [2]int) {
		for i, d := range c.Docs[len(c.Docs)-2:] {
			length[i] = len(cases.Words(d))
			tf[i] = length[i] - len(slices.DeleteFunc(cases.Words(d), func(word string) bool { return strings.Contains(c.Query, word) }))
		}
		return tf, length
	}
	everyVector := func(c cases.Case, is func(cosine float64) bool) bool {
		return !slices.ContainsFunc(c.Vectors, func(v protocol.Vector) bool { return !is(dense.Cosine(c.Vector, v.Values)) })
	}
	zeros := func(c cases.Case) bool {
		return cases.IsZero(c.Vector) || slices.ContainsFunc(c.Vectors, func(v protocol.Vector) bool { return cases.IsZero(v.Values) })
	}
	for name, holds := range map[string]func(c cases.Case) bool{
		"Text":          func(c cases.Case) bool { return c.K <= len(c.Docs)+1 && len(strings.Fields(c.Query)) <= 4 },
		"Twins":         func(c cases.Case) bool { return len(c.Docs) > 1 && c.Docs[len(c.Docs)-1].Text == c.Docs[0].Text },
		"Replaced":      func(c cases.Case) bool { return c.Earlier[len(c.Docs)].Text == c.Query },
		"Added":         func(c cases.Case) bool { return len(c.Added) > 0 && c.K == len(c.Fresh().Docs) },
		"Deleted":       func(c cases.Case) bool { return len(c.Fresh().Docs) < len(c.Docs) },
		"Edited":        func(c cases.Case) bool { return len(c.Added) > 0 && len(c.Fresh().Docs) == len(c.Docs) },
		"FrequencyPair": func(c cases.Case) bool { tf, n := lastTwo(c); return 0 < tf[0] && tf[0] < tf[1] && n[0] == n[1] },
		"LengthPair":    func(c cases.Case) bool { tf, n := lastTwo(c); return 0 < tf[0] && tf[0] == tf[1] && n[0] < n[1] },
		"RarityPair":    func(c cases.Case) bool { tf, n := lastTwo(c); return 0 < tf[0] && tf[0] == tf[1] && n[0] == n[1] },
		"Vectors":       func(c cases.Case) bool { return !zeros(c) && c.K <= len(c.Vectors)+1 },
		"WithZero":      zeros,
		"Parallel":      func(c cases.Case) bool { return everyVector(c, func(x float64) bool { return x*x > 1-1e-12 }) },
		"Close": func(c cases.Case) bool {
			first := dense.Cosine(c.Vector, c.Vectors[0].Values)
			gap := math.Abs(first - dense.Cosine(c.Vector, c.Vectors[1].Values))
			return gap > 2e-5 && gap < 1e-3
		},
		"Rankings": func(c cases.Case) bool { return !c.HasRepeats() && len(c.Rankings[0]) > 0 },
		"WithRepeat": func(c cases.Case) bool {
			return c.HasRepeats() && !c.WithoutRepeats().HasRepeats() && len(c.Rankings) == 2
		},
		"Evaluation":       func(c cases.Case) bool { return !c.HasRepeats() && c.Whole().K == c.K && c.K <= len(c.Run["q1"]) },
		"ShortRun":         func(c cases.Case) bool { return len(c.Run["q1"]) < c.K && len(c.IDs()) <= c.K },
		"RepeatedHit":      cases.Case.HasRepeats,
		"MissingQuery":     func(c cases.Case) bool { return len(c.Qrels) == len(c.Run)+1 },
		"FractionalGrades": func(c cases.Case) bool { return c.Qrels["q1"]["d1"] >= 0.25 && c.Qrels["q1"]["d1"] <= 3 },
	} {
		for c := range generators[name].Draw(3, 40) {
			if !holds(c) {
				t.Fatalf("%s: %v", name, c.Lines())
			}
		}
	}
}

func TestGeneratorsReachTheirExtremes(t *testing.T) {
	someDoc := func(is func(rank.Document) bool) func(cases.Case) bool {
		return func(c cases.Case) bool { return slices.ContainsFunc(c.Docs, is) }
	}
	for i, c := range []struct {
		name string
		is   func(cases.Case) bool
	}{
		{"Text", someDoc(func(d rank.Document) bool { return d.Text == "" })},
		{"Text", someDoc(func(d rank.Document) bool { return len(cases.Words(d)) > 60 })},
		{"Text", func(c cases.Case) bool { return c.K < len(c.Docs) }},
		{"Text", func(c cases.Case) bool { return c.K > len(c.Docs) }},
		{"Titled", someDoc(func(d rank.Document) bool { return d.Title == "" })},
		{"Vectors", func(c cases.Case) bool { return c.K < len(c.Vectors) }},
		{"Vectors", func(c cases.Case) bool { return c.K > len(c.Vectors) }},
		{"Vectors", func(c cases.Case) bool { return c.Vector[0] < 0 && c.Vector[0] > -1 }},
		{"WithZero", func(c cases.Case) bool { return cases.IsZero(c.Vector) }},
		{"Parallel", func(c cases.Case) bool { return c.Vector[0]*c.Vectors[0].Values[0] < 0 }},
		{"Rankings", func(c cases.Case) bool { return len(c.Rankings[len(c.Rankings)-1]) == 0 }},
		{"Either", func(c cases.Case) bool { return c.Form() == cases.VectorForm }},
	} {
		if !slices.ContainsFunc(slices.Collect(generators[c.name].Draw(3, 50)), c.is) {
			t.Errorf("%s never draws extreme %d", c.name, i)
		}
	}
}

func TestACloudIsRepeatableClusters(t *testing.T) {
	cloud := cases.Cloud{Seed: 1, Documents: 400, Dimensions: 64}
	vectors, queries := cloud.Points()
	again, _ := cloud.Points()
	nearest, size := 0.0, 0.0
	for _, v := range vectors {
		nearest, size = max(nearest, dense.Cosine(queries[0], v.Values)), max(size, slices.Max(v.Values))
	}
	// Centres and their noise have one variance, so neighbours have a cosine near 1/2, and strangers near 0.
	if len(vectors) != 400 || len(queries) != 50 || !slices.Equal(vectors[9].Values, again[9].Values) || nearest < 0.45 || nearest > 0.9 || size < 3 || size > 9 {
		t.Errorf("%d vectors, %d queries, the nearest at %v, the largest number %v", len(vectors), len(queries), nearest, size)
	}
}
