package audit

// Reserve is ε, the least share of a purse that any round leaves in it.
const Reserve = 0.1

// Round is one purse's bet on one drawn query. Its figures are signed so that more is better for that purse.
type Round struct {
	// Lead is s·(X − θ): how far the estimate of the mean lies on the purse's side of the threshold.
	Lead float64
	// Stake is λ, at most [MaxStake].
	Stake float64
	// Chance is P, the probability with which the round came this far. It starts as the query's π.
	Chance float64
}

// MaxStake is the largest stake that always leaves the reserve, where worst is the largest exposure
// of a query divided by its chance of being drawn. It is +Inf when nothing can be lost.
func MaxStake(lead, worst float64) float64 { return (1 - Reserve) / max(0, worst-lead) }

// Observe takes in one answer: the change that it made to the query's guess, and the exposure that
// is left. The new Chance over the old is the least probability of asking again that keeps the
// reserve. Any higher one is safe too.
func (r Round) Observe(change, exposure float64) Round {
	r.Lead += change / r.Chance
	switch room := r.Factor() - Reserve; {
	case exposure <= 0:
		r.Chance = 0
	case r.Stake*exposure < room*r.Chance:
		r.Chance = r.Stake * exposure / room
	}
	return r
}

// Factor is what the purse is multiplied by if the round stops here.
func (r Round) Factor() float64 { return 1 + r.Stake*r.Lead }
