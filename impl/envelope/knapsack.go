package envelope

import (
	"cmp"
	"math"
	"slices"
)

// selection is a choice of one point per query whose gains meet a need.
type selection struct {
	// shares holds each query's cost, and is nil when no choice meets the need.
	shares []int
	cost   int
	// floor is a cost that no choice can go below.
	floor int
}

// maxTableSteps caps the exact knapsack, which runs only where the greedy bounds differ.
const maxTableSteps = 30_000_000

// selectPoints meets the need as cheaply as it can. Each curve starts at the origin and rises in cost and gain.
func selectPoints(curves [][]point, need float64) selection {
	f := selectGreedily(curves, need)
	points := 0
	for _, curve := range curves {
		points += len(curve)
	}
	if f.floor < f.cost && points*f.cost <= maxTableSteps {
		return selectExactly(curves, need, f)
	}
	return f
}

// segment joins two points of a query's concave hull.
type segment struct {
	query, from, to int
	slope           float64
}

func hullSegments(curves [][]point) []segment {
	var segments []segment
	for query, curve := range curves {
		first := len(segments)
		for to := 1; to < len(curve); to++ {
			s := segment{query: query, from: to - 1, to: to}
			for {
				s.slope = (curve[to].gain - curve[s.from].gain) / float64(curve[to].cost-curve[s.from].cost)
				if len(segments) == first || segments[len(segments)-1].slope >= s.slope {
					break
				}
				s.from, segments = segments[len(segments)-1].from, segments[:len(segments)-1]
			}
			segments = append(segments, s)
		}
	}
	slices.SortFunc(segments, func(x, y segment) int {
		if x.slope != y.slope {
			return cmp.Compare(y.slope, x.slope)
		}
		return cmp.Or(x.query-y.query, x.from-y.from)
	})
	return segments
}

// selectGreedily takes the steepest segments first. Were a part of a segment allowed, that would be
// optimal, which gives the floor. A segment that overshoots is tried as the last step and then passed over.
func selectGreedily(curves [][]point, need float64) selection {
	var best selection
	rounding := float64(len(curves)) * noise / 16
	at, shares, cost := make([]int, len(curves)), make([]int, len(curves)), 0
	for _, s := range hullSegments(curves) {
		if best.shares != nil && (best.cost == best.floor || cost+1 >= best.cost) {
			break
		}
		if at[s.query] != s.from {
			continue
		}
		curve, from := curves[s.query], curves[s.query][s.from]
		enough := slices.IndexFunc(curve[:s.to+1], func(p point) bool { return p.gain-from.gain >= need })
		if enough < 0 {
			need, cost = need-(curve[s.to].gain-from.gain), cost+curve[s.to].cost-from.cost
			at[s.query], shares[s.query] = s.to, curve[s.to].cost
			continue
		}
		if best.shares == nil {
			best.floor = cost + max(1, int(math.Ceil((need-rounding)/s.slope)))
		}
		if total := cost + curve[enough].cost - from.cost; best.shares == nil || total < best.cost {
			best.shares, best.cost = slices.Clone(shares), total
			best.shares[s.query] = curve[enough].cost
		}
	}
	return best
}

// selectExactly looks for a choice that is cheaper than known, by dynamic programming over the cost.
func selectExactly(curves [][]point, need float64, known selection) selection {
	// gains[c] is the most that the queries so far can gain for a cost of at most c.
	gains := make([]float64, known.cost)
	choices := make([]int32, len(curves)*len(gains))
	for query, curve := range curves {
		for cost := len(gains) - 1; cost > 0; cost-- {
			for _, p := range curve[1:] {
				if p.cost <= cost && gains[cost-p.cost]+p.gain > gains[cost] {
					gains[cost], choices[query*len(gains)+cost] = gains[cost-p.cost]+p.gain, int32(p.cost)
				}
			}
		}
	}
	if cost := slices.IndexFunc(gains, func(gain float64) bool { return gain >= need }); cost >= 0 {
		known.cost = cost
		for query := len(curves) - 1; query >= 0; query-- {
			known.shares[query] = int(choices[query*len(gains)+cost])
			cost -= known.shares[query]
		}
	}
	known.floor = known.cost
	return known
}
