package identify

import (
	"cmp"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/dialect"
	"github.com/rankspec/rankspec/conformance/internal/agree"
	"github.com/rankspec/rankspec/impl/parallel"
)

// search walks the family of dialects one trait at a time, always onwards from the closest so far,
// fitting the numbers of each shape that it meets.
type search struct {
	*evidence
	sample []counted
	nodes  []*node
	seen   map[dialect.Dialect]bool
}

// node is one shape of formula with its best numbers.
type node struct {
	rough dialect.Dialect
	cost  float64
	// exact is set when numbers exist at which every score fits.
	exact    *dialect.Dialect
	expanded bool
}

// patience is how many shapes in a row are expanded to no gain before the search gives up.
const patience = 5

func newSearch(sample []counted, precision agree.Precision) *search {
	return &search{evidence: newEvidence(printedScores(sample), precision), sample: sample, seen: map[dialect.Dialect]bool{}}
}

// run returns the dialects that fit the sample, the preferred one first.
func (s *search) run() []dialect.Dialect {
	s.visit(s.starts())
	s.explore(rarityTraits, frequencyTraits, queryTraits)
	if s.nodes[0].exact == nil {
		s.visit(rarerShapes())
	}
	var fits []dialect.Dialect
	for _, n := range s.nodes {
		if n.exact != nil && !slices.Contains(fits, *n.exact) {
			fits = append(fits, *n.exact)
		}
	}
	return distinctive(fits)
}

// The traits that scores can show, in groups whose members can stand in for one another. The
// numerator and the mean length are in none: they only restate the factor, k1 and b.
var (
	rarityTraits    = []string{"idf", "empty_docs", "query_norm"}
	frequencyTraits = []string{"tf", "length", floorTrait}
	queryTraits     = []string{"query_terms", "coordination", "query_norm"}
)

const floorTrait = "length_floor"

// starts splits the search in two where it can. Queries of one term show how a term is scored, and
// after that the query traits are few enough to try together.
func (s *search) starts() []dialect.Dialect {
	base := dialect.Reference()
	single := newSearch(slices.DeleteFunc(slices.Clone(s.sample), func(c counted) bool { return !c.counts.OneToken() }), s.precision)
	if single.suffices() {
		single.visit([]dialect.Dialect{base})
		single.explore(rarityTraits, frequencyTraits)
		base = single.nodes[0].rough
	}
	starts, costs := combinations(base, queryTraits), map[dialect.Dialect]float64{}
	for _, start := range starts {
		d := start
		m := s.model(&d, true)
		d.Factor *= m.scale()
		costs[start] = m.cost(m.relative)
	}
	slices.SortStableFunc(starts, func(a, b dialect.Dialect) int { return cmp.Compare(costs[a], costs[b]) })
	return starts[:2]
}

// explore changes one trait at a time until the preferred exact shape has been expanded. Where that
// leads nowhere, it changes the traits of each group together.
func (s *search) explore(groups ...[]string) {
	for idle := 0; idle < patience; idle++ {
		best, next := s.nodes[0], s.next()
		if best.exact != nil && best.expanded {
			return
		}
		var near []dialect.Dialect
		for _, group := range groups {
			if idle == 1 {
				near = append(near, combinations(restart(best.rough), group)...)
			}
			for _, key := range group {
				near = append(near, variants(restart(next.rough), key)...)
			}
		}
		next.expanded = true
		s.visit(near)
		if s.nodes[0].cost < 0.9*best.cost || s.nodes[0].exact != nil {
			idle = -1
		}
	}
}

// next returns the closest shape that is yet to be expanded. It passes over those that cost what an
// expanded one does: they are the same formula with an idle trait.
func (s *search) next() *node {
	expanded := math.Inf(-1)
	for _, n := range s.nodes {
		if n.expanded {
			expanded = n.cost
		} else if n.cost > 1.01*expanded {
			return n
		}
	}
	return s.nodes[0]
}

// visit fits the shapes that are new, and keeps the nodes sorted: exact ones by preference, then the closest.
func (s *search) visit(starts []dialect.Dialect) {
	starts = slices.DeleteFunc(starts, func(d dialect.Dialect) bool {
		known := s.seen[shape(d)]
		s.seen[shape(d)] = true
		return known
	})
	nodes := make([]*node, len(starts))
	parallel.For(len(starts), func(i int) {
		n := &node{rough: starts[i]}
		n.cost = s.fitRoughly(&n.rough)
		n.exact = s.fitExactly(n.rough, n.cost)
		nodes[i] = n
	})
	s.nodes = append(s.nodes, nodes...)
	slices.SortStableFunc(s.nodes, func(a, b *node) int {
		switch {
		case a.exact != nil && b.exact != nil:
			return prefer(*a.exact, *b.exact)
		case a.exact != nil:
			return -1
		case b.exact != nil:
			return 1
		}
		return cmp.Compare(a.cost, b.cost)
	})
}

// nearest returns the closest dialect that was met. Of those about as close, it takes the plainest.
func (s *search) nearest() dialect.Dialect {
	nearest, closest := s.nodes[0].rough, s.nodes[0].cost
	for _, n := range s.nodes {
		if n.cost <= 1.05*closest && len(oddities(n.rough)) < len(oddities(nearest)) {
			nearest = n.rough
		}
	}
	s.model(&nearest, true).approach()
	return nearest
}
