package format

import (
	"cmp"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rankspec/rankspec/impl/rank"
)

// queryKeys finds the queries that a judgment's key, an id or a text, stands for.
type queryKeys struct {
	isID   map[string]bool
	byText map[string][]string
}

func newQueryKeys(queries []rank.Query) queryKeys {
	keys := queryKeys{isID: map[string]bool{}, byText: map[string][]string{}}
	for _, query := range queries {
		text := textKey(query.Text)
		keys.isID[query.ID], keys.byText[text] = true, append(keys.byText[text], query.ID)
	}
	for _, query := range queries {
		if len(keys.byText[textKey(query.Text)]) > 1 {
			keys.byText[markedText(query)] = []string{query.ID}
		}
	}
	return keys
}

// textKey evens out what no one can see: the kind and amount of space, and how accents are composed.
func textKey(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

// describeLookalikes names two keys that only [textKey] would join, or returns "".
func describeLookalikes(keys iter.Seq[string]) string {
	spellings := map[string]string{}
	for _, key := range slices.Sorted(keys) {
		if other, seen := spellings[textKey(key)]; seen {
			return fmt.Sprintf("%+.80q and %+.80q look alike, but count as two queries", other, key)
		}
		spellings[textKey(key)] = key
	}
	return ""
}

func (k queryKeys) withText(j judgment) []string {
	if !j.keyedByText || len(k.byText) == 0 {
		return nil
	}
	return k.byText[textKey(j.query)]
}

// ids yields every query that has the key as its text, or else the key itself.
func (k queryKeys) ids(j judgment) iter.Seq[string] {
	return func(yield func(string) bool) {
		ids := k.withText(j)
		if ids == nil {
			yield(j.query)
		}
		for _, id := range ids {
			if !yield(id) {
				return
			}
		}
	}
}

func (k queryKeys) isAmbiguous(j judgment) bool {
	ids := k.withText(j)
	return ids != nil && k.isID[j.query] && !slices.Contains(ids, j.query)
}

func (k queryKeys) isUnmatched(j judgment) bool {
	return len(k.isID) > 0 && j.keyedByText && !k.isID[j.query] && k.withText(j) == nil
}

// keyByID gives a run's lists, where they are keyed by text, to the queries that have that text.
func (k queryKeys) keyByID(run *rank.Run) (*rank.Run, error) {
	keyed := &rank.Run{Source: run.Source}
	keyed.Source.Stated = map[string]rank.StatedOrder{}
	for _, key := range run.Queries() {
		for id := range k.ids(judgment{query: key, keyedByText: !k.isID[key]}) {
			if keyed.Has(id) {
				return nil, refuse("Keep one of them.", "query %s has two lists, one of them under %s", quote(id), quote(key))
			}
			keyed.Put(id, run.Ranking(key))
			if stated, ok := run.Source.Stated[key]; ok {
				keyed.Source.Stated[id] = stated
			}
		}
	}
	return keyed, nil
}

// markedText tells apart queries that share a text. The readers take it for that query alone.
func markedText(query rank.Query) string { return textKey(query.Text) + " [" + query.ID + "]" }

// KeyByText returns the judgments keyed by query text, as Quepid and OpenSearch want them. Queries that share
// a text but not their judgments become "text [id]", so that none gains a grade. A query with no known
// text keeps its key, which is refused if it looks like an id: those tools would search for it.
func KeyByText(qrels rank.Qrels, queries []rank.Query) (rank.Qrels, error) {
	keys, texts := newQueryKeys(queries), make(map[string]string, len(queries))
	for _, query := range queries {
		texts[query.ID] = textKey(query.Text)
		differs := func(other string) bool { return !maps.Equal(qrels[other], qrels[query.ID]) }
		if texts[query.ID] != "" && slices.ContainsFunc(keys.byText[texts[query.ID]], differs) {
			texts[query.ID] = markedText(query)
		}
	}
	keyed := rank.Qrels{}
	var textless []string
	for _, id := range slices.Sorted(maps.Keys(qrels)) {
		text := cmp.Or(texts[id], id)
		if other, taken := keyed[text]; taken && !maps.Equal(other, qrels[id]) {
			return nil, inFile("query "+quote(id), refuse("Write a form that is keyed by id.", "another query has the same text and other grades"))
		}
		keyed[text] = qrels[id]
		if text == id {
			textless = append(textless, id)
		}
	}
	if ids := slices.DeleteFunc(slices.Clone(textless), looksLikeText); 3*len(ids) > 2*len(textless) {
		return nil, inFile("judgments", refuse("Give the queries' text with --queries, or write a form that is keyed by id.", "this form is keyed by query text, and none is known for %s", sample(ids, 3)))
	}
	return keyed, nil
}

// looksLikeText is false of "1037798" and "q01". Some texts, such as "ps4", look like ids too.
func looksLikeText(key string) bool {
	return strings.Contains(key, " ") || !strings.ContainsAny(key, "0123456789")
}
