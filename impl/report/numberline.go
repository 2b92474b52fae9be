package report

import (
	"bytes"
	"cmp"
	"html/template"
	"math"

	"github.com/rankspec/rankspec/impl/envelope"
)

// NumberLine draws an envelope of A − B and its provisional value against zero and a gate's threshold.
type NumberLine struct {
	envelope.Envelope
	Threshold float64

	// The rest is for SVG alone.

	// Reach widens the axis to ±Reach, so that several lines can share a scale.
	Reach float64
	// Compact draws the marks without labels, to fit in a row of a table.
	Compact bool
	// MinLink and MaxLink make the ends links.
	MinLink, MaxLink string
}

// SVG draws the line at the width of its container. It needs no style sheet, and one may restyle it
// by the classes axis, range, end, zero, threshold, point and label.
func (l NumberLine) SVG() template.HTML {
	// The rest of each half is room for the marks.
	const halfAxis = 46
	reach := cmp.Or(max(l.Reach, l.Max, -l.Min, math.Abs(l.Threshold)), 1)
	at := func(x float64) float64 { return 50 + halfAxis*x/reach }
	return fragment("line", struct {
		NumberLine
		Low, High, Point, Bar, BarLabel float64
	}{l, at(l.Min), at(l.Max), at(l.Provisional), at(l.Threshold), min(max(at(l.Threshold), 20), 80)})
}

// In text, the line's ends are lineSpan cells apart, with lineMargin cells on each side for labels.
const (
	lineSpan   = 44
	lineMargin = 12
)

// plain draws the line in characters:
//
//	         B better 0 A better
//	--------[====!====|=================]--------
//	-0.0239                ^             +0.0721
func (l NumberLine) plain() []plainBlock {
	low, high := min(l.Min, l.Threshold, 0), max(l.Max, l.Threshold, 0)
	// offset rounds away from zero, so that only what is zero is drawn on it.
	offset := func(x float64) int {
		if !envelope.Exceeds(math.Abs(x), 0) {
			return 0
		}
		return int(math.Copysign(math.Ceil(min(1, math.Abs(x)/(high-low))*lineSpan), x))
	}
	zero := lineMargin - offset(low)
	left, right := zero+offset(l.Min), zero+offset(l.Max)
	row := func(fill string) []byte { return bytes.Repeat([]byte(fill), lineSpan+2*lineMargin+2) }
	above, line, below := row(" "), row("-"), row(" ")

	copy(above[zero-len("B better "):], "B better 0 A better")
	copy(line[left:max(left, right)], row("="))
	line[zero], below[min(max(zero+offset(l.Provisional), left), right)] = '|', '^'
	legend := "^ provisional " + Difference(l.Provisional)
	if l.Threshold != 0 {
		line[zero+offset(l.Threshold)] = '!'
		legend += "   ! threshold " + Difference(l.Threshold)
	}
	if line[left], line[right] = '[', ']'; left == right {
		line[left] = '*'
	}
	if envelope.Exceeds(l.Max, l.Min) {
		lowest := Difference(l.Min)
		copy(below[max(0, left-1-len(lowest)):], lowest)
		copy(below[right+2:], Difference(l.Max))
	}
	return []plainBlock{Code{string(above), string(line), string(below), legend}}
}
