package spec_test

import (
	"math"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/significance"
	. "github.com/rankspec/rankspec/spec/property"
	"github.com/rankspec/rankspec/spec/textbook"
)

// The envelope is about these queries. A test asks whether a lead could be an accident of which were chosen:
//
//	t = mean(d) / (sd(d) / √n),    p = P(|T| ≥ |t|) with n − 1 degrees of freedom
//
// Here:
//   - d holds each query's difference, A's score minus B's, and n counts the queries.
//   - sd(d)/√n is the standard error: how much the mean would vary between samples of n queries.
//
// Pairing takes out how hard each query is, which varies far more than two rankers do.
var _ = Describe("The paired t-test", Label("significance"), func() {
	Describe("Worked example: the differences 0.1, 0.2 and 0.3, whose mean is 0.2 and standard error 0.1/√3", func() {
		differences := []float64{0.1, 0.2, 0.3}

		It("has t = √12, and with two degrees of freedom p = 1 − t/√(2 + t²) = 0.074180", func() {
			Expect(significance.TTest(differences)).To(About(0.074180))
		})
		It("gives the 95% interval 0.2 ± 4.302653 · 0.057735, which holds 0 since p > 0.05", func() {
			interval := significance.MeanInterval(differences, nil, 0.95)
			Expect(interval.Low).To(About(-0.048414))
			Expect(interval.High).To(About(0.448414))
		})
		It("is two-sided: a loss of that size has the same p", func() {
			Expect(significance.TTest([]float64{-0.1, -0.2, -0.3})).To(About(0.074180))
		})
	})

	Describe("Edge cases", func() {
		It("works from two queries: 1 and 3 give t = 2 and p = 1 − (2/π)·atan 2 = 0.295167", func() {
			Expect(significance.TTest([]float64{1, 3})).To(About(0.295167))
			Expect(significance.MeanInterval([]float64{1, 3}, nil, 0.5).High).To(About(3))
		})
		It("finds nothing in one query", func() {
			Expect(significance.TTest([]float64{0.9})).To(Equal(1.0))
			Expect(significance.MeanInterval([]float64{0.9}, nil, 0.95)).To(BeNil())
		})
		It("finds nothing in rounding noise, however steady", func() {
			Expect(significance.TTest([]float64{1e-16, 1e-16, 1e-16})).To(Equal(1.0))
		})
		It("is sure of any other difference that never varies, which is why a gate also randomises", func() {
			Expect(significance.TTest([]float64{0.1, 0.1, 0.1})).To(About(0))
		})
	})
})

// If two rankers were interchangeable, each query's difference could as well have had the other sign:
//
//	p = the share of sign patterns s with |Σ sᵢ·dᵢ| ≥ |Σ dᵢ|
//
// Here:
//   - dᵢ is query i's difference, and sᵢ is +1 or −1.
//   - There are 2ⁿ patterns for n queries. Past the number of trials, they are drawn from a seed.
//
// It assumes no bell curve, which suits measures such as RR that take only a few values.
var _ = Describe("The randomisation test", Label("significance"), func() {
	usual := significance.Randomisation{Trials: significance.DefaultTrials, Seed: 1}
	// In a sign test, the wins and losses are all of one size.
	signTest := func(wins, losses int) []float64 {
		return append(slices.Repeat([]float64{0.1}, wins), slices.Repeat([]float64{-0.1}, losses)...)
	}
	tenths := rapid.Map(rapid.IntRange(-10, 10), func(n int) float64 { return float64(n) / 10 })

	Describe("Worked examples", func() {
		It("counts the ways to sign the differences: of 8 for 0.3, 0.2, −0.1, four sum to ±0.4 or ±0.6", func() {
			Expect(usual.Test([]float64{0.3, 0.2, -0.1})).To(Equal(4.0 / 8))
		})
		It("needs six queries, all won, to go below 0.05", func() {
			Expect(usual.Test(signTest(5, 0))).To(Equal(2.0 / 32))
			Expect(usual.Test(signTest(6, 0))).To(Equal(2.0 / 64))
		})
	})

	Describe("Laws", func() {
		It("tries every way while there are no more ways than trials", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				differences := rapid.SliceOfN(tenths, 0, 10).Draw(t, "differences")
				g.Expect(significance.Randomisation{Trials: 1 << len(differences)}.Test(differences)).To(Equal(textbook.SignFlipP(differences)))
			})
		})

		It("is linear, so each run's sums serve all of its pairs", func() {
			ForAll(func(t *rapid.T, g Gomega) {
				a := rapid.SliceOfN(tenths, 1, 70).Draw(t, "a")
				b := rapid.SliceOfN(tenths, len(a), len(a)).Draw(t, "b")
				differences := make([]float64, len(a))
				for i := range a {
					differences[i] = a[i] - b[i]
				}
				test := significance.Randomisation{Trials: 200}
				g.Expect(test.Sums(a).Against(test.Sums(b))).To(Equal(test.Test(differences)))
			})
		})
	})

	Describe("With more ways than trials", func() {
		It("comes near the exact value: 60 wins in 100 have the binomial p = 0.056888", func() {
			Expect(usual.Test(signTest(60, 40))).To(BeNumerically("~", 0.056888, 0.007))
		})
		It("counts the observed way too, so p is never 0", func() {
			Expect(significance.Randomisation{Trials: 99}.Test(signTest(64, 0))).To(Equal(1.0 / 100))
			Expect(significance.Randomisation{Trials: 99}.Floor()).To(Equal(1.0 / 100))
		})
		It("signs every query, wherever it stands", func() {
			for place := range 129 {
				differences := make([]float64, 130)
				differences[place], differences[129] = 1, 1
				Expect(significance.Randomisation{Trials: 1000}.Test(differences)).To(BeNumerically("~", 0.5, 0.07))
			}
		})
		It("takes each query's sign from one bit of the seeded generator, so that a report can be replayed", func() {
			differences := make([]float64, 64)
			for i := range differences {
				differences[i] = float64(i*i%23 - 7)
			}
			random, extreme := rand.NewPCG(7, 0), 1.0
			for range 999 {
				if math.Abs(textbook.SignedSum(differences, random.Uint64())) >= math.Abs(textbook.SignedSum(differences, 0)) {
					extreme++
				}
			}
			Expect(significance.Randomisation{Trials: 999, Seed: 7}.Test(differences)).To(Equal(extreme / 1000))
		})
		It("makes no more trials than asked: five and the observed way give p in sixths", func() {
			Expect(6 * significance.Randomisation{Trials: 5}.Test(signTest(3, 0))).To(BeElementOf(1.0, 2.0, 3.0, 4.0, 5.0, 6.0))
		})
		It("repeats for one seed, and varies with it", func() {
			p := usual.Test(signTest(60, 40))
			Expect(usual.Test(signTest(60, 40))).To(Equal(p))
			Expect(significance.Randomisation{Trials: usual.Trials, Seed: 2}.Test(signTest(60, 40))).NotTo(Equal(p))
		})
	})

	Describe("Edge cases", func() {
		It("counts a sum that falls short of the observed one only by rounding noise, 1e-12 a query", func() {
			Expect(usual.Test([]float64{1, 1e-12, 0})).To(Equal(1.0))
		})
	})
})

