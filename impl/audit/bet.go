package audit

// Reserve is ε, the least share of a purse that any round leaves in it.
const Reserve = 0.1

// Bet is the terms of one round. Every figure is signed so that more is better for the purse staked.
type Bet struct {
	// Lead is s·(S − θ): how far the sum of the guesses lies on that purse's side of the threshold.
	Lead float64
	// Stake is λ, at most [MaxStake].
	Stake float64
	// Loss is the most of the purse that the round may lose, at most 1 − [Reserve].
	Loss float64
}

// MaxStake is the largest stake that cannot lose more than loss, where worst is the largest
// exposure of a query divided by its chance of being drawn. It is +Inf when nothing can be lost.
func MaxStake(lead, worst, loss float64) float64 { return loss / max(0, worst-lead) }

// Round is a bet whose query has been drawn.
type Round struct {
	Bet
	// Chance is P, the probability with which the round came this far.
	Chance float64
}

// Observe takes in one answer: the change that it made to the query's guess, and the exposure that
// is left. It returns the round after it, whose Chance over the present one is the probability of
// asking again.
func (r Round) Observe(change, exposure float64) Round {
	r.Lead += change / r.Chance
	// The room is how far the lead may still fall, times the stake. It runs out only with the exposure.
	switch room := r.Stake*r.Lead + r.Loss; {
	case exposure <= 0 || r.Stake == 0:
		r.Chance = 0
	case r.Stake*exposure < room*r.Chance:
		r.Chance = r.Stake * exposure / room
	}
	return r
}

// Factor is what the purse is multiplied by if the round stops here.
func (r Round) Factor() float64 { return 1 + r.Stake*r.Lead }
