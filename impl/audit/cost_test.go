package audit_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/bm25"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/testenv"
)

// BenchmarkCost hides people's grades, reveals them as they are asked for, and reports the median
// number that decide: by the minimax picks and a proof, by an audit, and by one in sheets of 20.
func BenchmarkCost(b *testing.B) {
	runs := readDL19(b)
	dl19 := runs.trials(200, 1)
	gpt := readGrades(b, "dl19/model-labels/gpt-4o.txt.gz")
	variant := func(name string, change func(trial) trial) {
		b.Run("dl19/"+name, func(b *testing.B) { reportCost(b, len(dl19), func(i int) trial { return change(dl19[i]) }) })
	}
	variant("cold", func(t trial) trial { return t })
	variant("baseline-judged", trial.baselineJudged)
	variant("989-queries", func(t trial) trial { return t.repeated(23) })
	variant("cold-gpt-4o", func(t trial) trial { t.ModelLabels = gpt; return t })
	// With every grade known beforehand to the guess, what is left is the cost of the cap on the stake.
	variant("cold-perfect-guess", func(t trial) trial { t.ModelLabels = t.truth; return t })
	variant("baseline-judged-perfect-guess", func(t trial) trial { t.ModelLabels = t.truth; return t.baselineJudged() })

	// The median of 200 moves by a tenth from one draw of pairs to the next.
	b.Run("dl19/cold-2000-pairs", func(b *testing.B) {
		trials := runs.trials(2000, 3)
		reportCost(b, len(trials), func(i int) trial { return trials[i] })
	})
	b.Run("covid-round1/cold", func(b *testing.B) {
		trials := readTrack(b, "covid-round1", "qrels-later.txt.gz", rank.Scale{0, 1, 2}).trials(200, 1)
		reportCost(b, len(trials), func(i int) trial { return trials[i] })
	})
	b.Run("scifact/k1", func(b *testing.B) {
		t := sciFactTrial(b)
		reportCost(b, 200, func(i int) trial {
			seeded := t
			seeded.Seed = uint64(i)
			return seeded
		})
	})
}

func reportCost(b *testing.B, n int, nth func(i int) trial) {
	b.Helper()
	type method struct {
		name          string
		sheet, trials int
	}
	methods := []method{{"next", 0, 200}, {"audit", 1, n}, {"sheets", 20, 200}}
	// On the largest pools, proofs and sheets are slow to simulate.
	if len(nth(0).Pairs) > 500 {
		methods = []method{{"next", 0, 40}, {"audit", 1, n}}
	}
	for _, method := range methods {
		b.Run(method.name, func(b *testing.B) {
			for b.Loop() {
				counts, wrong := map[string][]float64{}, 0.0
				for i := range method.trials {
					t := nth(i)
					if method.sheet == 0 {
						pool, judged := t.prove(b)
						counts["pool"], counts["judgments"] = append(counts["pool"], float64(pool)), append(counts["judgments"], float64(judged))
						continue
					}
					status, judged, err := audit.Rehearse(t.Input, t.truth, method.sheet)
					must(b, err)
					counts["judgments"] = append(counts["judgments"], float64(judged))
					if (status.Outcome == audit.Passed) != t.Goal.Meets(t.delta(b)) {
						wrong++
					}
				}
				for unit, sample := range counts {
					slices.Sort(sample)
					b.ReportMetric((sample[(len(sample)-1)/2]+sample[len(sample)/2])/2, unit)
				}
				b.ReportMetric(float64(len(counts["judgments"])), "trials")
				b.ReportMetric(wrong, "wrong")
				b.ReportMetric(0, "ns/op")
			}
		})
	}
}

// prove follows the minimax picks until the envelope decides. On a large pool it takes them in batches of 1%.
func (t trial) prove(tb testing.TB) (pool, judged int) {
	tb.Helper()
	pairs := t.judged(func(envelope.Pair) []rank.Hit { return nil }).Pairs
	c, err := envelope.Compare(t.Options, pairs)
	must(tb, err)
	index := map[string]int{}
	for i, pair := range pairs {
		index[pair.Query] = i
	}
	pool = c.Mean().Unjudged
	batch := 1
	if pool > 5000 {
		batch = pool / 100
	}
	for mean := c.Mean(); !t.Goal.Meets(mean.Min) && t.Goal.Meets(mean.Max); mean = c.Mean() {
		for _, pick := range c.Next(batch, nil) {
			i := index[pick.Query]
			pairs[i].Judgments[pick.Doc] = t.truth[pick.Query][pick.Doc]
			must(tb, c.Rejudge(i, pairs[i].Judgments))
			judged++
		}
	}
	return pool, judged
}

