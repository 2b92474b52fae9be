package report

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize/english"

	"github.com/rankspec/rankspec/impl/envelope"
)

// Quantity is a count with its noun, such as "1 query" or "2 queries".
func Quantity(n int, noun string) string {
	return strconv.Itoa(n) + " " + english.PluralWord(n, noun, "")
}

// Names lists the first few names, and counts the rest.
func Names(names []string) string {
	const shown = 10
	if len(names) <= shown {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
}

// Score writes a measure's value to four decimals, as trec_eval does.
func Score(score float64) string { return strconv.FormatFloat(score, 'f', 4, 64) }

// Figure is a Score that never rounds to 0 a value that is more than rounding noise.
func Figure(x float64) string { return strings.TrimPrefix(Difference(x), "+") }

// Difference signs a difference, and never rounds to 0 one that could decide a verdict.
func Difference(difference float64) string {
	text := fmt.Sprintf("%+.4f", difference)
	switch {
	case text[1:] != "0.0000":
		return text
	case envelope.Exceeds(difference, 0) || envelope.Exceeds(0, difference):
		return fmt.Sprintf("%+.1e", difference)
	}
	return text[1:]
}

// Share rounds a share to 100% only when it is whole.
func Share(share float64) string {
	if share < 1 {
		share = min(share, 0.99)
	}
	return fmt.Sprintf("%.0f%%", 100*share)
}

// PValue never rounds a p-value to 0.
func PValue(p float64) string {
	if p < 0.0001 {
		return "<0.0001"
	}
	return Score(p)
}

// Grade writes a grade or a setting so that it reads back exactly.
func Grade(grade float64) string { return strconv.FormatFloat(grade, 'g', -1, 64) }

// Typeset gives a number a true minus sign, which is as wide as a plus, for a page.
func Typeset(number string) string { return strings.ReplaceAll(number, "-", "−") }

// Excerpt returns the first characters of a text, with an ellipsis if there are more.
func Excerpt(text string, characters int) string {
	for end := range text {
		if characters--; characters < 0 {
			return text[:end] + "…"
		}
	}
	return text
}
