package runcheck_test

import (
	"math"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/conformance/runcheck"
	"github.com/rankspec/rankspec/fixtures"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/format"
	"github.com/rankspec/rankspec/impl/rank"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/testenv"
)

var _ = Describe("Checking a dense or fused run", Label("runcheck"), Ordered, func() {
	var inputs []*rank.Run
	BeforeAll(func() { inputs = []*rank.Run{probeRun(dialect.Reference(), 0), defaultRunOn(probe(), "dense")} })
	top := func(run *rank.Run, k int) *rank.Run {
		return edited(run, func(_ string, hits []rank.Hit) []rank.Hit { return rank.Top(hits, k) })
	}
	rrf := func(k float64) func(int, int) float64 {
		return func(_, rank int) float64 { return 1 / (k + float64(rank)) }
	}
	fusing := func(words string, run *rank.Run) *runcheck.Result {
		return checkedOnProbe(run, runcheck.Options{Contract: declaredAs(words, 2), Inputs: inputs})
	}

	It("passes cosines in float32 and fails them in half precision", func() {
		Expect(heldTo("dense", rescored(top(inputs[1], 10), func(s float64) float64 { return float64(float32(s)) }))).To(passingAt(agree.SameScores))
		half := func(s float64) float64 {
			fraction, exponent := math.Frexp(s)
			return math.Ldexp(math.Round(fraction*2048)/2048, exponent)
		}
		Expect(heldTo("dense", rescored(top(inputs[1], 10), half))).To(And(failing("dense/scores"), saying("dot product")))
	})

	It("fails an approximate search that misses a neighbour, and expects an answer to every query", func() {
		Expect(heldTo("dense", inQuery("p03", top(inputs[1], 11), func(hits []rank.Hit) []rank.Hit { return hits[1:] }))).To(failing("dense/matches"))
		Expect(heldTo("dense", inQuery("p20", inputs[1], func([]rank.Hit) []rank.Hit { return nil }))).To(failing("run/all-queries", "run/depth"))
		farOff := inQuery("p03", top(inputs[1], 10), func(hits []rank.Hit) []rank.Hit { return append(hits, inputs[1].Top("p03", 0)[40]) })
		Expect(heldTo("dense", farOff)).To(And(failing("dense/matches"), atLevel(agree.SameScores)))
		Expect(heldTo("dense", top(inputs[1], 9))).To(failing("run/depth"))
	})

	It("passes RRF of the given lists, and of the reference's own where none are given", func() {
		run := top(fusedRun(inputs, 0, rrf(60), 2), 10)
		Expect(fusing("rrf", run)).To(passingAt(agree.SameScores))
		Expect(heldTo("rrf", run)).To(passingAt(agree.SameScores))
		Expect(heldTo("hybrid", printedAs("%.4f", run))).To(passingAt(agree.SameScores))
	})

	It("holds a run to its k, weights and depth", func() {
		run := fusedRun(inputs, 9, func(list, rank int) float64 { return float64(1+list) / float64(10+rank) }, 2)
		options := runcheck.Options{Contract: declaredAs("hybrid k=10 dense.weight=2 depth=9", 0), Depth: 9}
		Expect(checkedOnProbe(run, options)).To(passingAt(agree.SameScores))
		Expect(fusing("rrf k=10 weights=1,2", run)).To(saying("--contract rrf --set k=10 --set weights=1,2 --set depth=9"))
		Expect(fusing("rrf k=10 weights=1,2 depth=8", run)).To(saying("rank 9, no vote"))
		Expect(fusing("rrf k=120", printedAs("%.2f", top(fusedRun(inputs, 0, rrf(120), 2), 10)))).To(saying("cannot rule out k = 118"))
	})

	It("fails ranks from 0, also at four decimals, where a factor would all but hide them", func() {
		run := top(fusedRun(inputs, 0, rrf(59), 2), 10)
		Expect(fusing("rrf", run)).To(And(failing("rrf/scores"), saying("ranks counted from 0"), saying("rank 1: 1 ÷ (60 + 1) = 0.0163934")))
		Expect(heldTo("hybrid", printedAs("%.4f", run)).Pass).To(BeFalse())
		Expect(heldTo("rrf", run)).To(saying("Give your own with --input"))
		Expect(heldTo("hybrid", run)).NotTo(Or(saying("--input"), saying("--contract")))
	})

	It("shows each list's vote for a wrong score", func() {
		wrongly := func(query, id string) *runcheck.Result {
			return fusing("rrf", inQuery(query, fusedRun(inputs, 0, rrf(60), 2), func(hits []rank.Hit) []rank.Hit {
				return append(slices.DeleteFunc(hits, func(hit rank.Hit) bool { return hit.ID == id }), rank.Hit{ID: id, Score: 1})
			}))
		}
		Expect(wrongly("p21", inputs[0].Top("p21", 1)[0].ID)).To(saying("rank 1: 1 ÷ (60 + 1) = 0.0163934 (tied: any rank from 1 to 2 is right)"))
		Expect(wrongly("p01", "d02")).To(saying(": absent, no vote\n"))
	})

	It("allows any order inside the ties of the input lists", func() {
		otherWay := func(run *rank.Run) *rank.Run {
			return edited(run, func(_ string, hits []rank.Hit) []rank.Hit {
				slices.Reverse(hits)
				slices.SortStableFunc(hits, func(a, b rank.Hit) int { return rank.Compare(rank.Hit{Score: a.Score}, rank.Hit{Score: b.Score}) })
				return rank.InOrder(rank.IDs(hits)...)
			})
		}
		run := fusedRun([]*rank.Run{otherWay(inputs[0]), inputs[1]}, 10, rrf(60), 2)
		Expect(scoresByID(run.Top("p22", 0))).NotTo(Equal(scoresByID(fusedRun(inputs, 10, rrf(60), 2).Top("p22", 0))))
		Expect(fusing("rrf depth=10", run)).To(passingAt(agree.SameScores))
		Expect(heldTo("hybrid depth=10", run)).To(passingAt(agree.SameScores))
	})

	It("establishes nothing from input lists that are all one tie", func() {
		tied := []*rank.Run{rescored(inputs[0], timesBy(0)), rescored(inputs[1], timesBy(0))}
		result := checkedOnProbe(fusedRun(inputs, 0, rrf(61), 2), runcheck.Options{Contract: declaredAs("rrf", 2), Inputs: tied})
		Expect(result.Pass).To(BeFalse())
	})
})