// sciFactTrial asks whether BM25 with k1 = 1.3 is not worse than with 1.2 by 0.01, given SciFact's
// judgments, which list only relevant documents. All others turn out irrelevant.
func sciFactTrial(tb testing.TB) trial {
	tb.Helper()
	corpus, err := format.ReadCorpus(testenv.Data(tb, "scifact/corpus.jsonl.gz"), format.Options{})
	must(tb, err)
	queries, err := format.ReadQueries(testenv.Data(tb, "scifact/queries.jsonl"), format.Options{})
	must(tb, err)
	truth := readGrades(tb, "scifact/qrels/test.tsv")
	queries = slices.DeleteFunc(queries, func(q rank.Query) bool { return truth[q.ID] == nil })
	var runs [2]rank.Run
	for i, k1 := range []float64{1.3, 1.2} {
		params := bm25.Defaults()
		params.K1 = k1
		index, err := bm25.New(corpus, params)
		must(tb, err)
		for _, query := range queries {
			runs[i].Set(query.ID, index.Search(query.Text, ndcg10.Cutoff))
		}
	}
	return trial{truth: truth, Input: audit.Input{
		Options: envelope.Options{Measure: ndcg10, Scale: rank.Scale{0, 1}},
		Pairs:   envelope.NewPairs(&runs[0], &runs[1], truth, queries, ndcg10.Cutoff),
		Goal:    envelope.Goal{Threshold: -0.01}, Risk: audit.DefaultRisk,
	}}
}

// BenchmarkRisk reports the percentage of 2,000 audits that pass with the threshold a hair above the truth.
func BenchmarkRisk(b *testing.B) {
	for _, flattering := range []bool{false, true} {
		b.Run(fmt.Sprint("flattering-labels=", flattering), func(b *testing.B) {
			for b.Loop() {
				share := wrongPasses(b, 2000, flattering)
				if share > audit.DefaultRisk {
					b.Errorf("%.1f%% of the audits passed wrongly", 100*share)
				}
				b.ReportMetric(100*share, "%passed")
				b.ReportMetric(0, "ns/op")
			}
		})
	}
}

func wrongPasses(tb testing.TB, audits int, flattering bool) float64 {
	tb.Helper()
	trials := readDL19(tb).trials(audits, 2)
	passed := make([]bool, audits)
	for i := range trials {
		t := &trials[i]
		t.Goal = envelope.Goal{Threshold: t.delta(tb) + 1e-6}
		if flattering {
			t.ModelLabels = flatter(t.Pairs)
		}
	}
	parallel.For(audits, func(i int) {
		status, _, err := audit.Rehearse(trials[i].Input, trials[i].truth, 1)
		passed[i] = err != nil || status.Outcome != audit.Failed
	})
	return float64(len(slices.DeleteFunc(passed, func(p bool) bool { return !p }))) / float64(audits)
}

// flatter gives the top grade to what A ranks above B, and 0 to the rest.
func flatter(pairs []envelope.Pair) rank.Qrels {
	labels := rank.Qrels{}
	for _, pair := range pairs {
		for _, hit := range pair.B {
			labels.Set(pair.Query, hit.ID, 0)
		}
		for r, hit := range pair.A {
			if !slices.ContainsFunc(rank.Top(pair.B, r+1), func(other rank.Hit) bool { return other.ID == hit.ID }) {
				labels.Set(pair.Query, hit.ID, 3)
			}
		}
	}
	return labels
}

// BenchmarkSpeed times a near-tie on 7,009 queries: each next question, a sheet, and a replay of 1,000 answers.
func BenchmarkSpeed(b *testing.B) {
	t := readDL19(b).trials(1, 1)[0].repeated(163)
	t.Goal.Threshold, t.Risk = t.delta(b), 1e-9
	answer := func(a *audit.Audit, given rank.Qrels) {
		q, _ := a.Next()
		given.Set(q.Query, q.Doc, t.truth[q.Query][q.Doc])
		must(b, a.Answer(q, t.truth[q.Query][q.Doc]))
	}
	a, err := audit.Start(t.Input)
	must(b, err)
	given, slowest := rank.Qrels{}, 0.0
	for range 1000 {
		slowest = max(slowest, seconds(func() { answer(a, given); a.Status() }))
	}
	resumed := t.Input
	resumed.Pairs = slices.Clone(t.Pairs)
	for i, pair := range resumed.Pairs {
		resumed.Pairs[i].Judgments = maps.Clone(given[pair.Query])
	}
	for b.Loop() {
		b.ReportMetric(seconds(func() { _, err = audit.Resume(resumed, a.Plan()) }), "replay-s")
		must(b, err)
		b.ReportMetric(1000*seconds(func() { a.Sheet(20) }), "sheet-ms")
		b.ReportMetric(1000*slowest, "slowest-question-ms")
		b.ReportMetric(0, "ns/op")
	}
}

func seconds(do func()) float64 {
	start := time.Now()
	do()
	return time.Since(start).Seconds()
}
