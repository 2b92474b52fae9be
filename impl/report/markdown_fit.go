package report

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// commentBytes is under GitHub's 65,536 characters, with room for a line or two from the CI job.
const commentBytes = 64000

const cutNotice = "*This report was cut to fit in a comment. The HTML and JSON reports are whole.*\n"

// limit is how much of each block is kept: its first lines, and of each the first characters.
type limit struct{ lines, characters int }

var (
	whole = limit{math.MaxInt, math.MaxInt}
	// At the last limit, a title and a headline take under half of a comment however they are escaped.
	bodyLimits    = []limit{{2000, 2000}, {1000, 2000}, {500, 2000}, {200, 1000}, {100, 1000}, {50, 1000}, {20, 500}, {10, 500}, {5, 350}}
	warningLimits = []limit{whole, {500, 2000}, {500, 500}, {500, 200}, {300, 80}, {100, 80}, {30, 80}}
)

func (l limit) clip(text string) string {
	if len(text) <= l.characters {
		return text
	}
	return Excerpt(text, l.characters)
}

func (l limit) cut(lines []string) []string {
	var kept []string
	for _, line := range lines[:min(len(lines), l.lines)] {
		kept = append(kept, l.clip(line))
	}
	if rest := len(lines) - len(kept); rest > 0 {
		kept = append(kept, "… and "+Quantity(rest, "more line"))
	}
	return kept
}

// markdown fits the report in a comment. It shortens the longest blocks first, and then leaves out
// those that matter least. The warnings have up to half of the room.
func (r *Report) markdown(o Options) string {
	// No row takes under four bytes, so this limit cuts nothing from a report that fits.
	parts := append(r.markdownBody(limit{commentBytes / 4, commentBytes}, o), r.markdownWarnings(whole))
	if size(parts) <= commentBytes {
		return joinParts(parts)
	}
	var warnings string
	for _, within := range warningLimits {
		if warnings = r.markdownWarnings(within); len(warnings) <= commentBytes/2 {
			break
		}
	}
	room := commentBytes - size([]string{warnings, cutNotice})
	for _, within := range bodyLimits {
		if parts = r.markdownBody(within, o); size(parts) <= room {
			break
		}
	}
	r.leaveOut(parts[1:], room-len(parts[0])-1)
	return joinParts(append(parts, warnings, cutNotice))
}

// markdownBody renders the title, and then each block.
func (r *Report) markdownBody(within limit, o Options) []string {
	parts := []string{""}
	if r.Title != "" {
		parts[0] = "## " + inline(within.clip(r.Title)) + "\n"
	}
	for _, block := range r.Blocks {
		parts = append(parts, markdownOf(block, within, o.Detail))
	}
	return parts
}

func (r *Report) markdownWarnings(within limit) string {
	if len(r.Warnings) == 0 {
		return ""
	}
	return Heading("Warnings").markdown(whole) + "\n" + r.warningLines().markdown(within)
}

// leaveOut empties the blocks' parts that there is no room for. Room goes to the headline, then to
// the cases that did not pass, then to the rest in order, and last to detail.
func (r *Report) leaveOut(parts []string, room int) {
	order, priority := make([]int, len(parts)), make([]int, len(parts))
	for i, block := range r.Blocks {
		order[i], priority[i] = i, 2
		switch block := block.(type) {
		case Case:
			if block.Status != Pass && block.Status != Skip {
				priority[i] = 1
			}
		case Detail:
			priority[i] = 3
		}
	}
	if first := headline(r.Blocks); first >= 0 {
		priority[first] = 0
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(priority[a], priority[b]) })
	for _, i := range order {
		if need := len(parts[i]) + 1; need <= room {
			room -= need
		} else {
			parts[i] = ""
		}
	}
}

// headline is the place of the first case, or -1.
func headline(blocks []Block) int {
	return slices.IndexFunc(blocks, func(block Block) bool {
		_, isCase := block.(Case)
		return isCase
	})
}

func size(parts []string) int {
	total := 0
	for _, part := range parts {
		total += len(part) + 1
	}
	return total
}

func joinParts(parts []string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), "\n")
}
