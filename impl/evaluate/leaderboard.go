package evaluate

import (
	"cmp"
	"slices"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/parallel"
	"github.com/rankspec/rankspec/impl/rank"
	"github.com/rankspec/rankspec/impl/significance"
)

// Leaderboard is many runs in order of provisional score, and what is proven of each pair.
type Leaderboard struct {
	Standings []Standing
	// Matches holds every pair once, in order of A and then B.
	Matches []Match
}

// Standing is one run's row of a leaderboard.
type Standing struct {
	Run    *rank.Run
	Scores Scores
	// Beats is the places, from 0, of the runs proven worse.
	Beats []int
}

// Match compares the runs at places A and B, where A is the higher. Its pool is that of the two alone.
type Match struct {
	A, B     int
	Envelope envelope.Envelope
	// Flip is nil where the options skip it.
	Flip *envelope.Flip
	// OpenVerdict is the verdict on the open pool.
	OpenVerdict envelope.Verdict
	// TTest and Randomisation are corrected over all of the matches.
	TTest, Randomisation PValue
}

// Neighbours reports whether the two runs are next to each other.
func (m *Match) Neighbours() bool { return m.B == m.A+1 }

// PValue is a test's result, before and after Holm's correction.
type PValue struct {
	Raw  float64 `json:"p"`
	Holm float64 `json:"holm"`
}

// LeaderboardOptions says how the pairs are compared.
type LeaderboardOptions struct {
	envelope.Options
	Test significance.Randomisation
	// NeighbourFlips skips the flip number, which costs the most, for runs that are not next to each other.
	NeighbourFlips bool
	// Advance, if set, is called from any goroutine with the number of pairs just done.
	Advance func(pairs int)
}

// NewLeaderboard compares every pair of runs on the queries. Runs that score the same keep their order.
func NewLeaderboard(o LeaderboardOptions, runs []*rank.Run, qrels rank.Qrels, queries []rank.Query) (*Leaderboard, error) {
	scores, err := scoreOne(o.Options, runs, qrels, queries)
	if err != nil {
		return nil, err
	}
	board := &Leaderboard{}
	for a, run := range runs {
		board.Standings = append(board.Standings, Standing{Run: run, Scores: scores[a]})
		for b := a + 1; b < len(runs); b++ {
			board.Matches = append(board.Matches, Match{A: a, B: b})
		}
	}
	slices.SortStableFunc(board.Standings, func(a, b Standing) int { return cmp.Compare(b.Scores.Mean, a.Scores.Mean) })
	if err := board.prove(o, qrels, queries); err != nil {
		return nil, err
	}
	board.test(o.Test, rank.Weights(queries))
	return board, nil
}

// Runs returns the runs in order of place.
func (l *Leaderboard) Runs() []*rank.Run {
	runs := make([]*rank.Run, len(l.Standings))
	for i, standing := range l.Standings {
		runs[i] = standing.Run
	}
	return runs
}

func (l *Leaderboard) prove(o LeaderboardOptions, qrels rank.Qrels, queries []rank.Query) error {
	runs, err := envelope.NewRunSet(o.Options, l.Runs(), qrels, queries)
	if err != nil {
		return err
	}
	errs := make([]error, len(l.Matches))
	parallel.For(len(l.Matches), func(i int) {
		m := &l.Matches[i]
		errs[i] = m.prove(o, runs.Compare(m.A, m.B))
		if o.Advance != nil {
			o.Advance(1)
		}
	})
	for _, m := range l.Matches {
		// The provisional value is one completion's, so the lower run cannot be the proven winner.
		if m.Envelope.Verdict() == envelope.AWins {
			l.Standings[m.A].Beats = append(l.Standings[m.A].Beats, m.B)
		}
	}
	return cmp.Or(errs...)
}

func (m *Match) prove(o LeaderboardOptions, comparison *envelope.Comparison) error {
	m.Envelope = comparison.Mean()
	if m.Neighbours() || !o.NeighbourFlips {
		m.Flip = new(comparison.Flip())
	}
	// The open envelope contains the fixed one, and is the same for a measure with no ideal.
	if m.OpenVerdict = m.Envelope.Verdict(); m.OpenVerdict == envelope.Unresolved || !envelope.HasIdeal(o.Measure) {
		return nil
	}
	open, err := comparison.WithPool(envelope.OpenPool)
	if err == nil {
		m.OpenVerdict = open.Mean().Verdict()
	}
	return err
}

func (l *Leaderboard) test(test significance.Randomisation, weights []float64) {
	sums := make([]significance.Sums, len(l.Standings))
	parallel.For(len(sums), func(i int) { sums[i] = test.Sums(significance.Weigh(l.Standings[i].Scores.PerQuery, weights)) })
	t, random := make([]float64, len(l.Matches)), make([]float64, len(l.Matches))
	parallel.For(len(l.Matches), func(i int) {
		a, b := l.Matches[i].A, l.Matches[i].B
		t[i] = significance.TTest(significance.Weigh(Differences(l.Standings[a].Scores, l.Standings[b].Scores), weights))
		random[i] = sums[a].Against(sums[b])
	})
	holmT, holmRandom := significance.Holm(t), significance.Holm(random)
	for i := range l.Matches {
		l.Matches[i].TTest = PValue{Raw: t[i], Holm: holmT[i]}
		l.Matches[i].Randomisation = PValue{Raw: random[i], Holm: holmRandom[i]}
	}
}
