package envelope

import "slices"

// point says that cost relevant documents raise a query's lead by gain.
type point struct {
	cost int
	gain float64
}

// curve is how far one query's lead can rise with 1, 2, 3, … relevant documents.
type curve struct {
	// start is the provisional lead, from which gains count.
	start float64
	// weight scales the gains by the query's part in the mean.
	weight float64
	// steps[n-1] is the answer for at most n documents, and last the answer for any number.
	steps []step
	last  step
	// size is the number of unjudged documents.
	size int
}

// step is a solver's answer: no gain beats bound, and the point is a completion that it found.
type step struct {
	point
	bound float64
}

func (c *curve) extend(m *model, p *pool, of side, reach int, s *scratch) {
	solve := func(limit int) step {
		e := m.end(p, of, limit, s)
		return step{point: point{cost: len(e.assignments), gain: c.weight * (e.attained - c.start)}, bound: c.weight * (m.outer(e) - c.start)}
	}
	if c.steps == nil {
		c.start, c.size = m.end(p, of, 0, s).attained, len(p.open)+m.outside
		c.last, c.steps = solve(noLimit), make([]step, 0, reach)
	}
	for len(c.steps) < reach && c.unfinished() {
		c.steps = append(c.steps, solve(len(c.steps)+1))
	}
}

// unfinished reports whether further steps could tell more than last does.
func (c curve) unfinished() bool {
	if c.last.bound == c.last.gain {
		return len(c.steps)+1 < c.last.cost
	}
	return len(c.steps)+1 < c.size
}

// points returns two lists that rise in cost and gain. None beats the optimistic one, which lets one
// more document than was looked at do all that any number can. Completions reach proven.
func (c *curve) points() (optimistic, proven []point) {
	optimistic, proven = []point{{}}, []point{{}}
	for n, s := range append(slices.Clip(c.steps), c.last) {
		optimistic = improve(optimistic, point{cost: n + 1, gain: min(s.bound, c.last.bound)})
		proven = improve(proven, s.point)
	}
	return optimistic, proven
}

// extrapolated is a tighter bound for an unfinished curve whose returns diminish: no further document
// gains more than the last step did. Any part of its last segment may be reached.
func (c *curve) extrapolated(proven []point) []point {
	before, end := c.steps[len(c.steps)-2], c.steps[len(c.steps)-1]
	points := slices.Clone(proven)
	points[len(points)-1].gain = end.gain + (end.gain-before.gain)*float64(c.last.cost-end.cost)
	return points
}

// improve appends p if it gains more than the points before it, and drops those that cost as much.
func improve(points []point, p point) []point {
	if p.gain <= points[len(points)-1].gain {
		return points
	}
	for len(points) > 1 && points[len(points)-1].cost >= p.cost {
		points = points[:len(points)-1]
	}
	return append(points, p)
}

// limitFor returns the limit under which the solver found the best completion of the given cost.
func (c *curve) limitFor(cost int) int {
	limit, gain := noLimit, 0.0
	if c.last.cost == cost {
		gain = c.last.gain
	}
	for n, s := range c.steps {
		if s.cost == cost && s.gain > gain {
			limit, gain = n+1, s.gain
		}
	}
	return limit
}
