package spec_test

import (
	"fmt"
	"maps"
	"math"
	"slices"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rankspec/rankspec/impl/audit"
	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/measure"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/spec/textbook"
)

func duelsOf(duels ...textbook.Duel) []textbook.Duel { return duels }

// trueMean is the mean Δ under the truth, in which absent means 0.
func trueMean(duels []textbook.Duel, truth []rank.Judgments) float64 {
	sum := 0.0
	for i, d := range duels {
		sum += textbook.Share(duels, i) * d.With(truth[i]).With(d.Judgments).Delta()
	}
	return sum
}

func drawTruth(t *rapid.T, duels []textbook.Duel) []rank.Judgments {
	truth := make([]rank.Judgments, len(duels))
	for i, d := range duels {
		truth[i] = rank.Judgments{}
		for _, doc := range d.Unjudged() {
			truth[i][doc] = rapid.SampledFrom(d.Scale).Draw(t, doc)
		}
	}
	return truth
}

// oneRound is everything that a round may choose freely, with the hidden grades.
type oneRound struct {
	duels           []textbook.Duel
	truth           []rank.Judgments
	sign, threshold float64
	// chances is π. guesses are places in an envelope, from 0 to 1, which the questions use in turn.
	chances, guesses []float64
	// stake is λ as a share of its cap.
	stake float64
}

func drawRound(t *rapid.T, kind measure.Kind) oneRound {
	r := oneRound{duels: drawDuels(t, []measure.Kind{kind}, 2, 16), sign: rapid.SampledFrom([]float64{1, -1}).Draw(t, "s")}
	r.truth = drawTruth(t, r.duels)
	r.threshold = trueMean(r.duels, r.truth) + rapid.SampledFrom([]float64{0, 0.1, -0.1}).Draw(t, "θ − Δ")
	first := rapid.SampledFrom([]float64{0.5, 0.1, 0.8}).Draw(t, "π")
	r.chances = []float64{first, 1 - first}
	r.guesses = rapid.SliceOfN(rapid.SampledFrom([]float64{0.5, 0.9, 0.2, 0, 1}), 1, 4).Draw(t, "guesses")
	r.stake = rapid.SampledFrom([]float64{1, 0.5, 0.1}).Draw(t, "stake")
	return r
}

// guess returns query i's guess and exposure after its first n answers, from the textbook's envelope.
func (r oneRound) guess(i, n int) (guess, exposure float64) {
	d := r.duels[i]
	for _, doc := range d.Unjudged()[:n] {
		d = d.With(rank.Judgments{doc: r.truth[i][doc]})
	}
	low, high := d.Envelope()
	share, place := textbook.Share(r.duels, i), r.guesses[(i+n)%len(r.guesses)]
	if r.sign < 0 {
		return share * (high - place*(high-low)), share * place * (high - low)
	}
	return share * (low + place*(high-low)), share * place * (high - low)
}

// roundMethod is the method, or a mutant of it.
type roundMethod struct{ dropsWeight, overstakes, peeks bool }

var asPublished roundMethod

// roundSummary is the factor's mean and least value over all paths, and the mean that would be fair.
type roundSummary struct{ mean, least, fair float64 }

const (
	purseGrows  = "the purse grows faster than the truth allows"
	reserveLost = "the purse falls below its reserve"
)

func (s roundSummary) faults() (faults []string) {
	if !(s.mean <= s.fair+1e-9) {
		faults = append(faults, purseGrows)
	}
	if !(s.least >= 0.1-1e-9) {
		faults = append(faults, reserveLost)
	}
	return faults
}

// enumerate follows each query that could be drawn to each point at which the round could stop.
func (r oneRound) enumerate(method roundMethod) roundSummary {
	lead, worst := -r.sign*r.threshold, 0.0
	for i := range r.duels {
		guess, exposure := r.guess(i, 0)
		lead, worst = lead+r.sign*guess, max(worst, exposure/r.chances[i])
	}
	stake := r.stake * min(audit.MaxStake(lead, worst), 100)
	if method.overstakes {
		stake *= 1.5
	}
	summary := roundSummary{least: math.Inf(1), fair: 1 + stake*r.sign*(trueMean(r.duels, r.truth)-r.threshold)}
	for i, d := range r.duels {
		round := audit.Round{Lead: lead, Stake: stake, Chance: r.chances[i]}
		stop := func(chance float64) {
			if chance > 0 {
				summary.mean, summary.least = summary.mean+chance*round.Factor(), min(summary.least, round.Factor())
			}
		}
		for n := 0; n < len(d.Unjudged()) && round.Chance > 0; n++ {
			before, _ := r.guess(i, n)
			after, exposure := r.guess(i, n+1)
			change, reached := r.sign*(after-before), round.Chance
			// A grade that was peeked at is in the guess already, where it counts once like any known grade.
			if method.dropsWeight || method.peeks && n == 0 {
				change *= reached
			}
			round = round.Observe(change, exposure)
			stop(reached - round.Chance)
		}
		stop(round.Chance)
	}
	return summary
}