// A frequent query counts for more in the mean, but it is still one observation:
//
//	d′ᵢ = dᵢ · wᵢ / mean(w)
//
// Here:
//   - dᵢ is query i's difference and wᵢ its weight, such as its count in a log.
//   - d′ is what the tests take. Its plain mean is the weighted mean of d.
//
// Repeating a query w times would give the same mean, and pass off one judged query as many.
var _ = Describe("Tests on weighted queries", Label("significance"), func() {
	usual := significance.Randomisation{Trials: significance.DefaultTrials, Seed: 1}

	It("turns 0.2, 0.2, 0.2 with weights 1, 2, 3 into 0.1, 0.2, 0.3, whose p is 0.074180", func() {
		weighed := significance.Weigh([]float64{0.2, 0.2, 0.2}, []float64{1, 2, 3})
		Expect(weighed).To(CloseTo([]float64{0.1, 0.2, 0.3}))
		Expect(significance.TTest(weighed)).To(About(0.074180))
	})
	It("gains nothing from large weights: three queries, each seen 1,000 times, are three queries", func() {
		differences, weights := []float64{0.1, 0.2, 0.3}, []float64{1000, 1000, 1000}
		Expect(significance.TTest(significance.Weigh(differences, weights))).To(About(0.074180))
		Expect(usual.Test(significance.Weigh(differences, weights))).To(Equal(2.0 / 8))
		Expect(significance.MeanInterval(differences, weights, 0.95).High).To(About(0.448414))
	})
	It("finds nothing in one query that outweighs all others", func() {
		differences, weights := []float64{0.5, 0.1, -0.1, 0.1, -0.1, 0.1, -0.1}, []float64{1e6, 1, 1, 1, 1, 1, 1}
		Expect(significance.TTest(significance.Weigh(differences, weights))).To(BeNumerically(">", 0.3))
		Expect(usual.Test(significance.Weigh(differences, weights))).To(BeNumerically(">", 0.3))
		Expect(significance.MeanInterval(differences, weights, 0.95)).To(BeNil())
	})
	It("has an interval that ends where the test's p is 0.05", func() {
		differences, weights := []float64{0.3, -0.1, 0.2, 0.05, 0.4, 0, 0.1, 0.25}, []float64{5, 1, 2, 3, 1, 4, 2, 2}
		interval := significance.MeanInterval(differences, weights, 0.95)
		Expect(interval.Low).To(BeNumerically("<", interval.High))
		for _, end := range []float64{interval.Low, interval.High} {
			var from []float64
			for _, difference := range differences {
				from = append(from, difference-end)
			}
			Expect(significance.TTest(significance.Weigh(from, weights))).To(About(0.05))
		}
	})
})

// Among many comparisons some look significant by luck. Holm's correction holds the chance of any such error:
//
//	p′(i) = min(1, max over j ≤ i of (m − j + 1) · p(j))
//
// Here:
//   - p(1) ≤ p(2) ≤ … are the m p-values in order, and p′ the corrected ones.
//
// The smallest must survive all m chances to err. Once it has, only m − 1 are left for the next.
var _ = Describe("Holm's correction", Label("significance"), func() {
	It("multiplies the smallest of three p-values by 3, the next by 2 and the last by 1", func() {
		Expect(significance.Holm([]float64{0.2, 0.01, 0.03})).To(CloseTo([]float64{0.2, 0.03, 0.06}))
	})
	It("keeps their order: 0.04 · 1 is lifted to 0.03 · 2", func() {
		Expect(significance.Holm([]float64{0.04, 0.03})).To(CloseTo([]float64{0.06, 0.06}))
	})
	It("stops at 1", func() {
		Expect(significance.Holm([]float64{0.6, 0.7})).To(Equal([]float64{1, 1}))
	})
})
