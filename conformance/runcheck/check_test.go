package runcheck_test

import (
	"math"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/conformance"
	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
)

func heldTo(words string, run *rank.Run) *runcheck.Result {
	return checkedOnProbe(run, runcheck.Options{Contract: declaredAs(words, 0)})
}

// failing matches a result with exactly these findings, each of which is a listed check.
func failing(ids ...string) OmegaMatcher {
	return WithTransform(func(result *runcheck.Result) (found []string) {
		for _, finding := range result.Findings {
			Expect(conformance.Laws()).To(ContainElement(And(HaveField("ID", finding.ID), HaveField("Commands", ContainElement("check")))))
			found = append(found, finding.ID)
		}
		Expect(result.Pass).To(Equal(found == nil))
		return found
	}, ConsistOf(ids))
}

func atLevel(level agree.Level) OmegaMatcher { return HaveField("Contract.Level", level) }

func passingAt(level agree.Level) OmegaMatcher { return And(failing(), atLevel(level)) }

func saying(text string) OmegaMatcher {
	return WithTransform(func(result *runcheck.Result) (all string) {
		for _, finding := range result.Findings {
			all += finding.Message + "\n" + strings.Join(finding.Details, "\n") + "\n"
		}
		return all
	}, ContainSubstring(text))
}

func inQuery(id string, run *rank.Run, edit func([]rank.Hit) []rank.Hit) *rank.Run {
	return edited(run, func(query string, hits []rank.Hit) []rank.Hit {
		if query == id {
			return edit(hits)
		}
		return hits
	})
}

func timesBy(factor float64) func(float64) float64 {
	return func(score float64) float64 { return factor * score }
}

