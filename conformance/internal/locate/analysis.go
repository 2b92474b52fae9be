package locate

import (
	"fmt"
	"slices"
	"strings"
)

// finds reports whether a query tells a document from the first one, which matches no query.
// Some rankers list every document.
func (s *searcher) finds(query string, doc int) bool { return standsOut(s.scores(query), doc) }

// misses is the reverse of finds for a search that is answered.
func (s *searcher) misses(query string, doc int) bool {
	scores := s.scores(query)
	return scores != nil && !standsOut(scores, doc)
}

func standsOut(scores map[string]float64, doc int) bool {
	score, listed := scores[id(doc)]
	other, both := scores[id(0)]
	return listed && (!both || score != other)
}

func found(label string, is bool) point {
	if is {
		return point{label: label, got: 1, want: 1}
	}
	return point{label: label, want: 1}
}

// spelling is a kind of word that analysis changes.
type spelling struct {
	// change is what analysis does, as in "documents are stemmed".
	change, fault string
	// forms gives each word as written, and then what analysis may make of it.
	forms [][]string
}

var spellings = []spelling{
	{"stemmed", "stemmed-on-one-side", [][]string{
		{"rankings", "ranking", "rank"}, {"italy", "itali"}, {"indexed", "index"}, {"engines", "engine", "engin"}, {"walking", "walk"},
	}},
	{"lower-cased", "lower-cased-on-one-side", [][]string{{"Berlin", "berlin"}, {"UNESCO", "unesco"}}},
	{"stripped of accents", "folded-on-one-side", [][]string{{"zürich", "zurich"}, {"café", "cafe", "caf"}}},
	{"split at punctuation", "split-on-one-side", [][]string{{"well-known", "known"}, {"harbor,", "harbor"}}},
}

func (s *searcher) locateAnalysis() {
	corpus := texts{padded(4), padded(4, word(0))}
	for _, kind := range spellings {
		for _, forms := range kind.forms {
			corpus = append(corpus, padded(4, forms[0]))
		}
	}
	s.index(corpus.with(8, 4).documents())
	if !s.finds(word(0), 1) {
		return
	}
	doc := 2
	for _, kind := range spellings {
		rows, changed := series{found(word(0), true)}, false
		for _, forms := range kind.forms {
			if s.misses(forms[0], doc) {
				rows = append(rows, found(forms[0], false))
				changed = changed || slices.ContainsFunc(forms[1:], func(form string) bool { return s.finds(form, doc) })
			}
			doc++
		}
		if len(rows) > 1 {
			s.report(Analysis, s.explainSpelling(kind, rows[1].label, changed), rows.absolute("word", "whether it finds the document that has it"))
			s.index(corpus.with(8, 4).documents())
		}
	}
	s.locateTruncation()
}

// explainSpelling says which side changes a word that does not find its own document.
func (s *searcher) explainSpelling(kind spelling, lost string, inDocuments bool) explanation {
	const remedy = "Put documents and queries through one analyzer."
	if inDocuments {
		return says("documents are %s and queries are not, so %q does not find a document that has it", kind.change, lost).named(kind.fault, remedy)
	}
	forms := kind.forms[slices.IndexFunc(kind.forms, func(forms []string) bool { return forms[0] == lost })]
	s.index(texts{padded(4), padded(4, forms[1:]...)}.with(8, 4).documents())
	if s.finds(lost, 1) {
		return says("queries are %s and documents are not, so %q does not find a document that has it", kind.change, lost).named(kind.fault, remedy)
	}
	return says("%q does not find a document that has it", lost)
}

// locateTruncation looks for words ever further into one document.
func (s *searcher) locateTruncation() {
	places := []int{1, 50, 100, 128, 200, 256, 400, 500, 512, 1000, 1024, 2048, 4096, 5000, 8192, 10_000, 10_500}
	long := strings.Fields(strings.Repeat(strings.Join(padded(50), " ")+" ", places[len(places)-1]/50))
	for i, place := range places {
		long[place-1] = word(i)
	}
	s.index(texts{padded(4), long}.with(8, 2000).documents())
	if !s.misses(word(len(places)-1), 1) {
		return
	}
	lost := 0
	for !s.misses(word(lost), 1) && lost < len(places)-1 {
		lost++
	}
	if lost > 0 {
		s.mostWords = places[lost-1]
		rows := series{found(fmt.Sprint(places[lost-1]), true), found(fmt.Sprint(places[lost]), false)}
		e := says("finds word %d of a document and not word %d, so documents are cut short", places[lost-1], places[lost])
		s.report(Analysis, e.named("size-limit", "Index the whole document."), rows.absolute("place of the word", "whether it finds the document"))
	}
}