var _ = Describe("The quality of a checked run", Label("runcheck"), func() {
	// The reference ranks d1, d2 for cat and d3 alone for bird.
	collection := func() *rank.Collection {
		return &rank.Collection{
			Documents: pets(),
			Queries:   []rank.Query{{ID: "cat", Text: "cat", Splits: []string{"dev"}}, {ID: "bird", Text: "bird", Splits: []string{"test"}}},
			Qrels:     rank.Qrels{"cat": {"d2": 1}, "bird": {"d3": 1}},
		}
	}
	run := new(rank.Run)
	run.Set("cat", rank.InOrder("d2", "d1"))
	run.Set("bird", rank.InOrder("d3"))

	It("is nDCG@5 by split, the share judged, and the envelope against the reference BM25", func() {
		result, err := runcheck.Check(run, collection(), runcheck.Options{PerQuery: true})
		Expect(err).NotTo(HaveOccurred())
		gap := 1 - 1/math.Log2(3)
		row := func(name string, queries int, judged, gap float64, verdict envelope.Verdict) runcheck.Row {
			return runcheck.Row{
				Name: name, Queries: queries, Mean: 1, Judged: judged, Reference: 1 - gap, Verdict: verdict, OpenVerdict: verdict,
				Envelope: envelope.Envelope{Provisional: gap, Max: gap, Exact: true, Unjudged: int(math.Ceil(gap))},
			}
		}
		Expect(result.Quality.Splits).To(CloseTo([]runcheck.Row{row("dev", 1, 0.5, gap, envelope.Unresolved), row("test", 1, 1, 0, envelope.Tied)}))
		Expect(result.Quality.All).To(CloseTo(row("all", 2, 0.75, gap/2, envelope.Unresolved)))
		Expect(*result.PerQuery["cat"].Reference).To(CloseTo(1 - gap))
	})

	It("is measured against the reference at its defaults, whatever the contract", func() {
		result, err := runcheck.Check(run, collection(), runcheck.Options{Contract: declaredAs("bm25 k1=0 stop_words=cat", 0)})
		Expect(err).NotTo(HaveOccurred())
		Expect(result.Quality.Splits[0].Reference).To(About(0.630930))
	})

	It("is unknown without judgments", func() {
		unjudged := collection()
		unjudged.Qrels = nil
		Expect(runcheck.Check(run, unjudged, runcheck.Options{})).To(And(failing(), HaveField("Quality", BeNil())))
	})
})

var _ = Describe("Checking a run on a real collection", Label("identify"), func() {
	It("names the settings from long queries of prose, and sees one document lost from 225 lists", func() {
		cranfield, err := fixtures.Load(testenv.Data(GinkgoT(), "cranfield"), format.Options{})
		Expect(err).NotTo(HaveOccurred())
		run := printedAs("%.4f", rankerOf(cranfield.Documents, "bm25", "k1=0.9", "b=0.4").Run(cranfield.Queries, 30))
		lost := run.Top("200", 0)[28].ID
		run = inQuery("200", run, func(hits []rank.Hit) []rank.Hit { return slices.Delete(hits, 28, 29) })
		result, err := runcheck.Check(run, &cranfield.Collection, runcheck.Options{Contract: declaredAs("bm25 k1=0.9 b=0.4", 0)})
		Expect(err).NotTo(HaveOccurred())
		Expect(result).To(And(failing("bm25/matches"), atLevel(agree.SameScores), saying("query 200, document "+lost+": not listed")))
		Expect(result.Summary()).To(Equal("All 6749 scores examined fit bm25 (k1=0.9, b=0.4, idf=rsj-plus-one)."))
	})
})
