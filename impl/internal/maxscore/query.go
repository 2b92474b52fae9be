// Package maxscore finds the documents with the highest sums of impacts, exactly, without adding
// them all up. It is block-max MaxScore, and knows no scoring formula.
//
// Sums are taken in 62-bit fixed point. Integer addition is associative, so a score does not depend
// on the order of the terms or on what was pruned, and documents with the same impacts tie exactly.
//
// Common terms take most of the time, so their impacts are first read as one-byte levels, rounded
// up. Only the few documents that those estimates leave in the running get the exact impacts.
package maxscore

import (
	"cmp"
	"math"
	"slices"
)

// Term is a list and the number of times that it counts.
type Term struct {
	List  *List
	Times int
}

// sumBits is the width of the largest possible sum.
const sumBits = 62

// query is a set of terms on a common fixed-point scale.
type query struct {
	// cursors has the longest lists first: those that are most worth skipping.
	cursors []cursor
	scale   float64
	// excess is the most by which an estimated sum can lie above the exact one.
	excess int64
}

// cursor walks one term's list, a window at a time.
type cursor struct {
	*List
	scale float64
	times int64
	// unit is what one level of a dense list adds to an estimated sum.
	unit  int64
	ahead []block
	// current is the block of the window in hand, and bound the most that it adds to a sum.
	current *block
	bound   int64
}

func newQuery(terms []Term) query {
	q := query{cursors: make([]cursor, len(terms))}
	for i, term := range terms {
		q.cursors[i] = cursor{List: term.List, times: int64(term.Times), ahead: term.List.blocks}
	}
	slices.SortFunc(q.cursors, func(a, b cursor) int {
		return cmp.Or(b.Len()-a.Len(), cmp.Compare(a.max, b.max), cmp.Compare(a.times, b.times))
	})
	highest := 0.0
	for _, c := range q.cursors {
		highest += float64(c.times) * c.max
	}
	_, exponent := math.Frexp(highest)
	q.scale = math.Ldexp(1, sumBits-exponent)
	for i := range q.cursors {
		c := &q.cursors[i]
		c.scale = q.scale
		if c.isDense() {
			// The added times make up for what fixed cuts off, here and in each of the levels.
			c.unit = c.fixed(c.step) + c.times
			// The shifted part is for an impact that division rounds up into the next level.
			q.excess += c.unit + c.unit>>40 + (topLevel+1)*c.times
		}
	}
	return q
}

// fixed returns what an impact adds to a sum.
func (c *cursor) fixed(impact float64) int64 { return int64(impact*c.scale) * c.times }

// enter moves to a window, and reports whether the list has any document there.
func (c *cursor) enter(window uint32) bool {
	if len(c.ahead) == 0 || c.ahead[0].window != window {
		return false
	}
	c.current, c.ahead = &c.ahead[0], c.ahead[1:]
	if c.bound = c.fixed(c.current.max); c.isDense() {
		c.bound = int64(c.level(c.current.max)) * c.unit
	}
	return true
}

// correct turns estimated sums into exact ones.
func (q query) correct(candidates []candidate) {
	for _, c := range q.cursors {
		if c.isDense() {
			for i, a := range candidates {
				candidates[i].sum += c.fixed(c.denseImpact(a.doc)) - int64(c.levels[a.doc])*c.unit
			}
		}
	}
}

// Score returns one document's score, to the last bit as [Searcher.Top] gives it.
func Score(terms []Term, doc int) float64 {
	q := newQuery(terms)
	var sum int64
	for _, c := range q.cursors {
		sum += c.fixed(c.Impact(doc))
	}
	return float64(sum) / q.scale
}
