package dense

import (
	"math"
	"slices"
	"sync"

	"github.com/rankspec/rankspec/impl/rank"
)

// shortlist keeps, for one query, every document that may be among the k nearest. A document is
// dropped only when its upper bound is strictly below the lower bounds of k others, so ties survive.
type shortlist struct {
	query     normed
	quantized quantizedQuery
	k         int
	// floor is a cosine that k documents reach, or are guessed to. lowers holds the lower bounds from there up.
	floor   float64
	lowers  []float64
	pending []candidate
	hits    []rank.Hit // the best of the documents scored so far
}

// candidate is a document that has not been scored exactly, and a cosine that it cannot exceed.
type candidate struct {
	row   uint32
	upper float32
}

const (
	// float32Slack keeps an upper bound from being rounded down.
	float32Slack = 1e-6
	// spareCandidates bounds the memory of a query for which a great many documents nearly tie.
	spareCandidates = 4096
)

func (x *Index) newShortlist(vector []float64, k int) shortlist {
	query := withNorm(vector)
	return shortlist{query: query, quantized: quantizeQuery(query, x.mean)}.emptied(k)
}

// emptied returns a new list of k for the same query.
func (s shortlist) emptied(k int) shortlist {
	return shortlist{
		query: s.query, quantized: s.quantized, k: k, floor: math.Inf(-1),
		lowers: make([]float64, 0, k+k/2+blockSize), pending: make([]candidate, 0, 4*k+blockSize),
	}
}

// consider takes the rows, numbered from first, of a block that m has loaded.
func (s *shortlist) consider(b *block, first int, m multiplier) {
	estimate := newEstimator(&s.quantized, b)
	least := estimate.leastDot(s.floor, b.maxMeanDot)
	dots := m.dots(&s.quantized, least)
	if dots == nil {
		return
	}
	s.makeRoom()
	// Each row is written and only some are counted, since no branch could predict which.
	var reaching [blockSize]uint8
	count := 0
	for i, dot := range dots {
		reaching[count] = uint8(i)
		count += oneIf(dot >= least)
	}
	pending, candidates := s.pending[:cap(s.pending)], len(s.pending)
	lowers, bounds := s.lowers[:cap(s.lowers)], len(s.lowers)
	for _, i := range reaching[:count] {
		cosine := estimate.cosine(dots[i], b.meanDots[i])
		lower, upper := cosine-estimate.maxError, cosine+estimate.maxError
		pending[candidates] = candidate{row: uint32(first + int(i)), upper: float32(upper + float32Slack)}
		lowers[bounds] = lower
		candidates += oneIf(upper >= s.floor)
		bounds += oneIf(lower > s.floor)
	}
	s.pending, s.lowers = pending[:candidates], lowers[:bounds]
	if bounds > s.k+s.k/2 {
		s.raiseFloor()
	}
}

// raiseFloor runs once in k/2 new bounds, which makes each cost a constant where a heap would cost log k.
func (s *shortlist) raiseFloor() {
	if len(s.lowers) >= s.k {
		s.floor = max(s.floor, moveHighestFirst(s.lowers, s.k))
		s.lowers = s.lowers[:s.k]
	}
}

// makeRoom leaves room for a block's candidates, if it can by dropping those that the floor has passed.
func (s *shortlist) makeRoom() {
	if len(s.pending)+blockSize <= cap(s.pending) {
		return
	}
	s.dropBelow(s.floor)
	s.pending = slices.Grow(s.pending, len(s.pending)/2+blockSize)
}

func (s *shortlist) dropBelow(cosine float64) {
	kept := 0
	for _, c := range s.pending {
		s.pending[kept] = c
		kept += oneIf(float64(c.upper) >= cosine)
	}
	s.pending = s.pending[:kept]
}

func (s *shortlist) isFull() bool { return len(s.pending) > 16*s.k+spareCandidates }

// takeLikeliest removes at least k candidates, or all, and appends their rows.
func (s *shortlist) takeLikeliest(rows []uint32) []uint32 {
	s.raiseFloor()
	s.dropBelow(s.floor)
	if len(s.pending) <= s.k {
		return s.takeRest(rows)
	}
	least, taken, left := s.kthUpper(), len(rows), 0
	rows = slices.Grow(rows, len(s.pending))[:taken+len(s.pending)]
	for _, c := range s.pending {
		rows[taken], s.pending[left] = c.row, c
		taken, left = taken+oneIf(c.upper >= least), left+oneIf(c.upper < least)
	}
	s.pending = s.pending[:left]
	return rows[:taken]
}

func (s *shortlist) kthUpper() float32 {
	buffer := upperBuffers.Get().(*[]float32)
	defer upperBuffers.Put(buffer)
	uppers := slices.Grow((*buffer)[:0], len(s.pending))
	for _, c := range s.pending {
		uppers = append(uppers, c.upper)
	}
	*buffer = uppers
	return moveHighestFirst(uppers, s.k)
}

var upperBuffers = sync.Pool{New: func() any { return new([]float32) }}

// estimateKth returns the middle of the bounds on the k-th best cosine so far.
func (s *shortlist) estimateKth() float64 {
	s.raiseFloor()
	if len(s.pending) < s.k {
		return s.floor
	}
	return (s.floor + float64(s.kthUpper())) / 2
}

// takeRest removes the candidates, and appends the rows of those that still reach the floor.
func (s *shortlist) takeRest(rows []uint32) []uint32 {
	s.dropBelow(s.floor)
	for _, c := range s.pending {
		rows = append(rows, c.row)
	}
	s.pending = s.pending[:0]
	return rows
}

// keep adds sorted hits, whose scores are exact.
func (s *shortlist) keep(hits []rank.Hit) {
	if s.hits = merge(s.hits, hits, s.k); len(s.hits) == s.k {
		s.floor = max(s.floor, s.hits[s.k-1].Score)
	}
}

// merge returns the best k of two sorted lists, which have at most k each. It may reuse either.
func merge(a, b []rank.Hit, k int) []rank.Hit {
	if len(a) == 0 {
		return b
	}
	// From the back, so that a's hits move at most once and its head not at all.
	i, j := len(a), len(b)
	size := min(k, i+j)
	a = slices.Grow(a, size-i)[:size]
	for j > 0 {
		at, last := i+j-1, b[j-1]
		if i > 0 && rank.Compare(a[i-1], last) > 0 {
			i, last = i-1, a[i-1]
		} else {
			j--
		}
		if at < size {
			a[at] = last
		}
	}
	return a
}