var _ = Describe("Checking a run", Label("runcheck", "agree", "dialect"), Ordered, ContinueOnFailure, func() {
	var right *rank.Run
	BeforeAll(func() { right = probeRun(dialect.Reference(), 10) })
	holding := func(run *rank.Run, options runcheck.Options) *runcheck.Result {
		options.Contract = declaredAs("bm25", 0)
		return checkedOnProbe(run, options)
	}

	Describe("against a contract finds the level that holds:", func() {
		It("the same scores", func() {
			Expect(heldTo("bm25", right)).To(And(passingAt(agree.SameScores), HaveField("Contract.Compared", 193), HaveField("Contract.Factor", 1.0)))
		})

		It("the same up to one positive factor, which passes unless more is demanded", func() {
			run := rescored(right, timesBy(0.4))
			Expect(heldTo("bm25", run)).To(And(passingAt(agree.Scaled), HaveField("Contract.Factor", About(0.4))))
			Expect(holding(run, runcheck.Options{Level: agree.SameScores})).To(And(failing("bm25/scores"), saying("are 0.4 times the formula's")))
		})

		It("the same order, which passes only if no more is demanded", func() {
			run := rescored(right, math.Sqrt)
			Expect(heldTo("bm25", run)).To(And(failing("bm25/scores"), atLevel(agree.SameOrder), saying("--level order accepts that")))
			Expect(holding(run, runcheck.Options{Level: agree.SameOrder})).To(passingAt(agree.SameOrder))
		})

		It("or none", func() {
			run := inQuery("p02", right, func(hits []rank.Hit) []rank.Hit {
				hits[3].ID, hits[4].ID = hits[4].ID, hits[3].ID
				return hits
			})
			Expect(holding(run, runcheck.Options{Level: agree.SameOrder})).To(And(failing("bm25/order"), atLevel(agree.None), saying("listed below")))
		})
	})

	It("names query, document, expected and actual, with the arithmetic", func() {
		// momvub is twice in d36, of 14 words: ln(1 + 63.5/1.5) · 2·2.5/(2 + 1.5·(0.25 + 0.75·14/47.6875)).
		result := heldTo("bm25", inQuery("p01", right, func([]rank.Hit) []rank.Hit { return []rank.Hit{{ID: "d36", Score: 7}} }))
		Expect(result.Findings).To(HaveExactElements(And(
			HaveField("Message", "query p01, document d36: score 7, expected 6.96588"),
			HaveField("Details", ContainElements(
				"  64 documents; length 14, mean length 47.6875, length norm 0.470183",
				"  momvub (tf 2, df 1): idf 3.76892 × tf part 1.84824 = 6.96588",
				"1 of 193 hits fail, the worst by 0.49%.",
			)),
		)))
	})

	It("says what each check found, also when it passes", func() {
		messages := func(result *runcheck.Result) (all []string) {
			for _, outcome := range result.Outcomes {
				all = append(all, outcome.Message)
			}
			return all
		}
		Expect(messages(heldTo("bm25", right))).To(ContainElements("23 of 24 queries answered; the rest match nothing", "same scores, in all 193 hits"))
		Expect(messages(holding(rescored(right, timesBy(2)), runcheck.Options{Queries: probe().Queries[:3]}))).To(
			ContainElements("3 of 3 queries answered", "same scores up to one positive factor, 2, in all 18 hits"))
	})

	It("shows a few cases of each fault, and the likely cause", func() {
		renamed := edited(right, func(string, []rank.Hit) []rank.Hit { return rank.InOrder("x", "y") })
		Expect(checkedOnProbe(renamed, runcheck.Options{})).To(And(saying("y (query p02), x (query p03) and 41 more"), saying(`ids are like "d01"`)))

		devOnly := edited(right, func(query string, hits []rank.Hit) []rank.Hit {
			return map[bool][]rank.Hit{true: hits}[slices.Contains(rank.QueryIDs(probe().Split("dev")), query)]
		})
		Expect(checkedOnProbe(devOnly, runcheck.Options{})).To(saying("add --split dev"))

		wrong := heldTo("bm25", probeRun(dialectOf("bm25 b=0"), 10))
		Expect(wrong).To(And(failing("bm25/scores", "bm25/matches"), saying("may follow from the fault above")))
		Expect(wrong).NotTo(Or(saying("typical factor"), saying("--level"), saying("whole numbers")))
		Expect(wrong.Findings[0].Details[0]).To(HavePrefix("  64 documents"))
		Expect(wrong.Findings[0].Details).To(ContainElement(wrong.Findings[0].Faults[1].String()))
	})

	DescribeTable("names the neighbour that coarse scores cannot rule out:", func(words, neighbour string) {
		Expect(heldTo(words, printedAs("%.0f", rescored(probeRun(dialectOf(words), 10), timesBy(0.5))))).To(saying("cannot rule out " + neighbour + "\n"))
	}, EntryDescription("for %s, %s"),
		Entry(nil, "bm25 k1=3", "k1 = 2.8"), Entry(nil, "bm25 k1=0.1", "k1 = 0"), Entry(nil, "bm25 k1=0", "k1 = 0.1"),
		Entry(nil, "tfidf", "scores that are 2% off"))

	It("names a negative IDF, and how to declare it", func() {
		run := probeRun(dialectOf("bm25 idf=rsj"), 0)
		Expect(heldTo("bm25 stem=english", run)).To(And(failing("bm25/idf-non-negative"), saying("ln x turns negative"),
			saying("--contract bm25 --set idf=rsj --set stem=english")))
		Expect(heldTo("bm25 idf=rsj", run)).To(passingAt(agree.SameScores))
		Expect(heldTo("bm25 idf=rsj k1=1", run)).To(failing("bm25/scores"))
	})

	Describe("never passes", func() {
		DescribeTable("k1 = 1.4 for 1.5, printed as", func(verb string) {
			Expect(heldTo("bm25", printedAs(verb, probeRun(dialectOf("bm25 k1=1.4"), 10))).Pass).To(BeFalse())
		}, EntryDescription("%s"), Entry(nil, "%v"), Entry(nil, "%.4f"), Entry(nil, "%.2f"), Entry(nil, "%.1f"), Entry(nil, "%.0f"), Entry(nil, "%.2g"))

		DescribeTable("a run of", func(change func(float64) float64, ids ...string) {
			Expect(heldTo("bm25", rescored(right, change))).To(failing(ids...))
		},
			Entry("whole numbers, though they are the right ones", math.Round, "run/precision"),
			Entry("zeros", timesBy(0), "run/precision"),
			Entry("scores so small that four decimals lose them", func(s float64) float64 { return math.Round(s/3) / 1e4 }, "run/precision"),
			Entry("scores with a negative factor", timesBy(-1), "bm25/scores"),
			Entry("scores with 0.001 added", func(s float64) float64 { return s + 0.001 }, "bm25/scores"),
		)

		It("a run of zeros at the level of order either", func() {
			Expect(holding(rescored(right, timesBy(0)), runcheck.Options{Level: agree.SameOrder})).To(failing("bm25/order"))
		})

		It("ranks without scores, except at the level of order", func() {
			run := edited(right, func(_ string, hits []rank.Hit) []rank.Hit { return rank.InOrder(rank.IDs(hits)...) })
			Expect(heldTo("bm25", run)).To(And(failing("bm25/scores"), saying("whole numbers")))
			run.Source.RankOnly = true
			Expect(heldTo("bm25", run)).To(And(failing("run/precision"), saying("ranks and no scores"), saying("--level order")))
			Expect(holding(run, runcheck.Options{Level: agree.SameOrder})).To(passingAt(agree.SameOrder))
		})

		It("a factor that differs by query", func() {
			run := inQuery("p05", right, func(hits []rank.Hit) []rank.Hit { return withScores(hits, timesBy(1.001)) })
			Expect(heldTo("bm25", run)).To(And(failing("bm25/scores"), atLevel(agree.SameOrder)))
		})

		It("one wrong score among scaled ones, which it holds to the run's typical factor", func() {
			run := inQuery("p01", rescored(right, timesBy(1.1)), func(hits []rank.Hit) []rank.Hit { return withScores(hits, timesBy(2)) })
			result := holding(run, runcheck.Options{PerQuery: true})
			Expect(result).To(And(failing("bm25/scores"), saying("1 of 193 hits fail"), saying("typical factor 1.1 = 7.66246")))
			Expect(result.PerQuery["p01"].Fault).To(HaveField("Doc", "d36"))
			Expect(result.PerQuery["p02"]).To(And(HaveField("Fault", BeNil()), HaveField("Hits", 8)))
		})

		It("a single score, which any formula gives up to a factor", func() {
			only := runcheck.Options{Queries: probe().Queries[:1]}
			Expect(holding(rescored(right, timesBy(3)), only)).To(failing("run/precision"))
			Expect(holding(right, only)).To(passingAt(agree.SameScores))
		})

		It("one hit a query from another formula", func() {
			Expect(holding(probeRun(dialectOf("bm25 k1=1.4"), 1), runcheck.Options{Depth: 1})).To(failing("bm25/scores"))
			Expect(holding(rescored(probeRun(dialect.Reference(), 1), timesBy(2)), runcheck.Options{Depth: 1})).To(passingAt(agree.Scaled))
		})

		It("a list without a document that belongs in it, even the last but one", func() {
			run := inQuery("p07", probeRun(dialect.Reference(), 11), func(hits []rank.Hit) []rank.Hit { return slices.Delete(hits, 9, 10) })
			Expect(heldTo("bm25", run)).To(And(failing("bm25/matches"), saying("document "+right.Top("p07", 0)[9].ID+": not listed")))
		})

		It("a list that stops short of the depth while more documents match", func() {
			run := inQuery("p07", right, func(hits []rank.Hit) []rank.Hit { return hits[:9] })
			Expect(heldTo("bm25", run)).To(And(failing("run/depth"), saying("stops after 9")))
			Expect(holding(run, runcheck.Options{Depth: 9})).To(passingAt(agree.SameScores))
		})

		It("a list that is filled up with a document that does not match, in place of one that does", func() {
			run := inQuery("p07", right, func(hits []rank.Hit) []rank.Hit { return append(hits[:9], rank.Hit{ID: "d02"}) })
			Expect(heldTo("bm25", run)).To(failing("bm25/matches"))
		})

		It("AND in place of OR, unless it is declared", func() {
			run := probeRun(dialectOf("bm25 match=all"), 10)
			Expect(heldTo("bm25", run)).To(failing("run/all-queries", "bm25/matches", "run/depth"))
			Expect(heldTo("bm25 match=all", run)).To(passingAt(agree.SameScores))
			Expect(heldTo("bm25 match=all", right)).To(And(failing("bm25/scores"), saying("the formula does not return it")))
		})

		DescribeTable("a score of", func(score float64) {
			run := inQuery("p01", right, func([]rank.Hit) []rank.Hit { return []rank.Hit{{ID: "d36", Score: score}} })
			Expect(heldTo("bm25", run)).To(And(failing("ranker/finite-scores", "bm25/scores"), HaveField("Quality", BeNil())))
		}, Entry("NaN", math.NaN()), Entry("infinity", math.Inf(1)))

		It("a run with no query in common", func() {
			run := new(rank.Run)
			run.Set("q1", right.Top("p01", 0))
			Expect(heldTo("bm25", run)).To(And(failing("run/known-queries", "run/all-queries", "bm25/scores"), atLevel(agree.None),
				saying("p01, p02, p03, p04, p05 and 18 more")))
		})

		It("an unknown or a repeated document, or a lost query, with or without a contract", func() {
			run := inQuery("p01", right, func(hits []rank.Hit) []rank.Hit { return append(hits, rank.Hit{ID: "D36"}) })
			Expect(heldTo("bm25", run)).To(And(failing("run/known-documents", "bm25/scores"), saying("no such document")))
			run = inQuery("p01", right, func(hits []rank.Hit) []rank.Hit { return append(hits, hits...) })
			Expect(checkedOnProbe(run, runcheck.Options{})).To(And(failing("run/no-duplicates"), saying("d36 (query p01)")))
			run = inQuery("p01", right, func([]rank.Hit) []rank.Hit { return nil })
			Expect(checkedOnProbe(run, runcheck.Options{})).To(And(failing("run/all-queries"), saying("no answer: p01\n")))
		})
	})

	Describe("never fails", func() {
		DescribeTable("right scores printed as", func(verb string) {
			Expect(heldTo("bm25", printedAs(verb, right))).To(passingAt(agree.SameScores))
			Expect(heldTo("bm25", printedAs(verb, rescored(right, timesBy(1000)))).Contract.Level).To(Equal(agree.Scaled))
		}, EntryDescription("%s"), Entry(nil, "%.2f"), Entry(nil, "%.4f"), Entry(nil, "%f"), Entry(nil, "%.5g"), Entry(nil, "%.3e"))

		It("scores that were rounded and then kept as float32", func() {
			Expect(heldTo("bm25", rescored(printedAs("%.4f", right), func(s float64) float64 { return float64(float32(s)) }))).To(passingAt(agree.SameScores))
		})

		It("whole numbers that are large enough", func() {
			Expect(heldTo("bm25", printedAs("%.0f", rescored(right, timesBy(1<<16))))).To(passingAt(agree.Scaled))
		})

		It("scores cut off at four decimals, once that is said", func() {
			run := rescored(right, func(s float64) float64 { return math.Trunc(s*1e4) / 1e4 })
			Expect(heldTo("bm25", run).Pass).To(BeFalse())
			Expect(holding(run, runcheck.Options{Decimals: 4})).To(passingAt(agree.SameScores))
		})

		It("a sum made wholly in float32", func() {
			run := edited(right, func(id string, hits []rank.Hit) []rank.Hit {
				query := probe().Queries[slices.IndexFunc(probe().Queries, func(q rank.Query) bool { return q.ID == id })]
				for i, hit := range hits {
					hits[i].Score = float64(float32BM25(query.Text, hit.ID))
				}
				return hits
			})
			Expect(heldTo("bm25", run)).To(passingAt(agree.SameScores))
		})

		It("another choice from a tie across the cutoff", func() {
			deeper := probeRun(dialect.Reference(), 12).Top("p22", 0)
			run := inQuery("p22", right, func(hits []rank.Hit) []rank.Hit { return append(hits[:8], deeper[10:]...) })
			Expect(heldTo("bm25", run)).To(passingAt(agree.SameScores))
		})

		It("an engine that lists documents without a query term, at the formula's score for them", func() {
			run := inQuery("p01", right, func(hits []rank.Hit) []rank.Hit { return append(hits, rank.Hit{ID: "d02"}) })
			run.Set("p20", []rank.Hit{{ID: "d01"}})
			Expect(heldTo("bm25", run)).To(passingAt(agree.SameScores))
		})

		It("scores where lower is better, once that is declared", func() {
			Expect(heldTo("bm25 factor=-1", rescored(right, timesBy(-2)))).To(passingAt(agree.Scaled))
			Expect(holding(probeRun(dialect.Reference(), 9), runcheck.Options{Depth: 9}).Pass).To(BeTrue())
		})

		It("the ends of the settings' ranges", func() {
			for _, words := range []string{"bm25 k1=0", "bm25 b=0", "bm25 b=1", "bm25 k1=1000", "tfidf"} {
				Expect(heldTo(words, probeRun(dialectOf(words), 10))).To(passingAt(agree.SameScores), words)
			}
		})
	})
})

// float32BM25 takes every step in float32, and saturates as Lucene does.
func float32BM25(query, id string) (sum float32) {
	explanation, _ := dialect.Reference().Explain(probeCorpus(), query, id)
	for _, term := range explanation.Terms {
		df := float32(term.DF)
		weight := float32(term.Times) * 2.5 * float32(math.Log(float64(1+(64-df+0.5)/(df+0.5))))
		sum += weight - weight/(1+float32(term.TF)/(1.5*(0.25+0.75*float32(explanation.Length)/47.6875)))
	}
	return sum
}
