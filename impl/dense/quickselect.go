package dense

import "math/rand/v2"

// moveHighestFirst reorders values so that the k highest come first, and returns the lowest of those.
// It takes linear time, on average over its own random choices.
func moveHighestFirst[T float32 | float64](values []T, k int) T {
	for {
		pivot := values[rand.IntN(len(values))]
		above := 0
		for i, value := range values {
			values[i], values[above] = values[above], value
			above += oneIf(value > pivot)
		}
		if k <= above {
			values = values[:above]
			continue
		}
		values, k = values[above:], k-above
		equal := 0
		for i, value := range values {
			if value == pivot {
				values[i], values[equal] = values[equal], value
				equal++
			}
		}
		if k <= equal {
			return pivot
		}
		values, k = values[equal:], k-equal
	}
}

// oneIf compiles to no branch.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}
