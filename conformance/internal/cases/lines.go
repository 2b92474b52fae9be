package cases

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// Lines describes every request of the case in a few short lines. Its JSON has what they leave out.
func (c Case) Lines() (lines []string) {
	if c.Form() == CloudForm {
		return []string{line("index", "%d vectors of %d dimensions, from seed %d", c.Cloud.Documents, c.Cloud.Dimensions, c.Cloud.Seed)}
	}
	for _, r := range append(c.Setup(), c.Question()) {
		lines = append(lines, Describe(r)...)
	}
	return lines
}

// Describe gives one request in a few short lines.
func Describe(r protocol.Request) []string {
	label, _, _ := strings.Cut(r.Op, "_")
	switch r.Op {
	case protocol.OpIndex, protocol.OpAdd, protocol.OpUpsert:
		return each(label, r.Docs, func(d rank.Document) string { return d.ID + " = " + quote(d) })
	case protocol.OpIndexVectors, protocol.OpAddVectors:
		return each(label, r.Vectors, func(v protocol.Vector) string { return fmt.Sprintf("%s = %v", v.ID, v.Values) })
	case protocol.OpDelete, protocol.OpDeleteVectors:
		return []string{line(label, "%s", strings.Join(r.IDs, " "))}
	case protocol.OpSearch:
		return []string{line(label, "%q, k = %d", r.Query, r.K)}
	case protocol.OpSearchPage:
		return []string{line(label, "%q, k = %d, offset %d", r.Query, r.K, *r.Offset)}
	case protocol.OpSearchFiltered:
		return []string{line(label, "%q, k = %d, among %s", r.Query, r.K, strings.Join(r.IDs, " "))}
	case protocol.OpSearchVector:
		return []string{line(label, "%v, k = %d", r.Vector, r.K)}
	case protocol.OpFuse:
		return []string{line(label, "%v", r.Rankings)}
	case protocol.OpMeasure:
		return append(each(label, slices.Sorted(maps.Keys(r.Qrels)), func(query string) string {
			return fmt.Sprintf("%s: run %v, grades %s", query, r.Run[query], strings.TrimPrefix(fmt.Sprint(r.Qrels[query]), "map"))
		}), line("cutoff", "%d", r.K))
	}
	return []string{label}
}

func line(label, format string, args ...any) string {
	return fmt.Sprintf("%-8s", label) + shorten(fmt.Sprintf(format, args...))
}

// each gives the first few items a line each.
func each[T any](label string, items []T, text func(T) string) (lines []string) {
	for _, item := range items[:min(len(items), large)] {
		lines = append(lines, line(label, "%s", text(item)))
	}
	if len(items) > large {
		lines = append(lines, line(label, "and %d more", len(items)-large))
	}
	return lines
}

func quote(d rank.Document) string {
	if d.Title == "" {
		return fmt.Sprintf("%q", abridge(d.Text))
	}
	return fmt.Sprintf("title %q, text %q", abridge(d.Title), abridge(d.Text))
}

// abridge writes a long run of one word as the word and its count.
func abridge(text string) string {
	var parts []string
	for words := strings.Fields(text); len(words) > 0; {
		n := 1
		for n < len(words) && words[n] == words[0] {
			n++
		}
		if n > Small {
			parts = append(parts, fmt.Sprintf("%s×%d", words[0], n))
		} else {
			parts = append(parts, words[:n]...)
		}
		words = words[n:]
	}
	return strings.Join(parts, " ")
}

func shorten(line string) string {
	const width = 110
	if runes := []rune(line); len(runes) > width {
		return string(runes[:width]) + "…"
	}
	return line
}
