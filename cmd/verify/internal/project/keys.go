package project

import (
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/impl/report"
)

// InKeys rewords the advice in a message from flags to the file's keys: --missing empty becomes
// missing = "empty". A line that quotes a command stays as it is.
func InKeys(message string) string {
	if !strings.Contains(message, "--") {
		return message
	}
	var out strings.Builder
	for line := range strings.Lines(message) {
		if !strings.Contains(line, "verify ") {
			line = flagInProse.ReplaceAllStringFunc(line, asKey)
		}
		out.WriteString(line)
	}
	return out.String()
}

// Reword applies [InKeys] to the advice in a report.
func Reword(r *report.Report) {
	lines := func(old []string) (reworded []string) {
		for _, line := range old {
			reworded = append(reworded, InKeys(line))
		}
		return reworded
	}
	reword := func(c report.Case) report.Case {
		c.Summary, c.Details = InKeys(c.Summary), lines(c.Details)
		return c
	}
	r.Warnings = lines(r.Warnings)
	for i, c := range r.Cases {
		r.Cases[i] = reword(c)
	}
	for i, block := range r.Blocks {
		switch block := block.(type) {
		case report.Case:
			r.Blocks[i] = reword(block)
		case report.Paragraph:
			r.Blocks[i] = report.Paragraph(InKeys(string(block)))
		}
	}
}

// flagInProse takes a flag with its value, where that cannot be mistaken for the next word of a sentence.
var flagInProse = regexp.MustCompile(`\B--(grades [-\d.,]*\d|column \w+=[\w-]*|[a-z][a-z-]* \d+(\.\d+)?\b|order (score|rank)\b|missing empty|pool (open|fixed)|` +
	`accept (proof|audit|model|provisional)|collapse '[^']*'|[a-z][a-z-]*)`)

func asKey(flag string) string {
	name, value, hasValue := strings.Cut(strings.TrimPrefix(flag, "--"), " ")
	key := strings.ReplaceAll(name, "-", "_")
	switch {
	case name == "grades" && hasValue:
		return "grades = [" + strings.ReplaceAll(value, ",", ", ") + "]"
	case name == "column" && strings.HasSuffix(value, "="):
		return "column." + strings.TrimSuffix(value, "=")
	case name == "column" && hasValue:
		return "column." + strings.Replace(value, "=", ` = "`, 1) + `"`
	}
	for _, table := range []reflect.Type{reflect.TypeFor[Project](), reflect.TypeFor[Ranker](), reflect.TypeFor[Requirement](),
		reflect.TypeFor[Audit](), reflect.TypeFor[Certify](), reflect.TypeFor[Check]()} {
		switch at := slices.Index(keysOf(table), key); {
		case at < 0:
		case hasValue && strings.ContainsAny(value[:1], "'0123456789"):
			return key + " = " + value
		case hasValue:
			return key + ` = "` + value + `"`
		case fieldsOf(table)[at].Type.Kind() == reflect.Bool:
			return key + " = true"
		default:
			return "'" + key + "'"
		}
	}
	return flag
}
