package runcheck_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/internal/identify"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/testenv"
)

// edited returns a run with each query's hits changed. A query left with none is dropped.
func edited(run *rank.Run, edit func(query string, hits []rank.Hit) []rank.Hit) *rank.Run {
	changed := new(rank.Run)
	for _, query := range run.Queries() {
		if hits := edit(query, run.Top(query, 0)); len(hits) > 0 {
			changed.Set(query, hits)
		}
	}
	return changed
}

func rescored(run *rank.Run, change func(float64) float64) *rank.Run {
	return edited(run, func(_ string, hits []rank.Hit) []rank.Hit { return withScores(hits, change) })
}

// printedAs passes each score through a format such as %.4f.
func printedAs(verb string, run *rank.Run) *rank.Run {
	return rescored(run, func(score float64) float64 {
		printed, _ := strconv.ParseFloat(fmt.Sprintf(verb, score), 64)
		return printed
	})
}

func checkedOnProbe(run *rank.Run, options runcheck.Options) *runcheck.Result {
	result, err := runcheck.Check(run, &probe().Collection, options)
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return result
}

func identifiedOnProbe(run *rank.Run) identify.Result {
	return checkedOnProbe(run, runcheck.Options{}).Result
}

func engineRunOnProbe(engine string) *rank.Run {
	run, err := format.ReadRun(filepath.Join(testenv.Root(), "fixtures", "runs", engine+".probe.run"), format.Options{})
	ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return run
}

// drawEngine draws a dialect whose every setting leaves a mark on probe.
func drawEngine(t *rapid.T) dialect.Dialect {
	d := dialect.Reference()
	for _, trait := range dialect.Traits() {
		if !slices.Contains([]string{"mean_length", "numerator", "match"}, trait.Key) && (trait.Key == "idf" || rapid.Bool().Draw(t, "unusual")) {
			d = trait.With(d, rapid.SampledFrom(trait.Values).Draw(t, trait.Key))
		}
	}
	if d.EmptyDocs == dialect.OneTokenEmpty {
		d.EmptyDocs = dialect.SkipEmpty
	}
	d = d.WithUsualNumbers(dialect.Reference())
	d.K1, d.B = float64(rapid.IntRange(300, 3000).Draw(t, "k1"))/1000, float64(rapid.IntRange(100, 1000).Draw(t, "b"))/1000
	d.Factor = rapid.SampledFrom([]float64{1, -1, 0.37, 12.5}).Draw(t, "factor")
	if d.TF == dialect.Logarithmic {
		d.K1, d.B, d.Length = 1.5, 0.75, dialect.ExactLength
	}
	return d
}

