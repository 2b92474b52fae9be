package locate

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"

	"github.com/rankspec/rankspec/impl/rank"
)

// Search is a query on a corpus, for the best K.
type Search struct {
	Docs  []rank.Document
	Query string
	K     int
}

const tiedWords = 10

// nearTies is a corpus in which a word's frequency grows with the document's length, so that many
// scores lie close below the best. A bound that is a little too low then loses a document.
var nearTies = sync.OnceValue(func() []rank.Document {
	random := rand.New(rand.NewPCG(1, 0)) //nolint:gosec // Probes must be repeatable.
	corpus := make(texts, 320)
	for i := range corpus {
		length := 41 + random.IntN(120)
		for j := range tiedWords {
			if random.IntN(100) < 48-4*j {
				corpus[i] = append(corpus[i], times((length+20+3*j)/(18+j), word(j))...)
			}
		}
		corpus[i] = padded(length, corpus[i]...)
	}
	return corpus.documents()
})

func (s *searcher) locatePruning() {
	if s.locateCap(); s.mostHits > 0 {
		return
	}
	s.index(nearTies())
	queries := [][]string{{word(0), word(9)}, {word(1), word(2), word(8)}, {word(0), word(3), word(4), word(5), word(6), word(7)}}
	for j := range tiedWords {
		queries = append(queries, []string{word(j)})
	}
	for _, query := range queries {
		if s.prunes(strings.Join(query, " "), 1, 10) {
			return
		}
	}
	for _, search := range s.Searches {
		if search.K > 0 && search.K < len(search.Docs) {
			if s.index(search.Docs); s.prunes(search.Query, search.K) {
				return
			}
		}
	}
}

// locateCap asks for every match of a word that many documents have.
func (s *searcher) locateCap() {
	const holders = 1100
	s.index(slices.Repeat(texts{{word(0)}}, holders).with(holders+100, 1).documents())
	hits, _ := s.hits(word(0), s.depth)
	// One document that is lost is no cap.
	if len(hits) > 0 && len(hits) < holders-1 {
		s.mostHits = len(hits)
		e := says("lists only %d of the %d documents that have a word, though all were asked for", len(hits), holders)
		rows := series{{label: fmt.Sprint(s.depth), got: float64(len(hits)), want: holders}}
		s.report(Pruning, e.named("size-limit", "Look for a cap on hits or candidates, or a lost batch."), rows.absolute("k", "hits"))
	}
}

// prunes reports a search whose best few are not the best of its whole list.
func (s *searcher) prunes(query string, cutoffs ...int) bool {
	whole, _ := s.hits(query, s.depth)
	if slices.ContainsFunc(whole, func(hit rank.Hit) bool { return !finite(hit.Score) }) {
		return false
	}
	for _, k := range cutoffs {
		few, ok := s.hits(query, k)
		if !ok || len(whole) <= k {
			continue
		}
		// Hits in the wrong order are not the pruning's fault, and lower may be better.
		rows := s.byRank(highestFirst(few), highestFirst(whole)[:k])
		if rows.exact() || s.byRank(few, whole[:k]).exact() {
			continue
		}
		e := says("the best %d are not the first %d of the whole list, so documents are skipped that belong there", k, k)
		scores := scoresOf(whole)
		if slices.ContainsFunc(few, func(hit rank.Hit) bool { return !s.same(hit.Score, scores[hit.ID]) }) {
			e = says("a document's score changes with the number of hits that are asked for")
		} else {
			e = e.named("unsafe-pruning", "Skip a document only by an upper bound that is computed exactly as its score is.")
		}
		s.report(Pruning, e, rows.absolute("rank", fmt.Sprintf("score at k = %d, and in the whole list", k)))
		return true
	}
	return false
}

func highestFirst(hits []rank.Hit) []rank.Hit {
	return slices.SortedStableFunc(slices.Values(hits), func(a, b rank.Hit) int { return cmp.Compare(b.Score, a.Score) })
}

// byRank puts two lists side by side. A hit that the first lacks scores 0.
func (s *searcher) byRank(got, want []rank.Hit) series {
	rows := make(series, len(want))
	for i := range rows {
		var score float64
		if i < len(got) {
			score = got[i].Score
		}
		rows[i] = s.pair(fmt.Sprint(i+1), score, want[i].Score)
	}
	return rows
}
