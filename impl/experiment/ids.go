package experiment

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rankspec/rankspec/impl/rank"
)

// idVariant is a way in which a pipeline rewrites document ids.
type idVariant struct {
	undo   func(id string) string
	remedy string
}

func deleting(pattern string) idVariant {
	suffix := regexp.MustCompile(pattern)
	return idVariant{func(id string) string { return suffix.ReplaceAllString(id, "") }, fmt.Sprintf("If those are chunks of documents, add --collapse '%s'", pattern)}
}

const sameIDs = "Use the same document ids in the runs and the judgments"

var idVariants = []idVariant{
	deleting(`#.*$`),
	deleting(`[_:./-]+[A-Za-z]*[_-]?[0-9]+$`),
	{strings.ToLower, sameIDs},
	{func(id string) string { return strings.TrimLeft(id, "0") }, sameIDs},
}

// shapedIDs is how many ids each side needs before a difference in their shapes means anything.
const shapedIDs = 20

// foreignIDs says why a run's document ids plainly belong to another collection, or returns "". A
// run with any id that is known is only a bad or a new ranker.
func (x *Experiment) foreignIDs(run *rank.Run, cutoff int) string {
	own := topIDs(run, x.queries, cutoff)
	known, where := x.knownIDs(run, cutoff)
	if len(own) == 0 || len(known) == 0 || slices.ContainsFunc(own, func(id string) bool { return known[id] }) {
		return ""
	}
	others := slices.Sorted(maps.Keys(known))
	cause := func(id, other, remedy string) string {
		return fmt.Sprintf("%s names its documents otherwise than %s: %q against %q, and no id in common\n%s", run.Name, where, id, other, remedy)
	}
	for _, variant := range idVariants {
		if id, other, found := rewritten(own, others, variant); found {
			return cause(id, other, variant.remedy)
		}
		if other, id, found := rewritten(others, own, variant); found {
			return cause(id, other, sameIDs)
		}
	}
	if x.labels.Documents != nil || min(len(own), len(others)) >= shapedIDs && !shareShape(own, others) {
		return cause(own[0], others[0], sameIDs)
	}
	return ""
}

// topIDs returns the documents that a run has within the cutoff, sorted.
func topIDs(run *rank.Run, queries []rank.Query, cutoff int) []string {
	ids := map[string]bool{}
	for _, query := range queries {
		for _, hit := range run.Top(query.ID, cutoff) {
			ids[hit.ID] = true
		}
	}
	return slices.Sorted(maps.Keys(ids))
}

// knownIDs returns the ids of the corpus and the judgments or, with neither, of the other runs.
func (x *Experiment) knownIDs(run *rank.Run, cutoff int) (known map[string]bool, where string) {
	known = map[string]bool{}
	for _, doc := range x.labels.Documents {
		known[doc.ID] = true
	}
	for _, judgments := range x.merged() {
		for doc := range judgments {
			known[doc] = true
		}
	}
	if len(known) > 0 {
		return known, "the judgments do"
	}
	for _, other := range x.runs {
		if other != run {
			for _, id := range topIDs(other, x.queries, cutoff) {
				known[id] = true
			}
		}
	}
	return known, "the other run does"
}

// rewritten finds one of the ids that is a variant of a plain one, if most of the ids bear the variant's mark.
func rewritten(ids, plain []string, variant idVariant) (id, original string, found bool) {
	marked := 0
	for _, candidate := range ids {
		undone := variant.undo(candidate)
		if undone == candidate {
			continue
		}
		marked++
		if _, known := slices.BinarySearch(plain, undone); known && !found {
			id, original, found = candidate, undone, true
		}
	}
	return id, original, found && 2*marked > len(ids)
}

func shareShape(a, b []string) bool {
	shapes := map[string]bool{}
	for _, id := range a {
		shapes[shape(id)] = true
	}
	return slices.ContainsFunc(b, func(id string) bool { return shapes[shape(id)] })
}

// shape is the kinds of character that an id has: digits, small letters, capitals, and each other one.
func shape(id string) string {
	kinds := []rune(id)
	for i, r := range kinds {
		switch {
		case unicode.IsDigit(r):
			kinds[i] = '9'
		case unicode.IsUpper(r):
			kinds[i] = 'A'
		case unicode.IsLetter(r):
			kinds[i] = 'a'
		}
	}
	slices.Sort(kinds)
	return string(slices.Compact(kinds))
}