var _ = Describe("Identification", Label("identify"), func() {
	Describe("of a lexical ranker, from its run on probe", func() {
		It("fits settings that are no preset's", func() {
			found := identifiedOnProbe(printedAs("%.4f", probeRun(dialectOf("bm25 k1=0.83 b=0.41 idf=atire length=one-byte factor=3.7"), 10)))
			Expect(found.Describe()).To(Equal([]string{
				"All 193 scores examined fit bm25 (k1=0.83, b=0.41, idf=atire, length=one-byte, factor=3.7).",
				"The constant factor is 3.7, which changes no order.",
			}))
			Expect(found.AssumesMeanLength()).To(BeTrue())
		})

		It("recovers any dialect, with k1 and b within 0.01, also from ten hits a query at four decimals", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				d := drawEngine(t)
				run := printedAs(rapid.SampledFrom([]string{"%.4f", "%v", "%.6g"}).Draw(t, "verb"), probeRun(d, 10))
				found := identifiedOnProbe(run)
				g.Expect(found.Outcome).To(Equal(identify.Found), found.Summary())
				named := append(found.Alternatives, *found.Identified)
				for _, trait := range dialect.Traits() {
					g.Expect(trait.Key == "numerator" || slices.ContainsFunc(named, func(f identify.Formula) bool {
						return trait.Of(*f.Dialect) == trait.Of(d)
					})).To(BeTrue(), "%s: %v", trait.Key, found.Describe())
				}
				g.Expect(slices.ContainsFunc(named, func(f identify.Formula) bool {
					got := f.Dialect
					return max(math.Abs(got.K1-d.K1), math.Abs(got.B-d.B), math.Abs(got.Delta-d.Delta), math.Abs(f.Factor/d.Factor-1)) <= 0.01
				})).To(BeTrue(), "%v", found.Describe())
				g.Expect(len(named)).To(BeNumerically("<=", 4), "%v", found.Describe())
			})
		})

		DescribeTable("names a real engine from its own run, which then passes as that preset:", func(engine, preset string) {
			run := engineRunOnProbe(engine)
			found := identifiedOnProbe(run).Identified
			Expect(found.Declaration).To(Equal([]string{"--contract", preset}))
			Expect(found.Engines).To(HaveExactElements(HaveField("Name", preset)))
			Expect(checkedOnProbe(run, runcheck.Options{Contract: declaredAs(preset, 0), Level: agree.SameScores}).Findings).To(BeEmpty())
		}, EntryDescription("%s as %s"),
			Entry(nil, "opensearch", "lucene"), Entry(nil, "fts5", "fts5"), Entry(nil, "bleve", "bleve"),
			Entry(nil, "xapian", "xapian"), Entry(nil, "minisearch", "minisearch"), Entry(nil, "wink", "wink"),
			Entry(nil, "rank-bm25", "rank-bm25"), Entry(nil, "rank-bm25-l", "rank-bm25-l"), Entry(nil, "rank-bm25-plus", "bm25-plus"))

		It("names an engine at any k1", func() {
			found := identifiedOnProbe(probeRun(dialectOf("xapian k1=2"), 10))
			Expect(found.Describe()).To(ContainElement("That is the formula of Xapian."))
			Expect(found.Identified.Declaration).To(Equal([]string{"--contract", "xapian", "--set", "k1=2"}))
		})

		It("finds the sign of scores where lower is better", func() {
			found := identifiedOnProbe(rescored(engineRunOnProbe("fts5"), func(score float64) float64 { return -score }))
			Expect(found.Identified.Declaration).To(Equal([]string{"--contract", "fts5", "--set", "factor=-1"}))
			Expect(found.Describe()).To(ContainElement(ContainSubstring("-1: lower is better")))
		})

		It("names both of the two smallest floors, which print alike at four decimals", func() {
			found := identifiedOnProbe(printedAs("%.4f", probeRun(dialectOf("fts5"), 10)))
			Expect(found.Identified.Dialect.IDF).To(Equal(dialect.FloorZero))
			Expect(found.Alternatives).To(HaveLen(1))
			Expect(found.Describe()).To(ContainElement("The scores fit as well with idf=rsj-floor-tiny, the formula of SQLite FTS5."))
		})

		It("names one alternative for each open question: without p14 and p15, no query repeats a word", func() {
			found := identifiedOnProbe(edited(probeRun(dialectOf("bm25 idf=rsj-floor-zero"), 10), func(query string, hits []rank.Hit) []rank.Hit {
				if query == "p14" || query == "p15" {
					return nil
				}
				return withScores(hits, func(score float64) float64 { return math.Round(score*1e4) / 1e4 })
			}))
			var open []string
			for _, other := range found.Alternatives {
				open = append(open, strings.Join(other.Beyond(*found.Identified), " "))
			}
			Expect(open).To(ConsistOf("query_terms=distinct", "query_terms=saturate", "idf=rsj-floor-tiny"))
		})

		It("finds k1 and b at the ends of their ranges, and says that b means nothing at k1 = 0", func() {
			for _, b := range []float64{0, 1} {
				found := identifiedOnProbe(probeRun(dialectOf(fmt.Sprint("bm25 b=", b)), 10))
				Expect(found.Identified.Dialect.B).To(Equal(b))
				Expect(found.Alternatives).To(BeEmpty())
			}
			found := identifiedOnProbe(probeRun(dialectOf("bm25 k1=0"), 10))
			Expect(found.Identified.Dialect.K1).To(BeZero())
			Expect(found.Describe()).To(ContainElement("The scores do not determine b."))
		})

		It("gives settings that pass as a contract, also where they have many digits", func() {
			run := printedAs("%.3f", probeRun(dialectOf("bm25 k1=1.23456789 b=0.54321 factor=3.14159265"), 0))
			declared := declaredAs("bm25 "+strings.Join(identifiedOnProbe(run).Identified.Params, " "), 0)
			Expect(checkedOnProbe(run, runcheck.Options{Contract: declared, Level: agree.SameScores}).Findings).To(BeEmpty())
		})

		It("takes TF-IDF for what it is, which assumes nothing about length", func() {
			found := identifiedOnProbe(probeRun(dialectOf("tfidf"), 10))
			Expect(found.Identified.String()).To(Equal("tfidf (idf=rsj-plus-one)"))
			Expect(found.AssumesMeanLength()).To(BeFalse())
		})

		Describe("never invents a match", func() {
			DescribeTable("for", func(run func() *rank.Run) {
				found := identifiedOnProbe(run())
				Expect(found).To(And(HaveField("Outcome", identify.NoFit), HaveField("Identified", BeNil())))
				Expect(found.Nearest.Wrong).To(BeNumerically(">", found.Examined/2))
			},
				Entry("a real engine outside the family", func() *rank.Run { return engineRunOnProbe("orama") }),
				Entry("BM25 plus 0.01", func() *rank.Run {
					return rescored(probeRun(dialect.Reference(), 10), func(score float64) float64 { return score + 0.01 })
				}),
				Entry("BM25 to the power 1.01, at four decimals", func() *rank.Run {
					return printedAs("%.4f", rescored(probeRun(dialect.Reference(), 10), func(score float64) float64 { return math.Pow(score, 1.01) }))
				}),
			)

			DescribeTable("for one wrong score, but shows the nearest miss and that score,", func(engine string, place int) {
				var wrong string
				found := identifiedOnProbe(edited(engineRunOnProbe(engine), func(query string, hits []rank.Hit) []rank.Hit {
					if query == "p07" {
						wrong, hits[place].Score = hits[place].ID, hits[place].Score*1.001
					}
					return hits
				}))
				Expect(found.Identified).To(BeNil())
				Expect(found.Nearest).To(And(HaveField("Wrong", 1), HaveField("Worst.Doc", wrong), HaveField("Engines", BeEmpty())))
				Expect(found.Describe()).To(HaveExactElements(ContainSubstring("The nearest miss is bm25 (k1=1."), HavePrefix("Its worst: query p07")))
			},
				Entry("in a small run", "fts5", 0),
				Entry("and in one so large that the fit is made to a sample without that score", "rank-bm25", 2),
			)

			DescribeTable("from", func(run func() *rank.Run) {
				found := identifiedOnProbe(run())
				Expect(found).To(And(HaveField("Outcome", identify.Inconclusive), HaveField("Identified", BeNil())))
				Expect(found.Describe()).To(HaveExactElements(ContainSubstring("too few, or printed too coarsely")))
			},
				Entry("whole numbers", func() *rank.Run { return printedAs("%.0f", probeRun(dialect.Reference(), 0)) }),
				Entry("scores too coarse to pin k1", func() *rank.Run { return printedAs("%.1f", probeRun(dialect.Reference(), 10)) }),
				Entry("a handful of scores", func() *rank.Run {
					return edited(probeRun(dialect.Reference(), 0), func(query string, hits []rank.Hit) []rank.Hit {
						return map[string][]rank.Hit{"p02": hits}[query]
					})
				}),
			)
		})
	})

	Describe("of a fused run, given its input lists", func() {
		var inputs []*rank.Run
		BeforeEach(func() {
			if inputs == nil {
				inputs = []*rank.Run{engineRunOnProbe("xapian"), defaultRunOn(probe(), "dense"), engineRunOnProbe("bleve")}
			}
		})
		fitted := func(run *rank.Run, lists int) identify.Result {
			return checkedOnProbe(run, runcheck.Options{Inputs: inputs[:lists]}).Result
		}

		It("recovers k, the weights and the depth", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				k, depth := float64(rapid.IntRange(0, 120).Draw(t, "k")), rapid.SampledFrom([]int{0, 7, 20, 33}).Draw(t, "depth")
				weights := rapid.SliceOfN(rapid.SampledFrom([]float64{1, 0.3, 2, 30.5}), 2, 3).Draw(t, "weights")
				run := fusedRun(inputs, depth, func(list, rank int) float64 { return weights[list] / (k + float64(rank)) }, len(weights))
				found := fitted(printedAs(rapid.SampledFrom([]string{"%v", "%.6f"}).Draw(t, "verb"), run), len(weights))
				g.Expect(found.Outcome).To(Equal(identify.Found), found.Summary())
				g.Expect(found.Identified.Fusion).To(And(HaveField("K", k), HaveField("Weights", weights), HaveField("Depths", HaveEach(depth))))
			})
		})

		It("sees ranks from 0 as k = 59", func() {
			found := fitted(fusedRun(inputs, 0, func(_, rank int) float64 { return 1 / float64(60+rank-1) }, 2), 2)
			Expect(found.Summary()).To(HaveSuffix("fit rrf (k=59, weights=1,1)."))
		})

		It("says that a Borda count is not RRF", func() {
			found := fitted(fusedRun(inputs, 0, func(_, rank int) float64 { return float64(100-rank) / 7 }, 2), 2)
			Expect(found.Identified).To(BeNil())
			Expect(found.Summary()).To(HavePrefix("These scores are not a reciprocal rank fusion"))
		})

		It("names no k from digits that cannot tell 600 from 599", func() {
			run := printedAs("%.5f", fusedRun(inputs, 0, func(_, rank int) float64 { return 1 / float64(600+rank) }, 2))
			Expect(fitted(run, 2).Outcome).To(Equal(identify.Inconclusive))
		})
	})
})

// fusedRun sums the votes of the first lists of inputs, each to a depth (0 for all).
func fusedRun(inputs []*rank.Run, depth int, vote func(list, rank int) float64, lists int) *rank.Run {
	run := new(rank.Run)
	for _, query := range probe().Queries {
		sums := map[string]float64{}
		for list, input := range inputs[:lists] {
			for i, hit := range input.Top(query.ID, depth) {
				sums[hit.ID] += vote(list, i+1)
			}
		}
		var hits []rank.Hit
		for id, sum := range sums {
			hits = append(hits, rank.Hit{ID: id, Score: sum})
		}
		run.Set(query.ID, hits)
	}
	return run
}