// auditCase is an audit's input, kept up to date with its answers, and the hidden grades.
type auditCase struct {
	audit.Input
	duels []textbook.Duel
	truth []rank.Judgments
}

func newAuditCase(duels []textbook.Duel, truth []rank.Judgments) auditCase {
	c := auditCase{duels: duels, truth: truth, Input: audit.Input{
		Options: envelope.Options{Measure: duels[0].Measure, Scale: duels[0].Scale},
		Pairs:   duelPairs(duels), Goal: envelope.Goal{Strict: true}, Risk: audit.DefaultRisk, Seed: 1,
	}}
	for i, d := range duels {
		c.Pairs[i].Judgments = d.With(nil).Judgments
	}
	return c
}

func drawAudit(t *rapid.T) auditCase {
	duels := drawDuels(t, boundedKinds, 3, 32)
	c := newAuditCase(duels, drawTruth(t, duels))
	c.Goal = envelope.Goal{Threshold: c.delta() + rapid.SampledFrom([]float64{0, 0.05, -0.05}).Draw(t, "θ − Δ"), Strict: rapid.Bool().Draw(t, "strict")}
	c.Seed, c.Risk = rapid.Uint64().Draw(t, "seed"), rapid.SampledFrom([]float64{0.05, 0.5}).Draw(t, "risk")
	return c
}

// tiedAudit has 20 queries at nDCG@5, of which each ranker wins half by as much.
func tiedAudit() auditCase {
	d := duel("nDCG@5", binaryScale, "a b c d e", "f g a h b", rank.Judgments{"e": 0})
	truth := make([]rank.Judgments, 20)
	for i := range truth {
		truth[i] = rank.Judgments{"a": 1, "c": 1, "g": 1}
	}
	return newAuditCase(slices.Repeat(duelsOf(d, swapped(d)), 10), truth)
}

func (c auditCase) delta() float64 { return trueMean(c.duels, c.truth) }

func (c auditCase) swapped() auditCase {
	c.Pairs = slices.Clone(c.Pairs)
	for i, pair := range c.Pairs {
		c.Pairs[i].A, c.Pairs[i].B = pair.B, pair.A
	}
	return c
}

// start gives the audit its own judgments, since c's go on changing.
func (c auditCase) start() *audit.Audit {
	c.Pairs = slices.Clone(c.Pairs)
	for i, pair := range c.Pairs {
		c.Pairs[i].Judgments = maps.Clone(pair.Judgments)
	}
	a, err := audit.Start(c.Input)
	Expect(err).NotTo(HaveOccurred())
	return a
}

// resume takes the plan through its file.
func (c auditCase) resume(plan audit.Plan) *audit.Audit {
	plan, err := audit.DecodePlan(plan.Encode())
	Expect(err).NotTo(HaveOccurred())
	a, err := audit.Resume(c.Input, plan)
	Expect(err).NotTo(HaveOccurred())
	return a
}

func (c auditCase) index(q audit.Question) int {
	return slices.IndexFunc(c.Pairs, func(p envelope.Pair) bool { return p.Query == q.Query })
}

func (c auditCase) answer(a *audit.Audit, q audit.Question) {
	i := c.index(q)
	c.Pairs[i].Judgments[q.Doc] = c.truth[i][q.Doc]
	Expect(a.Answer(q, c.truth[i][q.Doc])).To(Succeed())
}

func (c auditCase) couldChangeAScore(q audit.Question) bool {
	d := c.duels[c.index(q)].With(c.Pairs[c.index(q)].Judgments)
	scoreA := func(d textbook.Duel) float64 { return textbook.Score(d.Measure, d.A, d.Judgments) }
	return d.Sways(q.Doc, scoreA) || swapped(d).Sways(q.Doc, scoreA)
}

func (c auditCase) questions() (asked []audit.Question) {
	a := c.start()
	for q, waiting := a.Next(); waiting; q, waiting = a.Next() {
		asked = append(asked, q)
		Expect(a.Answer(q, c.truth[c.index(q)][q.Doc])).To(Succeed())
	}
	return asked
}

func (c auditCase) rehearse() audit.Status {
	oracle := rank.Qrels{}
	for i, judgments := range c.truth {
		oracle[fmt.Sprint("q", i)] = judgments
	}
	status, _, err := audit.Rehearse(c.Input, oracle, 1)
	Expect(err).NotTo(HaveOccurred())
	return status
}
