package cli

import (
	"bytes"
	"math"

	"github.com/rankspec/rankspec/impl/envelope"
	"github.com/rankspec/rankspec/impl/report"
)

// The number line's ends are lineSpan cells apart, with lineMargin cells on each side for labels.
const (
	lineSpan   = 44
	lineMargin = 12
)

// numberLine draws an envelope and its provisional value against zero and a gate's threshold:
//
//	         B better 0 A better
//	--------[====!====|=================]--------
//	-0.0239                ^             +0.0721
func numberLine(e envelope.Envelope, threshold float64) report.Code {
	low, high := min(e.Min, threshold, 0), max(e.Max, threshold, 0)
	// offset rounds away from zero, so that only what is zero is drawn on it.
	offset := func(x float64) int {
		if !envelope.Exceeds(math.Abs(x), 0) {
			return 0
		}
		return int(math.Copysign(math.Ceil(math.Abs(x)/(high-low)*lineSpan), x))
	}
	zero := lineMargin - offset(low)
	left, right := zero+offset(e.Min), zero+offset(e.Max)
	row := func(fill string) []byte { return bytes.Repeat([]byte(fill), lineSpan+2*lineMargin+2) }
	above, line, below := row(" "), row("-"), row(" ")

	copy(above[zero-len("B better "):], "B better 0 A better")
	copy(line[left:right], row("="))
	line[zero], below[zero+offset(e.Provisional)] = '|', '^'
	legend := "^ provisional " + report.Difference(e.Provisional)
	if threshold != 0 {
		line[zero+offset(threshold)] = '!'
		legend += "   ! threshold " + report.Difference(threshold)
	}
	if line[left], line[right] = '[', ']'; left == right {
		line[left] = '*'
	}
	if envelope.Exceeds(e.Max, e.Min) {
		lowest := report.Difference(e.Min)
		copy(below[max(0, left-1-len(lowest)):], lowest)
		copy(below[right+2:], report.Difference(e.Max))
	}
	return report.Code{string(above), string(line), string(below), legend}
}
