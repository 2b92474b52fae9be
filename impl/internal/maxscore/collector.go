package maxscore

import "math"

// roundingSlack is eight float64 steps of the largest sum. It covers sums that differ but round to
// the same score, and so tie, and the rounding in levels and bins.
const roundingSlack = 8 << (sumBits - 53)

// The histogram's bins are the exponent and the first seven fraction bits of a sum as a float64.
// All sums below 2^lowestBit share bin 0.
const (
	binShift  = 52 - 7
	lowestBit = 32
	firstBin  = (1023 + lowestBit) << 7
	bins      = (sumBits + 1 - lowestBit) << 7
)

func binOf(sum int64) int { return max(0, int(math.Float64bits(float64(sum))>>binShift)-firstBin) }

// lowestIn returns the lowest sum of a bin above 0, but for rounding.
func lowestIn(bin int) int64 { return int64(math.Float64frombits(uint64(bin+firstBin) << binShift)) }

// collector gathers every candidate that may be among the best k. A histogram of their estimated
// sums gives a floor for later candidates at constant cost, where a heap would cost log k.
type collector struct {
	k      int
	excess int64
	found  []candidate
	counts [bins]int32
	// above counts the found candidates in bins higher than bin, and stays under k.
	bin, above int
	// floor is an exact sum below which no document is among the best k.
	floor int64
}

func (c *collector) reset(k int, excess int64) {
	*c = collector{k: k, excess: excess, found: c.found[:0]}
}

// raise takes note that k documents have at least this exact sum.
func (c *collector) raise(sum int64) { c.floor = max(c.floor, sum-roundingSlack) }

func (c *collector) add(candidates []candidate) {
	c.found = append(c.found, candidates...)
	for _, a := range candidates {
		bin := binOf(a.sum)
		c.counts[bin]++
		if bin > c.bin {
			c.above++
		}
	}
	if c.above < c.k {
		return
	}
	bin, above := c.bin, c.above
	for above >= c.k {
		bin++
		above -= int(c.counts[bin])
	}
	c.bin, c.above = bin, above
	c.raise(lowestIn(bin) - c.excess)
}

// finalists returns the candidates that the last floor has not ruled out.
func (c *collector) finalists() []candidate {
	kept := 0
	for _, a := range c.found {
		c.found[kept] = a
		kept += reaches(a.sum, c.floor)
	}
	return c.found[:kept]
}
