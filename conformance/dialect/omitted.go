package dialect

import (
	"cmp"
	"math"
	"slices"

	"github.com/rankspec/rankspec/conformance/internal/agree"
)

// bestOmitted returns the best document outside listed that scores over bar, before the factor.
func (s *scorer) bestOmitted(listed []int, bar float64) *agree.Score {
	weights := s.weigh(nil)
	var best *agree.Score
	row := make([]float64, len(s.terms))
	s.contenders(weights, listed, bar, func(doc int, ceiling float64) {
		if ceiling <= bar {
			return
		}
		frequencies(row, s.terms, doc)
		if o := s.score(weights, doc, row); s.returns(o) && o.value() > bar {
			best, bar = new(s.expect(s.corpus.index.IDs()[doc], o)), o.value()
		}
	})
	return best
}

// contenders offers matching documents, each with the most that it can score. Every unlisted one that
// scores over bar is among them.
// It adds up the terms from the weightiest down. Once those that are left cannot lift a new document
// over the bar, it follows only the documents that it has, and drops each as it falls out of reach.
func (s *scorer) contenders(weights []weight, listed []int, bar float64, offer func(doc int, ceiling float64)) {
	work := borrowScratch(len(s.lengths))
	defer scratchPool.Put(work)
	docs, gains := work.docs, work.slots
	mark := func(value float64) {
		for _, doc := range listed {
			if doc >= 0 {
				gains[doc] = value
			}
		}
	}
	mark(math.Inf(-1))
	defer mark(0)

	order, rest := s.byBound(weights)
	for step, j := range order {
		t, w := s.terms[j], weights[j]
		add := func(doc uint32, tf float64) {
			// The smallest float marks a document as met, even where it gains nothing.
			gains[doc] += max(s.gain(w, tf, s.norm(int(doc))), math.SmallestNonzeroFloat64)
		}
		if s.ceiling(rest[step]) <= bar {
			docs = s.withinReach(docs, gains, rest[step], bar)
			t.visit(docs, gains, add)
			continue
		}
		for at, doc := range t.docs {
			if gains[doc] == 0 {
				docs = append(docs, doc)
			}
			add(doc, t.tf[at])
		}
	}
	for _, doc := range docs {
		offer(int(doc), s.ceiling(gains[doc]+rest[len(order)]))
		gains[doc] = 0
	}
}

// withinReach drops the documents that cannot pass the bar with rest added, and clears their gains.
func (s *scorer) withinReach(docs []uint32, gains []float64, rest, bar float64) []uint32 {
	return slices.DeleteFunc(docs, func(doc uint32) bool {
		if s.ceiling(gains[doc]+rest) > bar {
			return false
		}
		gains[doc] = 0
		return true
	})
}

// byBound orders the terms by the most that they can add to a sum, the largest first. rest[i] is the
// most that a document can have without the first i of them.
func (s *scorer) byBound(weights []weight) (order []int, rest []float64) {
	bounds := make([]float64, len(weights))
	rest = make([]float64, len(weights)+1)
	for j, w := range weights {
		order = append(order, j)
		rest[len(weights)] += w.value * s.absent
		// No length norm is as low as 1 − b.
		bounds[j] = max(s.gain(w, s.terms[j].maxTF, max(1-s.B, 1e-100)), 0)
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(bounds[b], bounds[a]) })
	for step, j := range slices.Backward(order) {
		rest[step] = rest[step+1] + bounds[j]
	}
	return order, rest
}

// gain is what holding a term adds to a document's sum.
func (s *scorer) gain(w weight, tf, norm float64) float64 {
	return w.value * (s.tfPart(tf, norm) - s.absent)
}

// ceiling is the most that coordination can make of a sum.
func (s *scorer) ceiling(sum float64) float64 {
	if s.Norm == Cosine {
		// A short vector can make much of any sum.
		return math.Inf(1)
	}
	if s.Coordination == NoCoordination {
		return sum
	}
	return max(sum, 0) * s.Coordination.reward(len(s.terms), 1)
}
