package agree

import "slices"

// Level is a degree of agreement with a formula.
type Level string

// The levels, from the strictest down.
const (
	SameScores Level = "scores"
	Scaled     Level = "scaled"
	SameOrder  Level = "order"
	None       Level = "none"
)

// Levels lists the levels that can be demanded, strictest first.
func Levels() []Level { return []Level{SameScores, Scaled, SameOrder} }

// Valid reports whether the level can be demanded.
func (l Level) Valid() bool { return slices.Contains(Levels(), l) }

// Meets reports whether l is at least as strict as the level demanded.
func (l Level) Meets(demanded Level) bool {
	return l != None && slices.Index(Levels(), l) <= slices.Index(Levels(), demanded)
}

// Meaning says what the level promises.
func (l Level) Meaning() string {
	switch l {
	case SameScores:
		return "same scores"
	case Scaled:
		return "same scores up to one positive factor"
	case SameOrder:
		return "same order apart from ties"
	default:
		return "neither the same scores nor the same order"
	}
}
