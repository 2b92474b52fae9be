package workbench

import (
	"regexp"
	"slices"

	"github.com/rankspec/rankspec/impl/analysis"
)

// span is a piece of a text. A marked one is a word that the query has.
type span struct {
	Text     string
	IsMarked bool
}

// marker finds a query's terms in text, as some rankers' analyzers would.
type marker struct {
	analyzers []analysis.Analyzer
	terms     [][]string
	known     map[string]bool
}

func newMarker(query string, analyzers []analysis.Analyzer) *marker {
	m := &marker{analyzers: analyzers, known: map[string]bool{}}
	for _, analyzer := range analyzers {
		m.terms = append(m.terms, analyzer.Terms(query))
	}
	return m
}

var word = regexp.MustCompile(`[\pL\pN\pM]+`)

func (m *marker) mark(text string) []span {
	var spans []span
	done := 0
	for _, at := range word.FindAllStringIndex(text, -1) {
		if m.matches(text[at[0]:at[1]]) {
			spans, done = append(spans, span{text[done:at[0]], false}, span{text[at[0]:at[1]], true}), at[1]
		}
	}
	if done < len(text) {
		spans = append(spans, span{text[done:], false})
	}
	return spans
}

func (m *marker) matches(word string) bool {
	matches, known := m.known[word]
	for i := 0; !known && !matches && i < len(m.analyzers); i++ {
		matches = slices.ContainsFunc(m.analyzers[i].Terms(word), func(term string) bool { return slices.Contains(m.terms[i], term) })
	}
	m.known[word] = matches
	return matches
}
