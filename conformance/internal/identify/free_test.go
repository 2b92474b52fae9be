package identify

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/rank"
)

// unknownEngine is BM25 at k1 = 0.9 and b = 0.4, with the IDF √(N/df).
func unknownEngine(t *testing.T, length func(float64) float64, finish func(score float64, query int) float64) Result {
	t.Helper()
	const n = 60
	random, total := rand.New(rand.NewPCG(1, 2)), 0.0
	docs, words := make([]rank.Document, n), make([][]string, n)
	for i := range docs {
		for range 2 + random.IntN(40) {
			words[i] = append(words[i], "w"+strconv.Itoa(int(4*random.ExpFloat64())))
		}
		docs[i], total = rank.Document{ID: strconv.Itoa(i), Text: strings.Join(words[i], " ")}, total+float64(len(words[i]))
	}
	var answers []Answer
	for q, text := range []string{"w0", "w3", "w7", "w1 w9", "w2 w5 w11", "w4 w12", "w6 w0", "w8 w10 w3"} {
		scores := map[int]float64{}
		for term := range strings.FieldsSeq(text) {
			counts := map[int]float64{}
			for i := range words {
				for _, word := range words[i] {
					if word == term {
						counts[i]++
					}
				}
			}
			for i, tf := range counts {
				scores[i] += math.Sqrt(n/float64(len(counts))) * tf * 1.9 / (tf + 0.9*(0.6+0.4*length(float64(len(words[i])))*n/total))
			}
		}
		a := Answer{Query: rank.Query{ID: text, Text: text}}
		for i, score := range scores {
			a.Hits = append(a.Hits, rank.Hit{ID: docs[i].ID, Score: finish(score, q)})
		}
		rank.Sort(a.Hits)
		answers = append(answers, a)
	}
	corpus, err := dialect.NewCorpus(docs, bm25.Defaults())
	if err != nil {
		t.Fatal(err)
	}
	return Lexical(corpus, answers, agree.Precision{})
}

func TestAFreeFitFindsK1AndBBehindAnUnknownIDF(t *testing.T) {
	exact := func(length float64) float64 { return length }
	unchanged := func(score float64, _ int) float64 { return score }
	for name, c := range map[string]struct {
		result           Result
		factors, rounded bool
	}{
		"alone":            {result: unknownEngine(t, exact, unchanged)},
		"a factor a query": {result: unknownEngine(t, exact, func(score float64, q int) float64 { return score / float64(2+q) }), factors: true},
		"rounded lengths":  {result: unknownEngine(t, func(l float64) float64 { return l + math.Mod(l, 2)*math.Floor(l/12) }, unchanged), rounded: true},
	} {
		free := c.result.Free
		if free == nil || !slices.Equal(free.Params, []string{"k1=0.9", "b=0.4"}) || free.QueryFactors != c.factors || free.RoundedLengths != c.rounded {
			t.Fatalf("%s: %v", name, c.result.Describe())
		}
		expectNear(t, []float64{c.result.Nearest.Dialect.K1, c.result.Nearest.Dialect.B}, []float64{0.9, 0.4})
		for _, w := range free.IDF {
			expectNear(t, []float64{w.IDF}, []float64{math.Sqrt(60 / float64(w.DF))})
		}
	}
}

func TestAFreeFitDoesNotExplainAnyCurve(t *testing.T) {
	result := unknownEngine(t, func(length float64) float64 { return length }, func(score float64, _ int) float64 { return math.Log1p(score * score) })
	if result.Free != nil {
		t.Error(result.Describe())
	}
}
