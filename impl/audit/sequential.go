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

// side picks a purse.
type side int

const (
	pass side = iota
	fail
)

var sides = [...]side{pass, fail}

// sign is s: it turns a change in Δ into a change in that purse's favour.
func (s side) sign() float64 { return float64(1 - 2*s) }

// tolerance is far above the rounding in which machines differ. Each choice compares a figure either
// with a random number or, where two figures can tie, within this, so a plan asks alike everywhere.
const tolerance = 1e-9

// sequentialTest holds the purses. All that it does follows from the start, the key and the answers
// to its own questions: no other grade can reach it.
type sequentialTest struct {
	threshold, risk float64
	queries         []query
	// entries is parallel to queries.
	entries []entry
	guesser guesser
	purses  [2]float64

	answers, rounds, nextFit int
	// squares adds up the square of how far each round moved the estimate, relative to its total rate.
	squares float64

	// drawn is the query being asked, or -1 at the end, and asking its document.
	drawn, asking int
	terms         terms
	// round is both purses' bets, which share their questions and so their Chance.
	round [2]Round
	// The round stops once its chance has fallen to stopAt.
	stopAt float64
}

func newSequentialTest(in Input, start []envelope.Pair, key []byte) (*sequentialTest, error) {
	comparison, err := envelope.Compare(in.Options, start)
	if err != nil {
		return nil, err
	}
	t := &sequentialTest{
		threshold: in.Goal.Threshold, risk: in.Risk, purses: [2]float64{1, 1},
		queries: make([]query, len(start)), entries: make([]entry, len(start)), guesser: newGuesser(in, start),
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
		t.entries[i].clock = -math.Log(uniform(&q.random))
	})
	for i := range t.queries {
		t.guesser.learn(t.queries[i].seen, 0)
	}
	t.beginRound()
	return t, nil
}

// uniform is above 0 and below 1. It reads only the generator, whose output Go keeps fixed.
func uniform(random *rand.PCG) float64 { return (float64(random.Uint64()>>12) + 0.5) / (1 << 52) }

func (t *sequentialTest) clone() *sequentialTest {
	c := *t
	c.queries, c.entries = slices.Clone(t.queries), slices.Clone(t.entries)
	return &c
}

func (t *sequentialTest) won(s side) bool { return t.purses[s]*t.risk >= 1+tolerance }

func (t *sequentialTest) waiting() bool { return t.drawn >= 0 }

func (t *sequentialTest) question() (Question, bool) {
	if !t.waiting() {
		return Question{}, false
	}
	q := &t.queries[t.drawn]
	return Question{Query: q.id, Doc: q.state.Document(t.asking).ID}, true
}

func (t *sequentialTest) beginRound() {
	if t.answers >= t.nextFit {
		t.refit()
	}
	t.drawn, t.terms = -1, t.newTerms()
	if t.won(pass) || t.won(fail) || t.terms.totalRate == 0 {
		return
	}
	t.drawn = draw(t.entries)
	q, e := &t.queries[t.drawn], &t.entries[t.drawn]
	chance := e.rate / t.terms.totalRate
	for _, s := range sides {
		t.round[s] = Round{Lead: t.terms.leads[s], Stake: t.terms.stakes[s], Chance: chance}
	}
	t.stopAt = chance * uniform(&q.random)
	e.clock = -math.Log(uniform(&q.random))
	t.asking = q.mostTelling(t.terms.interest, &t.guesser)
}

// refit guesses every query anew. Waiting for a quarter more answers each time keeps a replay quick.
func (t *sequentialTest) refit() {
	t.nextFit = t.answers + 1 + t.answers/4
	t.guesser.fit()
	const batch = 256
	parallel.For((len(t.queries)+batch-1)/batch, func(n int) {
		for i := n * batch; i < min((n+1)*batch, len(t.queries)); i++ {
			t.entries[i].update(&t.queries[i], &t.guesser)
		}
	})
}

// draw runs the clocks down until one runs out.
func draw(entries []entry) int {
	first, elapsed := -1, math.Inf(1)
	for i := range entries {
		if e := &entries[i]; e.rate > 0 && e.clock < elapsed*e.rate {
			first, elapsed = i, e.clock/e.rate
		}
	}
	for i := range entries {
		entries[i].clock -= elapsed * entries[i].rate
	}
	return first
}

// answer takes the grade for the present question, or nil for "cannot tell".
func (t *sequentialTest) answer(grade *float64) {
	q, e := &t.queries[t.drawn], &t.entries[t.drawn]
	before := e.guess
	q.answer(t.asking, grade, &t.guesser)
	e.update(q, &t.guesser)
	t.answers++
	for _, s := range sides {
		t.round[s] = t.round[s].Observe(s.sign()*(e.guess[s]-before[s]), e.exposure[s])
	}
	if chance := max(t.round[pass].Chance, t.round[fail].Chance); chance > t.stopAt {
		t.round[pass].Chance, t.round[fail].Chance = chance, chance
		t.asking = q.mostTelling(t.terms.interest, &t.guesser)
		return
	}
	for _, s := range sides {
		t.purses[s] *= t.round[s].Factor()
		moved := (t.round[s].Lead - t.terms.leads[s]) / t.terms.totalRate
		t.squares += moved * moved / 2
	}
	t.rounds++
	t.beginRound()
}
