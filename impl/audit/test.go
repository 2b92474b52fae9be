package audit

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/parallel"
)

var K = [...]float64{
	0: 2, 1: 0.05, 2: 0.0, 3: 0.0, // kelly, var prior, width share, top share
	4: 0.3, 5: 0.02, 6: 0, // order
	7: 4, 8: 1, 9: 1, 10: 1, 11: 1, 12: 1, 13: 1, 14: 10, 15: 0.3, 16: 0.2, 17: 0.4, 18: 1, 19: 4,
	20: 0.8, 21: 0.7, 22: 0, 23: 0, 24: 0, 25: 0,
}

// side picks a purse.
type side int

const (
	pass side = iota
	fail
)

// sign is s: it turns a change in Δ into a change in that purse's favour.
func (s side) sign() float64 { return float64(1 - 2*s) }

// tolerance is far above the rounding in which machines differ. Figures within it count as equal
// wherever a choice rests on them, so that a plan asks the same questions everywhere.
const tolerance = 1e-9

// test is the sequential test. All that it does follows from the start, the key and the answers to
// its own questions: no other grade can reach it.
type test struct {
	threshold, risk float64
	queries         []query
	// odds is parallel to queries, and holds what every round reads of each.
	odds    []odds
	guesser guesser
	purses  [2]float64

	answers, rounds, nextFit int
	// squares adds up each round's squared surprise, relative to the exposure at the time.
	squares float64

	// drawn is the query being asked, or -1 at the end, and asking its document.
	drawn, asking int
	side          side
	round         Round
	// The round stops once its chance has fallen to stopAt.
	stopAt              float64
	firstLead, exposure float64
}

// odds is one query's part in a round, by side. Figures are scaled by its share of the mean.
type odds struct {
	guess, exposure [2]float64
	// rate is in proportion to the chance of being drawn, and 0 with nothing left to ask.
	rate [2]float64
	// clock is an exponential variable, which runs down at the rate. The first to run out is drawn.
	// That draws each query in proportion to its rate, and keeps the coming draws nearly the same
	// when the rates change, which is what lets a sheet foresee them.
	clock float64
}

func newTest(in Input, start []envelope.Pair, key []byte) (*test, error) {
	comparison, err := envelope.Compare(in.Options, start)
	if err != nil {
		return nil, err
	}
	t := &test{
		threshold: in.Goal.Threshold, risk: in.Risk, purses: [2]float64{1, 1},
		queries: make([]query, len(start)), odds: make([]odds, len(start)), guesser: newGuesser(in, start),
	}
	total := 0.0
	for _, pair := range start {
		total += cmp.Or(pair.Weight, 1)
	}
	parallel.For(len(start), func(i int) {
		pair, q := &start[i], &t.queries[i]
		*q = newQuery(pair, comparison.Query(i), &t.guesser)
		q.share = cmp.Or(pair.Weight, 1) / total
		seed := sha256.Sum256(append(slices.Clip(key), pair.Query...))
		q.random.Seed(binary.LittleEndian.Uint64(seed[:]), binary.LittleEndian.Uint64(seed[8:]))
		t.odds[i].clock = -math.Log(uniform(&q.random))
	})
	for i := range t.queries {
		t.guesser.learn(t.queries[i].seen, 0)
	}
	t.beginRound()
	return t, nil
}

// uniform is above 0 and below 1. It reads only the generator, whose output Go keeps fixed.
func uniform(random *rand.PCG) float64 { return (float64(random.Uint64()>>12) + 0.5) / (1 << 52) }

func (t *test) clone() *test {
	c := *t
	c.queries, c.odds = slices.Clone(t.queries), slices.Clone(t.odds)
	return &c
}

func (t *test) won(s side) bool { return t.purses[s]*t.risk >= 1+tolerance }

func (t *test) waiting() bool { return t.drawn >= 0 }

