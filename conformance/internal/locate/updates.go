package locate

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/rankspec/rankspec/conformance/protocol"
	"github.com/rankspec/rankspec/impl/rank"
)

// An updated index is held to a fresh one. To tell which statistic is stale, fresh corpora are made
// that have the old value of some and the new value of the rest, so no formula is assumed.

// statistics are N, the df of the first word, and the mean length.
type statistics struct {
	n, df int
	mean  float64
}

func statisticsOf(docs ...[]rank.Document) (s statistics) {
	for _, doc := range slices.Concat(docs...) {
		words := strings.Fields(doc.Title + " " + doc.Text)
		s.n, s.mean = s.n+1, s.mean+float64(len(words))
		if slices.Contains(words, word(0)) {
			s.df++
		}
	}
	s.mean /= float64(s.n)
	return s
}

// watched are the first documents of every corpus. No update touches them.
var watched = texts{padded(4, word(0)), padded(16, word(0), word(0))}

// corpus has the statistics, if its total length is a whole number.
func (s statistics) corpus() texts {
	corpus := slices.Clone(watched)
	for rest := int(s.mean*float64(s.n)+0.5) - watched.tokens(); len(corpus) < s.n; {
		words := unique(corpus.tokens(), rest/(s.n-len(corpus)))
		if len(corpus) < s.df {
			words[0] = word(0)
		}
		corpus, rest = append(corpus, words), rest-len(words)
	}
	return corpus
}

// update is a change to an index.
type update struct {
	operation      string
	before         []rank.Document
	removed, added []rank.Document
}

// tail returns ten documents of one length that follow ten others. Some have the first word, and all the second.
func tail(length, holders int) []rank.Document {
	corpus := make(texts, 20)
	for i := range 10 {
		if corpus[10+i] = padded(length, word(1)); i < holders {
			corpus[10+i][1] = word(0)
		}
	}
	return corpus.documents()[10:]
}

func updates() []update {
	// Each total length, over each N, is a whole number.
	kept, old, replacing := statistics{10, 2, 12}.corpus().documents(), tail(28, 1), tail(50, 2)
	whole, titled := slices.Concat(kept, old), tail(6, 0)
	for i := range titled {
		titled[i].Title = strings.Join([][]string{{word(1)}, {word(2)}, {word(1), word(1), word(2)}}[i%3], " ")
	}
	titled[0].Text = ""
	return []update{
		{"add", kept, nil, old}, {"delete", whole, old, nil}, {"delete and add", whole, old, replacing}, {"upsert", whole, old, replacing},
		{"add", kept, nil, titled}, {"upsert", whole, old, titled},
	}
}

func (u update) after() []rank.Document {
	return slices.Concat(u.before[:len(u.before)-len(u.removed)], u.added)
}

// apply indexes and updates. A search in between fills any cache.
func (s *searcher) apply(u update, searchFirst bool) bool {
	if s.index(u.before); searchFirst {
		s.scores(word(0))
		s.scores(word(1))
	}
	s.depth += len(u.added)
	return s.served(func() error {
		upserter, upserts := s.ranker.(protocol.Upserter)
		updater, updates := s.ranker.(protocol.Updater)
		switch {
		case u.operation == "upsert" && upserts:
			return upserter.Upsert(s.ctx, u.added)
		case u.operation == "upsert" || !updates:
			return errors.ErrUnsupported
		}
		var ids []string
		for _, doc := range u.removed {
			ids = append(ids, doc.ID)
		}
		if ids != nil {
			if err := updater.Delete(s.ctx, ids); err != nil || u.added == nil {
				return err
			}
		}
		return updater.Add(s.ctx, u.added)
	})
}

func (s *searcher) locateUpdates() {
	var wrong []string
	for _, u := range updates() {
		// An operation that is made of a faulty one says nothing new.
		if slices.ContainsFunc(wrong, func(operation string) bool { return strings.Contains(u.operation, operation) }) || !s.apply(u, true) {
			continue
		}
		got := []map[string]float64{s.scores(word(0)), s.scores(word(1))}
		s.index(u.after())
		want := []map[string]float64{s.scores(word(0)), s.scores(word(1))}
		for i := range got {
			if rows := s.byDocument(got[i], want[i]); got[i] != nil && want[i] != nil && !rows.exact() {
				s.report(Updates, s.explainUpdate(u, got, want), rows.absolute("document", "score after "+u.operation+", and in a fresh index"))
				wrong = append(wrong, u.operation)
				break
			}
		}
	}
}

// byDocument puts two searches side by side. A document that one lacks scores 0 there.
func (s *searcher) byDocument(got, want map[string]float64) (rows series) {
	ids := slices.Concat(slices.Collect(maps.Keys(got)), slices.Collect(maps.Keys(want)))
	slices.SortFunc(ids, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, id := range slices.Compact(ids) {
		rows = append(rows, s.pair(id, got[id], want[id]))
	}
	return rows
}

func (s *searcher) watchedAlike(a, b map[string]float64) bool {
	return s.same(a[id(0)], b[id(0)]) && s.same(a[id(1)], b[id(1)])
}

func (s *searcher) explainUpdate(u update, got, want []map[string]float64) explanation {
	for _, doc := range u.removed {
		if _, listed := got[1][doc.ID]; listed && u.added == nil {
			return says("after delete, a deleted document is still found")
		}
	}
	for _, doc := range u.added {
		if _, listed := got[1][doc.ID]; !listed && want[1][doc.ID] != 0 {
			return says("after %s, a new document is not found by its words", u.operation)
		}
	}
	switch {
	case !s.watchedAlike(got[0], want[0]):
		return s.explainStale(u, got[0])
	case u.added != nil && u.added[0].Title != "":
		return says("%s counts the words of a document with a title otherwise than index does", u.operation)
	}
	return says("after %s, the documents that it touched score otherwise than in a fresh index", u.operation)
}

// keepsEarlierIndex reports whether indexing adds, which would spoil every other probe.
func (s *searcher) keepsEarlierIndex() bool {
	const earlier = "earlier"
	docs := texts{padded(4, word(0))}.with(5, 4).documents()
	s.index(append(slices.Clone(docs), rank.Document{ID: earlier, Text: word(0)}))
	s.index(docs)
	score, kept := s.scores(word(0))[earlier]
	if kept {
		s.report(Updates, says("index keeps the documents that were indexed before, so no other part can be measured"),
			series{s.point(earlier, score, 0)}.absolute("document", "score"))
	}
	return kept
}
