package audit

import "math"

// These were tuned on TREC Deep Learning 2019. They set the cost, and no value of theirs breaks the guarantee.
const (
	// Before any answer the estimate's standard error is taken as firstError times the mean's width.
	// It then falls as if priorRounds answers had come before, as does the weight of firstVariance.
	firstError    = 0.125
	firstVariance = 0.05
	priorRounds   = 4
	// A purse is staked until the estimate lies this many standard errors on the other side.
	interestErrors = 2
	// optimism, in standard errors, is added to a lead: a purse matters only if the truth is on its side.
	optimism = 0.7
	// kellyMultiple stakes more than would grow a purse fastest, since a purse need only get to 1/risk once.
	kellyMultiple = 4
	// caution is how far a guess lies from the exposed end toward the likely Δ. Below 1 it shortens the rounds.
	caution = 0.8
	// widthRate gives a query with no exposure a chance too, since a proof may need it.
	widthRate = 0.002
)

// entry is what every round reads of one query. Its figures are scaled by the query's share of the mean.
type entry struct {
	// expected is the likely Δ. Each purse's guess lies between that and its exposed end.
	expected, guess, exposure [2]float64
	// width is the envelope's, or 0 with nothing left to ask.
	width float64
	// rate is in proportion to the chance of being drawn.
	rate float64
	// clock is an exponential variable, which runs down at the rate. The first to run out is drawn.
	// That draws each query in proportion to its rate, and keeps the coming draws nearly the same
	// when the rates change, which is what lets a sheet foresee them.
	clock float64
}

func (e *entry) update(q *query, g *guesser) {
	ends := [2]float64{pass: q.state.Min, fail: q.state.Max}
	// With nothing left to ask no answer will correct a guess, so each purse must assume its worst.
	expected := ends
	e.width = 0
	if q.askable > 0 {
		e.width = q.share * q.state.Width()
		estimate := q.state.Estimate(g.expectedGains(q))
		for s, end := range ends {
			if math.Abs(estimate-end) > tolerance*max(1, math.Abs(end)) {
				expected[s] = estimate
			}
		}
	}
	for _, s := range sides {
		reach := caution * (expected[s] - ends[s])
		e.expected[s], e.guess[s], e.exposure[s] = q.share*expected[s], q.share*(ends[s]+reach), q.share*s.sign()*reach
	}
}

// terms are fixed before a round's query is drawn.
type terms struct {
	// estimate is the likely mean Δ, and standardError a rough one for it.
	estimate, standardError float64
	// interest is 1 for the purse that the estimate favours, and falls to 0 for the other.
	interest [2]float64
	// leads come from the guesses, and likelyLeads, which are never negative, from what is expected.
	leads, likelyLeads, stakes [2]float64
	// totalRate is 0 with nothing left to ask.
	totalRate float64
}

// newTerms also sets each entry's rate.
func (t *sequentialTest) newTerms() terms {
	var expected, guesses [2]float64
	var width float64
	for i := range t.entries {
		e := &t.entries[i]
		width += e.width
		for s := range guesses {
			expected[s], guesses[s] = expected[s]+e.expected[s], guesses[s]+e.guess[s]
		}
	}
	m := terms{estimate: (expected[pass] + expected[fail]) / 2}
	if width == 0 {
		return m
	}
	m.standardError = firstError * width / math.Sqrt(1+float64(t.answers)/priorRounds)
	for _, s := range sides {
		m.interest[s] = min(max(1+s.sign()*(m.estimate-t.threshold)/m.standardError/interestErrors, 0), 1)
	}
	var worst [2]float64
	m.totalRate, worst = setRates(t.entries, m.interest)
	variance := m.totalRate * m.totalRate * (t.squares + firstVariance*priorRounds) / float64(t.rounds+priorRounds)
	for _, s := range sides {
		// Less the tolerance, a purse loses on average where Δ is within rounding of the threshold.
		m.leads[s] = s.sign()*(guesses[s]-t.threshold) - tolerance*max(1, math.Abs(t.threshold))
		m.likelyLeads[s] = max(s.sign()*(expected[s]-t.threshold), 0)
		hope := m.likelyLeads[s] + optimism*m.standardError
		m.stakes[s] = min(m.interest[s]*kellyMultiple*hope/(variance+hope*hope), MaxStake(m.leads[s], worst[s]))
	}
	return m
}

// setRates makes each rate follow the exposure, which allows the highest stake. It returns their sum,
// and for each purse the largest exposure divided by its chance.
func setRates(entries []entry, interest [2]float64) (total float64, worst [2]float64) {
	for i := range entries {
		e := &entries[i]
		e.rate = max(interest[pass]*e.exposure[pass], interest[fail]*e.exposure[fail]) + widthRate*e.width
		total += e.rate
		for s := range worst {
			if e.exposure[s] > worst[s]*e.rate {
				worst[s] = e.exposure[s] / e.rate
			}
		}
	}
	return total, [2]float64{worst[pass] * total, worst[fail] * total}
}
