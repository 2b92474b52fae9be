package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/envelope"
)

// QueryChart shows how much A gains or loses on each query, in any order. Its size does not grow
// with the number of queries.
type QueryChart []QueryChange

// QueryChange is A − B on one query.
type QueryChange struct {
	// Query is an id or a text, to name the query by.
	Query      string
	Difference float64
}

// split returns the gains and the losses, each in falling order of A − B, and counts the ties.
func (c QueryChart) split() (gains, losses []QueryChange, ties int) {
	for _, change := range slices.SortedStableFunc(slices.Values(c), func(a, b QueryChange) int { return cmp.Compare(b.Difference, a.Difference) }) {
		switch {
		case envelope.Exceeds(change.Difference, 0):
			gains = append(gains, change)
		case envelope.Exceeds(0, change.Difference):
			losses = append(losses, change)
		default:
			ties++
		}
	}
	return gains, losses, ties
}

func (c QueryChart) reach() float64 {
	reach := 0.0
	for _, change := range c {
		reach = max(reach, math.Abs(change.Difference))
	}
	return reach
}

// chartBar stands for one query, or for several neighbours. X and Width are percentages.
type chartBar struct {
	Class, Title string
	X, Width     float64
	// Mean and Peak are the spans from zero to the queries' mean, and to the largest of them.
	Mean, Peak span
}

type span struct{ Y, Height float64 }

const (
	mostBars  = 120
	chartTop  = 22.0
	chartRise = 80.0 // From zero to the largest change, in pixels.
)

// SVG draws gains to the left and losses to the right, largest outermost, at the width of its
// container. Ties are only counted, so that a few changes among thousands can still be seen. It needs no
// style sheet, and one may restyle it by the classes gain, loss, zero and label.
func (c QueryChart) SVG() template.HTML {
	gains, losses, ties := c.split()
	perBar := max(1, (len(gains)+len(losses)+mostBars-1)/mostBars)
	// A short side ends in a short group, which is put innermost, where the changes are least.
	slices.Reverse(losses)
	gainGroups, lossGroups := slices.Collect(slices.Chunk(gains, perBar)), slices.Collect(slices.Chunk(losses, perBar))
	slot := min(6, 96/float64(max(1, len(gainGroups)+len(lossGroups))))
	reach := c.reach()
	spanTo := func(difference float64) span {
		height := max(1, chartRise*math.Abs(difference)/reach)
		if difference > 0 {
			return span{chartTop + chartRise - height, height}
		}
		return span{chartTop + chartRise, height}
	}
	var bars []chartBar
	add := func(class string, x float64, group []QueryChange) {
		mean := 0.0
		for _, change := range group {
			mean += change.Difference / float64(len(group))
		}
		title := Excerpt(group[0].Query, 80) + ": " + Difference(group[0].Difference)
		if len(group) > 1 {
			title += fmt.Sprintf(", and %d more; mean %s", len(group)-1, Difference(mean))
		}
		bars = append(bars, chartBar{class, title, x, 0.85 * slot, spanTo(mean), spanTo(group[0].Difference)})
	}
	for i, group := range gainGroups {
		add("gain", float64(i)*slot, group)
	}
	for i, group := range lossGroups {
		add("loss", 100-(float64(i)+0.85)*slot, group)
	}
	view := struct {
		Bars                []chartBar
		Won, Tied, Lost     int
		PerBar              int
		BestGain, WorstLoss float64
	}{Bars: bars, Won: len(gains), Tied: ties, Lost: len(losses), PerBar: perBar}
	if len(gains) > 0 {
		view.BestGain = gains[0].Difference
	}
	if len(losses) > 0 {
		view.WorstLoss = losses[0].Difference
	}
	return fragment("queries", view)
}

// plain is a histogram of the changes by size.
func (c QueryChart) plain() []plainBlock {
	const longestBar = 40
	sizes := []struct {
		name  string
		above float64
	}{{"over 0.2", 0.2}, {"0.05 to 0.2", 0.05}, {"up to 0.05", 0}}
	tie := len(sizes)
	names, counts := make([]string, 2*tie+1), make([]int, 2*tie+1)
	names[tie] = "tie"
	for i, size := range sizes {
		names[i], names[2*tie-i] = "gain "+size.name, "loss "+size.name
	}
	for _, change := range c {
		row := 0
		for row < tie && !envelope.Exceeds(math.Abs(change.Difference), sizes[row].above) {
			row++
		}
		if change.Difference < 0 {
			row = 2*tie - row
		}
		counts[row]++
	}
	most := max(slices.Max(counts), longestBar)
	lines := Code{fmt.Sprintf("%-16s %7s", "A against B", "queries")}
	for row, count := range counts {
		lines = append(lines, fmt.Sprintf("%-16s %7d  %s", names[row], count, strings.Repeat("#", (count*longestBar+most-1)/most)))
	}
	return []plainBlock{lines}
}