func (t *test) question() (Question, bool) {
	if !t.waiting() {
		return Question{}, false
	}
	q := &t.queries[t.drawn]
	return Question{Query: q.id, Doc: q.state.Document(t.asking).ID}, true
}

func (t *test) estimate() float64 {
	sum := 0.0
	for i := range t.odds {
		sum += (t.odds[i].guess[pass] + t.odds[i].guess[fail]) / 2
	}
	return sum
}

// terms chooses the purse and the bet, and returns the sum of the rates, which is 0 with nothing to ask.
func (t *test) terms() (s side, bet Bet, rates float64) {
	margin := tolerance * max(1, math.Abs(t.threshold))
	if t.estimate() < t.threshold-margin {
		s = fail
	}
	var guess, worst float64
	for i := range t.odds {
		o := &t.odds[i]
		guess, rates = guess+o.guess[s], rates+o.rate[s]
		if o.exposure[s] > worst*o.rate[s] {
			worst = o.exposure[s] / o.rate[s]
		}
	}
	// The margin makes a purse lose, on average, where Δ is within rounding of the threshold.
	bet.Lead = s.sign()*(guess-t.threshold) - margin
	if bet.Lead <= 0 {
		return s, bet, rates
	}
	// Kelly's stake for this lead and the surprises so far, as far as the cap allows.
	worst *= rates
	variance := rates * rates * (t.squares + K[1]*K[19]) / (float64(t.rounds) + K[19])
	bet.Stake = min(K[0]*bet.Lead/(variance+bet.Lead*bet.Lead), MaxStake(bet.Lead, worst, 1-Reserve))
	bet.Loss = min(1-Reserve, bet.Stake*max(0, worst-bet.Lead)*K[18])
	return s, bet, rates
}

func (t *test) beginRound() {
	t.drawn = -1
	if t.won(pass) || t.won(fail) {
		return
	}
	if t.answers >= t.nextFit {
		// Fitting again whenever the answers have grown by a tenth keeps a replay's cost near linear.
		t.nextFit = t.answers + 1 + t.answers/10
		t.guesser.fit()
		for i := range t.queries {
			t.odds[i].set(&t.queries[i], &t.guesser)
		}
	}
	s, bet, rates := t.terms()
	if rates == 0 {
		return
	}
	t.drawn = draw(t.odds, s)
	q, o := &t.queries[t.drawn], &t.odds[t.drawn]
	t.side, t.round, t.firstLead, t.exposure = s, Round{Bet: bet, Chance: o.rate[s] / rates}, bet.Lead, rates
	t.stopAt = t.round.Chance * uniform(&q.random)
	o.clock = -math.Log(uniform(&q.random))
	t.asking = q.mostTelling(s, &t.guesser)
}

// draw runs the clocks down until one runs out.
func draw(all []odds, s side) int {
	first, elapsed := -1, math.Inf(1)
	for i := range all {
		if o := &all[i]; o.rate[s] > 0 && o.clock < elapsed*o.rate[s] {
			first, elapsed = i, o.clock/o.rate[s]
		}
	}
	for i := range all {
		all[i].clock -= elapsed * all[i].rate[s]
	}
	return first
}

// answer takes the grade for the present question, or nil for "cannot tell".
func (t *test) answer(grade *float64) {
	s, q, o := t.side, &t.queries[t.drawn], &t.odds[t.drawn]
	before := o.guess[s]
	q.answer(t.asking, grade, &t.guesser)
	o.set(q, &t.guesser)
	t.answers++
	t.round = t.round.Observe(s.sign()*(o.guess[s]-before), o.exposure[s])
	if t.round.Chance > t.stopAt {
		t.asking = q.mostTelling(s, &t.guesser)
		return
	}
	t.purses[s] *= t.round.Factor()
	surprise := (t.round.Lead - t.firstLead) / t.exposure
	t.rounds, t.squares = t.rounds+1, t.squares+surprise*surprise
	t.beginRound()
}
