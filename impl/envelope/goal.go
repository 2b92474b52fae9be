package envelope

import "fmt"

// Goal is what the mean Δ must do: reach Threshold or, if Strict, exceed it.
type Goal struct {
	Threshold float64 `json:"threshold"`
	Strict    bool    `json:"strict"`
}

// Meets reports whether a difference meets the goal. Rounding noise never decides that.
func (g Goal) Meets(difference float64) bool {
	if g.Strict {
		return Exceeds(difference, g.Threshold)
	}
	return !Exceeds(g.Threshold, difference)
}

func (g Goal) String() string {
	if g.Strict {
		return fmt.Sprintf("Δ > %g", g.Threshold+0)
	}
	return fmt.Sprintf("Δ ≥ %g", g.Threshold+0)
}
